// The CPU's loops for the passes of a kernel on cells. Compiled once for each SIMD level.
#include <algorithm>
#include <cassert>

#include "kernels/cpu/pack_cell.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/device/panels.hpp"
#include "kernels/grid/passes.hpp"

namespace tgc::cpu {
namespace {

/// Enough entries ahead to cover the latency of main memory, with one lane.
constexpr Lookahead kOneLaneAhead{.stream = 512, .neighbour = 256};

/// Walks a unit with cells that each cover `kColumns` of its 32 columns and `kLanes` lanes. It goes
/// across the columns before it goes down, which is the order of memory. On panels it goes down a
/// few columns at a time instead, so that their sums stay in registers.
template <class K, class Cell, int kColumns, int kLanes>
class Walker {
 public:
  TGC_PORTABLE Walker(const K& kernel, const Rows& rows, int lanes, View<double> partials)
      : kernel_(kernel), rows_(rows), lanes_(lanes), partials_(partials) {}

  TGC_PORTABLE void short_rows(Offset slice, int lane) const {
    const Offset top = rows_.slice_start.data[slice];
    const Offset last = rows_.slice_start.data[slice + 1];
    const Lookahead ahead = look_ahead(top, last);
    for (Offset column = 0; column < kSliceWidth; column += kBand * kColumns) {
      const Offset first = slice * kSliceWidth + column;
      std::array<decltype(kernel_.begin(cell_at(0, 0))), kBand> states;
      TGC_UNROLL(4)
      for (Offset c = 0; c < kBand; ++c)
        states[c] = kernel_.begin(cell_at(first + c * kColumns, lane));
      std::array<Sums<K, Cell>, kBand> sums{};
      if constexpr (PanelKernel<K>) prefetch_targets(first + kSliceWidth, lane);
      for (Offset entry = top + column; entry < last; entry += kSliceWidth) {
        if constexpr (PanelKernel<K>) prefetch_matrix(entry, ahead.stream);
        TGC_UNROLL(4)
        for (Offset c = 0; c < kBand; ++c) {
          const Cell cell = cell_at(first + c * kColumns, lane, entry + c * kColumns, ahead);
          kernel_.term(cell, states[c], kernel_.fetch(cell), sums[c]);
        }
      }
      for (Offset c = 0; c < kBand; ++c) {
        kernel_.finish(cell_at(first + c * kColumns, lane), states[c], sums[c]);
      }
    }
  }

  TGC_PORTABLE void segment(Offset segment, int lane) const {
    const Offset row = rows_.segment_row.data[segment];
    const Offset* start = rows_.slice_start.data + rows_.short_slices() + segment;
    const auto state = kernel_.begin(cell_at(row, lane));
    const Lookahead ahead = look_ahead(start[0], start[1]);
    Columns sums{};
    for (Offset entry = start[0], last = start[1]; entry < last; entry += kSliceWidth) {
      TGC_UNROLL(4)
      for (Offset c = 0; c < kCells; ++c) {
        const Cell cell = cell_at(row, lane, entry + c * kColumns, ahead);
        kernel_.term(cell, state, kernel_.fetch(cell), sums[c]);
      }
    }
    store(segment, lane, sums);
  }

  TGC_PORTABLE void tile(Offset tile, int lane) const {
    const Offset last = lesser<Offset>((tile + 1) * kTileRows, rows_.count);
    Columns sums{};
    for (Offset row = tile * kTileRows; row < last; row += kSliceWidth) {
      for (Offset c = 0; c < kCells; ++c) kernel_.apply(cell_at(row + c * kColumns, lane), sums[c]);
    }
    store(tile, lane, sums);
  }

 private:
  static constexpr int kCells = kSliceWidth / kColumns;
  static constexpr Offset kBand = PanelKernel<K> || BatchKernel<K> ? std::min(4, kCells) : kCells;
  using Columns = std::array<Sums<K, Cell>, kCells>;

  [[nodiscard]] TGC_PORTABLE Cell cell_at(Offset row, int lane, Offset entry = 0,
                                          Lookahead ahead = {}) const {
    Cell cell{&rows_, row, lane, lanes_, entry};
    if constexpr (kLanes > 1 || kColumns > 1) cell.ahead = ahead;
    return cell;
  }

  // A walk by bands jumps about within a slice, which hides its streams from the processor's own
  // prefetching. On panels they are most of the traffic, so it asks for the next slice's.

