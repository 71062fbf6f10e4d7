// The default all-nodes clustering, on a device; see docs/methods/clustering.md.
#pragma once

#include <optional>
#include <vector>

#include "src/cluster/multilevel/moves.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Communities by modularity, which tell how fine the pieces must be. The first moves begin from
/// `start`.
Parts find_communities(const Run& run, const Level& graph, Parts start);

struct Clustering {
  Parts pieces;               ///< For each row. They are numbered from 0 with no gaps.
  std::vector<SeedSet> sets;  ///< Their `nodes` are pieces.
  Parts clusters;             ///< For each row. One may have several components.
};

/// Splits the communities into pieces, has those agree on clusters, and refines the clusters on the
/// way back to the graph. Without `cuts` each piece is a cluster, and only moves refine it.
/// Nothing if the watch stops before the seeds have agreed.
std::optional<Clustering> find_clusters(const Run& run, const Level& graph,
                                        const Parts& communities, std::optional<Node> cap,
                                        bool cuts);

}  // namespace tgc::all_nodes
