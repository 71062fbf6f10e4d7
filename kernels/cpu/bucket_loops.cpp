// A task of the bucket scan on the host. Compiled once for each SIMD level.
#include <cstring>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "kernels/body/buckets.hpp"
#include "kernels/body/memory.hpp"
#include "kernels/cpu/pack_cell.hpp"
#include "kernels/cpu/point_loops.hpp"
#include "kernels/ops/arithmetic.hpp"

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

/// `sums` plus those. With `kFused` it is one instruction, which the first processors with AVX-512
/// lack, so the compiler must not be told of it.
template <bool kFused>
TGC_PORTABLE Words add_products(Words sums, Words a, Words b) {
#if TGC_SIMD_BYTES == 64
  if constexpr (kFused) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
    return sums;
  }
#endif
  return sums + multiply_pairs(a, b);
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

/// A block of visitors is multiplied with a whole stretch of the bucket before any list is touched.
/// The least distance in each lane then shows how near a candidate must be, which spares the lists
/// most of the candidates that would only pass through them.
template <bool kFused>
class ScanTask {
 public:
  ScanTask(const BucketScan& scan, Offset index, std::int16_t* room)
      : scan_(scan), task_(scan.task<PlainMemory>(index)), codes_(room) {}

  void run() {
    const Offset count = task_.visitors.size;
    const Offset cached = kStretchBytes / (scan_.queries.pairs() * Offset{sizeof(CodePair)});
    const Offset stretch =
        lesser(cached / kBucketGroup * kBucketGroup + kBucketGroup, kMostStretch);
    for (Offset row = 0; row < lesser(Offset{kBlockRows}, count); ++row) fetch(row);
    for (Offset first = task_.first_slot; first < task_.last_slot; first += stretch) {
      const Offset slots = lesser(stretch, task_.last_slot - first);
      for (Offset row = 0; row < count; row += kBlockRows) {
        const Offset end = lesser(row + kBlockRows, count);
        for (Offset at = row; first == task_.first_slot && at < end; ++at) {
          if (at + kBlockRows < count) fetch(at + kBlockRows);
          code_visitor(at);
        }
        if (end - row == kBlockRows) {
          offer_stretch<kBlockRows>(row, first, slots);
          continue;
        }
        for (Offset at = row; at + 2 <= end; at += 2) offer_stretch<2>(at, first, slots);
        if (end % 2 == 1) offer_stretch<1>(end - 1, first, slots);
      }
    }
  }

 private:
  // The sums of a block take half of the registers.
  static constexpr int kBlockRows = TGC_SIMD_BYTES == 64 ? 8 : 4;
  static constexpr int kBlockPacks = 2;
  static constexpr int kGroupPacks = kBucketGroup / kWords;
  // A stretch's codes stay in the second cache, and a block's distances in the first.
  static constexpr Offset kStretchBytes = Offset{256} << 10;
  static constexpr Offset kMostStretch = 768;

  [[nodiscard]] const float* visitor(Offset row) const {
    return scan_.queries.values.data + task_.visitors.data[row] * scan_.queries.width;
  }

  /// Visitors lie anywhere in memory. The processor itself fetches the rest of a long row.
  /// It must be inlined: GCC drops a call that does nothing but prefetch.
  TGC_PORTABLE void fetch(Offset row) const {
    constexpr Offset kMostFloats = 256;
    for (Offset at = 0; at < scan_.queries.width && at < kMostFloats; at += 16) {
      __builtin_prefetch(visitor(row) + at);
    }
    const Candidate* list = scan_.lists.words.data + scan_.lists.header(task_.visitors.data[row]);
    __builtin_prefetch(list);
    __builtin_prefetch(list + lesser(scan_.lists.width, Offset{8}));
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
  }

  template <int kRows>
  [[gnu::noinline]] void offer_stretch(Offset row, Offset first, Offset slots) {
    for (int i = 0; i < kRows; ++i) {
      for (Reals& least : least_[i]) least = Reals{} + HUGE_VALF;
    }
    for (Offset at = 0; at < slots; at += Offset{kBlockPacks} * kWords) {
      measure_block<kRows>(row, first + at, at / kWords);
    }
    for (int i = 0; i < kRows; ++i) offer_row(task_.visitors.data[row + i], i, first, slots);
  }

  /// Sets the distances of a block from `pack` on.
  template <int kRows>
  TGC_PORTABLE void measure_block(Offset row, Offset slot, std::size_t pack) {
    const CodedBuckets& buckets = scan_.buckets;
    const Offset pairs = scan_.queries.pairs();
    const Offset width = scan_.queries.width;
    const Offset within = slot & (kBucketGroup - 1);
    const CodePair* across = buckets.codes.data + (slot - within) * pairs + within;
    const std::int16_t* down = codes_ + row * width;
    Words sums[kRows][kBlockPacks];
    const auto add_pair = [&](Offset pair, bool first) __attribute__((always_inline)) {
      TGC_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        CodePair factor = 0;
        std::memcpy(&factor, down + i * width + 2 * pair, sizeof factor);
        TGC_UNROLL(2)
        for (Offset j = 0; j < kBlockPacks; ++j) {
          const Words codes = load_pack(across + pair * kBucketGroup + j * kWords);
          sums[i][j] = first ? multiply_pairs(factor + Words{}, codes)
                             : add_products<kFused>(sums[i][j], factor + Words{}, codes);
        }
      }
    };
    add_pair(0, true);
    for (Offset pair = 1; pair < pairs; ++pair) add_pair(pair, false);

