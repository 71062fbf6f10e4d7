// Cuts that are finished by shrinking, against an independent max-flow and the verifier.
#include "src/solvers/shrink/shrinking.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/cuts/two_class/certified.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tests/support/oracles.hpp"
#include "tgc/cut.hpp"
#include "tgc/generate.hpp"
#include "tgc/verify.hpp"

namespace tgc {
namespace {

/// Moons with a cost of `strength` times its degree on every node, whose sign follows a curve.
test::Instance faint_moons(Node nodes, double strength) {
  const Generated made = moons({.nodes = nodes});
  test::Instance instance{made.graph, {}, 1};
  for (Node node = 0; node < nodes; ++node) {
    const auto [x, y] = made.points[node];
    const double height = y - 0.25 - 0.5 * std::sin(std::numbers::pi * (x - 0.5));
    instance.costs.push_back(std::copysign(strength * made.graph.degree(node), height));
  }
  return instance;
}

std::vector<std::int8_t> by_max_flow(const test::Instance& instance) {
  return cut(PreparedGraph(instance.graph, DeviceKind::kCpu), {instance.costs, instance.mu},
             certified(Solver::kFlow, 0))
      .labels;
}

void expect_proved(const test::Instance& instance, std::span<const std::int8_t> labels,
                   std::span<const double> flows, double tol) {
  const Verdict verdict = verify(instance.graph, {instance.costs, instance.mu}, labels, flows, tol);
  EXPECT_TRUE(verdict.accepted) << verdict.reason;
}

class ShrinkingOn : public test::OnEveryDevice {
 protected:
  struct Shrunk {
    std::vector<std::int8_t> labels;
    int rounds;
    Node remainder;
  };

