// What both iterative solvers must do on graphs large enough for filters, restarts and hierarchies,
// and the choice between them.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "tests/solvers/spectral/known_spectra.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/instances.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

/// A graph with the eigenvalues of its combinatorial Laplacian, in any order.
struct KnownValues {
  Graph graph;
  std::vector<double> values;
};

KnownValues values_of(const KnownSpectrum& known) {
  return {known.graph, {known.values.begin(), known.values.end()}};
}

/// The Cartesian product, whose eigenvalues are all sums of two.
KnownValues operator*(const KnownValues& one, const KnownValues& other) {
  const Node width = other.graph.nodes();
  EdgeList edges;
  const auto join = [&](Node source, Node target, double weight) {
    edges.weights.push_back(weight);
    edges.sources.push_back(source);
    edges.targets.push_back(target);
  };
  std::vector<double> sums;
  for (Node i = 0; i < one.graph.nodes(); ++i) {
    other.graph.for_each_edge(
        [&](Node a, Node b, double w) { join(i * width + a, i * width + b, w); });
    for (const double value : other.values) sums.push_back(one.values[i] + value);
  }
  one.graph.for_each_edge([&](Node a, Node b, double w) {
    for (Node j = 0; j < width; ++j) join(a * width + j, b * width + j, w);
  });
  return {Graph::from_edges(one.graph.nodes() * width, edges), sums};
}

Graph with_wide_weights(const Graph& graph, bool two_levels) {
  std::mt19937_64 random(graph.edges());
  return reweighted(graph, [&](Node, Node) {
    const double depth = static_cast<double>(random() % 1001) / 1000;
    return std::pow(1e-12, two_levels ? std::round(depth) : depth);
  });
}

class EachSolver : public testing::TestWithParam<Eigensolver> {
 protected:
  static void expect_values(KnownValues known, int count, std::uint64_t seed = 0) {
    const SpectrumResult result =
        spectrum(known.graph, count,
                 {.laplacian = Laplacian::kCombinatorial, .seed = seed, .solver = GetParam()});
    SCOPED_TRACE(testing::Message() << known.graph.nodes() << " nodes, k = " << count);
    EXPECT_EQ(result.status, Status::kOptimal);
    EXPECT_EQ(result.solver, GetParam() == Eigensolver::kLanczos ? "lanczos" : "lobpcg");
    EXPECT_LT(orthonormality_error(result), 1e-11);
    std::ranges::sort(known.values);
    known.values.resize(count);
    EXPECT_THAT(result.values,
                testing::Pointwise(testing::DoubleNear(1e-6 * known.values.back()), known.values));
  }
};

TEST_P(EachSolver, FindsMoreRepeatsThanABlockHasColumns) {
  const KnownValues edge = values_of(known_path(2));
  KnownValues cube = edge;
  for (int dimension = 1; dimension < 9; ++dimension) cube = cube * edge;
  // Rounding brings ever more of the 36 repeats of the last value, of which one is wanted.
  for (std::uint64_t seed = 0; seed < 3; ++seed) expect_values(cube, 11, seed);
  expect_values(cube, 30);
  const KnownValues cycle = values_of(known_cycle(9));
  expect_values(cycle * cycle * cycle, 21);
  const KnownValues grid = values_of(known_path(5)) * values_of(known_path(5));
  expect_values(grid * grid, 17);
  expect_values(values_of(known_star(400)), 28);
  expect_values(values_of(known_complete(160)), 20);
  expect_values(values_of(known_star(14)) * values_of(known_path(30)), 42);
}

TEST_P(EachSolver, FindsTheRepeatsOfIdenticalComponents) {
  const KnownValues part = values_of(
      known_densely(connected_graph(40, 15, 3), {.laplacian = Laplacian::kCombinatorial}));
  const auto copies = [&](Node count) {
    return KnownValues{Graph::from_edges(count, {}), std::vector<double>(count)} * part;
  };
  expect_values(copies(19), 2 * 19 + 3);
  // A multiplicity of just one block must not be taken for more, or for the end.
  expect_values(copies(8), 2 * 8 + 1);
}

TEST_P(EachSolver, ReachesTheFloorOfRounding) {
  const KnownSpectrum known =
      known_densely(moons({.nodes = 250}).graph, {.tol = 0, .solver = GetParam()});
  EXPECT_TRUE(agrees(spectrum(known.graph, 7, known.options), known));
}

INSTANTIATE_TEST_SUITE_P(Both, EachSolver,
                         testing::Values(Eigensolver::kLanczos, Eigensolver::kLobpcg),
                         [](const auto& solver) {
                           return solver.param == Eigensolver::kLanczos ? "lanczos" : "lobpcg";
                         });

TEST(WideWeights, ConvergeOverTwelveOrdersOfMagnitude) {
  const KnownValues side = values_of(known_path(14));
  for (const Graph& graph :
       {with_wide_weights(path_graph(200), false), with_wide_weights((side * side).graph, false),
        with_wide_weights((side * side).graph, true),
        with_wide_weights(connected_graph(200, 20, 1), false)}) {
    for (const Laplacian kind : {Laplacian::kNormalized, Laplacian::kCombinatorial}) {
      const KnownSpectrum known = known_densely(graph, {.laplacian = kind, .max_iterations = 80});
      EXPECT_TRUE(agrees(spectrum(graph, 5, known.options), known));
    }
  }
}

TEST(WideWeights, LoseNoPairWhenSomePanelsConvergeEarly) {
  EdgeList tree;
  for (Node node = 1; node < 300; ++node) {
    tree.sources.push_back((node - 1) / 20);
    tree.targets.push_back(node);
  }
  const KnownSpectrum known = known_densely(with_wide_weights(Graph::from_edges(300, tree), false),
                                            {.laplacian = Laplacian::kCombinatorial, .seed = 2});
  EXPECT_TRUE(agrees(spectrum(known.graph, 40, known.options), known));
}

TEST(WideWeights, ThatStallLanczosGetAdvice) {
  const SpectrumResult result =
      spectrum(with_wide_weights(path_graph(300), false), 3, {.solver = Eigensolver::kLanczos});
  EXPECT_EQ(result.status, Status::kLimit);
  EXPECT_LT(orthonormality_error(result), 1e-11);
  EXPECT_THAT(result.warnings, testing::ElementsAre(testing::AllOf(
                                   testing::HasSubstr("choose the solver lobpcg"),
                                   testing::HasSubstr("span 12 orders of magnitude"))));
}

TEST(SolverChoice, FollowsTheCountOfTinyEigenvalues) {
  const auto solver = [](const Graph& graph, int count) {
    return spectrum(PreparedGraph(graph, DeviceKind::kCpu), count, {.max_iterations = 0}).solver;
  };
  EXPECT_EQ(solver(blocks({.nodes = 2000}).graph, 12), "lanczos");
  EXPECT_EQ(solver(blocks({.nodes = 2000}).graph, 3), "lobpcg");
  // Even few pairs do not repay the aggregates of a large graph with no locality.
  const Graph expander = blocks({.nodes = 90'000, .mean_degree = 10}).graph;
  const auto nullity = static_cast<int>(connected_components(expander).sizes.size());
  EXPECT_EQ(solver(expander, nullity + 2), "lanczos");
  EXPECT_EQ(solver(path_graph(3000), 12), "lobpcg");
  EXPECT_EQ(solver(path_graph(1000), 60), "lanczos");
  EXPECT_EQ(solver(path_graph(20), 4), "dense");
  EXPECT_EQ(solver(path_graph(3000), 1), "none");
}

}  // namespace
}  // namespace tgc::test
