// The inner loops of neighbour searches.
#pragma once

#include <cstdint>

#include "kernels/body/view.hpp"

namespace tgc {
struct BucketScan;
}

namespace tgc::cpu {

/// The points side by side in a PointTile: three registers at the widest level.
inline constexpr Offset kPointGroup = 48;

/// A point on its own is padded with zeros to a multiple of this many coordinates.
inline constexpr Offset kPointPadding = 16;

struct PointGroup {
  const float* coordinates;
  const float* norms;
  const float* limits;  ///< For each point, the greatest bound that is of use to it.
};

struct alignas(64) GroupBounds {
  float bounds[kPointGroup][kPointGroup];
  std::uint64_t wanted[kPointGroup];  ///< A bit for each bound within either point's limit.
};

struct PointLoops {
  /// All pairs of two groups. It fuses multiplies and adds, so its bits depend on the level.
  void (*bound_groups)(PointGroup down, PointGroup across, Offset dimensions, GroupBounds& out);

  /// Squared distances between padded points. Every level adds in the same order.
  float (*squared_floats)(const float* a, const float* b, Offset size);
  double (*squared_doubles)(const double* a, const double* b, Offset size);

  /// A padded point's inner products with kPointPadding directions, which lie side by side for each
  /// coordinate. Every level adds in the same order.
  void (*project)(const float* point, const float* directions, Offset size, float* out);

  /// One task of a scan. `room` holds kTaskVisitors rows of codes.
  void (*scan_task)(const BucketScan& scan, Offset task, std::int16_t* room);
};

template <int kBytes>
void scan_task(const BucketScan& scan, Offset task, std::int16_t* room);

/// With registers of `kBytes` bytes. Each level's copy is compiled with its own instruction set.
template <int kBytes>
PointLoops point_loops();

}  // namespace tgc::cpu
