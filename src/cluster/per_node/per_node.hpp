// All-nodes clustering in which each seed is a single node, with a solve of its own.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "src/base/footprint.hpp"
#include "src/base/run/watch.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Sets all of the result but its criteria, levels, device and time.
AllNodesResult cluster_per_node(const PreparedGraph& graph, const AllNodesOptions& options,
                                const Watch& watch);

/// The sets of a checkpoint of format 1 that kAuto wrote for this graph and these options, ranked.
/// Nothing if it is of another run, or the watch has stopped.
std::optional<std::vector<SeedSet>> inherit_sets(const PreparedGraph& graph,
                                                 const AllNodesOptions& options,
                                                 std::string_view bytes, const Watch& watch);

/// `diffusion` is what the linear solver takes for a batch of seeds, with its solutions.
Footprints per_node_footprints(const GraphSize& size, const AllNodesShape& shape,
                               const Footprint& diffusion, bool gpu);

}  // namespace tgc::all_nodes
