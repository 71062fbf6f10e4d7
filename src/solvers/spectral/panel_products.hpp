// Products with panels, whose small factors and results are Eigen's matrices.
#pragma once

#include "src/base/footprint.hpp"
#include "src/solvers/spectral/small_matrix.hpp"

namespace tgc {

using SmallByRows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline int panels_for(Offset columns) {
  return static_cast<int>((columns + kPanelWidth - 1) / kPanelWidth);
}

/// left' * right, whose last rows must form a symmetric square.
inline SmallMatrix inner_products(PanelAlgebra& algebra, Panels left, Panels right) {
  SmallByRows products(std::ssize(left) * kPanelWidth, std::ssize(right) * kPanelWidth);
  algebra.inner_products(left, right, std::span(products.data(), products.size()));
  const Eigen::Index above = products.rows() - products.cols();
  for (Eigen::Index i = 0; i < products.cols(); ++i) {
    for (Eigen::Index j = 0; j < i; ++j) products(above + i, j) = products(above + j, i);
  }
  return products;
}

/// targets = sources * coefficients. A panel may be among both.
inline void combine(PanelAlgebra& algebra, Panels sources, const SmallMatrix& coefficients,
                    Panels targets) {
  const SmallByRows by_rows = coefficients;
  algebra.combine(sources, std::span(by_rows.data(), by_rows.size()), targets);
}

/// On a CPU the threads' shares of the rows keep `sums` bytes of their own. A GPU works through a
/// slab, and holds the `small` matrices too.
inline Footprint panel_algebra_footprint(double sums, double small, bool gpu) {
  constexpr double kSlab = 0x1p25;
  return gpu ? Footprint{0, kSlab + small} : Footprint{sums};
}

}  // namespace tgc
