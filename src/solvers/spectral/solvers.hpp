// The three ways to the lowest eigenpairs beyond the null space, and the choice between them.
#pragma once

#include <cstdint>

#include "src/base/run/pacer.hpp"
#include "src/solvers/spectral/laid_out_matrix.hpp"
#include "src/solvers/spectral/laplacian_matrix.hpp"

namespace tgc {

/// The first three are those of Eigensolver. The rest are for tests, which must reach every path
/// with small graphs: the whole matrix, and LOBPCG with one preconditioner throughout.
enum class EigenMethod : std::uint8_t { kAuto, kLanczos, kLobpcg, kDense, kChebyshev, kMultigrid };

SpectrumResult spectrum_by(EigenMethod method, const PreparedGraph& graph, int count,
                           const SpectrumOptions& options);

/// Each solver fills a result of the right size from the index `matrix.nullity()` on, with values
/// and residuals in the matrix's unit. A solver that is stopped before it has any vectors lets
/// Stopped pass.
struct EigenTask {
  PreparedGraph::State& state;
  const LaplacianMatrix& matrix;
  const SpectrumOptions& options;
  const Watch& watch;
  Pacer& pacer;
  int wanted;  ///< Beyond the null space; at least 1.

  /// What every residual must meet when `highest` is the largest wanted eigenvalue, which is also a
  /// lower bound on the norm. The floor is 128 roundings of a product.
  [[nodiscard]] double tolerance(double highest) const {
    return std::fmax(options.tol * highest, 0x1p-46 * matrix.norm_bound());
  }
};

/// The columns of the LOBPCG block: whole panels, with a few beyond those wanted.
Offset block_columns(int wanted);

/// By Lanczos or LOBPCG, of which it names the one that runs in the result.
void solve_iteratively(const EigenTask& task, EigenMethod method, SpectrumResult& result);

/// It first estimates where the wanted eigenvalues end. If that is under `least_reach`, it returns
/// false and leaves the result alone.
bool solve_by_lanczos(const EigenTask& task, LaidOutMatrix& laid_out, double least_reach,
                      SpectrumResult& result);
/// The layout must be nested.
void solve_by_lobpcg(const EigenTask& task, LaidOutMatrix& laid_out, EigenMethod method,
                     SpectrumResult& result);
void solve_densely(const EigenTask& task, SpectrumResult& result);

/// For a solver that was stopped with nothing: orthonormal vectors on a few nodes each, clear of
/// the null space, with their Rayleigh quotients and true residuals. They cost next to nothing.
void write_wavelets(const EigenTask& task, SpectrumResult& result);

/// What each solver takes beside the matrix and the result.
Footprints lanczos_footprints(const GraphSize& size, int wanted, double nullity, bool gpu);
Footprints lobpcg_footprints(const GraphSize& size, double columns, double nullity, bool gpu);
Footprints dense_footprints(const GraphSize& size, bool gpu);

}  // namespace tgc
