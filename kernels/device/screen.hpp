// The screen of an exact neighbour search: lower bounds on squared distances from products of
// floats, of which each query keeps the least. Both the host compiler and nvcc read this file.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>

#include "kernels/body/view.hpp"

namespace tgc {

/// A bound's bits above a point's number, so that candidates order by bound and then by number.
using Candidate = std::uint64_t;

/// An infinite bound, with which every list starts.
inline constexpr Candidate kNoCandidate = 0x7F800000'7FFFFFFF;

/// A negative bound becomes 0, so that the copies of a query line up by number.
TGC_PORTABLE Candidate make_candidate(float bound, Node point) {
  std::uint32_t bits = 0;
  if (bound > 0) std::memcpy(&bits, &bound, sizeof bits);
  return Candidate{bits} << 32U | static_cast<std::uint32_t>(point);
}

TGC_PORTABLE float bound_of(Candidate candidate) {
  const auto bits = static_cast<std::uint32_t>(candidate >> 32U);
  float bound = 0;
  std::memcpy(&bound, &bits, sizeof bound);
  return bound;
}

TGC_PORTABLE Node point_of(Candidate candidate) { return static_cast<Node>(candidate); }

/// A list is a heap with its greatest candidate first. Returns the new greatest.
template <class Memory>
TGC_PORTABLE Candidate replace_greatest(View<Candidate> list, Candidate candidate) {
  Offset place = 0;
  for (Offset child = 1; child < list.size; child = 2 * place + 1) {
    const Candidate left = Memory::load(list, child);
    const Candidate right = child + 1 < list.size ? Memory::load(list, child + 1) : 0;
    const Candidate greater = right > left ? right : left;
    if (greater < candidate) break;
    Memory::store(list, place, greater);
    place = child + (right > left ? 1 : 0);
  }
  Memory::store(list, place, candidate);
  return Memory::load(list, 0);
}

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
