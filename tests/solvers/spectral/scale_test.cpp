// Graphs beyond a dense oracle, limits, and refusals.
#include <numbers>
#include <numeric>

#include "tests/solvers/spectral/known_spectra.hpp"
#include "tests/support/instances.hpp"
#include "tgc/error.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

constexpr std::array kBothSolvers{Eigensolver::kLanczos, Eigensolver::kLobpcg};

TEST(LargeSpectrum, ResolvesTheTinyGapsOfALongPathInFewSteps) {
  constexpr Node kNodes = 20'000;
  const SpectrumResult result =
      spectrum(path_graph(kNodes), 4, {.laplacian = Laplacian::kCombinatorial});
  EXPECT_EQ(result.status, Status::kOptimal);
  EXPECT_EQ(result.solver, "lobpcg");
  EXPECT_LT(result.iterations, 60);
  for (int k = 1; k < 4; ++k) {
    const double exact = 4 * std::pow(std::sin(std::numbers::pi * k / (2 * kNodes)), 2);
    EXPECT_NEAR(result.values[k] / exact, 1, 1e-6);
  }
}

TEST(LargeSpectrum, IsNotMisledByAHub) {
  constexpr Node kLeaves = 20'000;
  EdgeList edges{std::vector<Node>(kLeaves, kLeaves), std::vector<Node>(kLeaves), {}};
  std::iota(edges.targets.begin(), edges.targets.end(), 0);
  const Graph star = Graph::from_edges(kLeaves + 1, edges);
  for (const Laplacian kind : {Laplacian::kNormalized, Laplacian::kCombinatorial}) {
    for (const Eigensolver solver : kBothSolvers) {
      const SpectrumResult result = spectrum(star, 4, {.laplacian = kind, .solver = solver});
      EXPECT_EQ(result.status, Status::kOptimal);
      EXPECT_LT(orthonormality_error(result), 1e-11);
      for (int k = 1; k < 4; ++k) {
        EXPECT_NEAR(result.values[k], 1, 1e-6);
        EXPECT_LE(result.residuals[k], 1.001e-6);
      }
    }
  }
}

TEST(LargeSpectrum, HasTheSameBitsForAnyThreadCount) {
  // Large enough that every loop is shared, and one graph for each preconditioner.
  for (const Graph& graph :
       {moons({.nodes = 21'000}).graph, blocks({.nodes = 7000, .mean_degree = 8}).graph}) {
    for (const Eigensolver solver : kBothSolvers) {
      set_threads(1);
      const SpectrumResult alone = spectrum(
          graph, 4, {.max_iterations = solver == Eigensolver::kLanczos ? 2 : 6, .solver = solver});
      set_threads(3);
      const SpectrumResult shared = spectrum(
          graph, 4, {.max_iterations = solver == Eigensolver::kLanczos ? 2 : 6, .solver = solver});
      set_threads(0);
      EXPECT_EQ(alone.values, shared.values);
      EXPECT_EQ(alone.residuals, shared.residuals);
      EXPECT_TRUE(alone.vectors == shared.vectors);
    }
  }
}

TEST(SpectrumLimits, LeaveOrthonormalVectorsAndSayWhy) {
  const std::atomic<bool> stop = true;
  for (const auto& [options, status] :
       {std::pair(SpectrumOptions{.max_iterations = 2}, Status::kLimit),
        std::pair(SpectrumOptions{.control = {.time_limit = 0, .progress = {}}}, Status::kLimit),
        std::pair(SpectrumOptions{.control = {.stop = &stop, .progress = {}}},
                  Status::kInterrupted)}) {
    for (const Eigensolver solver : kBothSolvers) {
      SpectrumOptions chosen = options;
      chosen.solver = solver;
      const SpectrumResult result = spectrum(path_graph(500), 30, chosen);
      EXPECT_EQ(result.status, status);
      EXPECT_LE(result.iterations, 2);
      EXPECT_GT(result.residuals.back(), 1e-6 * result.values.back());
      EXPECT_LT(orthonormality_error(result), 1e-11);
      EXPECT_EQ(result.warnings.size(), 1);
    }
  }
}

TEST(SpectrumLimits, RefuseWhatCannotBeDone) {
  const Graph graph = path_graph(5);
  EXPECT_THROW(spectrum(graph, 6), InputError);
  EXPECT_THROW(spectrum(Graph(), 1), InputError);
  EXPECT_THROW(spectrum(graph, 0), UsageError);
  for (const SpectrumOptions& options :
       {SpectrumOptions{.tol = std::nan("")}, SpectrumOptions{.tol = 1},
        SpectrumOptions{.regularisation = -1}, SpectrumOptions{.max_iterations = -1},
        SpectrumOptions{.laplacian = Laplacian::kCombinatorial, .regularisation = 1}}) {
    EXPECT_THROW(spectrum(graph, 2, options), UsageError);
  }
  // Terabytes, by an iteration and then densely.
  const PreparedGraph large(path_graph(1'000'000));
  for (const int count : {150'000, 1'000'000}) EXPECT_THROW(spectrum(large, count), ResourceError);
}

}  // namespace
}  // namespace tgc::test
