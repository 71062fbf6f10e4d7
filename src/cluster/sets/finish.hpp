// Completes a result from its clusters and from sets that are made of whole pieces.
#pragma once

#include <vector>

#include "src/base/graph/parts.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Replaces the pieces that each set lists with their nodes.
void spell_out(std::vector<SeedSet>& sets, const PartMembers& pieces);

/// Numbers the result's clusters, and sets their sizes and the agreement. Its sets list pieces, and
/// each node is in one of those. They are then ranked and spelt out if `keeps_sets`, or else
/// dropped.
void finish_result(const Graph& graph, const Partition& pieces, bool keeps_sets,
                   AllNodesResult& result);

}  // namespace tgc::all_nodes
