// The choices that differ on a GPU, each made on the checking device with a small graph.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "src/cuts/multiclass/context.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tgc/tgc.hpp"

namespace tgc::test {
namespace {

class GpuBranches : public OnEveryDevice {
 protected:
  Instance instance_{random_graph(60, 150, Weights::kUniform, 1), {}, 0.3};

  GpuBranches() {
    for (int node = 0; node < 60; ++node) instance_.costs.push_back(node % 5 - 2.1);
  }

  [[nodiscard]] CutProblem problem() const { return {instance_.costs, instance_.mu}; }
  [[nodiscard]] static CutOptions exactly(Solver solver) {
    CutOptions options;
    options.solver = solver;
    options.tol = 0;
    return options;
  }
  [[nodiscard]] CutResult exact() const {
    return cut(instance_.graph, problem(), exactly(Solver::kFlow));
  }
};

TEST_P(GpuBranches, AnExactCutIteratesBeforeItsMaxFlow) {
  const CutResult result = cut(prepare(instance_.graph), problem(), exactly(Solver::kAuto));
  EXPECT_GT(result.iterations, 0);
  EXPECT_EQ(result.history.front().stage, "pdlp");
  EXPECT_EQ(result.labels, exact().labels);
}

TEST_P(GpuBranches, ABatchTakesAnyWidthUpToAWarp) {
  const PreparedGraph graph = prepare(instance_.graph);
  const CutJob job{[&] { return CutInput{problem()}; }};
  const CutResult alone = cut(graph, problem());
  for (const int count : {5, 33}) {
    const BatchResult result =
        run_batch(graph, std::vector<Job>(count, job),
                  [&](const JobOutcome& outcome) { EXPECT_EQ(outcome.cut->values, alone.values); });
    EXPECT_EQ(result.width, std::min(count, kSliceWidth));
  }
}

TEST_P(GpuBranches, OnlyLargeCutsOfAMulticlassSolveAreUploaded) {
  const PreparedGraph graph = prepare(instance_.graph);
  const MulticlassOptions options;
  const Watch watch(options.control, graph.state());
  multiclass::Context context(graph.state(), options, watch, 0);
  EXPECT_EQ(context.exact_cut(graph, instance_.costs, instance_.mu), exact().labels);
  EXPECT_EQ(device().transferred_bytes(), 0);
  graph.state().make_eager();
  EXPECT_EQ(context.exact_cut(graph, instance_.costs, instance_.mu), exact().labels);
  EXPECT_GT(device().transferred_bytes(), 0);
}

TGC_INSTANTIATE_ON(GpuBranches, "checking", "cuda");

}  // namespace
}  // namespace tgc::test
