// Points under a metric, and the distance in doubles that defines who is a neighbour.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/cpu/point_loops.hpp"
#include "src/base/points.hpp"
#include "src/points/sparse_space.hpp"

namespace tgc::knn {

/// The loops of the widest SIMD level.
const cpu::PointLoops& host_loops();

/// The length of a row for the SIMD loops.
inline Offset padded_width(Offset dimensions) {
  return (dimensions + cpu::kPointPadding - 1) / cpu::kPointPadding * cpu::kPointPadding;
}

/// What starts a message about a row of the queries.
inline constexpr std::string_view kQueriesSubject = "the queries' ";

class Space {
 public:
  /// Checks the points, which must outlive it.
  Space(const Points& points, Metric metric, std::string_view subject = "");

  /// A view of some of the points of a whole space. `chosen` is not empty, and must outlive it.
  Space(const Space& whole, std::span<const Node> chosen);

  [[nodiscard]] Node size() const {
    return chosen_.empty() ? points_.size() : static_cast<Node>(chosen_.size());
  }
  [[nodiscard]] Offset dimensions() const { return points_.dimensions(); }

  /// The length of a row: the dimensions, padded for the SIMD loops.
  [[nodiscard]] Offset width() const { return width_; }

  /// No coordinate of a row is larger.
  [[nodiscard]] double largest() const { return largest_; }

  /// Sets a row whose padding is 0 already. Under kCosine it gets length 1.
  void read(Node point, std::span<double> row) const;

  void prefetch(Node point) const { points_.prefetch(chosen_.empty() ? point : chosen_[point]); }

  /// Null for dense points.
  [[nodiscard]] const SparseSpace* sparse() const { return sparse_ ? &*sparse_ : nullptr; }

 private:
  const Points& points_;
  std::span<const Node> chosen_;  ///< Empty for all.
  Metric metric_;
  Offset width_;
  double largest_;
  std::optional<SparseSpace> sparse_;
};

/// `count` of the numbers under `total`, ascending. A sample includes all smaller ones of its seed.
std::vector<Node> sample_of(Node total, Node count, std::uint64_t seed);

/// Between two rows. It neither overflows nor underflows, and has the same bits on any processor.
double distance(std::span<const double> a, std::span<const double> b);

/// Reading a point costs as much as several distances, so it serves a few queries.
inline constexpr Offset kTogether = 16;

/// Calls `visit(place in chosen, point, distance)` for each chosen query and every point. Threads
/// share the queries, and a query's points come in order.
template <class Visit>
void for_all_distances(const Space& points, const Space& queries, std::span<const Node> chosen,
                       Visit visit) {
  const Offset width = points.width();
#pragma omp parallel for schedule(dynamic) if (std::ssize(chosen) > kTogether)
  for (Offset first = 0; first < std::ssize(chosen); first += kTogether) {
    const Offset count = std::min(kTogether, std::ssize(chosen) - first);
    std::vector<double> rows((count + 1) * width);
    const auto row = [&](Offset index) { return std::span(rows).subspan(index * width, width); };
    for (Offset index = 0; index < count; ++index) queries.read(chosen[first + index], row(index));
    for (Node point = 0; point < points.size(); ++point) {
      points.read(point, row(count));
      for (Offset index = 0; index < count; ++index) {
        visit(first + index, point, distance(row(index), row(count)));
      }
    }
  }
}

}  // namespace tgc::knn
