// The one-class sets that the rows of a coarse level grow; see kernels/items/seed_sets.hpp.
#pragma once

#include <span>
#include <vector>

#include "kernels/items/seed_sets.hpp"
#include "src/cluster/multilevel/moves.hpp"

namespace tgc::all_nodes {

/// Their tables take 32 MB.
inline constexpr Offset kSeedsInABatch = 16'384;

struct GrownSet {
  std::vector<Node> rows;  ///< Ascending.
  float cut = 0;  ///< Ties that the set did not grow along count as cut, even between its own rows.
};

struct GrownSets {
  std::vector<Node> seeds;  ///< The rows that have an open tie, ascending. The others are settled.
  std::vector<GrownSet> sets;
};

/// `bottleneck` is that of FindOpenTies. A set has at most `cap` nodes, unless its seed alone has
/// more. Once the watch has stopped the result has no seeds.
GrownSets grow_sets(const Run& run, const Level& level, std::span<const float> bottleneck,
                    const SetCost& cost, Offset cap);

}  // namespace tgc::all_nodes
