// What the steps of a dense search cost. Only counts enter, so every CPU decides alike, and so does
// every GPU.
#pragma once

#include "kernels/device/device.hpp"
#include "src/points/request.hpp"

namespace tgc::knn {

/// In nanoseconds of one core, or of a whole GPU. A core's are fitted to runs from 2 to 784
/// dimensions. A GPU's follow from an H100's nominal rates, and have not been measured.
class Costs {
 public:
  /// On a core. What shapes a result goes by these on every device.
  explicit Costs(const Request& request)
      : mutual_(request.mutual()),
        points_(request.points.size()),
        queries_(request.queries.size()),
        dimensions_(static_cast<double>(request.points.dimensions())),
        scanned_(dimensions_) {}

  [[nodiscard]] Costs on(const Device& device) const {
    Costs other = *this;
    other.on_gpu_ = device.info().kind == "cuda";
    return other;
  }

  /// With the buckets projected to that many dimensions.
  [[nodiscard]] Costs in(Offset dimensions) const {
    Costs other = *this;
    other.scanned_ = static_cast<double>(dimensions);
    return other;
  }

  /// The exact search of some of the queries. Its lists are left out, since any search has them.
  [[nodiscard]] double exact(double queries) const {
    if (on_gpu_) return queries * points_ * 5e-5 * (dimensions_ + 100);
    const bool halved = mutual_ && queries == queries_;
    return queries * points_ * (halved ? 0.008 : 0.016) * (dimensions_ + 12);
  }

  /// A query and a point of a bucket.
  [[nodiscard]] double scanned_pair() const {
    return (on_gpu_ ? 1.5e-4 : 0.0075) * (scanned_ + 12);
  }

  /// Listing a query's visit to a bucket, and coding the query for it.
  [[nodiscard]] double visit() const { return on_gpu_ ? 1 : 100 + 0.4 * scanned_; }

  /// Each place in a list, which several candidates hold in turn.
  [[nodiscard]] double listed() const { return on_gpu_ ? 1 : 60; }

  /// Listing a candidate, and measuring it in doubles on a core.
  [[nodiscard]] double ranked() const { return listed() + 0.3 * dimensions_; }

  /// Of one point to that many dimensions, on a core.
  [[nodiscard]] double projection(Offset dimensions) const {
    return 0.03 * dimensions_ * static_cast<double>(dimensions);
  }

  /// Loading, coding and sorting a point.
  [[nodiscard]] double indexed_point() const { return (on_gpu_ ? 0.1 : 4) * (dimensions_ + 100); }

  /// The work between two looks at the run's limits.
  [[nodiscard]] double between_pauses() const {
    return 5 * Pacer::kStride * (on_gpu_ ? 1 : threads());
  }

  /// The fewest tasks that keep the device busy.
  [[nodiscard]] Offset tasks_at_once() const { return on_gpu_ ? 2048 : Offset{4} * threads(); }

 private:
  bool on_gpu_ = false;
  bool mutual_;
  double points_;
  double queries_;
  double dimensions_;
  double scanned_;  ///< The dimensions of the buckets.
};

}  // namespace tgc::knn
