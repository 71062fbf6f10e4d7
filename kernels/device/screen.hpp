// The screen of an exact neighbour search: lower bounds on squared distances from products of
// floats, of which each query keeps the least. It also runs the scans of an approximate search.
// Both the host compiler and nvcc read this file.
#pragma once

#include <functional>

#include "kernels/body/candidates.hpp"

namespace tgc {

/// Consecutive points on a device. With g = Screen::group(), coordinate j of point i is at
/// `(i / g * dimensions + j) * g + i % g`, and both arrays are padded with zeros to whole groups.
struct PointTile {
  View<const float> coordinates;
  View<const float> norms;  ///< The bound of a pair is its two norms less twice its inner product.
  Offset dimensions = 0;
  Node first = 0;  ///< The number of the first point.
  Node count = 0;
};

struct BucketScan;

/// A bound's bits differ between devices and SIMD levels, within the error of a sum of floats in
/// any order. It must not outlive its device.
class Screen {
 public:
  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  [[nodiscard]] virtual int group() const = 0;

  /// Offers every point to every query's list; `lists` holds one after another, all of one length.
  /// The two tiles may be the same. `pause` is called between steps on this thread, with the share
  /// done, and may throw.
  virtual void offer(const PointTile& queries, const PointTile& points, View<Candidate> lists,
                     const std::function<void(double)>& pause) = 0;

  /// Carries out the tasks [first, last) of an approximate search, and returns when they are done.
  /// Their bits are the same on every device.
  virtual void scan(const BucketScan& work, Offset first, Offset last) = 0;
};

}  // namespace tgc
