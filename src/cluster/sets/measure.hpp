// The exact normalized cuts of sets that are made of whole pieces.
#pragma once

#include <span>

#include "src/base/graph/parts.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Sets it for each set that lists several pieces. Each node is in one of the `pieces`.
void measure_unions(const Graph& graph, const Partition& pieces, std::span<SeedSet> sets);

}  // namespace tgc::all_nodes
