// The scan of an inverted file: each bucket of points is multiplied, as one tile, with the queries
// that visit it. Both the host compiler and nvcc read this file.
//
// A point or a query enters a product as its offset from the bucket's centre, rounded to 16-bit
// integers under a scale of its own. Sums of integers are exact, so every device and SIMD level
// gets the same bits, and a CPU multiplies them twice as fast as floats.
#pragma once

#include <bit>
#include <cmath>

#include "kernels/body/candidates.hpp"

namespace tgc {

/// The points side by side in a bucket, which is padded to whole groups.
inline constexpr int kBucketGroup = 32;

/// A task, which is a CPU thread's turn or a GPU block, takes this many visitors of one bucket.
inline constexpr int kTaskVisitors = 64;

/// Two rounded coordinates, of which the first is the low half.
using CodePair = std::int32_t;

TGC_PORTABLE CodePair make_pair_of_codes(std::int32_t low, std::int32_t high) {
  return high * 65'536 + (low & 0xFFFF);
}
TGC_PORTABLE std::int32_t low_code(CodePair pair) { return static_cast<std::int16_t>(pair); }
TGC_PORTABLE std::int32_t high_code(CodePair pair) { return pair >> 16; }

/// The greatest magnitude of a code, under which no inner product overflows.
inline float greatest_code(Offset dimensions) {
  return static_cast<float>(std::floor(std::sqrt(0x1p30 / static_cast<double>(dimensions + 1))));
}

/// The scale of one offset.
struct CodeScale {
  /// Adding this leaves a number's nearest integer in the low bits.
  static constexpr float kRounder = 0x1.8p23F;

  float factor;  ///< From a coordinate to its code.
  float step;    ///< And back.

  /// `reach` is the greatest magnitude among the coordinates.
  TGC_PORTABLE static CodeScale of(float reach, float top_code) {
    constexpr float kLeastReach = 0x1p-40F;  // The square of a step stays a normal float.
    const float held = reach > kLeastReach ? reach : kLeastReach;
    return {top_code / held, held / top_code};
  }
  [[nodiscard]] TGC_PORTABLE std::int32_t code(float coordinate) const {
    return static_cast<std::int32_t>((coordinate * factor + kRounder) - kRounder);
  }
  /// The squared length, from the sum of the squared codes.
  [[nodiscard]] TGC_PORTABLE float norm(std::int32_t squares) const {
    return step * (step * static_cast<float>(squares));
  }
};

/// The squared distance between two offsets, from the inner product of their codes.
template <class Real>
TGC_PORTABLE Real coded_distance(float query_norm, float query_step, Real norm, Real step,
                                 Real product) {
  return (query_norm + norm) - (2 * query_step) * (step * product);
}

/// Points in floats, one after another. Each is padded with zeros to `width`, a multiple of 16.
struct FloatRows {
  View<const float> values;
  Offset dimensions = 0;
  Offset width = 0;

