// From overlapping sets to one cluster for each node. The most convincing sets become clusters,
// moves that raise modularity place the other nodes, and clusters that came out too small or too
// large are mended.
#pragma once

#include <span>

#include "src/base/run/pacer.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Ranks `result.sets`, and from them sets its clusters, each connected. `literal` leaves the
/// sets as they are. Once the pacer has stopped, nodes that no set holds may stay alone.
void merge_sets(const Graph& graph, std::span<const double> degrees, bool literal, Pacer& pacer,
                AllNodesResult& result);

}  // namespace tgc::all_nodes
