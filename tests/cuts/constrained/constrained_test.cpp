#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "tests/cuts/constrained/constrained_oracle.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tgc/error.hpp"
#include "tgc/verify.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

double weight_span(const Graph& graph) {
  const auto weights = graph.weights();
  return weights.empty() ? 1 : std::ranges::max(weights) / std::ranges::min(weights);
}

class ConstrainedCut : public OnEveryDevice {
 protected:
  [[nodiscard]] CutResult solve(const Graph& graph, const CutProblem& problem,
                                Solver solver = Solver::kAuto) const {
    CutOptions options;
    options.solver = solver;
    options.flows = true;
    return cut(prepare(graph), problem, options);
  }

  void expect_agreement(const ConstrainedInstance& instance, Solver solver) const {
    const auto& [graph, problem] = instance;
    const CutResult result = solve(graph, problem, solver);
    const std::optional<double> optimum = lp_optimum(instance);
    if (!optimum) {
      ASSERT_EQ(result.status, Status::kInfeasible);
      ConstrainedInstance blamed = instance;
      blamed.problem.constraints.rows.clear();
      for (const Offset row : result.conflict.rows) {
        blamed.problem.constraints.rows.push_back(problem.constraints.rows[row]);
      }
      EXPECT_FALSE(lp_optimum(blamed)) << result.conflict.reason;
      return;
    }
    double norm = 0;
    for (const double cost : problem.costs) norm += std::abs(cost);
    const double slack = 1e-6 * (1 + norm + std::abs(*optimum));  // GLPK's own tolerance.
    const double tol = result.solver == "search" ? 0 : 1e-4;
    EXPECT_LE(result.lower_bound, *optimum + slack);
    // On weights that span many orders the iteration may stall, but its figures must still hold.
    if (result.status == Status::kLimit && result.solver == "pdlp" && weight_span(graph) > 1e6) {
      EXPECT_TRUE(verify_constrained(graph, problem, result, 1).accepted);
      return;
    }
    ASSERT_EQ(result.status, Status::kOptimal) << result.gap << " " << result.iterations;
    EXPECT_NEAR(result.relaxed_objective, *optimum, tol * (*optimum + norm) + slack);
    const Verdict verdict = verify_constrained(graph, problem, result, 1e-4, result.objective);
    EXPECT_TRUE(verdict.accepted) << verdict.reason;
    EXPECT_NEAR(verdict.lower_bound, result.lower_bound, slack);
    if (problem.constraints.rows.empty()) {
      ASSERT_FALSE(result.labels.empty());
    }
    if (result.labels.empty()) return;
    EXPECT_NEAR(lp_optimum(instance, result.labels).value_or(NAN), result.objective, slack);
  }

  void expect_agreement(std::initializer_list<unsigned> mixes, Solver solver, int count) const {
    for (const unsigned forms : mixes) {
      for (int seed = 0; seed < trials(count); ++seed) {
        SCOPED_TRACE(testing::Message() << "forms " << forms << ", seed " << seed);
        expect_agreement(constrained_instance(forms, 14, seed), solver);
      }
    }
  }
};

/// A path whose first node asks to be positive, and whose last negative.
CutProblem opposed_ends(Node nodes, Constraints constraints) {
  CutProblem problem{std::vector<double>(nodes), std::nullopt, std::move(constraints)};
  problem.costs.front() = 1;
  problem.costs.back() = -1;
  return problem;
}

TEST_P(ConstrainedCut, SearchAgreesWithSimplex) {
  expect_agreement(
      {kBudget, kAverageMargin, kBalance, kBudget | kBalance, kBudget | kAverageMargin | kBalance},
      Solver::kAuto, 200);
}

TEST_P(ConstrainedCut, IterationAgreesWithSimplexOnEachForm) {
  expect_agreement({kBudget, kAverageMargin, kMargin, kBalance, kRows}, Solver::kPdlp, 100);
}

TEST_P(ConstrainedCut, IterationAgreesWithSimplexOnMixes) {
  expect_agreement({kBudget | kBalance, kMargin | kBalance, kMargin | kBudget, kRows | kBudget,
                    kRows | kMargin, kRows | kBalance | kMargin | kAverageMargin},
                   Solver::kPdlp, 60);
}

TEST_P(ConstrainedCut, ServesAHubWithUnitWeights) {
  EdgeList star;
  for (Node leaf = 1; leaf < 70; ++leaf) {
    star.sources.push_back(0);
    star.targets.push_back(leaf);
  }
  ConstrainedInstance instance{Graph::from_edges(70, star),
                               opposed_ends(70, {.budget = 0.7, .margin = 0.05})};
  instance.problem.mu = 0;
  expect_agreement(instance, Solver::kAuto);
}

TEST_P(ConstrainedCut, MeetsTheLargestMarginsAndExplainsLargerOnes) {
  const Graph graph = path_graph(4);
  for (const Constraints& tightest : {Constraints{.average_margin = 0.75}, {.margin = 0.5}}) {
    const CutResult result = solve(graph, opposed_ends(4, tightest));
    EXPECT_EQ(result.status, Status::kOptimal);
    EXPECT_EQ(result.mu, 0);
    EXPECT_NEAR(result.relaxed_objective, tightest.margin ? -1 : 0, 1e-3);
  }
  const CutResult node = solve(graph, opposed_ends(4, {.margin = 0.51}));
  EXPECT_EQ(node.status, Status::kInfeasible);
  EXPECT_THAT(node.conflict.reason, HasSubstr("the largest possible is 0.5,"));
  EXPECT_EQ(node.conflict.node, 0);
  EXPECT_THAT(solve(graph, opposed_ends(4, {.average_margin = 0.76})).conflict.reason,
              HasSubstr("the largest possible is 0.75,"));
}