  TGC_PORTABLE void prefetch_targets(Offset first, int lane) const {
    if (first >= rows_.short_count) return;
    for (Offset c = 0; c < kBand; ++c) {
      __builtin_prefetch(kernel_.target.data + (first + c) * lanes_ + lane);
    }
  }

  TGC_PORTABLE void prefetch_matrix(Offset entry, Offset ahead) const {
    // The next slice's neighbours are already being read, to prefetch their values.
    __builtin_prefetch(rows_.neighbours.data + lesser(entry + 2 * ahead, rows_.neighbours.size));
    if constexpr (requires { kernel_.entries; }) {
      __builtin_prefetch(kernel_.entries.data + entry + ahead);
    } else if (rows_.weights.size > 0) {
      __builtin_prefetch(rows_.weights.data + entry + ahead);
    }
  }

  /// How far prefetches run ahead in a unit. A walk by bands prefetches the next unit.
  [[nodiscard]] TGC_PORTABLE Lookahead look_ahead(Offset first, Offset last) const {
    const Offset left = rows_.neighbours.size - last;
    if constexpr (kColumns > 1) {
      // Where neighbours are cached, prefetching them only doubles the loads.
      return {lesser(kOneLaneAhead.stream, left),
              rows_.far_neighbours ? lesser(kOneLaneAhead.neighbour, left) : 0};
    } else {
      const Offset ahead = lesser<Offset>(kBand < kCells ? last - first : kSliceWidth, left);
      return {ahead, ahead};
    }
  }

  TGC_PORTABLE void store(Offset unit, int lane, const Columns& sums) const {
    for (int sum = 0; sum < K::kSums; ++sum) {
      double* target = partials_.data + (unit * K::kSums + sum) * lanes_ + lane;
      if constexpr (kColumns > 1) {
        typename K::Real total = 0;
        for (Offset c = 0; c < kCells; ++c) {
          for (int element = 0; element < kColumns; ++element) total += sums[c][sum][element];
        }
        *target = total;
      } else {
        typename Cell::template Of<typename K::Real> total{};
        for (Offset c = 0; c < kCells; ++c) total += sums[c][sum];
        if constexpr (kLanes > 1) {
          for (int element = 0; element < kLanes; ++element) target[element] = total[element];
        } else {
          *target = total;
        }
      }
    }
  }

