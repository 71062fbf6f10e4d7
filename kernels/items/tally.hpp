// The heaviest few of a stream of weighted keys, in a table that is too small for all of them.
#pragma once

#include <array>

#include "kernels/body/mix.hpp"

namespace tgc {

/// Sums the weights of up to kSlots keys. When a new key finds no room, it takes the place of a key
/// that has no more weight than its own. A sum is therefore never too high, and a key with a fair
/// share of the stream soon has a place for good.
///
/// A thread may have one at a time. On a GPU it lies in shared memory, with each thread in a bank
/// of its own.
class Tally {
 public:
  TGC_PORTABLE void add(Node key, float weight) {
    int slot = static_cast<int>(static_cast<std::uint32_t>(key) * 0x9E3779B1U >> (32 - kSlotBits));
    int lightest = slot;
    for (int probe = 0; probe < kProbes; ++probe, slot = (slot + 1) % kSlots) {
      if ((used_ >> slot & 1U) == 0) {
        used_ |= 1U << slot;
        at(slot) = {key, weight};
        return;
      }
      if (at(slot).key == key) {
        at(slot).weight += weight;
        return;
      }
      lightest = at(slot).weight < at(lightest).weight ? slot : lightest;
    }
    if (at(lightest).weight <= weight) at(lightest) = {key, weight};
  }

  /// Calls `use(key, sum)` for each key that it holds.
  template <class Use>
  TGC_PORTABLE void each(Use use) {
    for (std::uint32_t left = used_; left != 0; left &= left - 1) {
#ifdef __CUDA_ARCH__
      const Slot slot = at(__ffs(static_cast<int>(left)) - 1);
#else
      const Slot slot = at(__builtin_ctz(left));
#endif
      use(slot.key, slot.weight);
    }
  }

 private:
  static constexpr int kSlotBits = 5;
  static constexpr int kSlots = 1 << kSlotBits;
  static constexpr int kProbes = 3;

  struct alignas(8) Slot {
    Node key;
    float weight;
  };

#ifdef __CUDA_ARCH__
  __device__ __forceinline__ static Slot& at(int slot) {
    __shared__ Slot slots[kSlots][kItemThreads];
    return slots[slot][threadIdx.x];
  }
#else
  TGC_PORTABLE Slot& at(int slot) { return slots_[slot]; }

  std::array<Slot, kSlots> slots_;
#endif
  std::uint32_t used_ = 0;  ///< A bit for each slot.
};

}  // namespace tgc
