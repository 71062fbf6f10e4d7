// Which of the seeds' sets are the most convincing, and the clusters that those make.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "src/base/graph/parts.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

inline constexpr std::int32_t kNoCluster = -1;

/// Puts first those that have a low normalized cut and much support.
void rank_sets(std::vector<SeedSet>& sets);

/// Makes a cluster of the free nodes of each wanted set that is mostly free, numbered from `count`
/// on. Returns the new count.
std::int32_t accept_sets(std::span<const SeedSet> sets,
                         const std::function<bool(const SeedSet&)>& wanted, Partition& clusters,
                         std::int32_t count);

/// A set that is cut off no better than by chance says nothing.
inline bool is_distinct(const SeedSet& set) { return set.normalized_cut < 1; }

/// Makes each free node a cluster of its own, numbered from `count` on.
void leave_rest_alone(Partition& clusters, std::int32_t count);

}  // namespace tgc::all_nodes
