#include "src/points/narrowing.hpp"

#include <cmath>
#include <utility>

namespace tgc::knn {
namespace {

/// Coordinates reach up to 2^kTopExponent, so that a million squared differences stay finite.
constexpr int kTopExponent = 50;

/// Smaller ones become 0: their products would be subnormal, which is slow.
constexpr float kLeastCoordinate = 0x1p-60F;

}  // namespace

Narrowing::Narrowing(std::vector<double> centre, double largest)
    : centre_(std::move(centre)),
      scale_(std::ldexp(1.0, kTopExponent - 2 - std::ilogb(std::max(largest, 0x1p-950)))) {}

float Narrowing::apply(std::span<const double> row, float* out) const {
  const double* centre = centre_.data();
  double squared = 0;
#pragma omp simd reduction(+ : squared)
  for (std::size_t at = 0; at < row.size(); ++at) {
    const double value = (row[at] - centre[at]) * scale_;
    const auto narrow = static_cast<float>(value);
    out[at] = std::abs(narrow) < kLeastCoordinate ? 0.0F : narrow;
    squared += value * value;
  }
  // With u = 2^-24 and S the pair's two squared lengths, twice an inner product of n terms errs by
  // at most 1.07 n u S. Narrowing adds 4 u S, the last sums 4 u S, and the zeros 2 u S + n 2^-94.
  const auto terms = static_cast<double>(row.size());
  return static_cast<float>(squared * (1 - (1.1 * terms + 16) * 0x1p-24) - terms * 0x1p-90);
}

std::vector<double> middle_of(const Space& points) {
  constexpr Offset kSampledPoints = 63;  // The centre need only be rough.
  const Offset count = std::min<Offset>(points.size(), kSampledPoints);
  const Offset width = points.width();
  std::vector<double> sample(count * width);
  for (Offset index = 0; index < count; ++index) {
    points.read(static_cast<Node>(index * points.size() / count),
                std::span(sample).subspan(index * width, width));
  }
  std::vector<double> middle(width);
  std::vector<double> column(count);
  for (Offset at = 0; at < points.dimensions(); ++at) {
    for (Offset index = 0; index < count; ++index) column[index] = sample[index * width + at];
    std::ranges::nth_element(column, column.begin() + count / 2);
    middle[at] = column[count / 2];
  }
  return middle;
}

}  // namespace tgc::knn
