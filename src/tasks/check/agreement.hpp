// How far two partitions agree, corrected for chance.
#pragma once

#include <cstdint>
#include <span>

namespace tgc::check {

struct Agreement {
  /// Adjusted mutual information: Vinh, Epps and Bailey, "Information theoretic measures for
  /// clusterings comparison", JMLR, 2010.
  double ami = 1;
  /// The adjusted Rand index: Hubert and Arabie, "Comparing partitions", 1985.
  double ari = 1;
};

/// `first` and `second` give a group for each of the same items, of which there is at least one.
Agreement agreement_of(std::span<const std::int32_t> first, std::span<const std::int32_t> second);

}  // namespace tgc::check
