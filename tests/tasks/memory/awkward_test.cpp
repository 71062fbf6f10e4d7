// The top of the range on the graphs and requests that press hardest on it.
#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "tests/support/instances.hpp"
#include "tests/tasks/memory/heap.hpp"
#include "tgc/tgc.hpp"

namespace tgc::test {
namespace {

constexpr Node kAwkwardNodes = 3000;

/// A star, a ring whose rows are just long and so padded most, many small components, and a path.
Graph awkward_graph(int kind) {
  if (kind == 2) return random_graph(kAwkwardNodes, kAwkwardNodes / 2, Weights::kUniform, 1);
  if (kind == 3) return path_graph(kAwkwardNodes);
  EdgeList edges;
  for (Node node = 0; node < kAwkwardNodes; ++node) {
    for (Node step = 1; step <= (kind == 0 ? 1 : 33); ++step) {
      edges.sources.push_back(node);
      edges.targets.push_back(kind == 0 ? 0 : (node + step) % kAwkwardNodes);
    }
  }
  return Graph::from_edges(kAwkwardNodes, edges);
}

void expect_under_top(const Graph& graph, const JobShape& job,
                      const std::function<void(const PreparedGraph&)>& solve) {
  const PreparedGraph prepared(graph, DeviceKind::kCpu);
  const std::optional<double> peak = peak_heap_of([&] { solve(prepared); });
  if (!peak) GTEST_SKIP() << "the heap cannot be counted in this build";
  EXPECT_LE(*peak, estimate_memory(GraphSize::of(graph), job, DeviceKind::kCpu).most.host);
}

class AwkwardGraph : public testing::TestWithParam<int> {
 protected:
  Graph graph_ = awkward_graph(GetParam());
};

TEST_P(AwkwardGraph, CutsStayUnderTheTop) {
  CutProblem problem{std::vector<double>(kAwkwardNodes), 0.05};
  for (Node node = 0; node < kAwkwardNodes; node += 7) problem.costs[node] = node % 3 == 0 ? -1 : 1;
  LinearRow sum{std::vector<Node>(kAwkwardNodes), std::vector<double>(kAwkwardNodes, 1), -100, 100};
  std::iota(sum.nodes.begin(), sum.nodes.end(), 0);
  int trial = 0;
  for (const Constraints& constraints :
       {Constraints(), Constraints{.budget = 20, .balance = 0.8}, Constraints{.margin = 0},
        Constraints{.rows = {sum, sum, sum}}}) {
    problem.constraints = constraints;
    for (const Solver solver : {Solver::kAuto, Solver::kPdlp}) {
      SCOPED_TRACE(trial++);
      CutOptions options;
      options.solver = solver;
      options.max_iterations = 10;
      options.flows = solver == Solver::kPdlp;
      expect_under_top(graph_, CutShape::of(problem, options),
                       [&](const PreparedGraph& graph) { cut(graph, problem, options); });
    }
  }
}

TEST_P(AwkwardGraph, ManyClassesOfFixedSizesStayUnderTheTop) {
  constexpr std::int32_t kClasses = 12;
  LabelProblem problem{std::vector<std::int32_t>(kAwkwardNodes, kUnlabelled), kClasses};
  for (Node node = 0; node < kAwkwardNodes; node += 25) problem.labels[node] = node % kClasses;
  for (std::int32_t index = 0; index < kClasses; ++index) {
    problem.sizes.listed.push_back({index, 0.06, 0.1});
  }
  for (const char* method : {"auto", "harmonic", "poisson", "cut", "eigenmap", "sgt"}) {
    SCOPED_TRACE(method);
    const LabelOptions options{.method = method, .eigenvectors = 2};
    expect_under_top(graph_, LabelShape::surveyed(graph_, problem, options),
                     [&](const PreparedGraph& graph) { label(graph, problem, options); });
  }
}

TEST_P(AwkwardGraph, TheOtherJobsStayUnderTheTop) {
  expect_under_top(graph_, ExpandShape(), [](const PreparedGraph& graph) {
    expand(graph, {{1}, 0.5});
  });
  expect_under_top(graph_, SuggestShape{5, 0},
                   [](const PreparedGraph& graph) { suggest(graph, {5}); });
  expect_under_top(graph_, SpectrumShape{12, 0}, [](const PreparedGraph& graph) {
    spectrum(graph, 12, {.regularisation = 0.001, .max_iterations = 5});
  });
  expect_under_top(graph_, ClusterShape::of(graph_, 2, {}),
                   [](const PreparedGraph& graph) { spectral_cluster(graph, 2); });
  for (const AllNodesOptions& options :
       {AllNodesOptions{.cuts = SeedCuts::kLocal}, AllNodesOptions{.sets = false},
        AllNodesOptions{.balance = 0.5, .levels = true}}) {
    expect_under_top(graph_, AllNodesShape::of(options),
                     [&](const PreparedGraph& graph) { all_nodes_cluster(graph, options); });
  }
}

INSTANTIATE_TEST_SUITE_P(Kinds, AwkwardGraph, testing::Range(0, 4));

TEST(AwkwardRequest, WideBlocksAndWholeMatricesStayUnderTheTop) {
  const Graph path = path_graph(400);
  for (const int count : {60, 400}) {
    expect_under_top(path, SpectrumShape{count, 1}, [&](const PreparedGraph& graph) {
      spectrum(graph, count, {.max_iterations = 3});
    });
  }
}

TEST(AwkwardRequest, EveryLabellingOfASmallGraphStaysUnderTheTop) {
  std::vector<std::int8_t> known(17);
  known.front() = 1;
  known.back() = -1;
  CapacityOptions options;
  options.steps = 2;
  expect_under_top(path_graph(17), BoundShape{.capacity = true}, [&](const PreparedGraph& graph) {
    capacity_bound(graph.graph(), known, options);
  });
}

}  // namespace
}  // namespace tgc::test
