// The public cut against independent oracles, on every device.
#include "tgc/cut.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/cuts/two_class/certified.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tests/support/oracles.hpp"
#include "tgc/verify.hpp"

namespace tgc {
namespace {

class CutOn : public test::OnEveryDevice {
 protected:
  /// Solves, and checks all that the result claims.
  CutResult solve(const test::Instance& instance, const CutOptions& options) {
    const CutProblem problem{instance.costs, instance.mu};
    CutResult result = cut(prepare(instance.graph), problem, options);
    EXPECT_EQ(result.status, Status::kOptimal);
    EXPECT_LE(result.gap, options.tol);
    EXPECT_NEAR(result.objective, test::objective(instance, result.labels), 1e-9);
    EXPECT_NEAR(result.lower_bound, test::flow_bound(instance, result.flows), 1e-9);
    EXPECT_GE(result.relaxed_objective, result.lower_bound - 1e-9);
    const Verdict verdict =
        verify(instance.graph, problem, result.labels, result.flows, options.tol);
    EXPECT_TRUE(verdict.accepted) << verdict.reason;
    return result;
  }
};

TEST_P(CutOn, ExactSolvesGiveBruteForcesSmallestOptimalSet) {
  for (int seed = 0; seed < trials(200); ++seed) {
    SCOPED_TRACE(seed);
    const test::Instance instance = test::random_instance(11, seed);
    const test::Optimum optimum = test::brute_force(instance);
    for (const Solver solver : {Solver::kAuto, Solver::kPdlp, Solver::kFlow}) {
      const CutResult result = solve(instance, certified(solver, 0));
      EXPECT_EQ(result.labels, optimum.labels);
      EXPECT_EQ(result.values, std::vector<float>(optimum.labels.begin(), optimum.labels.end()));
    }
  }
}

TEST_P(CutOn, TheIterationBracketsAnIndependentMaxFlow) {
  int unaided = 0;
  for (int seed = 0; seed < trials(120); ++seed) {
    SCOPED_TRACE(seed);
    const test::Instance instance = test::random_instance(200, seed);
    const double optimum = test::reference_max_flow(instance).objective;
    const CutResult result = solve(instance, certified(Solver::kPdlp, 1e-4));
    EXPECT_GE(result.objective, optimum - 1e-9);
    for (const Progress& check : result.history) ASSERT_LE(check.lower_bound, optimum + 1e-9);
    unaided += result.solver == "pdlp" ? 1 : 0;
  }
  EXPECT_GE(unaided, trials(120) * 3 / 4);
}

TEST_P(CutOn, TheScaleOfTheWeightsDoesNotMatter) {
  for (int seed = 0; seed < trials(24); ++seed) {
    const test::Instance instance = test::random_instance(80, seed);
    const CutResult plain = solve(instance, certified(Solver::kPdlp, 0));
    for (const double scale : {1e-30, 1e30, 1e-250}) {
      EdgeList list;
      instance.graph.for_each_edge([&](Node a, Node b, double weight) {
        list.sources.push_back(a);
        list.targets.push_back(b);
        list.weights.push_back(weight * scale);
      });
      const test::Instance scaled{Graph::from_edges(instance.graph.nodes(), list), instance.costs,
                                  instance.mu / scale};
      EXPECT_EQ(solve(scaled, certified(Solver::kPdlp, 0)).labels, plain.labels) << seed;
    }
  }
}

TEST_P(CutOn, ExtremePricesAndDegenerateGraphs) {
  for (const Solver solver : {Solver::kAuto, Solver::kPdlp}) {
    const CutOptions options = certified(solver, 1e-4);
    using Sides = std::vector<std::int8_t>;
    EXPECT_EQ(solve({Graph(), {}, 1}, options).labels, Sides{});
    EXPECT_EQ(solve({test::path_graph(1), {2}, 1}, options).labels, Sides{1});
    EXPECT_EQ(solve({Graph::from_edges(3, {}), {-1, 1e-5, 0}, 1}, options).labels,
              (Sides{-1, 1, -1}));
    EXPECT_EQ(solve({test::path_graph(3), {0, 0, 0}, 1}, options).labels, (Sides{-1, -1, -1}));
    for (const double mu : {0.0, 1e-200}) {
      EXPECT_EQ(solve({test::path_graph(3), {1, -1, 1}, mu}, options).labels, (Sides{1, -1, 1}));
    }
    EXPECT_EQ(solve({test::path_graph(3), {1, -1, 1}, 1e200}, options).labels, (Sides{1, 1, 1}));
  }
}

TEST_P(CutOn, AWarmStartFromTheAnswerNeedsNoIterations) {
  test::Instance instance{test::random_graph(300, 900, test::Weights::kUniform, 5),
                          std::vector<double>(300), 0.1};
  for (Node node = 0; node < 90; ++node) instance.costs[node] = node % 2 == 0 ? 1 : -1;
  const CutResult cold = solve(instance, certified(Solver::kPdlp, 1e-5));
  ASSERT_GT(cold.iterations, 0);
  CutOptions warm = certified(Solver::kPdlp, 1e-4);
  warm.start_values = cold.values;
  warm.start_flows = cold.flows;
  EXPECT_EQ(solve(instance, warm).iterations, 0);

  instance.mu /= 2;  // The old flows now lie outside their box.
  EXPECT_GE(solve(instance, warm).objective, test::reference_max_flow(instance).objective - 1e-9);
}

TEST_P(CutOn, AHubWithAMillionNeighbours) {
  const Node leaves = GetParam() == "checking" ? 20'000 : 1'000'000;
  EdgeList list{std::vector<Node>(leaves), {}, {}};
  CutProblem problem{std::vector<double>(leaves + 1), 0.5};
  for (Node leaf = 1; leaf <= leaves; ++leaf) {
    list.targets.push_back(leaf);
    problem.costs[leaf] = std::array{1, 1, -1, 0}[leaf % 4];
  }
  const CutResult result = cut(prepare(Graph::from_edges(leaves + 1, std::move(list))), problem,
                               certified(Solver::kPdlp, 1e-4));
  // The hub joins the majority, and each negative leaf cuts itself off.
  EXPECT_EQ(result.labels[0], 1);
  EXPECT_DOUBLE_EQ(result.objective, -0.5 * leaves);
  EXPECT_LE(result.iterations, 60);
}

TGC_ON_EVERY_DEVICE(CutOn);

}  // namespace
}  // namespace tgc
