// What turns residuals into the next directions of LOBPCG's basis.
#pragma once

#include <memory>
#include <span>

#include "src/solvers/spectral/aggregation.hpp"
#include "src/solvers/spectral/exact_operator.hpp"

namespace tgc {

/// One panel of residuals, with what is known of the Ritz pairs that they belong to.
struct ResidualPanel {
  View<double> columns;
  View<const double> inverse_lengths;  ///< Of each column, or 0.
  std::span<const double> values;      ///< Of each column.
  double highest;                      ///< Of the values in all the panels of this step.
  double highest_wanted;
  double excess;  ///< The largest wanted residual, over the tolerance.
};

/// It may work in floats. That can slow the solve, but cannot make its result wrong.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// Replaces the residuals with directions, of any length.
  virtual void apply(const ResidualPanel& panel) = 0;

  /// From now on it stands for the inverse of the matrix plus `value`, if it stands for an inverse.
  virtual void shift_by(double /*value*/) {}
};

/// A Chebyshev polynomial that damps the spectrum above the block. Both arguments must outlive it.
std::unique_ptr<Preconditioner> make_chebyshev_preconditioner(const ExactOperator& exact,
                                                              const LaplacianMatrix& matrix);

Footprint chebyshev_footprint(const GraphSize& size);

/// Whether floats can hold what the next one computes.
bool fits_multigrid(const LaplacianMatrix& matrix);

/// An approximate inverse, from a hierarchy of ever smaller graphs. The arguments must outlive it.
std::unique_ptr<Preconditioner> make_multigrid_cycle(const DeviceGraph& layout,
                                                     const LaplacianMatrix& matrix,
                                                     std::span<const Aggregation> coarser,
                                                     bool in_doubles);

Footprint multigrid_cycle_footprint(const GraphSize& size);

}  // namespace tgc
