// The Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008, "Fast unfolding of
// communities in large networks"). It sizes the default cap, and places nodes that no set holds.
// Nodes wait in a queue, as in Traag, Waltman and van Eck, 2019, "From Louvain to Leiden".
//
// Once its pacer has stopped, a function leaves the parts as they stand.
#pragma once

#include <span>

#include "src/base/footprint.hpp"
#include "src/base/graph/parts.hpp"
#include "src/base/run/pacer.hpp"

namespace tgc::all_nodes {

/// Moves nodes to their neighbours' parts while that raises the modularity at this resolution.
/// Parts are numbered below the count of nodes. The nodes before `first_free` stay.
void move_by_modularity(const Graph& graph, std::span<const double> volumes, double resolution,
                        Partition& parts, Pacer& pacer, Node first_free = 0);

/// Joins whole parts likewise, level by level, but never two of the parts below `anchors`. Those
/// keep their numbers, and must not be empty.
void join_by_modularity(const Graph& graph, std::span<const double> degrees, double resolution,
                        Partition& parts, Pacer& pacer, std::int32_t anchors = 0);

/// The resolution that fits the parts below `known`, or 1 if that is more.
double resolution_of_known(const Graph& graph, const Partition& parts, std::int32_t known);

/// The size of the largest part that joining finds from single nodes.
Node largest_community(const Graph& graph, std::span<const double> degrees, Pacer& pacer);

/// The most that joining takes, on a graph and on a copy of it.
Footprint louvain_footprint(const GraphSize& size);

}  // namespace tgc::all_nodes
