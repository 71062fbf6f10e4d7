// Bad requests, limits and warnings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/instances.hpp"
#include "tests/support/oracles.hpp"
#include "tgc/cut.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(CutRequest, NamesWhatIsWrong) {
  const Graph graph = test::path_graph(3);
  const auto solving = [&](const CutProblem& problem, const CutOptions& options = {}) {
    return [=] { cut(graph, problem, options); };
  };
  EXPECT_THAT(solving({{1, -1}, 1}), ThrowsMessage<InputError>(HasSubstr("2 costs")));
  EXPECT_THAT(solving({{1, NAN, 0}, 1}), ThrowsMessage<InputError>(HasSubstr("entry 1")));
  EXPECT_THAT(solving({{1e308, 1e308, 0}, 1}), ThrowsMessage<InputError>(HasSubstr("add up")));
  EXPECT_THAT(solving({{1, 0, 0}, -1}), ThrowsMessage<UsageError>(HasSubstr("mu")));
  EXPECT_THAT(solving({{1, 0, 0}, 1e308}), ThrowsMessage<InputError>(HasSubstr("degree")));
  CutOptions options;
  options.tol = NAN;
  EXPECT_THAT(solving({{1, 0, 0}, 1}, options), ThrowsMessage<UsageError>(HasSubstr("tol")));
  const std::vector<double> flows(5);
  options = {};
  options.start_flows = flows;
  EXPECT_THAT(solving({{1, 0, 0}, 1}, options), ThrowsMessage<InputError>(HasSubstr("flows")));
}

TEST(CutRequest, MuDefaultsToOneOverTheLargestDegree) {
  EXPECT_EQ(cut(test::path_graph(3), {{1, 0, -1}, {}}).mu, 0.5);
}

TEST(CutLimits, AStoppedSolveReturnsAValidCertificate) {
  test::Instance instance{test::path_graph(3000), std::vector<double>(3000), 0.5};
  instance.costs.front() = 1;
  instance.costs.back() = -1;
  std::atomic<bool> stop = false;
  std::vector<CutOptions> limits(3);
  limits[0].max_iterations = 20;
  limits[1].control.time_limit = 0;
  limits[2].control.stop = &stop;
  limits[2].control.progress = [&](const Progress& now) { stop = now.iterations >= 10; };
  for (CutOptions& options : limits) {
    options.solver = Solver::kPdlp;
    options.flows = true;
    const CutResult result = cut(instance.graph, {instance.costs, instance.mu}, options);
    EXPECT_EQ(result.status, options.control.stop ? Status::kInterrupted : Status::kLimit);
    EXPECT_LE(result.iterations, 45);
    EXPECT_GT(result.gap, options.tol);
    EXPECT_NEAR(result.objective, test::objective(instance, result.labels), 1e-12);
    EXPECT_NEAR(result.lower_bound, test::flow_bound(instance, result.flows), 1e-12);
  }
}

TEST(CutCollapse, IsFlaggedOnlyWhenAClassFailsToSpread) {
  // Two cliques of 20 joined by a matching: a label is cheaper to cut off than a heavy matching.
  for (const double bridge : {0.01, 2.0}) {
    EdgeList list;
    for (Node a = 0; a < 40; ++a) {
      for (Node b = a + 1; b < 40; ++b) {
        if (a / 20 != b / 20 && b != a + 20) continue;
        list.sources.push_back(a);
        list.targets.push_back(b);
        list.weights.push_back(b == a + 20 ? bridge : 1);
      }
    }
    CutProblem problem{std::vector<double>(40), 0.01};
    problem.costs[0] = 1;
    problem.costs[39] = -1;
    const CutResult result = cut(Graph::from_edges(40, list), problem);
    EXPECT_EQ(result.collapsed, bridge > 1);
    EXPECT_EQ(result.warnings.size(), bridge > 1 ? 1 : 0);
  }
}

}  // namespace
}  // namespace tgc