  /// Shrinks from no flow and the given sides, and checks the certificate.
  template <class Side>
  Shrunk from_sides(const test::Instance& instance, bool max_flow, Side side) {
    const PreparedGraph prepared = prepare(instance.graph);
    const DeviceGraph& layout = prepared.state().layout();
    CutIterate guess{{}, Buffer<float>(device(), layout.rows().count)};
    layout.write_nodes(guess.values, 1, [&](Node node, int /*lane*/) { return side(node); });
    Shrinking shrinking(layout, instance.costs, instance.mu, std::move(guess));
    const Control control;
    EXPECT_EQ(shrinking.run({0, max_flow, Shrinking::kMostSteps, [](double) {}}, Watch(control)),
              Shrinking::Outcome::kReached);
    expect_proved(instance, shrinking.labels(), shrinking.flows(), 0);
    return {shrinking.labels(), shrinking.rounds(), shrinking.remainder()};
  }
};

TEST_P(ShrinkingOn, AnySidesLeadToTheSmallestOptimalSet) {
  int left_to_max_flow = 0;
  for (int seed = 0; seed < trials(160); ++seed) {
    SCOPED_TRACE(seed);
    const test::Instance instance = test::random_instance(150, seed);
    const std::vector<std::int8_t> optimum = test::reference_max_flow(instance).labels;
    std::mt19937 random(seed);
    std::bernoulli_distribution wrong(std::array{0.02, 0.1, 0.5, 1.0}[seed / 2 % 4]);
    std::vector<int> sides(optimum.begin(), optimum.end());
    for (int& side : sides) side = wrong(random) ? -side : side;
    const Shrunk shrunk = from_sides(instance, seed % 2 == 0, [&](Node at) { return sides[at]; });
    EXPECT_EQ(shrunk.labels, optimum);
    if (seed % 2 == 1) {
      EXPECT_EQ(shrunk.remainder, 0);
    }
    left_to_max_flow += shrunk.remainder > 0 ? 1 : 0;
  }
  EXPECT_GT(left_to_max_flow, 0);
}

TEST_P(ShrinkingOn, ALargeRemainderIsIteratedAndShrunkAgain) {
  const test::Instance instance = faint_moons(4000, 0.05);
  const std::vector<std::int8_t> optimum = by_max_flow(instance);
  // A stretch of the optimum's sides is turned over.
  const std::vector<Point> points = moons({.nodes = 4000}).points;
  const Shrunk shrunk = from_sides(instance, true, [&](Node node) {
    return std::abs(points[node].x - 0.5) < 0.2 ? -optimum[node] : +optimum[node];
  });
  EXPECT_EQ(shrunk.labels, optimum);
  EXPECT_GE(shrunk.rounds, 2);
  EXPECT_LT(shrunk.remainder, 400);
}

TEST_P(ShrinkingOn, SidesWhoseCutWouldOverflowAreDropped) {
  // Each edge is worth far more than all the costs, and these sides cut every one of them.
  test::Instance instance{test::path_graph(64), std::vector<double>(64), 1e30};
  instance.costs.front() = 2;
  instance.costs.back() = -1;
  EXPECT_EQ(from_sides(instance, true, [](Node node) { return node % 2 == 0 ? 1 : -1; }).labels,
            std::vector<std::int8_t>(64, 1));
}

TEST_P(ShrinkingOn, HubsWithManySegmentsTakeAndPassOnFlow) {
  constexpr Node kLeaves = 2500;
  EdgeList list;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0.1, 1);
  std::vector<double> costs{0, 0, 0};
  for (Node leaf = 3; leaf < kLeaves; ++leaf) {
    costs.push_back(3 * (uniform(random) - 0.55));
    for (const Node hub : {leaf % 3, (leaf + 1) % 3}) {
      list.sources.push_back(hub);
      list.targets.push_back(leaf);
      list.weights.push_back(uniform(random));
    }
  }
  const test::Instance instance{Graph::from_edges(kLeaves, list), costs, 0.7};
  EXPECT_EQ(from_sides(instance, false, [](Node node) { return node % 3 == 0 ? 1 : -1; }).labels,
            by_max_flow(instance));
}

TEST_P(ShrinkingOn, EveryDeviceGivesTheFlowsOfTheCpu) {
  const test::Instance instance = faint_moons(1500, 0.02);
  const CutProblem problem{instance.costs, instance.mu};
  for (const double tol : {0.0, 1e-3}) {
    const CutOptions options = certified(Solver::kPdlp, tol);
    const CutResult result = cut(prepare(instance.graph), problem, options);
    EXPECT_GE(result.shrinks, 1);
    expect_proved(instance, result.labels, result.flows, tol);
    const PreparedGraph on_cpu(instance.graph, DeviceKind::kCpu);
    EXPECT_TRUE(result.flows == cut(on_cpu, problem, options).flows);
  }
}

TGC_ON_EVERY_DEVICE(ShrinkingOn);

TEST(Shrinking, FaintCostsSkipMaxFlowsTrialAndRepeatWithAnyThreads) {
  const test::Instance instance = faint_moons(20'000, 0.007);
  std::vector<CutResult> results;
  for (const int count : {1, 3}) {
    set_threads(count);
    results.push_back(cut(PreparedGraph(instance.graph, DeviceKind::kCpu),
                          {instance.costs, instance.mu}, certified(Solver::kAuto, 1e-4)));
  }
  set_threads(0);
  const CutResult& result = results.front();
  EXPECT_EQ(result.solver, "pdlp+flow");
  EXPECT_EQ(result.gap, 0);
  EXPECT_LT(result.remainder, 1000);
  EXPECT_EQ(result.labels, by_max_flow(instance));
  expect_proved(instance, result.labels, result.flows, 0);
  EXPECT_TRUE(result.flows == results.back().flows);
}

TEST(Shrinking, AThinGraphGoesWholeToMaxFlow) {
  test::Instance instance{test::path_graph(20'000), std::vector<double>(20'000), 0.5};
  instance.costs.front() = 1;
  instance.costs.back() = -1;
  const CutResult result = cut(PreparedGraph(instance.graph, DeviceKind::kCpu),
                               {instance.costs, instance.mu}, certified(Solver::kPdlp, 1e-4));
  EXPECT_EQ(result.solver, "pdlp+flow");
  EXPECT_EQ(result.remainder, 20'000);
  EXPECT_EQ(result.objective, -1);
  expect_proved(instance, result.labels, result.flows, 0);
}

TEST(Shrinking, AStopLeavesLabelsAndFlowsThatProveTheBounds) {
  const test::Instance instance = faint_moons(5000, 0.005);
  for (const int allowed : {1, 2}) {
    std::atomic<bool> stop = false;
    int reports = 0;
    CutOptions options = certified(Solver::kPdlp, 0);
    options.control.stop = &stop;
    options.control.progress = [&](const Progress& check) {
      if (check.stage == "shrink" && ++reports == allowed) stop = true;
    };
    const CutResult result = cut(PreparedGraph(instance.graph, DeviceKind::kCpu),
                                 {instance.costs, instance.mu}, options);
    EXPECT_EQ(result.status, Status::kInterrupted);
    EXPECT_NEAR(result.objective, test::objective(instance, result.labels), 1e-9);
    EXPECT_NEAR(result.lower_bound, test::flow_bound(instance, result.flows), 1e-9);
    expect_proved(instance, result.labels, result.flows, HUGE_VAL);

    stop = false;
    reports = 0;
    options.flows = false;
    const CutResult best = cut(PreparedGraph(instance.graph, DeviceKind::kCpu),
                               {instance.costs, instance.mu}, options);
    EXPECT_EQ(best.solver, "pdlp");
    for (const Progress& check : best.history) {
      EXPECT_GE(best.lower_bound, check.lower_bound);
      EXPECT_LE(best.objective, check.objective + 1e-9);
    }
  }
}

}  // namespace
}  // namespace tgc
