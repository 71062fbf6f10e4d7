#include <gtest/gtest.h>

#include <numeric>

#include "kernels/device/buffer.hpp"
#include "src/base/run/watch.hpp"
#include "src/solvers/spectral/solvers.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tgc/cut.hpp"

namespace tgc::test {
namespace {

using Cost = OnEveryDevice;

TEST_P(Cost, EachCallCountsItsOwnTransfers) {
  const PreparedGraph graph = prepare(path_graph(3));
  Buffer<double> values(device(), std::vector<double>(10));
  const Control control;
  const Watch watch(control, graph.state());
  values.upload(values.download());
  EXPECT_EQ(watch.seconds().transferred_bytes, 160);
  EXPECT_EQ(watch.seconds().device, 0);
}

TEST_P(Cost, PlansAreOnTheDevicesClockAndMaxFlowIsNot) {
  const PreparedGraph graph = prepare(path_graph(40));
  CutProblem problem{std::vector<double>(40), 0.1};
  problem.costs.front() = 1;
  problem.costs.back() = -1;
  const auto cost_by = [&](Solver solver) {
    CutOptions options;
    options.solver = solver;
    return cut(graph, problem, options).seconds;
  };
  const Seconds first = cost_by(Solver::kPdlp);
  EXPECT_GT(first.device, 0);
  EXPECT_LE(first.device, first.solve);
  const Seconds again = cost_by(Solver::kPdlp);
  EXPECT_GT(again.transferred_bytes, 0);
  EXPECT_LT(again.transferred_bytes, first.transferred_bytes) << "the graph is uploaded once";
  const Seconds flow = cost_by(Solver::kFlow);
  EXPECT_EQ(flow.device, 0);
  EXPECT_EQ(flow.transferred_bytes, 0);
}

TEST_P(Cost, AResizedBufferAllocatesOnlyToGrow) {
  {
    Buffer<double> scratch;
    const double* first = scratch.resize(device(), 10).view().data;
    scratch.resize(device(), 2).upload(std::vector{1.0, 2.0});
    EXPECT_EQ(scratch.download(), (std::vector{1.0, 2.0}));
    EXPECT_EQ(scratch.resize(device(), 10).view().data, first);
    EXPECT_EQ(device().held_bytes(), 80);
    EXPECT_EQ(scratch.resize(device(), 11).size(), 11);
    EXPECT_EQ(device().peak_bytes(), 88) << "the old array goes before the new one comes";
    scratch.resize(device(), 1);
  }
  EXPECT_EQ(device().held_bytes(), 0);
}

TGC_ON_EVERY_DEVICE(Cost);

TEST(EigensolverCost, AStepAllocatesOnlyThePartialSumsOfItsPlans) {
  const Graph graph = random_graph(300, 900, Weights::kUniform, 1);
  for (const EigenMethod method : {EigenMethod::kChebyshev, EigenMethod::kMultigrid}) {
    const auto allocations = [&](int steps) {
      const auto device = std::make_shared<CheckingDevice>();
      const PreparedGraph prepared(std::make_shared<PreparedGraph::State>(graph, device, "a test"));
      const SpectrumOptions options{.tol = 0, .max_iterations = steps};
      EXPECT_EQ(spectrum_by(method, prepared, 4, options).iterations, steps);
      return device->counts().allocations - device->counts().plan_allocations;
    };
    EXPECT_LE(allocations(7) - allocations(3), 1) << "a higher degree may grow one array";
  }
}

TEST(EigensolverCost, ALanczosStepMovesNoVectorToOrFromTheHost) {
  // The random graph takes a thick restart. On the star each step breaks down, and draws a new
  // block.
  // A single vector is larger than any of the small matrices, which do move.
  constexpr Node kNodes = 2400;
  EdgeList spokes{std::vector<Node>(kNodes - 1), std::vector<Node>(kNodes - 1), {}};
  std::iota(spokes.targets.begin(), spokes.targets.end(), 1);
  for (const auto& [graph, count, steps] :
       {std::tuple(random_graph(kNodes, Offset{4} * kNodes, Weights::kUniform, 1), 8, 11),
        std::tuple(Graph::from_edges(kNodes, spokes), 40, 3)}) {
    const auto vectors_moved = [&, &graph = graph, count = count](int limit) {
      const auto device = std::make_shared<CheckingDevice>();
      const PreparedGraph prepared(std::make_shared<PreparedGraph::State>(graph, device, "a test"));
      const SpectrumOptions options{
          .tol = 0, .max_iterations = limit, .solver = Eigensolver::kLanczos};
      EXPECT_EQ(spectrum(prepared, count, options).iterations, limit);
      return std::ranges::count_if(device->counts().transfers, [](std::int64_t bytes) {
        return std::abs(bytes) >= kNodes * Offset{sizeof(double)};
      });
    };
    EXPECT_EQ(vectors_moved(steps), vectors_moved(1));
  }
}

}  // namespace
}  // namespace tgc::test