  // Copies, so that the compiler knows that no store changes them.
  K kernel_;
  Rows rows_;
  int lanes_;
  View<double> partials_;
};

template <int kLanes>
using LaneCell =
    std::conditional_t<kLanes == 1, ScalarCell<PlainMemory>, PackCell<kLanes, Across::kLanes>>;

template <PassKind kKind, class Walk>
TGC_PORTABLE void walk_unit(const Walk& walker, Offset unit, int lane) {
  if constexpr (kKind == PassKind::kShortRows) walker.short_rows(unit, lane);
  if constexpr (kKind == PassKind::kSegments) walker.segment(unit, lane);
  if constexpr (kKind == PassKind::kTiles) walker.tile(unit, lane);
}

/// Covers the lanes from `lane` on with registers of `kLanes`, and returns the first lane left.
template <PassKind kKind, int kLanes, class K>
[[gnu::noinline]] int walk_lanes(const K& kernel, const Launch& launch, View<double> partials,
                                 Offset unit, int lane) {
  const Walker<K, LaneCell<kLanes>, 1, kLanes> walker(kernel, launch.rows, launch.lanes, partials);
  for (; lane + kLanes <= launch.lanes; lane += kLanes) walk_unit<kKind>(walker, unit, lane);
  return lane;
}

/// With the number of lanes a constant, addresses take no multiplication.
template <PassKind kKind, int kBytes, int kLanes, class K>
[[gnu::noinline]] void walk_fixed(const K& kernel, const Launch& launch, View<double> partials,
                                  Offset first, Offset last) {
  assert(launch.lanes == kLanes);
  constexpr int kWidth = std::min<int>(kBytes / sizeof(typename K::Real), kLanes);
  const Walker<K, LaneCell<kWidth>, 1, kWidth> walker(kernel, launch.rows, kLanes, partials);
  for (Offset unit = first; unit < last; ++unit) {
    for (int lane = 0; lane < kLanes; lane += kWidth) walk_unit<kKind>(walker, unit, lane);
  }
}

template <PassKind kKind, int kBytes, PanelKernel K>
void walk(const K& kernel, const Launch& launch, View<double> partials, Offset first, Offset last) {
  walk_fixed<kKind, kBytes, kPanelWidth>(kernel, launch, partials, first, last);
}

template <PassKind kKind, int kBytes, BatchKernel K>
void walk(const K& kernel, const Launch& launch, View<double> partials, Offset first, Offset last) {
  if constexpr (!GroupKernel<K>) {
    if (launch.lanes == 4)
      return walk_fixed<kKind, kBytes, 4>(kernel, launch, partials, first, last);
    if (launch.lanes == 8)
      return walk_fixed<kKind, kBytes, 8>(kernel, launch, partials, first, last);
  }
  walk_fixed<kKind, kBytes, 16>(kernel, launch, partials, first, last);
}

/// With one lane, a register runs across the columns.
template <PassKind kKind, int kBytes, class K>
[[gnu::noinline]] void walk_one_lane(const K& kernel, const Launch& launch, View<double> partials,
                                     Offset first, Offset last) {
  assert(launch.lanes == 1);
  constexpr int kWidth = kBytes / sizeof(typename K::Real);
  using Cell = PackCell<kWidth, kKind == PassKind::kSegments ? Across::kEntries : Across::kRows>;
  const Walker<K, Cell, kWidth, 1> walker(kernel, launch.rows, 1, partials);
  for (Offset unit = first; unit < last; ++unit) walk_unit<kKind>(walker, unit, 0);
}

template <PassKind kKind, int kBytes, OneLaneKernel K>
void walk(const K& kernel, const Launch& launch, View<double> partials, Offset first, Offset last) {
  walk_one_lane<kKind, kBytes>(kernel, launch, partials, first, last);
}

template <PassKind kKind, int kBytes, class K>
void walk(const K& kernel, const Launch& launch, View<double> partials, Offset first, Offset last) {
  if (launch.lanes == 1) return walk_one_lane<kKind, kBytes>(kernel, launch, partials, first, last);
  constexpr int kWidth = kBytes / sizeof(typename K::Real);
  for (Offset unit = first; unit < last; ++unit) {
    int lane = 0;
    if (launch.lanes >= kWidth) lane = walk_lanes<kKind, kWidth>(kernel, launch, partials, unit, 0);
    if constexpr (kWidth > 8) {
      if (lane + 8 <= launch.lanes)
        lane = walk_lanes<kKind, 8>(kernel, launch, partials, unit, lane);
    }
    if constexpr (kWidth > 4) {
      if (lane + 4 <= launch.lanes)
        lane = walk_lanes<kKind, 4>(kernel, launch, partials, unit, lane);
    }
    if (lane < launch.lanes) walk_lanes<kKind, 1>(kernel, launch, partials, unit, lane);
  }
}

template <int kBytes, class K>
void run_kernel(const K& kernel, const Pass& pass, View<double> partials, Offset first,
                Offset last) {
  const Launch& launch = pass.launch;
  if constexpr (!RowsKernel<K>) {
    walk<PassKind::kTiles, kBytes>(kernel, launch, partials, first, last);
  } else if (pass.kind == PassKind::kShortRows) {
    walk<PassKind::kShortRows, kBytes>(kernel, launch, partials, first, last);
  } else if (pass.kind == PassKind::kSegments) {
    walk<PassKind::kSegments, kBytes>(kernel, launch, partials, first, last);
  } else {
    // Long rows are few beside their entries, so the GPU's scalar body serves.
    const grid::LongRows<K, PlainMemory, false> body{{kernel, launch.rows, launch.lanes, partials}};
    for (Offset unit = first; unit < last; ++unit) {
      for (int column = 0; column < kSliceWidth; ++column) {
        for (int lane = 0; lane < launch.lanes; ++lane) body.work({unit, column, lane});
      }
    }
  }
}

}  // namespace

template <int kBytes>
void run_units(const Pass& pass, View<double> partials, Offset first, Offset last) {
  CellKernels::unpack(pass.launch.kernel, [&](const auto& kernel) {
    run_kernel<kBytes>(kernel, pass, partials, first, last);
  });
}

template void run_units<TGC_SIMD_BYTES>(const Pass&, View<double>, Offset, Offset);

}  // namespace tgc::cpu
