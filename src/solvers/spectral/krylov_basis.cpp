#include "src/solvers/spectral/krylov_basis.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/base/random.hpp"
#include "src/solvers/spectral/panel_products.hpp"

namespace tgc {
namespace {

void append_lanes(std::vector<Eigen::Index>& columns, int panel, unsigned lanes) {
  for (int lane = 0; lane < kPanelWidth; ++lane) {
    if ((lanes >> lane & 1U) != 0) columns.push_back(panel * kPanelWidth + lane);
  }
}

void append_columns(std::vector<Eigen::Index>& columns, int first_panel, Offset count) {
  for (Offset column = 0; column < count; ++column) {
    columns.push_back(Offset{first_panel} * kPanelWidth + column);
  }
}

/// The rows and columns `kept` of a symmetric matrix whose lower triangle is set.
SmallMatrix principal_part(const SmallMatrix& lower, std::span<const Eigen::Index> kept) {
  SmallMatrix part(kept.size(), kept.size());
  for (Eigen::Index j = 0; j < part.cols(); ++j) {
    for (Eigen::Index i = j; i < part.rows(); ++i)
      part(j, i) = part(i, j) = lower(kept[i], kept[j]);
  }
  return part;
}

/// A matrix with the given rows at `places`, and zeros between.
SmallMatrix spread_rows(const SmallView& rows, std::span<const Eigen::Index> places, int panels) {
  SmallMatrix all = SmallMatrix::Zero(Offset{panels} * kPanelWidth, rows.cols());
  for (Eigen::Index j = 0; j < rows.cols(); ++j) {
    for (Eigen::Index i = 0; i < rows.rows(); ++i) all(places[i], j) = rows(i, j);
  }
  return all;
}

}  // namespace

KrylovBasis::KrylovBasis(ExactOperator& exact, RandomColumns& random, int capacity,
                         bool survives_stops, Pacer& pacer)
    : exact_(exact),
      random_(random),
      pacer_(pacer),
      algebra_(exact.layout().device().panel_algebra()),
      capacity_(capacity),
      survives_stops_(survives_stops),
      projected_(Offset{capacity} * kPanelWidth, Offset{capacity} * kPanelWidth) {
  algebra_->pause_with([this](double products) {
    if (!unstoppable_) pacer_.spend(Pacer::kMultiplication * products);
  });
  views_.reserve(capacity);  // Spans of them stay valid as more are added.
}

Footprint KrylovBasis::footprint(const GraphSize& size, double capacity, bool gpu) {
  const double panel = 8 * kPanelWidth * DeviceGraph::most_rows(size);
  // Finding Ritz pairs holds six matrices of the basis's order.
  const double projection = 6 * 8 * std::pow(capacity * kPanelWidth, 2);
  return Footprint{projection, capacity * panel, panel} +
         panel_algebra_footprint(capacity * panel / 4, projection, gpu);
}

Panels KrylovBasis::panels(int first, int count) {
  const DeviceGraph& layout = exact_.layout();
  while (std::ssize(views_) < first + count) {
    buffers_.emplace_back(layout.device(), Offset{layout.rows().count} * kPanelWidth);
    views_.push_back(buffers_.back().view());
  }
  return Panels(views_).subspan(first, count);
}

/// Block Gram-Schmidt with SVQB. The first pass takes out the large parts, which lie along the
/// panels from `coupled` on. Passes over all panels follow until one loses little length, which the
/// first usually does. A column that vanishes shows that the space is invariant, and a random one
/// takes its place.
KrylovBasis::Orthonormalised KrylovBasis::orthonormalise(int index, int coupled) {
  // Squared lengths, as shares of the longest column's, which is 1 after the first pass.
  constexpr double kResolved = 1e-14;
  constexpr double kLittleLost = 0.25;
  constexpr int kMostPasses = 5;
  const Panels block = panels(index, 1);
  Orthonormalised result{SmallMatrix::Zero(kPanelWidth, kPanelWidth),
                         SmallMatrix::Identity(kPanelWidth, kPanelWidth), 0};
  bool refilled = false;
  for (int pass = 0;; ++pass) {
    if (pass > 0) exact_.deflate(block);
    const Panels all = pass == 0 ? panels(coupled, index + 1 - coupled) : panels(0, index + 1);
    const SmallMatrix products = inner_products(*algebra_, all, block);
    const SmallMatrix overlap = products.topRows(products.rows() - kPanelWidth);
    const SmallMatrix own = products.bottomRows(kPanelWidth);
    auto [squares, axes] =
        diagonalise(own - times(overlap.transpose(), overlap, pacer_), nullptr, pacer_);
    const double floor = kResolved * (pass == 0 ? own.diagonal().maxCoeff() : 1);
    SmallMatrix back = axes.transpose();
    bool clean = pass > 0;
    result.lanes = 0;
    for (int lane = 0; lane < kPanelWidth; ++lane) {
      const double least = pass == kMostPasses ? kLittleLost : floor;
      const bool vanished = pass == 0 ? floor == 0 : squares[lane] < least;
      const double length = std::sqrt(std::max(squares[lane], floor));
      axes.col(lane) *= vanished ? 0 : 1 / length;
      back.row(lane) *= vanished ? 0 : length;
      if (vanished) continue;
      result.lanes |= 1U << lane;
      clean = clean && squares[lane] >= kLittleLost;
    }
    SmallMatrix coefficients(products.rows(), kPanelWidth);
    coefficients.topRows(overlap.rows()) = -times(overlap, axes, pacer_);
    coefficients.bottomRows(kPanelWidth) = axes;
    combine(*algebra_, all, coefficients, block);
    if (overlap.rows() > 0) {
      result.along_last += times(overlap.bottomRows(kPanelWidth), result.along_itself, pacer_);
    }
    result.along_itself = times(back, result.along_itself, pacer_);
    if (!clean) continue;
    if (result.lanes == RandomColumns::kEveryLane || refilled) return result;
    random_.draw(block[0], ~result.lanes);
    refilled = true;
    pass = -1;
  }
}

void KrylovBasis::rewrite(int first, int sources, const SmallMatrix& coefficients) {
  const int targets = panels_for(coefficients.cols());
  if (targets == 0) return;
  SmallMatrix padded = SmallMatrix::Zero(coefficients.rows(), Offset{targets} * kPanelWidth);
  padded.leftCols(coefficients.cols()) = coefficients;
  if (survives_stops_) {
    pacer_.spend(Pacer::kMultiplication * exact_.layout().rows().count * padded.size());
  }
  unstoppable_ = survives_stops_;
  combine(*algebra_, panels(first, sources), padded, panels(first, targets));
  unstoppable_ = false;
}

void KrylovBasis::start(std::span<const int> locked, std::span<const int> seeds,
                        const Operator& prepare) {
  const int kept = panels_for(std::ssize(locked));
  const Offset first_seed = Offset{kept} * kPanelWidth;
  const auto seeded = static_cast<int>(std::min<Offset>(std::ssize(seeds), kPanelWidth));
  SmallMatrix chosen = SmallMatrix::Zero(Offset{found_panels_} * kPanelWidth, first_seed + seeded);
  for (Offset k = 0; k < std::ssize(locked); ++k) chosen(found_[locked[k]], k) = 1;
  for (const int seed : seeds) {
    Draws draws(0, Stream::kSpectrum, seed);
    for (int lane = 0; lane < seeded; ++lane) {
      chosen(found_[seed], first_seed + lane) = draws.uniform() - 0.5;
    }
  }
  rewrite(0, found_panels_, chosen);
  found_panels_ = kept;
  found_.clear();
  append_columns(found_, 0, std::ssize(locked));

  const View<double> frontier = panels(kept, 1)[0];
  if (seeds.empty()) {
    random_.draw(frontier);
    prepare(frontier, frontier);
  }
  projected_.setZero();
  frontier_lanes_ = orthonormalise(kept, 0).lanes;
}

void KrylovBasis::extend(const Operator& multiply) {
  const int frontier = found_panels_ + blocks_;
  const Panels pair = panels(frontier, 2);
  multiply(pair[0], pair[1]);
  // The parts along earlier blocks are known by symmetry, or are only rounding. Leaving them out
  // keeps the error of a late step in floats out of the columns of earlier steps.
  const Orthonormalised next = orthonormalise(frontier + 1, found_panels_ + first_coupled_);
  const Offset place = Offset{blocks_} * kPanelWidth;
  projected_.block(place, place, kPanelWidth, kPanelWidth) =
      (next.along_last + next.along_last.transpose()) / 2;
  projected_.block(place + kPanelWidth, place, kPanelWidth, kPanelWidth) = next.along_itself;
  append_lanes(live_, blocks_, frontier_lanes_);
  first_coupled_ = blocks_++;
  frontier_lanes_ = next.lanes;
}

RitzPairs KrylovBasis::ritz_pairs() {
  const SmallEigenpairs negated =
      diagonalise(-principal_part(projected_, live_), algebra_.get(), pacer_);
  SmallMatrix vectors = spread_rows(negated.vectors, live_, blocks_);
  const Offset place = vectors.rows();
  SmallMatrix leaks = times(projected_.block(place, 0, kPanelWidth, place), vectors, pacer_);
  return {-negated.values, std::move(vectors), std::move(leaks)};
}

void KrylovBasis::restart(const RitzPairs& pairs, int count) {
  rewrite(found_panels_, blocks_, pairs.vectors.leftCols(count));
  const int kept = panels_for(count);
  std::swap(buffers_[found_panels_ + kept], buffers_[found_panels_ + blocks_]);
  std::swap(views_[found_panels_ + kept], views_[found_panels_ + blocks_]);
  blocks_ = kept;
  first_coupled_ = 0;
  live_.clear();
  append_columns(live_, 0, count);
  projected_.setZero();
  projected_.diagonal().head(count) = pairs.gains.head(count);
  projected_.block(Offset{kept} * kPanelWidth, 0, kPanelWidth, count) = pairs.leaks.leftCols(count);
}

void KrylovBasis::harvest(const RitzPairs& pairs, int count) {
  rewrite(found_panels_, blocks_, pairs.vectors.leftCols(count));
  append_columns(found_, found_panels_, count);
  found_panels_ += panels_for(count);
  blocks_ = first_coupled_ = 0;
  live_.clear();
}

void KrylovBasis::pad(int count) {
  for (unsigned lanes = 1; found() < count && lanes != 0; ++found_panels_) {
    random_.draw(panels(found_panels_, 1)[0]);
    lanes = orthonormalise(found_panels_, 0).lanes;
    append_lanes(found_, found_panels_, lanes);
  }
}

FoundPairs KrylovBasis::settle(int count) {
  if (found_.empty()) return {};
  const Offset width = Offset{found_panels_} * kPanelWidth;
  SmallMatrix lower(width, width);
  const Panels product = panels(found_panels_, 1);
  for (int index = 0; index < found_panels_; ++index) {
    exact_.multiply(panels(index, 1), product);
    const SmallMatrix column = inner_products(*algebra_, panels(0, index + 1), product);
    lower.block(Offset{index} * kPanelWidth, 0, kPanelWidth, column.rows()) = column.transpose();
  }
  const SmallEigenpairs pairs = diagonalise(principal_part(lower, found_), algebra_.get(), pacer_);
  count = std::min(count, found());
  rewrite(0, found_panels_, spread_rows(pairs.vectors.leftCols(count), found_, found_panels_));
  found_panels_ = panels_for(count);
  found_.clear();
  append_columns(found_, 0, count);

  FoundPairs settled{{pairs.values.data(), pairs.values.data() + count}, {}};
  settled.values.resize(Offset{found_panels_} * kPanelWidth);
  const std::vector<View<double>> scratch(found_panels_, product[0]);
  settled.residuals = exact_.residuals(panels(0, found_panels_), settled.values, scratch);
  settled.values.resize(count);
  settled.residuals.resize(count);
  return settled;
}

}  // namespace tgc
