#include "src/solvers/spectral/density.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "src/solvers/spectral/small_matrix.hpp"

namespace tgc {
namespace {

/// It shows values down to about a two-hundredth of the norm, for the price of one Lanczos step.
constexpr int kFirstProbeDegree = 16;
/// It shows values as small as a filter of the highest degree can tell apart.
constexpr int kLastProbeDegree = 128;

}  // namespace

SpectralDensity::SpectralDensity(const LaplacianMatrix& matrix, ExactOperator& exact,
                                 FilteredOperator& filtered, RandomColumns& random, Pacer& pacer)
    : filtered_(filtered),
      pacer_(pacer),
      norm_(matrix.top()),
      eigenvalues_(matrix.graph().nodes() - matrix.nullity()),
      degree_(kFirstProbeDegree) {
  Buffer<double> probes(exact.layout().device(), Offset{exact.layout().rows().count} * kPanelWidth);
  const View<double> panel = probes;
  random.draw(panel);
  exact.deflate({&panel, 1});
  filtered_.extend_moments(ChebyshevFilter::between(0, norm_, degree_), panel, moments_);
  find_points();
}

void SpectralDensity::sharpen() {
  degree_ *= 2;
  filtered_.extend_moments(ChebyshevFilter::between(0, norm_, degree_), {}, moments_);
  find_points();
}

/// The points are the Ritz values on the span of the polynomials, with the moments' inner product.
void SpectralDensity::find_points() {
  const auto inner = [&](int i, int j) {
    return (moments_[i + j] + moments_[std::abs(i - j)]) / (2 * moments_[0]);
  };
  SmallMatrix gram(degree_, degree_);
  SmallMatrix place(degree_, degree_);
  for (int i = 0; i < degree_; ++i) {
    for (int j = 0; j < degree_; ++j) {
      gram(i, j) = inner(i, j);
      place(i, j) = (inner(i, j + 1) + inner(i, std::abs(j - 1))) / 2;
    }
  }
  // The rounding of floats, a few hundred times over, averages out over the probes' entries.
  const double noise = 2e-6 * degree_ / std::sqrt(kPanelWidth * eigenvalues_);
  const auto [squares, axes] = diagonalise(gram, nullptr, pacer_);
  const Offset kept = std::ranges::count_if(squares, [&](double s) { return s > noise; });
  SmallMatrix basis = axes.rightCols(kept);
  for (Offset axis = 0; axis < kept; ++axis) {
    basis.col(axis) /= std::sqrt(squares[degree_ - kept + axis]);
  }
  const auto [places, vectors] = diagonalise(projected(place, basis, pacer_), nullptr, pacer_);
  const SmallMatrix parts = times(times(gram.topRows(1), basis, pacer_), vectors, pacer_);
  // Nothing under a quarter of the lowest point of a flat density can be told from 0.
  const double least = norm_ * std::pow(std::numbers::pi / (8 * degree_), 2);
  points_.clear();
  for (Offset index = kept - 1; index >= 0; --index) {
    points_.push_back({std::clamp(norm_ * (1 - places[index]) / 2, least, norm_),
                       eigenvalues_ * parts(0, index) * parts(0, index)});
  }
}

bool SpectralDensity::blurs(double count) const {
  // A lowest point beyond this many of the polynomials' last swings marks where the values begin.
  constexpr double kSwings = 1.5;
  // A filter that leaves this many times too many values undamped costs less than sharpening.
  constexpr double kLoose = 2;
  const double blurred = norm_ * std::pow(kSwings * std::numbers::pi / (2 * degree_), 2);
  return degree_ < kLastProbeDegree && points_[0].count / 2 > kLoose * count &&
         points_[0].value < blurred;
}

double SpectralDensity::reach(double count) const {
  // Points that are further apart than this, in swings of the polynomials, have a gap between them.
  constexpr double kGapSwings = 1.6;
  const auto swings = [&](double value) {
    return degree_ * std::acos(1 - 2 * value / norm_) / std::numbers::pi;
  };
  double before = 0;
  for (std::size_t index = 0; index < points_.size(); before += points_[index++].count) {
    const Point high = points_[index];
    const double under_high = before + high.count / 2;
    if (under_high < count) continue;
    if (index == 0) return high.value;
    const Point low = points_[index - 1];
    const double under_low = before - low.count / 2;
    if (under_low < 1 || swings(high.value) - swings(low.value) > kGapSwings) return high.value;
    // Between two points the count is taken to grow as a power of the value.
    const double share = std::log(count / under_low) / std::log(under_high / under_low);
    return low.value * std::pow(high.value / low.value, share);
  }
  return norm_;
}

double SpectralDensity::likely_reach(double count) const {
  return reach(count) * std::min(1.0, 2 * count / points_[0].count);
}

}  // namespace tgc
