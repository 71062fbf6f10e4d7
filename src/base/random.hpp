// All of tgc's random numbers. A draw depends on its index, not on which thread makes it or when.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "kernels/body/mix.hpp"
#include "tgc/graph.hpp"

namespace tgc {

/// Keeps apart the uses of one seed.
enum class Stream : std::uint8_t {
  kShuffle,
  kPoints,
  kEdges,
  kSample,
  kHoldout,
  kSpectrum,
  kDirections,
  kSuggestion
};

/// The draws of one item, such as a node or an edge: SplitMix64 from a hashed start.
class Draws {
 public:
  Draws(std::uint64_t seed, Stream stream, std::uint64_t item)
      : state_(mixed(mixed(mixed(seed) + static_cast<std::uint64_t>(stream)) + item)) {}

  std::uint64_t bits() { return mixed(state_ += kGoldenStep); }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// Uniform among 0 .. `count` - 1.
  Node below(Node count) { return static_cast<Node>(uniform() * count); }

 private:
  std::uint64_t state_;
};

/// A random permutation of 0 .. `count` - 1 that needs no table.
class Shuffle {
 public:
  Shuffle(Node count, std::uint64_t seed)
      : count_(static_cast<std::uint64_t>(count)),
        mask_(std::bit_ceil(count_) - 1),
        shift_(std::popcount(mask_) / 2 + 1),
        keys_(seed, Stream::kShuffle, 0) {}

  /// Each round permutes 0 .. `mask_`, so repeating until the value is in range permutes the range.
  Node operator()(Node index) const {
    auto x = static_cast<std::uint64_t>(index);
    do {
      Draws keys = keys_;
      for (int round = 0; round < 4; ++round) {
        const std::uint64_t key = keys.bits();
        x = (x * (key | 1) + (key >> 32)) & mask_;
        x ^= x >> shift_;
      }
    } while (x >= count_);
    return static_cast<Node>(x);
  }

 private:
  std::uint64_t count_;
  std::uint64_t mask_;
  int shift_;
  Draws keys_;
};

/// The Fisher-Yates shuffle from a Mersenne Twister, alike in every standard library. Checkpoints
/// count their progress along this order, so it may never change.
void shuffle_nodes(std::span<Node> nodes, std::uint64_t seed);

}  // namespace tgc