TEST_P(ConstrainedCut, NamesOnlyTheConstraintsThatConflict) {
  const LinearRow idle{{1, 4}, {1, 1}, 0.5, 2, "idle"};
  const LinearRow high{{0, 2}, {1, 1}, 1.5, 2, "high"};
  const LinearRow low{{2, 3}, {1, 1}, -2, -1.5, "low"};
  const Graph graph = path_graph(5);
  const CutResult rows = solve(graph, opposed_ends(5, {.rows = {idle, high, low}}));
  EXPECT_EQ(rows.status, Status::kInfeasible);
  EXPECT_THAT(rows.conflict.rows, ElementsAre(1, 2));
  const CutResult mix = solve(graph, opposed_ends(5, {.budget = 0.1, .rows = {idle, low}}));
  EXPECT_THAT(mix.conflict.reason, HasSubstr("row 'idle', row 'low', the budget"));
}

TEST_P(ConstrainedCut, RepairsWhereNoLevelSetIsFeasible) {
  // Relaxed, node 1 stays above node 3. As labels, the rows allow only the opposite.
  CutProblem problem = opposed_ends(5, {.rows = {{{1}, {1}, -1, 0.9}, {{3}, {1}, -0.9, 1}}});
  problem.mu = 0.1;
  const CutResult result = solve(path_graph(5), problem);
  EXPECT_GT(result.relaxed[1], result.relaxed[3]);
  EXPECT_THAT(result.labels, ElementsAre(1, -1, testing::_, 1, -1));
}

TEST_P(ConstrainedCut, SaysSoWhenOnlyFractionsAreFeasible) {
  const CutResult result = solve(path_graph(3), opposed_ends(3, {.rows = {{{1}, {1}, 0.5, 0.5}}}));
  EXPECT_EQ(result.status, Status::kOptimal);
  EXPECT_TRUE(result.labels.empty());
  EXPECT_NEAR(result.relaxed[1], 0.5, kFeasibilityTolerance);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("no labelling")));
}

TEST_P(ConstrainedCut, AStoppedSolveIsStillFeasibleAndBounded) {
  const std::atomic<bool> stop = true;
  const Graph graph = path_graph(60);
  const CutProblem problem = opposed_ends(60, {.budget = 1, .balance = 0.9});
  for (const Solver solver : {Solver::kFlow, Solver::kPdlp}) {
    CutOptions options;
    options.solver = solver;
    options.flows = true;
    options.control.stop = &stop;
    const CutResult result = cut(prepare(graph), problem, options);
    EXPECT_EQ(result.status, Status::kInterrupted);
    EXPECT_EQ(result.labels.size(), 60);
    EXPECT_TRUE(verify_constrained(graph, problem, result, 1).accepted);
  }
}

TGC_ON_EVERY_DEVICE(ConstrainedCut);

TEST(ConstrainedRequest, NamesWhatIsWrong) {
  const Graph graph = path_graph(3);
  const auto run = [&](const Constraints& constraints) {
    cut(graph, opposed_ends(3, constraints));
  };
  EXPECT_THROW(run({.budget = NAN}), UsageError);
  EXPECT_THROW(run({.balance = 1.5}), UsageError);
  for (const LinearRow& row : {LinearRow{{3}, {1}}, LinearRow{{0, 0}, {1, 1}}, LinearRow{{0}, {}},
                               LinearRow{{0}, {NAN}}, LinearRow{{0}, {1}, NAN}}) {
    EXPECT_THROW(run({.rows = {row}}), InputError);
  }
  CutOptions flow;
  flow.solver = Solver::kFlow;
  EXPECT_THROW(cut(graph, opposed_ends(3, {.margin = 0}), flow), UsageError);
  EXPECT_EQ(cut(Graph(), {{}, 1, {.margin = 1, .balance = 0.5}}).status, Status::kOptimal);
}

TEST(ConstrainedRequest, ThreadsDoNotChangeTheResult) {
  const Graph graph = random_graph(20'000, 40'000, Weights::kUniform, 1);
  CutProblem problem{std::vector<double>(20'000), 0.1, {.margin = 0, .balance = 0.7}};
  for (Node node = 0; node < graph.nodes(); node += 7) problem.costs[node] = node % 2 == 0 ? 1 : -1;
  problem.constraints.rows.assign(2, {std::vector<Node>(20'000), problem.costs, -100, 100});
  for (LinearRow& row : problem.constraints.rows) std::iota(row.nodes.begin(), row.nodes.end(), 0);
  CutOptions options;
  options.max_iterations = 20;
  std::vector<CutResult> results;
  for (const int count : {1, 3}) {
    set_threads(count);
    results.push_back(cut(graph, problem, options));
  }
  set_threads(0);
  EXPECT_EQ(results[0].relaxed, results[1].relaxed);
  EXPECT_EQ(results[0].labels, results[1].labels);
  EXPECT_EQ(results[0].lower_bound, results[1].lower_bound);
}

}  // namespace
}  // namespace tgc::test
