#include "src/solvers/spectral/ritz_basis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "src/solvers/spectral/panel_products.hpp"

namespace tgc {

RitzBasis::RitzBasis(ExactOperator& exact, int block_panels, Pacer& pacer)
    : exact_(exact),
      pacer_(pacer),
      algebra_(exact.layout().device().panel_algebra()),
      width_(block_panels) {
  algebra_->pause_with(
      [&pacer](double products) { pacer.spend(Pacer::kMultiplication * products); });
  const DeviceGraph& layout = exact.layout();
  for (int panel = 0; panel < kPanelsHeld * width_; ++panel) {
    buffers_.emplace_back(layout.device(), Offset{layout.rows().count} * kPanelWidth);
    panels_.push_back(buffers_.back().view());
  }
}

Footprints RitzBasis::footprints(const GraphSize& size, double columns, bool gpu) {
  const double rows = DeviceGraph::most_rows(size);
  const double block = 8 * columns * rows;
  // A projection holds seven matrices with three blocks of columns and of rows.
  const double projection = 7 * 8 * (3 * columns) * (3 * columns);
  const Footprint algebra = panel_algebra_footprint(block / 4, projection, gpu);
  const Footprint panels{0, kPanelsHeld * block, 8 * kPanelWidth * rows};
  return {{0, panels.device}, panels + algebra + Footprint{projection}};
}

/// `all` is the kept panels and then `added`. Returns the coefficients, over all, of orthonormal
/// columns that the added ones bring to the span. Only when those would be large does it pay for
/// rewriting the added panels and measuring them again.
SmallMatrix RitzBasis::orthonormalise(Panels all, Panels added) {
  // These three are squared lengths, of combinations of unit columns.
  constexpr double kIndependent = 1e-5;
  constexpr double kResolved = 1e-14;
  constexpr double kOnlyRounding = 1e-12;  // After a rewrite, which stretches by 1e7 at most.
  constexpr int kMostRewrites = 3;
  for (int rewrites = 0;; ++rewrites) {
    exact_.deflate(added);
    const SmallMatrix products = inner_products(*algebra_, all, added);
    const Index columns = products.cols();
    const Index kept = products.rows() - columns;
    SmallMatrix to_unit = SmallMatrix::Zero(columns, columns);
    Index count = 0;
    for (Index column = 0; column < columns; ++column) {
      const double square = products(kept + column, column);
      if (square > (rewrites == 0 ? 0 : kOnlyRounding))
        to_unit(column, count++) = 1 / std::sqrt(square);
    }
    const SmallMatrix overlap = products.topRows(kept);
    const SmallMatrix beyond =
        products.bottomRows(columns) - times(overlap.transpose(), overlap, pacer_);
    to_unit.conservativeResize(columns, count);
    auto [squares, axes] = diagonalise(projected(beyond, to_unit, pacer_), algebra_.get(), pacer_);
    const Index weak = std::ranges::count_if(squares, [](double s) { return s < kIndependent; });
    for (Index axis = 0; axis < count; ++axis) {
      axes.col(axis) /= std::sqrt(std::max(squares[axis], kResolved));
    }
    const SmallMatrix own = times(to_unit, axes, pacer_);
    SmallMatrix coefficients = SmallMatrix::Zero(products.rows(), columns);
    coefficients.topLeftCorner(kept, count) = -times(overlap, own, pacer_);
    coefficients.bottomLeftCorner(columns, count) = own;
    if (weak == 0 || rewrites == kMostRewrites) return coefficients.middleCols(weak, count - weak);
    if (added.data() == block().data()) intact_ = false;
    combine(*algebra_, all, coefficients, added);
  }
}

/// Rayleigh-Ritz on the kept panels and `added`. The orthonormal basis starts with `live_`.
RitzBasis::Projection RitzBasis::project(Panels all, Panels added, Panels products) {
  const SmallMatrix brought = orthonormalise(all, added);
  const Index size = brought.rows();
  const Index live = std::ssize(live_);
  SmallMatrix basis = SmallMatrix::Zero(size, live + brought.cols());
  for (Index column = 0; column < live; ++column) basis(live_[column], column) = 1;
  basis.rightCols(brought.cols()) = brought;

  exact_.multiply(added, products);
  const SmallMatrix border = inner_products(*algebra_, all, products);
  SmallMatrix matrix(size, size);
  matrix.topLeftCorner(projected_.rows(), projected_.cols()) = projected_;
  matrix.rightCols(border.cols()) = border;
  matrix.bottomRows(border.cols()) = border.transpose();
  SmallEigenpairs pairs = diagonalise(projected(matrix, basis, pacer_), algebra_.get(), pacer_);
  SmallMatrix coefficients = times(basis, pairs.vectors, pacer_);
  return {std::move(pairs), std::move(coefficients)};
}

/// Keeps the lowest Ritz vectors, and the orthonormal combinations `moves` of the others.
void RitzBasis::restart(Panels all, const Projection& projection, const SmallMatrix& moves,
                        int first) {
  const Eigen::VectorXd& values = projection.pairs.values;
  const Index lowest = values.size() - moves.rows();
  const int columns = width_ * kPanelWidth;
  kept_ = width_ + panels_for(moves.cols());
  live_.clear();
  SmallMatrix chosen = SmallMatrix::Zero(values.size(), Index{kept_} * kPanelWidth);
  for (int column = 0; column < columns; ++column) {
    const int index = (column + first) % columns;
    if (index >= lowest) continue;
    chosen(index, column) = 1;
    live_.push_back(column);
  }
  chosen.block(lowest, columns, moves.rows(), moves.cols()) = moves;
  for (Index move = 0; move < moves.cols(); ++move) live_.push_back(columns + move);

  const SmallMatrix coefficients = times(projection.coefficients, chosen, pacer_);
  projected_ = times(chosen.transpose(), values.asDiagonal() * chosen, pacer_);
  // The old columns' errors pass through the same coefficients, and this step adds its own.
  const SmallMatrix inherited = coefficients.topRows(drift_.rows());
  drift_ = projected(drift_, inherited, pacer_);
  for (Index column = 0; column < drift_.cols(); ++column) {
    drift_(column, column) +=
        std::numeric_limits<double>::epsilon() * (1 + inherited.col(column).squaredNorm());
  }

  // The new block takes the room of the products, so that a stop on the way leaves the old one.
  std::vector<View<double>> targets(panels_.begin() + 3 * Offset{width_}, panels_.end());
  targets.insert(targets.end(), panels_.begin() + width_, panels_.begin() + kept_);
  combine(*algebra_, all, coefficients, targets);
  for (int panel = 0; panel < width_; ++panel) {
    std::swap(buffers_[panel], buffers_[3 * width_ + panel]);
    std::swap(panels_[panel], panels_[3 * width_ + panel]);
  }
  values_.assign(values.data(), values.data() + lowest);
  first_ = first;
  intact_ = true;
}

void RitzBasis::extend(int panels, int first) {
  const Panels added = directions().first(panels);
  std::vector<View<double>> all(panels_.begin(), panels_.begin() + kept_);
  all.insert(all.end(), added.begin(), added.end());
  const Projection projection = project(all, added, part(3 * width_, panels));

  // With the new block, the moves span the old Ritz vectors that were given directions.
  const SmallMatrix& vectors = projection.pairs.vectors;
  const Index others = std::max<Index>(vectors.cols() - Index{width_} * kPanelWidth, 0);
  const Index moved = std::ranges::lower_bound(live_, Index{panels} * kPanelWidth) - live_.begin();
  restart(all, projection,
          orthonormal_span(vectors.topRightCorner(moved, others).transpose(), pacer_), first);
}

void RitzBasis::refresh(bool keep_moves, int first) {
  const int panels = keep_moves ? kept_ : width_;
  start_afresh(part(0, panels), part(2 * width_, panels), first);
}

/// The corrected vectors take the room of the directions, so that a stop leaves the old block.
void RitzBasis::correct(std::span<const double> lengths, int first) {
  for (int panel = 0; panel < width_; ++panel) {
    SmallMatrix coefficients = SmallMatrix::Identity(2 * Index{kPanelWidth}, kPanelWidth);
    for (int lane = 0; lane < kPanelWidth; ++lane) {
      coefficients(kPanelWidth + lane, lane) = -lengths[panel * kPanelWidth + lane];
    }
    const std::array both{block()[panel], directions()[panel]};
    combine(*algebra_, both, coefficients, directions().subspan(panel, 1));
  }
  start_afresh(directions(), part(3 * width_, width_), first);
}

/// Rayleigh-Ritz on `all` alone, with nothing known of them.
void RitzBasis::start_afresh(Panels all, Panels products, int first) {
  live_.clear();
  projected_ = drift_ = SmallMatrix();
  const Projection projection = project(all, all, products);
  const Index others =
      std::max<Index>(projection.pairs.values.size() - Index{width_} * kPanelWidth, 0);
  restart(all, projection, SmallMatrix::Identity(others, others), first);
}

}  // namespace tgc
