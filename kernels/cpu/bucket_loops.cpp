// A task of the bucket scan on the host. Compiled once for each SIMD level.
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "kernels/body/memory.hpp"
#include "kernels/cpu/pack_cell.hpp"
#include "kernels/cpu/point_loops.hpp"
#include "kernels/device/buckets.hpp"

namespace tgc::cpu {
namespace {

constexpr int kWords = TGC_SIMD_BYTES / sizeof(float);
using Reals = PackOf<float, kWords>::Type;
using Words = PackOf<std::int32_t, kWords>::Type;
using Codes = PackOf<std::int16_t, kWords>::Type;

template <class T>
TGC_PORTABLE typename PackOf<T, kWords>::Type load_pack(const T* place) {
  return *reinterpret_cast<const typename PackOf<T, kWords>::Unaligned*>(place);
}

/// The inner product of the two pairs of codes in each element.
TGC_PORTABLE Words multiply_pairs(Words a, Words b) {
#if TGC_SIMD_BYTES == 64
  return Words(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif TGC_SIMD_BYTES == 32
  return Words(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
  return Words(_mm_madd_epi16(__m128i(a), __m128i(b)));
#else
  return (a >> 16) * (b >> 16) + (a << 16 >> 16) * (b << 16 >> 16);
#endif
}

/// A bit for each element that is at most `limit`.
TGC_PORTABLE std::uint32_t bits_up_to(Reals values, float limit) {
#if TGC_SIMD_BYTES == 64
  return _mm512_cmp_ps_mask(values, _mm512_set1_ps(limit), _CMP_LE_OQ);
#elif TGC_SIMD_BYTES == 32
  return _mm256_movemask_ps(_mm256_cmp_ps(values, _mm256_set1_ps(limit), _CMP_LE_OQ));
#elif defined(__SSE2__)
  return _mm_movemask_ps(_mm_cmple_ps(values, _mm_set1_ps(limit)));
#else
  std::uint32_t bits = 0;
  for (int at = 0; at < kWords; ++at) bits |= std::uint32_t{values[at] <= limit} << at;
  return bits;
#endif
}

class ScanTask {
 public:
  ScanTask(const BucketScan& scan, Offset index, std::int16_t* room)
      : scan_(scan), task_(scan.task<PlainMemory>(index)), codes_(room) {}

  void run() {
    const Offset count = task_.visitors.size;
    for (Offset row = 0; row < kAhead && row < count; ++row) fetch(row);
    for (Offset row = 0; row < count; ++row) {
      if (row + kAhead < count) fetch(row + kAhead);
      code_visitor(row);
    }
    for (Offset slot = task_.first_slot; slot < task_.last_slot; slot += kBlockPacks * kWords) {
      Offset row = 0;
      for (; row + kBlockRows <= count; row += kBlockRows) offer_block<kBlockRows>(row, slot);
      for (; row + 2 <= count; row += 2) offer_block<2>(row, slot);
      if (row < count) offer_block<1>(row, slot);
    }
  }

 private:
  // The sums of a block take half of the registers.
  static constexpr int kBlockRows = TGC_SIMD_BYTES == 64 ? 8 : 4;
  static constexpr int kBlockPacks = 2;
  /// Visitors lie anywhere in memory, so they are fetched this many turns early.
  static constexpr Offset kAhead = 4;

  [[nodiscard]] const float* visitor(Offset row) const {
    return scan_.queries.values.data + task_.visitors.data[row] * scan_.queries.width;
  }

  /// The processor itself fetches the rest of a long row.
  void fetch(Offset row) const {
    constexpr Offset kMostFloats = 256;
    for (Offset at = 0; at < scan_.queries.width && at < kMostFloats; at += 16) {
      __builtin_prefetch(visitor(row) + at);
    }
    const Candidate* list = scan_.lists.words.data + scan_.lists.header(task_.visitors.data[row]);
    __builtin_prefetch(list, 1);
    __builtin_prefetch(list + 8, 1);
  }

  void code_visitor(Offset row) {
    const Offset width = scan_.queries.width;
    const Offset used = 2 * scan_.queries.pairs();
    const float* own = visitor(row);
    const float* centre = scan_.buckets.centres.values.data + task_.bucket * width;
    Words bits{};  // Magnitudes order as their bits do.
    for (Offset at = 0; at < used; at += kWords) {
      const Words magnitudes = Words(load_pack(own + at) - load_pack(centre + at)) & 0x7FFFFFFF;
      bits = magnitudes > bits ? magnitudes : bits;
    }
    std::int32_t reach = 0;
    for (int at = 0; at < kWords; ++at) reach = bits[at] > reach ? bits[at] : reach;
    const CodeScale scale = CodeScale::of(__builtin_bit_cast(float, reach), scan_.buckets.top_code);

    Words squares{};
    for (Offset at = 0; at < used; at += kWords) {
      const Reals scaled = (load_pack(own + at) - load_pack(centre + at)) * scale.factor;
      const Words codes =
          __builtin_convertvector((scaled + CodeScale::kRounder) - CodeScale::kRounder, Words);
      squares += codes * codes;
      const Codes narrow = __builtin_convertvector(codes, Codes);
      std::memcpy(codes_ + row * width + at, &narrow, sizeof narrow);
    }
    std::int32_t sum = 0;
    for (int at = 0; at < kWords; ++at) sum += squares[at];
    steps_[row] = scale.step;
    norms_[row] = scale.norm(sum);
    limits_[row] = scan_.lists.limit<PlainMemory>(task_.visitors.data[row]);
  }

  template <int kRows>
  TGC_PORTABLE void offer_block(Offset row, Offset slot) {
    const CodedBuckets& buckets = scan_.buckets;
    const Offset pairs = scan_.queries.pairs();
    const Offset width = scan_.queries.width;
    const CodePair* across =
        buckets.codes.data + slot / kBucketGroup * kBucketGroup * pairs + slot % kBucketGroup;
    const std::int16_t* down = codes_ + row * width;
    Words sums[kRows][kBlockPacks]{};
    for (Offset pair = 0; pair < pairs; ++pair, across += kBucketGroup) {
      TGC_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        CodePair factor = 0;
        std::memcpy(&factor, down + i * width + 2 * pair, sizeof factor);
        TGC_UNROLL(2)
        for (Offset j = 0; j < kBlockPacks; ++j) {
          sums[i][j] += multiply_pairs(factor + Words{}, load_pack(across + j * kWords));
        }
      }
    }

    Reals distances[kRows][kBlockPacks];
    std::uint32_t wanted[kRows];
    std::uint32_t busy = 0;
    TGC_UNROLL(8)
    for (int i = 0; i < kRows; ++i) {
      wanted[i] = 0;
      TGC_UNROLL(2)
      for (Offset j = 0; j < kBlockPacks; ++j) {
        distances[i][j] = coded_distance(norms_[row + i], steps_[row + i],
                                         load_pack(buckets.norms.data + slot + j * kWords),
                                         load_pack(buckets.steps.data + slot + j * kWords),
                                         __builtin_convertvector(sums[i][j], Reals));
        wanted[i] |= bits_up_to(distances[i][j], limits_[row + i]) << (j * kWords);
      }
      busy |= std::uint32_t{wanted[i] != 0} << i;
    }
    for (; busy != 0; busy &= busy - 1) {
      const int i = __builtin_ctz(busy);
      offer(row + i, slot, wanted[i], reinterpret_cast<const float*>(distances[i]));
    }
  }

  [[gnu::noinline]] void offer(Offset row, Offset slot, std::uint32_t wanted,
                               const float* distances) {
    limits_[row] =
        scan_.lists.offer<PlainMemory>(task_.visitors.data[row], wanted, distances,
                                       scan_.buckets.points.part(slot, Offset{kBlockPacks} * kWords));
  }

  const BucketScan& scan_;
  BucketScan::Task task_;
  std::int16_t* codes_;
  float steps_[kTaskVisitors]{};
  float norms_[kTaskVisitors]{};
  float limits_[kTaskVisitors]{};
};

}  // namespace

template <int kBytes>
void scan_task(const BucketScan& scan, Offset task, std::int16_t* room) {
  ScanTask(scan, task, room).run();
}

template void scan_task<TGC_SIMD_BYTES>(const BucketScan& scan, Offset task, std::int16_t* room);

}  // namespace tgc::cpu
