// Roughly how many eigenvalues lie under each value, from a few products with random vectors: the
// Gauss quadrature of their Chebyshev moments (Golub and Meurant, 2010, "Matrices, Moments and
// Quadrature with Applications"). Only the speed of a solve depends on it.
#pragma once

#include <vector>

#include "src/solvers/spectral/chebyshev_filter.hpp"
#include "src/solvers/spectral/random_columns.hpp"

namespace tgc {

class SpectralDensity {
 public:
  /// Of the eigenvalues beyond the null space. `filtered` and the pacer must outlive it, and
  /// `filtered` may do nothing else before the last call of `sharpen`.
  SpectralDensity(const LaplacianMatrix& matrix, ExactOperator& exact, FilteredOperator& filtered,
                  RandomColumns& random, Pacer& pacer);

  /// Whether more products would tell better where the lowest `count` eigenvalues end.
  [[nodiscard]] bool blurs(double count) const;
  /// Doubles the products, which shows values four times nearer to 0.
  void sharpen();

  /// About where the lowest `count` eigenvalues end. Where that is blurred, it is above the end.
  [[nodiscard]] double reach(double count) const;
  /// The same, but where that is blurred it supposes that they are spread evenly from 0 on.
  [[nodiscard]] double likely_reach(double count) const;

 private:
  /// It stands for `count` eigenvalues around `value`.
  struct Point {
    double value;
    double count;
  };

  void find_points();

  FilteredOperator& filtered_;
  Pacer& pacer_;
  double norm_;
  double eigenvalues_;
  int degree_;
  std::vector<double> moments_;
  std::vector<Point> points_;  ///< By ascending value.
};

}  // namespace tgc
