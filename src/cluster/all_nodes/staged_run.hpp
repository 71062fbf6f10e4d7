// Runs the stages of the default all-nodes clustering, and keeps their checkpoint.
#pragma once

#include "src/base/run/watch.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Whether the run goes in stages. Otherwise its seeds are single nodes.
inline bool seeds_are_pieces(SeedCuts cuts, bool all_seeds) {
  return cuts == SeedCuts::kNone || (cuts == SeedCuts::kAuto && !all_seeds);
}

/// Sets all of the result but its criteria, levels, device and time. Rank 0 does the work, and the
/// others can stop it between stages.
AllNodesResult cluster_in_stages(const PreparedGraph& graph, const AllNodesOptions& options,
                                 const Watch& watch);

}  // namespace tgc::all_nodes
