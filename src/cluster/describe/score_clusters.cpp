// Judges clusters on their graph.
#include <algorithm>
#include <numeric>

#include "src/cluster/describe/measured_parts.hpp"
#include "tgc/describe.hpp"

namespace tgc {
namespace {

/// Union-find over the edges inside each cluster. Clusters share no node, so they run side by side.
std::int32_t count_disconnected(const Graph& graph, const MeasuredParts& parts) {
  const PartMembers members(parts.of_node, parts.parts());
  std::vector<Node> parent = every_node(graph.nodes());
  const auto root_of = [&](Node node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  const auto is_connected = [&](std::int32_t cluster) {
    std::size_t pieces = members[cluster].size();
    for (const Node node : members[cluster]) {
      for (const Node other : graph.neighbours(node).nodes()) {
        if (other > node) break;
        if (parts.of_node[other] != cluster) continue;
        const Node one = root_of(node);
        const Node another = root_of(other);
        if (one == another) continue;
        parent[std::max(one, another)] = std::min(one, another);
        --pieces;
      }
    }
    return pieces == 1;
  };
  std::int32_t count = 0;
#pragma omp parallel for schedule(dynamic, parts.clusters_a_turn()) \
    reduction(+ : count) if (worth_sharing(graph))
  for (std::int32_t cluster = 0; cluster < parts.clusters(); ++cluster) {
    count += is_connected(cluster) ? 0 : 1;
  }
  return count;
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  if (values.size() % 2 == 1) return *middle;
  return std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

}  // namespace

ClusterQuality score_clusters(const Graph& graph, std::span<const std::int32_t> clusters) {
  const MeasuredParts parts(graph, clusters);
  ClusterQuality quality{.clusters = parts.clusters(),
                         .unclustered = parts.parts() - parts.clusters(),
                         .modularity = parts.modularity(),
                         .disconnected = count_disconnected(graph, parts)};
  std::vector<double> conductances;
  double weighted = 0;
  double volume = 0;
  for (std::int32_t cluster = 0; cluster < parts.clusters(); ++cluster) {
    if (parts.sums[cluster].volume == 0) continue;
    weighted += conductances.emplace_back(parts.conductance(cluster)) * parts.sums[cluster].volume;
    volume += parts.sums[cluster].volume;
  }
  if (conductances.empty()) return quality;
  quality.mean_conductance = weighted / volume;
  quality.worst_conductance = std::ranges::max(conductances);
  quality.median_conductance = median_of(std::move(conductances));
  return quality;
}

}  // namespace tgc
