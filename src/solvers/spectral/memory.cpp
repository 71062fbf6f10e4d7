#include "src/solvers/spectral/memory.hpp"

#include <algorithm>

#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

/// With no more nodes than this for each column of the block, the whole matrix is cheaper.
constexpr double kDenseNodesPerColumn = 5;

Footprint eigenpairs_footprint(const GraphSize& size, int count) {
  return {8.0 * count * (size.nodes + 4.0)};
}

/// Which of the two will run is not known before the solve.
Footprints iterative_footprints(const GraphSize& size, int wanted, double nullity, bool gpu) {
  const Footprints lanczos = lanczos_footprints(size, wanted, nullity, gpu);
  const Footprints lobpcg =
      lobpcg_footprints(size, static_cast<double>(block_columns(wanted)), nullity, gpu);
  return {lanczos.least, in_turn(lanczos.most, lobpcg.most)};
}

}  // namespace

bool solves_densely(double nodes, int wanted) {
  return nodes <= kDenseNodesPerColumn * static_cast<double>(block_columns(wanted));
}

Footprints spectrum_footprints(const GraphSize& size, int count, int wanted, bool dense, bool gpu) {
  Footprints solver;
  if (wanted > 0) {
    solver = dense ? dense_footprints(size, gpu)
                   : iterative_footprints(size, wanted, count - wanted, gpu);
  }
  const Footprint result = eigenpairs_footprint(size, count);
  return {result + solver.least, result + solver.most + LaplacianMatrix::footprint(size)};
}

Footprint any_spectrum_footprint(const GraphSize& size, Offset count, bool gpu) {
  const auto pairs = static_cast<int>(std::min<Offset>(count, size.nodes));
  if (pairs == 0) return {};
  // The widest block takes more than the whole matrix that replaces it.
  const auto widest = static_cast<int>(std::min<double>(pairs, size.nodes / kDenseNodesPerColumn));
  return eigenpairs_footprint(size, pairs) + LaplacianMatrix::footprint(size) +
         in_turn(
             iterative_footprints(size, widest, pairs, gpu).most,
             solves_densely(size.nodes, pairs) ? dense_footprints(size, gpu).most : Footprint());
}

}  // namespace tgc
