#include <numbers>

#include "src/solvers/spectral/memory.hpp"
#include "src/solvers/spectral/solvers.hpp"
#include "tests/solvers/spectral/known_spectra.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

constexpr std::array kBothLaplacians{Laplacian::kNormalized, Laplacian::kCombinatorial};

class Spectrum : public OnEveryDevice {
 protected:
  void expect_every_method(const KnownSpectrum& known, int count) const {
    const PreparedGraph graph = prepare(known.graph);
    for (const EigenMethod method : {EigenMethod::kDense, EigenMethod::kLanczos,
                                     EigenMethod::kChebyshev, EigenMethod::kMultigrid}) {
      EXPECT_TRUE(agrees(spectrum_by(method, graph, count, known.options), known))
          << "k = " << count << ", method " << static_cast<int>(method) << ", Laplacian "
          << static_cast<int>(known.options.laplacian);
    }
  }
  void expect_both_laplacians(const Graph& graph, int count) const {
    for (const Laplacian kind : kBothLaplacians) {
      expect_every_method(known_densely(graph, {.laplacian = kind}), count);
    }
  }
};

TEST_P(Spectrum, MatchesPathsAndGrids) {
  expect_every_method(known_path(100), 4);
  expect_every_method(known_product(known_path(10), known_path(10)), 9);
}

TEST_P(Spectrum, FindsEveryRepeat) {
  KnownSpectrum cube = known_path(2);
  for (int dimension = 1; dimension < 6; ++dimension) cube = known_product(cube, known_path(2));
  for (const auto& [known, count] : {std::pair(known_cycle(20), 5), std::pair(known_cycle(90), 4),
                                     std::pair(known_complete(70), 6), std::pair(cube, 12)}) {
    expect_every_method(known, count);
    expect_every_method(normalized_regular(known), count);
  }
  expect_every_method(known_star(80), 7);
  expect_every_method(known_densely(known_star(80).graph, {}), 7);
}

TEST_P(Spectrum, TakesEveryEigenpairOfATinyGraph) {
  for (const Node nodes : {1, 2, 3, 9, 17}) expect_both_laplacians(path_graph(nodes), nodes);
  expect_every_method(known_star(12), 12);
  expect_both_laplacians(Graph::from_edges(5, {}), 5);
}

TEST_P(Spectrum, DeflatesComponentsExactly) {
  const Graph graph = side_by_side({path_graph(2), Graph::from_edges(3, {}), path_graph(9),
                                    connected_graph(40, 30, 1), path_graph(9)});
  for (const int count : {4, 7, 12}) expect_both_laplacians(graph, count);
  const SpectrumResult result = spectrum(prepare(graph), 4);
  EXPECT_EQ(result.nullity, 7);
  EXPECT_EQ(result.iterations, 0);
  EXPECT_EQ(result.values, std::vector<double>(4));
  for (Offset node = 0; node < graph.nodes(); ++node) {
    EXPECT_EQ(result.vectors[node * 4] > 0, node >= 14 && node < 54) << node;
  }
}

TEST_P(Spectrum, MatchesDenseEigenOnRandomGraphs) {
  for (int seed = 0; seed < trials(36); ++seed) {
    SCOPED_TRACE(seed);
    const Node nodes = 30 + seed * 37 % 70;
    const Graph graph =
        random_graph(nodes, Offset{nodes} * (1 + seed % 5), static_cast<Weights>(seed % 4), seed);
    const SpectrumOptions options{.laplacian = kBothLaplacians[seed % 3 / 2],
                                  .tol = seed % 7 == 6 ? 0 : 1e-6,
                                  .regularisation = seed % 3 == 1 ? 0.5 : 0,
                                  .seed = static_cast<std::uint64_t>(seed)};
    expect_every_method(known_densely(graph, options), 2 + seed * 5 % 19);
  }
}

TEST_P(Spectrum, TakesWeightsOfAnyScale) {
  for (const double scale : {1e-30, 1e30}) {
    expect_both_laplacians(
        reweighted(connected_graph(50, 40, 2), [&](Node, Node) { return scale; }), 4);
  }
}

TEST_P(Spectrum, ResolvesAFaintBridge) {
  const auto bridge = [](Node low, Node) { return low == 29 ? 1e-9 : 1.0; };
  expect_both_laplacians(reweighted(path_graph(70), bridge), 2);
}

TEST_P(Spectrum, FindsAHundredAndFiftyEigenpairs) {
  // The checking device takes the dense path, and the others a basis of several hundred columns.
  const KnownSpectrum known =
      known_product(known_cycle(GetParam() == "checking" ? 10 : 24), known_path(20));
  const auto expect_agreement = [&](EigenMethod method) {
    EXPECT_TRUE(agrees(spectrum_by(method, prepare(known.graph), 150, known.options), known));
  };
  if (GetParam() == "checking") return expect_agreement(EigenMethod::kAuto);
  expect_agreement(EigenMethod::kLanczos);
  expect_agreement(EigenMethod::kChebyshev);
}

TEST_P(Spectrum, StaysWithinItsMemoryBound) {
  const Node nodes = trials(3000);
  for (const Graph& graph : {path_graph(nodes), blocks({.nodes = nodes}).graph}) {
    for (const EigenMethod method :
         {EigenMethod::kLanczos, EigenMethod::kChebyshev, EigenMethod::kMultigrid}) {
      const PreparedGraph prepared = prepare(graph);
      const SpectrumResult result = spectrum_by(method, prepared, 5, {.max_iterations = 1});
      EXPECT_LE(
          result.workspace_bytes,
          spectrum_footprints(GraphSize::of(graph), 5, 4, false, GetParam() == "cuda").most.device);
    }
  }
}

TGC_ON_EVERY_DEVICE(Spectrum);

}  // namespace
}  // namespace tgc::test
