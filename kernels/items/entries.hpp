// How an item kernel walks the entries of a sliced matrix, and writes those of a new one.
#pragma once

#include "kernels/body/memory.hpp"
#include "kernels/ops/arithmetic.hpp"

namespace tgc {

/// Some entries of one row.
struct EntryRange {
  Node row;
  Offset first;
  Offset last;
  int stride;  ///< 1, or the width of a slice.

  /// Calls `use(neighbour, entry)` for each entry before the padding. The end is found first, so
  /// that a GPU thread can have the loads of several entries in flight.
  template <class M, class Use>
  TGC_PORTABLE void each_entry(M m, const Rows& rows, Use use) const {
    const Offset count = filled(m, rows);
    TGC_GPU_UNROLL(4)
    for (Offset index = 0; index < count; ++index) {
      const Offset entry = first + index * stride;
      use(m.load(rows.neighbours, entry), entry);
    }
  }

  /// Calls `use(neighbour, weight)` likewise.
  template <class M, class Use>
  TGC_PORTABLE void each(M m, const Rows& rows, Use use) const {
    each_entry(m, rows, [&](Node other, Offset entry) {
      use(other, rows.weights.size == 0 ? 1.0F : m.load(rows.weights, entry));
    });
  }

  /// The entries before the padding.
  template <class M>
  [[nodiscard]] TGC_PORTABLE Offset filled(M m, const Rows& rows) const {
    Offset count = length();
    while (count > 0 && m.load(rows.neighbours, first + (count - 1) * stride) == row) --count;
    return count;
  }

  /// With the padding.
  [[nodiscard]] TGC_PORTABLE Offset length() const {
    return stride == 1 ? last - first : (last - first + kSliceWidth - 1) / kSliceWidth;
  }
};

template <class M>
TGC_PORTABLE EntryRange whole_row(M m, const Rows& rows, Offset row) {
  if (row < rows.short_count) {
    const Offset slice = row / kSliceWidth;
    return {static_cast<Node>(row), m.load(rows.slice_start, slice) + row % kSliceWidth,
            m.load(rows.slice_start, slice + 1), kSliceWidth};
  }
  const Offset index = row - rows.short_count;
  return {static_cast<Node>(row),
          m.load(rows.slice_start, rows.short_slices() + m.load(rows.first_segment, index)),
          m.load(rows.slice_start, rows.short_slices() + m.load(rows.first_segment, index + 1)), 1};
}

/// A *strip* is a short row, or a segment of a long one. With an item for each strip, no thread has
/// a whole hub to itself.
TGC_PORTABLE Offset strips_of(const Rows& rows) { return rows.short_count + rows.segments(); }

template <class M>
TGC_PORTABLE Node row_of_strip(M m, const Rows& rows, Offset strip) {
  return strip < rows.short_count ? static_cast<Node>(strip)
                                  : m.load(rows.segment_row, strip - rows.short_count);
}

template <class M>
TGC_PORTABLE EntryRange whole_strip(M m, const Rows& rows, Offset strip) {
  if (strip < rows.short_count) return whole_row(m, rows, strip);
  const Offset slice = rows.short_slices() + strip - rows.short_count;
  return {row_of_strip(m, rows, strip), m.load(rows.slice_start, slice),
          m.load(rows.slice_start, slice + 1), 1};
}

/// Calls `use(segment)` for each segment of a long row.
template <class M, class Use>
TGC_PORTABLE void each_segment(M m, const Rows& rows, Offset row, Use use) {
  const Offset index = row - rows.short_count;
  const Offset end = m.load(rows.first_segment, index + 1);
  for (Offset segment = m.load(rows.first_segment, index); segment < end; ++segment) use(segment);
}

/// The arrays of a matrix whose slices are cut, and whose entries are yet to be written.
struct EntrySink {
  Rows rows;
  View<Node> neighbours;
  View<float> weights;
  View<float> degree;

  /// Calls `fill(put)`, which calls `put(neighbour, weight)` for each entry. Then pads the row.
  template <class M, class Fill>
  TGC_PORTABLE void write(M m, Offset row, Fill fill) const {
    const EntryRange range = whole_row(m, rows, row);
    Offset place = range.first;
    float sum = 0;
    const auto put = [&](Node other, float weight) {
      m.store(neighbours, place, other);
      m.store(weights, place, weight);
      place += range.stride;
      sum += weight;
    };
    fill(put);
    while (place < range.last) put(range.row, 0.0F);
    m.store(degree, row, sum);
  }
};

}  // namespace tgc
