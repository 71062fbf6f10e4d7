// From pieces to clusters. Each piece is a seed and grows a one-class set. A set on which its own
// seeds agree becomes one piece, and the seeds grow again.
#pragma once

#include <optional>
#include <vector>

#include "src/cluster/multilevel/moves.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

struct Agreed {
  Parts clusters;  ///< For each piece.
  /// Their `nodes` are pieces. The normalized cut of one with several is an estimate from above.
  std::vector<SeedSet> sets;
  /// The share of the volume in pieces that were not settled from the start.
  double unsettled = 0;
};

/// `firmness` is for each row of `pieces`. No tie between two that are infinitely firm is open.
/// With a `cap` on its nodes, a set has the least normalized cut that its seed meets. Without one
/// it also pays for its volume.
Agreed agree_on_clusters(const Run& run, const Level& pieces, std::vector<float> firmness,
                         std::optional<Node> cap);

}  // namespace tgc::all_nodes
