// Compiled once for each SIMD level.
#include "kernels/cpu/point_loops.hpp"

#include <cstring>

#if TGC_SIMD_BYTES > 16
#include <immintrin.h>
#elif defined(__SSE__)
#include <xmmintrin.h>
#endif

#include "kernels/cpu/pack_cell.hpp"

namespace tgc::cpu {
namespace {

constexpr Offset kFloats = TGC_SIMD_BYTES / sizeof(float);
using Floats = PackOf<float, kFloats>::Type;
using StoredFloats = PackOf<float, kFloats>::Unaligned;

TGC_PORTABLE Floats load_floats(const float* place) {
  return *reinterpret_cast<const StoredFloats*>(place);
}

TGC_PORTABLE Floats multiply_add(float factor, Floats pack, Floats sum) {
#if TGC_SIMD_BYTES == 64
  return _mm512_fmadd_ps(_mm512_set1_ps(factor), pack, sum);
#elif TGC_SIMD_BYTES == 32
  return _mm256_fmadd_ps(_mm256_set1_ps(factor), pack, sum);
#else
  return factor * pack + sum;
#endif
}

/// A bit for each element of `values` that is at most either limit.
TGC_PORTABLE std::uint64_t bits_within(Floats values, float limit, Floats limits) {
  limits = limits > limit ? limits : limit;
#if TGC_SIMD_BYTES == 64
  return _mm512_cmp_ps_mask(values, limits, _CMP_LE_OQ);
#elif TGC_SIMD_BYTES == 32
  return _mm256_movemask_ps(_mm256_cmp_ps(values, limits, _CMP_LE_OQ));
#elif defined(__SSE__)
  return _mm_movemask_ps(_mm_cmple_ps(values, limits));
#else
  std::uint64_t bits = 0;
  for (int at = 0; at < kFloats; ++at) bits |= std::uint64_t{values[at] <= limits[at]} << at;
  return bits;
#endif
}

// The sums of a block fill the registers, less a few for the factors.
constexpr Offset kBlockRows = TGC_SIMD_BYTES == 64 ? 8 : TGC_SIMD_BYTES == 32 ? 4 : 3;
constexpr Offset kBlockPacks = 3;

/// Coordinates taken at a time, so that both groups' stay in the first cache.
constexpr Offset kDepth = 96;

/// Adds the coordinates [first, last) to the block at `row` and `column`, whose inner products wait
/// in `out.bounds` until the last of them.
TGC_PORTABLE void bound_block(const PointGroup& down, const PointGroup& across, Offset row,
                              Offset column, Offset first, Offset last, bool finishes,
                              GroupBounds& out) {
  Floats sums[kBlockRows][kBlockPacks];
  TGC_UNROLL(8)
  for (Offset i = 0; i < kBlockRows; ++i) {
    TGC_UNROLL(3)
    for (Offset j = 0; j < kBlockPacks; ++j) {
      sums[i][j] = first == 0 ? Floats{} : load_floats(&out.bounds[row + i][column + j * kFloats]);
    }
  }
  const float* factors = down.coordinates + row;
  const float* packs = across.coordinates + column;
  for (Offset at = first * kPointGroup; at < last * kPointGroup; at += kPointGroup) {
    TGC_UNROLL(8)
    for (Offset i = 0; i < kBlockRows; ++i) {
      TGC_UNROLL(3)
      for (Offset j = 0; j < kBlockPacks; ++j) {
        sums[i][j] =
            multiply_add(factors[at + i], load_floats(packs + at + j * kFloats), sums[i][j]);
      }
    }
  }
  TGC_UNROLL(8)
  for (Offset i = 0; i < kBlockRows; ++i) {
    const float norm = down.norms[row + i];
    const float limit = down.limits[row + i];
    std::uint64_t wanted = column == 0 ? 0 : out.wanted[row + i];
    TGC_UNROLL(3)
    for (Offset j = 0; j < kBlockPacks; ++j) {
      const Offset at = column + j * kFloats;
      Floats value = sums[i][j];
      if (finishes) {
        value = multiply_add(-2, value, norm + load_floats(across.norms + at));
        wanted |= bits_within(value, limit, load_floats(across.limits + at)) << at;
      }
      *reinterpret_cast<StoredFloats*>(&out.bounds[row + i][at]) = value;
    }
    out.wanted[row + i] = wanted;
  }
}

void bound_groups(PointGroup down, PointGroup across, Offset dimensions, GroupBounds& out) {
  for (Offset first = 0; first < dimensions; first += kDepth) {
    for (Offset column = 0; column < kPointGroup; column += kBlockPacks * kFloats) {
      for (Offset row = 0; row < kPointGroup; row += kBlockRows) {
        if (first + kDepth < dimensions) {
          bound_block(down, across, row, column, first, first + kDepth, false, out);
        } else {
          bound_block(down, across, row, column, first, dimensions, true, out);
        }
      }
    }
  }
}

/// Adds the upper half of a pack to the lower, until one number is left.
template <class T, int kCount>
TGC_PORTABLE T fold_halves(typename PackOf<T, kCount>::Type pack) {
  if constexpr (kCount == 2) {
    return pack[0] + pack[1];
  } else {
    typename PackOf<T, kCount / 2>::Type halves[2];
    std::memcpy(&halves, &pack, sizeof pack);
    return fold_halves<T, kCount / 2>(halves[0] + halves[1]);
  }
}

/// Keeps kPointPadding sums, however many registers they take.
template <class T>
T squared_distance(const T* a, const T* b, Offset size) {
  constexpr int kElements = TGC_SIMD_BYTES / sizeof(T);
  constexpr Offset kPacks = kPointPadding / kElements;
  using Stored = typename PackOf<T, kElements>::Unaligned;
  typename PackOf<T, kElements>::Type sums[kPacks]{};
  for (Offset at = 0; at < size; at += kPointPadding) {
    TGC_UNROLL(8)
    for (Offset j = 0; j < kPacks; ++j) {
      const auto step = *reinterpret_cast<const Stored*>(a + at + j * kElements) -
                        *reinterpret_cast<const Stored*>(b + at + j * kElements);
      sums[j] += step * step;
    }
  }
  TGC_UNROLL(4)
  for (Offset half = kPacks / 2; half > 0; half /= 2) {
    TGC_UNROLL(4)
    for (Offset j = 0; j < half; ++j) sums[j] += sums[j + half];
  }
  return fold_halves<T, kElements>(sums[0]);
}

void project(const float* point, const float* directions, Offset size, float* out) {
  for (Offset first = 0; first < kPointPadding; first += kFloats) {
    Floats sums[4]{};
    for (Offset at = 0; at < size; at += 4) {
      TGC_UNROLL(4)
      for (Offset i = 0; i < 4; ++i) {
        sums[i] += point[at + i] * load_floats(directions + (at + i) * kPointPadding + first);
      }
    }
    *reinterpret_cast<StoredFloats*>(out + first) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
}

}  // namespace

template <int kBytes>
PointLoops point_loops() {
  return {bound_groups, squared_distance<float>, squared_distance<double>, project,
          scan_task<kBytes>};
}

template PointLoops point_loops<TGC_SIMD_BYTES>();

}  // namespace tgc::cpu
