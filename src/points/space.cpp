#include "src/points/space.hpp"

#include <cmath>

#include "kernels/cpu/simd.hpp"
#include "src/base/random.hpp"

namespace tgc::knn {

const cpu::PointLoops& host_loops() {
  static const cpu::PointLoops loops = cpu::simd_levels().back().point_loops();
  return loops;
}

std::vector<Node> sample_of(Node total, Node count, std::uint64_t seed) {
  const Shuffle shuffle(total, seed);
  std::vector<Node> sample(count);
  for (Node at = 0; at < count; ++at) sample[at] = shuffle(at);
  std::ranges::sort(sample);
  return sample;
}

double distance(std::span<const double> a, std::span<const double> b) {
  const double squared = host_loops().squared_doubles(a.data(), b.data(), std::ssize(a));
  if (is_safe_square(squared)) return std::sqrt(squared);
  if (std::ranges::equal(a, b)) return 0;

  // A power of two changes no rounding, so the result is what a wider exponent would give.
  const double scale = squared < 1 ? 0x1p650 : 0x1p-650;
  std::vector<double> steps(2 * a.size());
  for (std::size_t at = 0; at < a.size(); ++at) steps[at] = (a[at] - b[at]) * scale;
  const double* origin = steps.data() + a.size();
  return std::sqrt(host_loops().squared_doubles(steps.data(), origin, std::ssize(a))) / scale;
}

Space::Space(const Points& points, Metric metric, std::string_view subject)
    : points_(points),
      metric_(metric),
      width_(padded_width(dimensions())),
      largest_(check_points(points, metric, subject)) {
  if (metric == Metric::kCosine) largest_ = 1;
  if (points.sparse() != nullptr) sparse_.emplace(*points.sparse(), metric);
}

Space::Space(const Space& whole, std::span<const Node> chosen)
    : points_(whole.points_),
      chosen_(chosen),
      metric_(whole.metric_),
      width_(whole.width_),
      largest_(whole.largest_) {
  if (whole.sparse_) sparse_.emplace(*whole.sparse_, chosen);
}

void Space::read(Node point, std::span<double> row) const {
  points_.read(chosen_.empty() ? point : chosen_[point], row);
  if (metric_ != Metric::kCosine) return;
  // Dividing first keeps the squares in range, and gives multiples of one point the same bits.
  const double largest = largest_magnitude(row);
  for (double& coordinate : row) coordinate /= largest;
  double sums[4]{};
  for (std::size_t at = 0; at < row.size(); at += 4) {
    for (std::size_t part = 0; part < 4; ++part) sums[part] += row[at + part] * row[at + part];
  }
  const double factor = 1 / std::sqrt((sums[0] + sums[2]) + (sums[1] + sums[3]));
  for (double& coordinate : row) coordinate *= factor;
}

}  // namespace tgc::knn