    TGC_UNROLL(2)
    for (Offset j = 0; j < kBlockPacks; ++j) {
      const Reals norms = load_pack(buckets.norms.data + slot + j * kWords);
      const Reals steps = load_pack(buckets.steps.data + slot + j * kWords);
      TGC_UNROLL(8)
      for (int i = 0; i < kRows; ++i) {
        const Reals distances = coded_distance(norms_[row + i], steps_[row + i], norms, steps,
                                               __builtin_convertvector(sums[i][j], Reals));
        distances_[i][pack + j] = distances;
        Reals& least = least_[i][pack % kGroupPacks + j];
        least = lesser(least, distances);
      }
    }
  }

  TGC_PORTABLE static std::uint32_t group_bits_up_to(const Reals* group, float limit) {
    std::uint32_t bits = 0;
    TGC_UNROLL(8)
    for (int j = 0; j < kGroupPacks; ++j) bits |= bits_up_to(group[j], limit) << (j * kWords);
    return bits;
  }

  /// What the list's limit will be at most, once it has been offered the least of each lane.
  [[nodiscard]] float limit_after(const Reals* least) const {
    Words nearer[kGroupPacks]{};
    const auto* lanes = reinterpret_cast<const float*>(least);
    for (int lane = 0; lane < kBucketGroup; ++lane) {
      TGC_UNROLL(8)
      for (int j = 0; j < kGroupPacks; ++j) nearer[j] -= lanes[lane] < least[j];
    }
    const auto width = static_cast<std::int32_t>(scan_.lists.width);
    Reals nearest = Reals{} + HUGE_VALF;
    Reals last{};
    for (int j = 0; j < kGroupPacks; ++j) {
      nearest = lesser(nearest, least[j]);
      const Reals kept = nearer[j] < width ? least[j] : Reals{};
      last = kept > last ? kept : last;
    }
    // Magnitudes order as their bits do, and a negative distance counts as 0.
    const auto nearest_bits = Words(nearest);
    const auto last_bits = Words(last);
    std::int32_t low = nearest_bits[0];
    std::int32_t high = 0;
    for (int at = 0; at < kWords; ++at) low = lesser(low, nearest_bits[at]);
    for (int at = 0; at < kWords; ++at) high = greater(high, last_bits[at]);
    const float filled = width <= kBucketGroup ? __builtin_bit_cast(float, high) : HUGE_VALF;
    const float scaled = scan_.lists.ratio * __builtin_bit_cast(float, greater(low, 0));
    return scaled < filled ? scaled : filled;
  }

  void offer_row(Offset query, int row, Offset first, Offset slots) {
    constexpr int kLanesWorthRanking = 4;
    float limit = scan_.lists.limit<PlainMemory>(query);
    const std::uint32_t lanes = group_bits_up_to(least_[row], limit);
    if (lanes == 0) return;
    if (__builtin_popcount(lanes) >= kLanesWorthRanking) {
      limit = lesser(limit, limit_after(least_[row]));
    }
    std::uint32_t wanted[kMostStretch / kBucketGroup];
    std::uint32_t busy = 0;
    for (Offset group = 0; group < slots / kBucketGroup; ++group) {
      wanted[group] = group_bits_up_to(&distances_[row][group * kGroupPacks], limit);
      busy |= std::uint32_t{wanted[group] != 0} << group;
    }
    for (; busy != 0; busy &= busy - 1) {
      const Offset group = __builtin_ctz(busy);
      static_cast<void>(scan_.lists.offer<PlainMemory>(
          query, wanted[group],
          reinterpret_cast<const float*>(&distances_[row][group * kGroupPacks]),
          scan_.buckets.points.part(first + group * kBucketGroup, kBucketGroup)));
    }
  }

  const BucketScan& scan_;
  BucketScan::Task task_;
  std::int16_t* codes_;
  float steps_[kTaskVisitors];
  float norms_[kTaskVisitors];
  Reals least_[kBlockRows][kGroupPacks];  ///< In each lane of a group.
  Reals distances_[kBlockRows][kMostStretch / kWords];
};

}  // namespace

template <int kBytes>
void scan_task(const BucketScan& scan, Offset task, std::int16_t* room) {
#if TGC_SIMD_BYTES == 64
  if (__builtin_cpu_supports("avx512vnni")) {
    ScanTask<true>(scan, task, room).run();
    return;
  }
#endif
  ScanTask<false>(scan, task, room).run();
}

template void scan_task<TGC_SIMD_BYTES>(const BucketScan& scan, Offset task, std::int16_t* room);

}  // namespace tgc::cpu
