// Solves the seeds in rounds, over all ranks, and keeps the checkpoint.
#pragma once

#include <span>

#include "src/cluster/per_node/seed_solver.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Fills in the sets of `result`, its status and its counts of seeds.
/// Which seeds a round skips depends only on earlier rounds, and a stopped round counts for
/// nothing.
void run_rounds(const PreparedGraph& graph, std::span<const double> degrees,
                const Settings& settings, const AllNodesOptions& options, const Watch& watch,
                AllNodesResult& result);

/// Reads a checkpoint of format 1 in which kAuto chose the cuts by the device and the graph's size.
std::optional<Saved> decode_automatic(std::string_view bytes, const Graph& graph,
                                      const Settings& settings, std::uint64_t seed);

/// The most that the sets take: those of a round, and those that are kept.
Footprint sets_footprint(const GraphSize& size, double cap, bool skips);

}  // namespace tgc::all_nodes
