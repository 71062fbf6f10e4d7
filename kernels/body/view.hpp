// The plain types that kernels are made of. Both the host compiler and nvcc read this file.
#pragma once

#include <concepts>
#include <cstdint>

#include "tgc/graph.hpp"

/// Marks code that runs on every device. It is always inlined, so that the linker cannot pick a
/// copy compiled for another SIMD level.
#ifdef __CUDACC__
#define TGC_PORTABLE __host__ __device__ __forceinline__
#else
#define TGC_PORTABLE [[gnu::always_inline]] inline
#endif

#define TGC_PRAGMA(text) _Pragma(#text)
#if defined(__CUDA_ARCH__)
#define TGC_UNROLL(times) TGC_PRAGMA(unroll times)
#elif defined(__CUDACC__)
#define TGC_UNROLL(times)
#else
#define TGC_UNROLL(times) TGC_PRAGMA(GCC unroll times)
#endif

// For a loop whose loads a CPU overlaps by itself.
#if defined(__CUDA_ARCH__)
#define TGC_GPU_UNROLL(times) TGC_UNROLL(times)
#else
#define TGC_GPU_UNROLL(times)
#endif

namespace tgc {

/// A cost, capacity, flow or excess of an exact cut, in whole units.
using Amount = std::int64_t;

/// An array in a device's memory. A launch must not write what it reads through a const view.
template <class T>
struct View {
  T* data = nullptr;
  Offset size = 0;

  /// Gains const like a pointer.
  template <std::same_as<const T> Const>
  TGC_PORTABLE operator View<Const>() const {
    return {data, size};
  }
  [[nodiscard]] TGC_PORTABLE View part(Offset first, Offset count) const {
    return {data + first, count};
  }
};

/// The entries side by side in a slice: one GPU warp, or a few SIMD registers.
inline constexpr int kSliceWidth = 32;

/// A row with more entries is long, and is shared among threads in segments.
inline constexpr int kLongestShortRow = 64;
inline constexpr int kSegmentEntries = 32 * kSliceWidth;

/// Short rows are sorted by length within windows of this many. A wider window pads less, and a
/// narrower one keeps more of the order's locality.
inline constexpr Node kSortWindow = 2048;

TGC_PORTABLE Offset whole_slices(Offset count) {
  return (count + kSliceWidth - 1) / kSliceWidth * kSliceWidth;
}

/// The threads in a GPU's block of items. Items differ in their work, and a small block frees its
/// place as soon as its own have ended.
inline constexpr int kItemThreads = 128;

/// A map's rows are summed in tiles of this many.
inline constexpr int kTileRows = 16 * kSliceWidth;

/// A sparse symmetric matrix, cut into slices of 32 columns so that every access is contiguous.
/// Entry k of column c of slice s is at `slice_start[s] + 32 * k + c`.
///
/// Short rows come first: slice s holds the rows 32 s to 32 s + 31, one in each column. Every later
/// slice is a *segment* of one long row. Slices are padded with self loops, and both groups of rows
/// with empty rows, up to a multiple of 32.
struct Rows {
  Node count = 0;
  Node short_count = 0;
  View<const Offset> slice_start;
  View<const Node> neighbours;
  View<const float> weights;       ///< Empty when every weight is 1.
  View<const Node> segment_row;    ///< The row of each segment.
  View<const Node> first_segment;  ///< For each long row, and one past the last.
  bool far_neighbours = false;     ///< Their values seldom stay in a CPU's caches. Only a hint.

  [[nodiscard]] TGC_PORTABLE Offset short_slices() const { return short_count / kSliceWidth; }
  [[nodiscard]] TGC_PORTABLE Offset long_slices() const {
    return (count - short_count) / kSliceWidth;
  }
  [[nodiscard]] TGC_PORTABLE Offset segments() const { return segment_row.size; }
  [[nodiscard]] TGC_PORTABLE Offset tiles() const {
    return (Offset{count} + kTileRows - 1) / kTileRows;
  }
};

}  // namespace tgc
