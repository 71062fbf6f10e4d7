// Chebyshev polynomials of the Laplacian, which damp the upper part of its spectrum.
#pragma once

#include <array>
#include <vector>

#include "src/solvers/spectral/exact_operator.hpp"

namespace tgc {

/// T((centre - value) / radius), for the Chebyshev polynomial T of a degree. It stays within
/// [-1, 1] from `cut()` up to the norm, and grows as the value falls below the cut.
struct ChebyshevFilter {
  int degree;
  double centre;
  double radius;

  static ChebyshevFilter between(double cut, double norm, int degree) {
    return {degree, (norm + cut) / 2, (norm - cut) / 2};
  }

  [[nodiscard]] double cut() const { return centre - radius; }
  /// The value that the filter maps to `gain`. Above degree 1, a gain under 1 gives the cut.
  [[nodiscard]] double value_at(double gain) const;
};

/// The logarithm of the gain at 0 for each degree, if the filter damps [cut, norm].
double growth_per_degree(double cut, double norm);

/// Applies filters to panels, with one fused pass over the matrix for each degree.
class FilteredOperator {
 public:
  /// The operator must outlive it.
  explicit FilteredOperator(ExactOperator& exact);

  [[nodiscard]] static Footprint footprint(const GraphSize& size);

  /// The two panels must differ.
  void apply(const ChebyshevFilter& filter, View<double> source, View<double> target);
  /// The same in floats, which move half the bytes. The two panels may be one.
  void apply_roughly(const ChebyshevFilter& filter, View<double> source, View<double> target);

  /// Extends `moments`, whose entry j is the sum of v' T_j v over the columns v of a panel, to the
  /// degrees under twice the filter's. An empty list starts from `source`, and any other goes on
  /// from the last call.
  void extend_moments(const ChebyshevFilter& filter, View<double> source,
                      std::vector<double>& moments);

 private:
  /// The launch that makes term `degree` from the two before it, in floats.
  Launch rough_step(const ChebyshevFilter& filter, int degree);

  ExactOperator& exact_;
  Rows rows_;
  Buffer<float> entries_;
  Buffer<float> diagonal_;
  std::array<Buffer<float>, 2> terms_;
  Buffer<double> spare_;  ///< Allocated by its first use.
};

}  // namespace tgc
