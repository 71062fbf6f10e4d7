// Coarser and finer clusterings around a given one.
#pragma once

#include "src/cluster/multilevel/moves.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Sets the result's `levels` and `level` from its clusters, which must be connected. So are those
/// of every level. A stop leaves some levels out.
void nest_clusters(const Run& run, const DeviceGraph& layout, AllNodesResult& result);

}  // namespace tgc::all_nodes
