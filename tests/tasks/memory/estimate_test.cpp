#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "src/base/run/prepared_state.hpp"
#include "tests/tasks/memory/heap.hpp"
#include "tgc/tgc.hpp"

namespace tgc::test {
namespace {

constexpr Node kSampleNodes = 2500;

/// The top of a cut's range allows for shrinking, which is not needed if max-flow's trial succeeds.
constexpr double kSlackWithoutShrinking = 6;

/// Sparse with unit weights, dense with weights, and with several classes.
std::vector<Generated> samples() {
  Generated dense = blocks({.nodes = kSampleNodes, .mean_degree = 30, .seed = 1});
  EdgeList edges;
  dense.graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
    edges.sources.push_back(low);
    edges.targets.push_back(high);
    edges.weights.push_back(0.5 + (7 * low + 13 * high) % 100 / 99.0);
  });
  dense.graph = Graph::from_edges(kSampleNodes, edges);
  return {moons({.nodes = kSampleNodes, .neighbours = 8, .seed = 1}), dense,
          blocks({.nodes = kSampleNodes, .blocks = 6, .mean_degree = 14, .seed = 2})};
}

class Estimate : public testing::TestWithParam<int> {
 protected:
  Estimate() {
    for (const std::int32_t label : known_.of_node) {
      cut_.costs.push_back(label == kUnlabelled ? 0 : 2 * (label % 2) - 1);
    }
  }

  /// The peak must lie in the range, whose top is at most `slack` times the peak.
  void expect_in_range(const JobShape& job, const std::function<void(const PreparedGraph&)>& solve,
                       double slack = 4) const {
    const PreparedGraph prepared(sample_.graph, DeviceKind::kCpu);
    const std::optional<double> peak = peak_heap_of([&] { solve(prepared); });
    const GraphSize size = GraphSize::of(sample_.graph);
    const MemoryEstimate estimate = estimate_memory(size, job, DeviceKind::kCpu);
    EXPECT_LE(prepared.state().peak_bytes(), estimate.most.host);
    EXPECT_LE(prepared.state().device().peak_bytes(),
              estimate_memory(size, job, DeviceKind::kCuda).most.gpu);
    if (!peak) return;
    EXPECT_LE(estimate.least.host, *peak);
    EXPECT_LE(*peak, estimate.most.host);
    constexpr double kFixed = 0x1p19;
    EXPECT_LE(estimate.most.host - kFixed, slack * *peak);
  }

  void expect_cut_in_range(Solver solver, double slack = 4, std::int64_t steps = 40) const {
    CutOptions options;
    options.solver = solver;
    options.max_iterations = steps;
    options.flows = true;
    SCOPED_TRACE(to_string(solver));
    expect_in_range(
        CutShape::of(cut_, options), [&](const PreparedGraph& graph) { cut(graph, cut_, options); },
        slack);
  }

  [[nodiscard]] Node components() const {
    return static_cast<Node>(connected_components(sample_.graph).sizes.size());
  }

  Generated sample_ = samples()[GetParam()];
  Labels known_ = sample_labels_by_share(sample_.truth, 0.02);
  CutProblem cut_{{}, 0.02};
};

TEST_P(Estimate, BracketsCuts) {
  expect_cut_in_range(Solver::kFlow, 2);
  expect_cut_in_range(Solver::kAuto, kSlackWithoutShrinking);
  expect_cut_in_range(Solver::kPdlp);
  expect_cut_in_range(Solver::kPdlp, 3, CutOptions().max_iterations);
  cut_.constraints.balance = 0.7;
  expect_cut_in_range(Solver::kAuto);
  expect_cut_in_range(Solver::kPdlp);
  cut_.constraints.margin = 0;
  expect_cut_in_range(Solver::kAuto);
}

TEST_P(Estimate, BracketsABatch) {
  CutJob job{[&] { return CutInput{cut_}; }};
  job.options.solver = Solver::kPdlp;
  job.options.max_iterations = 20;
  const std::vector<Job> jobs(10, job);
  expect_in_range(BatchShape{8}, [&](const PreparedGraph& graph) {
    run_batch(graph, jobs, [](const JobOutcome&) {}, {.width = 8});
  });
}

TEST_P(Estimate, BracketsEveryLabellingMethod) {
  const LabelProblem problem{known_.of_node, static_cast<std::int32_t>(known_.classes.size())};
  for (const std::string& method : label_methods()) {
    SCOPED_TRACE(method);
    const LabelOptions options{.method = method, .eigenvectors = 3};
    // The multi-class cut seldom needs its LP, but may.
    const double cut_slack = problem.classes > 2 ? 16 : kSlackWithoutShrinking;
    expect_in_range(
        LabelShape::of(sample_.graph, problem, options),
        [&](const PreparedGraph& graph) { label(graph, problem, options); },
        method == "cut" ? cut_slack : 4);
  }
}

