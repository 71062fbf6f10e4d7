// The candidates for a query's neighbours, and its list of the least of them. Both the host
// compiler and nvcc read this file.
#pragma once

#include <cstdint>
#include <cstring>

#include "kernels/body/view.hpp"

namespace tgc {

/// A bound's bits above a point's number, so that candidates order by bound and then by number.
using Candidate = std::uint64_t;

/// An infinite bound, with which every list starts.
inline constexpr Candidate kNoCandidate = 0x7F800000'7FFFFFFF;

/// A negative bound becomes 0, so that the copies of a query line up by number.
TGC_PORTABLE Candidate make_candidate(float bound, Node point) {
  std::uint32_t bits = 0;
  if (bound > 0) std::memcpy(&bits, &bound, sizeof bits);
  return Candidate{bits} << 32U | static_cast<std::uint32_t>(point);
}

TGC_PORTABLE float bound_of(Candidate candidate) {
  const auto bits = static_cast<std::uint32_t>(candidate >> 32U);
  float bound = 0;
  std::memcpy(&bound, &bits, sizeof bound);
  return bound;
}

TGC_PORTABLE Node point_of(Candidate candidate) { return static_cast<Node>(candidate); }

/// A list is a heap with its greatest candidate first. Returns the new greatest.
template <class Memory>
TGC_PORTABLE Candidate replace_greatest(View<Candidate> list, Candidate candidate) {
  Offset place = 0;
  for (Offset child = 1; child < list.size; child = 2 * place + 1) {
    const Candidate left = Memory::load(list, child);
    const Candidate right = child + 1 < list.size ? Memory::load(list, child + 1) : 0;
    const Candidate greater = right > left ? right : left;
    if (greater < candidate) break;
    Memory::store(list, place, greater);
    place = child + (right > left ? 1 : 0);
  }
  Memory::store(list, place, candidate);
  return Memory::load(list, 0);
}

}  // namespace tgc
