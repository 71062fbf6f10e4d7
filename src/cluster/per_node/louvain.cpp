#include "src/cluster/per_node/louvain.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "src/base/graph/contract.hpp"
#include "src/base/graph/sparse_sums.hpp"
#include "src/cluster/sets/resolution.hpp"

namespace tgc::all_nodes {
namespace {

/// It keeps the time linear where moves go on for long and gain little.
constexpr Offset kMostVisitsPerNode = 16;
/// A gain below this share of a node's volume is rounding.
constexpr double kLeastMoveGain = 1e-12;
/// The work of weighing a link, which reads a neighbour, its part and that part's sums.
constexpr double kWeighing = 3 * Pacer::kVisit;

}  // namespace

void move_by_modularity(const Graph& graph, std::span<const double> volumes, double resolution,
                        Partition& parts, Pacer& pacer, Node first_free) {
  const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  if (total == 0) return;
  std::vector<double> sums = sum_by_part(volumes, parts, graph.nodes());
  std::deque<Node> queue(graph.nodes() - first_free);
  std::iota(queue.begin(), queue.end(), first_free);
  std::vector<bool> waiting(graph.nodes(), true);  // Those that stay wait for ever.
  SparseSums links(graph.nodes());
  for (Offset left = kMostVisitsPerNode * graph.nodes(); left > 0 && !queue.empty(); --left) {
    const Node node = queue.front();
    queue.pop_front();
    waiting[node] = false;
    const Neighbours neighbours = graph.neighbours(node);
    if (pacer.stops_at(kWeighing * (neighbours.size() + 1))) return;
    links.weigh_parts(neighbours, parts);
    const std::int32_t from = parts[node];
    const double price = resolution * (volumes[node] / total);
    double most = links[from] - price * (sums[from] - volumes[node]);
    for (const std::int32_t part : links.keys()) {
      const double gain = links[part] - price * sums[part];
      if (part == from || gain <= most + kLeastMoveGain * volumes[node]) continue;
      most = gain;
      parts[node] = part;
    }
    if (parts[node] == from) continue;
    sums[from] -= volumes[node];
    sums[parts[node]] += volumes[node];
    for (const Node neighbour : neighbours.nodes()) {
      if (waiting[neighbour] || parts[neighbour] == parts[node]) continue;
      waiting[neighbour] = true;
      queue.push_back(neighbour);
    }
  }
}

void join_by_modularity(const Graph& graph, std::span<const double> degrees, double resolution,
                        Partition& parts, Pacer& pacer, std::int32_t anchors) {
  Node count = compact_parts(parts);
  if (pacer.stops_at(kWeighing * graph.edges())) return;
  const bool all_alone = count == graph.nodes() && std::ranges::is_sorted(parts);
  Graph level = all_alone ? graph : quotient_graph(graph, parts, count);
  std::vector<double> volumes = sum_by_part(degrees, parts, count);
  while (true) {
    Partition joined = every_node(count);
    move_by_modularity(level, volumes, resolution, joined, pacer, anchors);
    count = compact_parts(joined);
    if (count == level.nodes()) return;
    for (std::int32_t& part : parts) part = joined[part];
    if (pacer.stops_at(kWeighing * level.edges())) return;
    level = quotient_graph(level, joined, count);
    volumes = sum_by_part(volumes, joined, count);
  }
}

double resolution_of_known(const Graph& graph, const Partition& parts, std::int32_t known) {
  std::vector<double> volumes(known);
  double inside = 0;
  double total = 0;
  graph.for_each_edge([&](Node low, Node high, double weight) {
    if (parts[low] >= known || parts[high] >= known) return;
    volumes[parts[low]] += weight;
    volumes[parts[high]] += weight;
    total += 2 * weight;
    if (parts[low] == parts[high]) inside += 2 * weight;
  });
  if (inside == 0 || inside == total) return 1;
  double by_chance = 0;
  for (const double volume : volumes) by_chance += (volume / total) * (volume / total);
  return std::max(1.0, fitted_resolution({1 - inside / total, by_chance}));
}

Node largest_community(const Graph& graph, std::span<const double> degrees, Pacer& pacer) {
  Partition parts = every_node(graph.nodes());
  join_by_modularity(graph, degrees, 1, parts, pacer);
  return parts.empty() ? 0 : number_by_size(parts, graph.nodes()).front();
}

Footprint louvain_footprint(const GraphSize& size) {
  // The copy, a level and the next one each have room for all the edges.
  return on_host(size, 128, 3 * 24);
}

}  // namespace tgc::all_nodes