  [[nodiscard]] TGC_PORTABLE Offset count() const { return values.size / width; }
  [[nodiscard]] TGC_PORTABLE Offset pairs() const { return (dimensions + 1) / 2; }
};

/// The last place in ascending `starts` that holds at most `index`.
template <class Memory>
TGC_PORTABLE Offset owner_of(View<const Offset> starts, Offset index) {
  Offset low = 0;
  for (Offset high = starts.size; high - low > 1;) {
    const Offset middle = (low + high) / 2;
    if (Memory::load(starts, middle) <= index) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

/// Buckets on a device. With g = kBucketGroup, pair j of slot i is at
/// `(i / g * pairs + j) * g + i % g`.
struct CodedBuckets {
  FloatRows centres;
  float top_code = 0;
  View<const Offset> first_slot;  ///< For each bucket, and one past the last.
  View<const CodePair> codes;
  View<const float> steps;
  View<const float> norms;  ///< Infinite for padding.
  View<const Node> points;  ///< What the lists call each slot.
};

/// Each query's least candidates so far, as a heap of `width` behind a header. The header holds the
/// greatest distance that is still of use, and a lock, since a query may be in several tasks at
/// once. The candidates within that distance do not depend on the order in which they came.
struct Shortlists {
  static constexpr Candidate kFirstHeader = 0x7F7FFFFF'00000000;  // The greatest finite float.

  View<Candidate> words;
  Offset width = 0;
  float ratio = HUGE_VALF;  ///< A candidate over this many times a query's least is of no use.

  [[nodiscard]] TGC_PORTABLE Offset header(Offset query) const { return query * (width + 1); }
  [[nodiscard]] TGC_PORTABLE View<Candidate> heap(Offset query) const {
    return words.part(header(query) + 1, width);
  }

  /// It only falls, so a stale one does no harm.
  template <class Memory>
  [[nodiscard]] TGC_PORTABLE float limit(Offset query) const {
    return bound_of(Memory::peek(words, header(query)));
  }

  /// Offers `points[i]` at `distances[i]` for each bit i of `wanted`. Returns the new limit.
  template <class Memory>
  [[nodiscard]] TGC_PORTABLE float offer(Offset query, std::uint32_t wanted, const float* distances,
                                         View<const Node> points) const {
    // The work is inside the loop, so that a warp need not leave it before it frees the lock.
    for (;;) {
      const Candidate open = Memory::peek(words, header(query)) & ~Candidate{1};
      if (Memory::swap_if(words, header(query), open, open | 1) != open) continue;
      fence();
      float reach = bound_of(open);
      Candidate greatest = Memory::peek(heap(query), 0);
      for (; wanted != 0; wanted &= wanted - 1) {
        const int at = lowest_bit(wanted);
        const Candidate candidate = make_candidate(distances[at], Memory::load(points, at));
        if (candidate > greatest || bound_of(candidate) > reach) continue;
        greatest = replace_greatest<Uncached<Memory>>(heap(query), candidate);
        if (bound_of(greatest) < reach) reach = bound_of(greatest);
        if (ratio * bound_of(candidate) < reach) reach = ratio * bound_of(candidate);
      }
      fence();
      Memory::poke(words, header(query), make_candidate(reach, 0));
      return reach;
    }
  }

 private:
  /// A GPU's first cache may hold a list as it was before another block changed it.
  template <class Memory>
  struct Uncached {
    TGC_PORTABLE static Candidate load(View<Candidate> list, Offset place) {
      return Memory::peek(list, place);
    }
    TGC_PORTABLE static void store(View<Candidate> list, Offset place, Candidate candidate) {
      Memory::poke(list, place, candidate);
    }
  };

  TGC_PORTABLE static void fence() {
#ifdef __CUDA_ARCH__
    __threadfence();
#else
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
#endif
  }

  TGC_PORTABLE static int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return std::countr_zero(bits);
#endif
  }
};

/// Offers the points of each bucket to the lists of its visitors.
struct BucketScan {
  struct Task {
    Offset bucket;
    View<const Node> visitors;
    Offset first_slot;
    Offset last_slot;
  };

  CodedBuckets buckets;
  FloatRows queries;
  View<const Node> visitors;         ///< Rows of `queries`, by bucket.
  View<const Offset> first_visitor;  ///< For each bucket, and one past the last.
  View<const Offset> first_task;     ///< Likewise.
  Shortlists lists;

  template <class Memory>
  [[nodiscard]] TGC_PORTABLE Task task(Offset index) const {
    const Offset bucket = owner_of<Memory>(first_task, index);
    const Offset first = Memory::load(first_visitor, bucket) +
                         (index - Memory::load(first_task, bucket)) * kTaskVisitors;
    const Offset left = Memory::load(first_visitor, bucket + 1) - first;
    return {bucket, visitors.part(first, left < kTaskVisitors ? left : kTaskVisitors),
            Memory::load(buckets.first_slot, bucket), Memory::load(buckets.first_slot, bucket + 1)};
  }
};

}  // namespace tgc
