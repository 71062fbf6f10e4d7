#include "src/cluster/spectral/embedding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "src/cluster/spectral/improve.hpp"
#include "src/cluster/spectral/kmeans.hpp"
#include "src/cluster/spectral/merge.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc {
namespace {

/// Each part gets this many spare eigenvectors, up to a total at which they start to cost much.
constexpr Offset kSparesPerPart = 2;
constexpr Offset kMostSpares = 48;
/// A component with under this sum of squares in the unit vectors holds only the solver's error.
constexpr double kLeastEnergy = 1e-6;

/// A column for each node, with its entries in the first `width` eigenvectors. Those of a component
/// that holds only error are 0, or they would split it.
DenseMatrix embed_nodes(const SpectrumResult& pairs, const Components& components, Offset width) {
  const Offset nodes = std::ssize(components.of_node);
  const auto row = [&](Offset node) {
    return std::span(pairs.vectors).subspan(node * pairs.values.size(), width);
  };
  std::vector<double> energy(components.sizes.size());
  for (Offset node = 0; node < nodes; ++node) {
    for (const double value : row(node)) energy[components.of_node[node]] += value * value;
  }
  DenseMatrix points(width, nodes);
  for (Offset node = 0; node < nodes; ++node) {
    if (energy[components.of_node[node]] < kLeastEnergy) continue;
    std::ranges::copy(row(node), points.column(node).begin());
  }
  return points;
}

/// A part for each eigenvector. Two come from a sweep cut of the second, and more from k-means.
Partition assign_nodes(const PreparedGraph& graph, const PartCost& cost, const DenseMatrix& points,
                       const Watch& watch, Pacer& pacer) {
  if (points.rows() > 2) return spherical_kmeans(points, watch, pacer);
  std::vector<double> second(points.cols());
  for (Offset node = 0; node < points.cols(); ++node) {
    second[node] = points(1, node) / std::sqrt(cost.masses()[node]);
  }
  return sweep_values(graph, cost, second);
}

/// For a run that was stopped with nothing better: equal runs of a breadth-first order.
Partition split_by_distance(const Graph& graph, std::int32_t parts) {
  Partition partition(graph.nodes(), -1);
  std::vector<Node> queue;
  const auto reach = [&](Node node) {
    if (partition[node] >= 0) return;
    partition[node] = static_cast<std::int32_t>(std::ssize(queue) * parts / graph.nodes());
    queue.push_back(node);
  };
  for (Node root = 0, head = 0; root < graph.nodes(); ++root) {
    for (reach(root); head < std::ssize(queue); ++head) {
      for (const Node other : graph.neighbours(queue[head]).nodes()) reach(other);
    }
  }
  return partition;
}

}  // namespace

Partition sweep_values(const PreparedGraph& graph, const PartCost& cost,
                       std::span<const double> values) {
  const Node nodes = graph.graph().nodes();
  std::vector<std::pair<double, Node>> keyed(nodes);
  for (Node node = 0; node < nodes; ++node) keyed[node] = {values[node], node};
  RegionSearch search(graph, cost.masses(), nodes - 1, cost.leak());
  const Region low = search.sweep_by_key({}, std::move(keyed));
  Partition partition(nodes, 1);
  for (const Node node : low.nodes) partition[node] = 0;
  return partition;
}

std::int32_t embedding_width(std::int32_t parts, Node nodes) {
  const Offset spare = std::min(kSparesPerPart * parts, kMostSpares);
  return static_cast<std::int32_t>(std::min<Offset>(parts + spare, nodes));
}

Partition partition_embedding(const PreparedGraph& graph, const Components& components,
                              const SpectrumResult& pairs, const PartCost& cost, Goal goal,
                              std::int32_t parts, const Watch& watch) {
  const auto widest = static_cast<std::int32_t>(pairs.values.size());
  // Before the solver's first step its vectors say nothing of the graph.
  if (pairs.status != Status::kOptimal && pairs.iterations == 0 && watch.stopped()) {
    return split_by_distance(graph.graph(), parts);
  }
  Partition best;
  double least = 0;
  const std::array widths{parts, parts + (widest - parts) / 2, widest};
  for (int tried = 0; const std::int32_t width : widths) {
    if (!best.empty() && watch.stopped()) break;
    const Stage stage = Stage::of_items(watch, tried++, widths.size());
    Partition found;
    try {
      Pacer pacer(watch, Pacer::kGrace);
      pacer.spend(Pacer::kVisit * graph.graph().nodes() * width);
      found = assign_nodes(graph, cost, embed_nodes(pairs, components, width), watch, pacer);
      if (pacer.stopped() && width > parts) break;
      found = merge_parts(graph.graph(), cost, goal, std::move(found), width, parts, pacer);
    } catch (const Stopped&) {
      break;
    }
    if (best.empty() && watch.stopped()) return found;
    found = move_nodes(graph.graph(), cost, std::move(found), parts, watch);
    const double value = shortfall(part_sums(graph.graph(), found, parts), cost, goal);
    if (!best.empty() && value >= least - kCostRounding) continue;
    least = value;
    best = std::move(found);
  }
  return best.empty() ? split_by_distance(graph.graph(), parts) : best;
}

Footprint embedding_footprint(const GraphSize& size, double width) {
  // The vectors and their leading columns; the centres, the pivots' axes, and the weights to merge
  // by.
  return on_host(size, 16 * width + 48) + Footprint{24 * width * width};
}

}  // namespace tgc