TEST_P(Estimate, BracketsALabellingWithFeatures) {
  const Offset width = GetParam() == 0 ? 4 : 80;
  std::vector<float> values(kSampleNodes * width);
  for (Offset at = 0; at < std::ssize(values); ++at) {
    // The last sample's are mostly 0, so that they go to the device as sparse rows.
    values[at] = GetParam() == 2 && at % 7 > 0 ? 0 : static_cast<float>(at * at % 1009);
  }
  const LabelProblem problem{.labels = known_.of_node,
                             .classes = static_cast<std::int32_t>(known_.classes.size()),
                             .features = Features(Points(std::span<const float>(values), width))};
  expect_in_range(
      LabelShape::of(sample_.graph, problem, {}),
      [&](const PreparedGraph& graph) { label(graph, problem); }, 10);
}

TEST_P(Estimate, IsTightForTheDefaultLabelling) {
  const int kind = GetParam();
  sample_ = kind == 0 ? moons({.nodes = 100'000})
                      : blocks({.nodes = 40'000, .blocks = kind == 1 ? 8 : 100, .across = 0.2});
  const LabelProblem problem{sample_labels_per_class(sample_.truth, 3).of_node,
                             static_cast<std::int32_t>(sample_.truth.classes.size())};
  expect_in_range(
      LabelShape::surveyed(sample_.graph, problem, {}),
      [&](const PreparedGraph& graph) { label(graph, problem); }, 1.5);
}

TEST_P(Estimate, BracketsSuggestions) {
  SuggestProblem problem{50, known_.of_node};
  const auto solve = [&](const PreparedGraph& graph) { suggest(graph, problem); };
  expect_in_range(SuggestShape::of(problem), solve, 2);
  std::vector<double> values(Offset{4} * kSampleNodes);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<double>(at % 11);
  problem.features = Features(Points(std::span<const double>(values), 4));
  expect_in_range(SuggestShape::of(problem), solve);
}

TEST_P(Estimate, BracketsTheOtherJobs) {
  expect_in_range(
      ExpandShape(),
      [](const PreparedGraph& graph) {
        expand(graph, {{0}, 0.5});
      },
      6);
  const auto classes = static_cast<std::int32_t>(known_.classes.size());
  ExplainProblem why{{known_.of_node, classes}, 0};
  const auto explain_it = [&](const PreparedGraph& graph) { explain(graph, why); };
  expect_in_range(ExplainShape{LabelShape::of(sample_.graph, why.labelling, {})}, explain_it, 6);
  why.result = sample_.truth.of_node;
  expect_in_range(ExplainShape(), explain_it, 6);
  for (const int count : {1, 24}) {
    expect_in_range(SpectrumShape{count, components()}, [&](const PreparedGraph& graph) {
      spectrum(graph, count, {.max_iterations = 2});
    });
  }
  expect_in_range(ClusterShape{4, components()},
                  [](const PreparedGraph& graph) { spectral_cluster(graph, 4); });
  const std::vector<std::int8_t> sides(cut_.costs.begin(), cut_.costs.end());
  BoundOptions options;
  options.steps = 2;
  options.max_eigenvalues = 0;
  expect_in_range(BoundShape{0}, [&](const PreparedGraph& graph) { bound(graph, sides, options); });
}

TEST_P(Estimate, BracketsAllNodesClustering) {
  for (const bool more : {false, true}) {
    const AllNodesOptions options{.levels = more, .sets = more};
    expect_in_range(
        AllNodesShape::of(options),
        [&](const PreparedGraph& graph) { all_nodes_cluster(graph, options); }, 16);
  }
  for (const SeedCuts cuts : {SeedCuts::kLocal, SeedCuts::kWhole, SeedCuts::kLanes}) {
    SCOPED_TRACE(static_cast<int>(cuts));
    std::atomic<bool> stop = false;
    const AllNodesOptions options{
        .balance = 0.45,
        .cuts = cuts,
        .control = {.stop = &stop, .progress = [&](const Progress& /*round*/) { stop = true; }}};
    expect_in_range(
        AllNodesShape::of(options),
        [&](const PreparedGraph& graph) { all_nodes_cluster(graph, options); }, 12);
  }
}

INSTANTIATE_TEST_SUITE_P(Graphs, Estimate, testing::Range(0, 3));

TEST(EstimateRequest, RefusesWhatHasNoEstimate) {
  const GraphSize size{10, 20};
  EXPECT_THROW(estimate_memory(size, ExpandShape(), DeviceKind::kAuto), UsageError);
  EXPECT_THROW(estimate_memory({-1, 0}, ExpandShape(), DeviceKind::kCpu), UsageError);
  EXPECT_THROW(estimate_memory(size, BatchShape{-1}, DeviceKind::kCpu), UsageError);
  EXPECT_THROW(estimate_memory(size, LabelShape{"guess"}, DeviceKind::kCpu), UsageError);
}

}  // namespace
}  // namespace tgc::test
