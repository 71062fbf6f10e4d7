#include "src/cluster/sets/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "src/cluster/sets/overlap.hpp"

namespace tgc::all_nodes {

void rank_sets(std::vector<SeedSet>& sets) {
  const auto doubt = [](const SeedSet& set) { return set.normalized_cut / std::sqrt(set.support); };
  if (!std::ranges::is_sorted(sets, {}, doubt)) std::ranges::stable_sort(sets, {}, doubt);
}

std::int32_t accept_sets(std::span<const SeedSet> sets,
                         const std::function<bool(const SeedSet&)>& wanted, Partition& clusters,
                         std::int32_t count) {
  const auto taken = [&](Node node) { return clusters[node] != kNoCluster; };
  for (const SeedSet& set : sets) {
    if (!wanted(set) ||
        std::ranges::count_if(set.nodes, taken) >= kMostCovered * std::ssize(set.nodes))
      continue;
    for (const Node node : set.nodes) {
      if (!taken(node)) clusters[node] = count;
    }
    ++count;
  }
  return count;
}

void leave_rest_alone(Partition& clusters, std::int32_t count) {
  for (std::int32_t& cluster : clusters) {
    if (cluster == kNoCluster) cluster = count++;
  }
}

}  // namespace tgc::all_nodes
