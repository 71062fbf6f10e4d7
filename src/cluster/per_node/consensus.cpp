#include "src/cluster/per_node/consensus.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/base/graph/contract.hpp"
#include "src/base/graph/row_writer.hpp"
#include "src/cluster/per_node/louvain.hpp"
#include "src/cluster/per_node/parameters.hpp"
#include "src/cluster/sets/ranking.hpp"

namespace tgc::all_nodes {
namespace {

/// Gives each cluster from `anchors` on to the one that it is linked to most, if that is far
/// larger.
void absorb_fragments(const Graph& graph, Partition& clusters, std::int32_t anchors) {
  const Node count = compact_parts(clusters);
  const Graph links = quotient_graph(graph, clusters, count);
  std::vector<Node> sizes(count);
  for (const std::int32_t cluster : clusters) ++sizes[cluster];
  Partition host = every_node(count);
  for (std::int32_t cluster = anchors; cluster < count; ++cluster) {
    double most = 0;
    for (const auto [other, weight] : links.neighbours(cluster)) {
      if (weight <= most) continue;
      most = weight;
      host[cluster] = sizes[cluster] < kFragmentShare * sizes[other] ? other : cluster;
    }
  }
  for (std::int32_t& cluster : clusters) {
    while (host[cluster] != cluster) cluster = host[cluster];
  }
}

Graph edges_within(const Graph& graph, const Partition& clusters) {
  RowWriter rows(graph.nodes(), 2 * graph.edges());
  for (Node node = 0; node < graph.nodes(); ++node) {
    for (const auto [other, weight] : graph.neighbours(node)) {
      rows.add(clusters[other] == clusters[node], other, weight);
    }
    rows.end_row();
  }
  return std::move(rows).finish();
}

/// A set may hold several small clusters, since together they are cut off better still. This splits
/// off each community that keeps to itself, and whose ties to its cluster weigh less than one of
/// its nodes does, and less than that cluster's ties to others.
void split_clusters(const Graph& graph, std::span<const double> degrees, Partition& clusters,
                    Pacer& pacer) {
  Node count = compact_parts(clusters);
  const std::vector<PartSums> of_cluster = part_sums(graph, clusters, count);
  const Graph inner = edges_within(graph, clusters);
  Partition parts = every_node(graph.nodes());
  join_by_modularity(inner, degrees, 1, parts, pacer);
  if (pacer.stopped()) return;
  const Node communities = compact_parts(parts);
  const std::vector<PartSums> of_part = part_sums(graph, parts, communities);
  const std::vector<PartSums> ties = part_sums(inner, parts, communities);
  Partition cluster_of_part(communities, kNoCluster);
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::int32_t part = parts[node];
    if (cluster_of_part[part] == kNoCluster) {
      const PartSums& own = of_part[part];
      const double most_ties = std::min(of_cluster[clusters[node]].cut, own.volume / own.nodes);
      const bool separate = own.cut <= kSeparateCut * own.volume && ties[part].cut <= most_ties;
      cluster_of_part[part] = separate ? count++ : clusters[node];
    }
    clusters[node] = cluster_of_part[part];
  }
  compact_parts(clusters);
}

}  // namespace

void merge_sets(const Graph& graph, std::span<const double> degrees, bool literal, Pacer& pacer,
                AllNodesResult& result) {
  rank_sets(result.sets);
  Partition& clusters = result.clusters;
  clusters.assign(graph.nodes(), kNoCluster);
  const auto agreed = [&](const SeedSet& set) { return literal || set.support >= kAnchorSupport; };
  const std::int32_t anchors = accept_sets(result.sets, agreed, clusters, 0);
  const std::int32_t accepted = accept_sets(result.sets, is_distinct, clusters, anchors);
  leave_rest_alone(clusters, accepted);
  const double resolution = resolution_of_known(graph, clusters, accepted);
  join_by_modularity(graph, degrees, resolution, clusters, pacer, anchors);
  if (!pacer.stopped()) absorb_fragments(graph, clusters, anchors);
  if (!literal && !pacer.stopped()) {
    split_clusters(graph, degrees, clusters, pacer);
    move_by_modularity(graph, degrees, resolution, clusters, pacer);
  }
  clusters = connected_components(edges_within(graph, clusters)).of_node;
}

}  // namespace tgc::all_nodes
