// Solves that are stopped in the middle of a step. Counts of work choose the moment, not a clock.
#include <gmock/gmock.h>

#include <atomic>

#include "src/solvers/spectral/solvers.hpp"
#include "tests/solvers/spectral/known_spectra.hpp"
#include "tests/support/instances.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

void expect_true_residuals(const SpectrumResult& result, const KnownSpectrum& known) {
  EXPECT_LT(orthonormality_error(result), 1e-8);
  EXPECT_TRUE(std::ranges::is_sorted(result.values));
  const Eigen::Map<const SmallMatrix> by_rows(result.vectors.data(), std::ssize(result.values),
                                              known.graph.nodes());
  Pacer endless;
  const SmallMatrix parts = times(by_rows, known.vectors, endless);
  for (Offset index = 0; index < parts.rows(); ++index) {
    double squares = 0;
    for (Offset j = 0; j < parts.cols(); ++j) {
      squares += std::pow(parts(index, j) * (known.values[j] - result.values[index]), 2);
    }
    ASSERT_NEAR(result.residuals[index], std::sqrt(squares), 1e-10) << index;
  }
}

TEST(StoppedSpectrum, KeepsItsLastBlockWhereverItIsStopped) {
  constexpr int kWanted = 14;
  const SpectrumOptions options{.regularisation = 0.01};
  const KnownSpectrum known = known_densely(moons({.nodes = 200}).graph, options);
  const PreparedGraph prepared(known.graph, DeviceKind::kCpu);
  const LaplacianMatrix matrix(known.graph, options.laplacian, options.regularisation);
  const Watch watch(options.control, prepared.state());
  for (const EigenMethod method :
       {EigenMethod::kLanczos, EigenMethod::kChebyshev, EigenMethod::kMultigrid}) {
    int with_a_block = 0;
    int with_none = 0;
    for (double work = 1000;; work *= 1.2) {
      Pacer pacer([] { return Status::kInterrupted; }, work);
      SpectrumResult result;
      result.values.resize(kWanted);
      result.residuals.resize(kWanted);
      result.vectors.resize(Offset{kWanted} * known.graph.nodes());
      try {
        solve_iteratively({prepared.state(), matrix, options, watch, pacer, kWanted}, method,
                          result);
      } catch (const Stopped&) {
        ++with_none;
        continue;
      }
      SCOPED_TRACE(work);
      expect_true_residuals(result, known);
      ASSERT_EQ(result.status, pacer.stopped().value_or(Status::kOptimal));
      if (!pacer.stopped()) break;
      ++with_a_block;
    }
    EXPECT_GT(with_none, 0);
    EXPECT_GT(with_a_block, 5);
  }
}

TEST(StoppedSpectrum, GivesStandInsWhenItHasNoBlockYet) {
  const std::atomic<bool> stop = true;
  // It has several components, and is too large to be solved before the first look at the flag.
  const Graph graph = random_graph(330, 500, Weights::kUniform, 1);
  for (SpectrumOptions options :
       {SpectrumOptions(), SpectrumOptions{.laplacian = Laplacian::kCombinatorial},
        SpectrumOptions{.regularisation = 0.5}}) {
    options.control.stop = &stop;
    const SpectrumResult result = spectrum(graph, graph.nodes(), options);
    EXPECT_EQ(result.status, Status::kInterrupted);
    EXPECT_THAT(result.warnings, testing::ElementsAre(testing::HasSubstr("stand-ins")));
    expect_true_residuals(result, known_densely(graph, options));
  }
}

}  // namespace
}  // namespace tgc::test
