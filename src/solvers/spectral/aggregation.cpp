#include "src/solvers/spectral/aggregation.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/contract.hpp"
#include "src/base/graph/parts.hpp"
#include "src/base/graph/weight_scale.hpp"

namespace tgc {
namespace {

/// A level aims at this many times fewer nodes, which takes two or three rounds of pairing.
constexpr int kCoarsening = 4;
constexpr int kPairingRounds = 3;
constexpr int kLargestGroup = 4;  ///< In one round.
/// A node pairs with a free neighbour only by an edge with this share of its greatest strength.
constexpr double kStrong = 0.5;
/// Lighter weights are dropped, since they do not matter beside 1.
constexpr double kLightest = 1e-20;

/// Groups merge only if the weight between them is this share of the heaviest edge of one of them.
/// A fainter link hides a vector of low energy, which neither smoothing nor a coarser level finds.
constexpr double kFaintLink = 0.3;

struct Pairing {
  std::vector<Node> of_node;
  std::vector<Node> sizes;
  std::vector<double> hefts;  ///< The heaviest edge at any member of each group.
};

/// An edge is strong when it is a large share of the volume at either end: then a vector of low
/// energy differs little across it.
Pairing pair_off(const Graph& graph, std::span<const Node> order, std::span<const double> volumes,
                 std::span<const double> hefts) {
  std::vector<double> inverse(volumes.size());
  std::ranges::transform(volumes, inverse.begin(), [](double v) { return 1 / (v + 1e-30); });
  Pairing pairing{std::vector<Node>(graph.nodes(), -1), {}, {}};
  std::vector<Node>& group = pairing.of_node;
  std::vector<Node>& sizes = pairing.sizes;
  // The group that a node's hangers-on last went to: the leaves of a hub go four to a group.
  std::vector<Node> annex(graph.nodes(), -1);
  const auto open_group = [&] {
    sizes.push_back(0);
    pairing.hefts.push_back(0);
    return static_cast<Node>(sizes.size() - 1);
  };
  const auto join = [&](Node node, Node chosen) {
    group[node] = chosen;
    ++sizes[chosen];
    pairing.hefts[chosen] = std::max(pairing.hefts[chosen], hefts[node]);
  };
  for (const Node node : order) {
    if (group[node] >= 0 || graph.neighbours(node).empty()) continue;
    Node best = -1;
    Node best_free = -1;
    double strongest = -1;
    double strongest_free = -1;
    double best_weight = 0;
    for (const auto [other, weight] : graph.neighbours(node)) {
      if (weight < kFaintLink * hefts[node] &&
          weight < kFaintLink * (group[other] < 0 ? hefts[other] : pairing.hefts[group[other]])) {
        continue;
      }
      const double strength = weight * (inverse[node] + inverse[other]);
      if (strength > strongest) {
        strongest = strength;
        best = other;
        best_weight = weight;
      }
      if (strength > strongest_free && group[other] < 0) {
        strongest_free = strength;
        best_free = other;
      }
    }
    if (best_free >= 0 && strongest_free >= kStrong * strongest) {
      join(node, open_group());
      join(best_free, group[node]);
    } else if (best >= 0 && sizes[group[best]] < kLargestGroup) {
      join(node, group[best]);
    } else if (best_weight >= kFaintLink * hefts[node]) {
      if (annex[best] < 0 || sizes[annex[best]] == kLargestGroup) annex[best] = open_group();
      join(node, annex[best]);
    } else {
      join(node, open_group());
    }
  }
  return pairing;
}

/// Pairs nodes off, and then the pairs, until few are left.
Aggregation aggregate(const Graph& graph, std::span<const Node> local_order, Pacer& pacer) {
  const Node nodes = graph.nodes();
  Aggregation result{every_node(nodes), graph};
  std::vector<Node> order = every_node(nodes);
  std::ranges::copy(local_order, order.begin());
  Contraction contraction{weight_scale_of(graph), kLightest,
                          [&](Offset entries) { pacer.spend(Pacer::kVisit * entries); }};
  std::vector<double> volumes = node_degrees(graph);
  for (double& volume : volumes) volume /= contraction.unit;
  std::vector<double> hefts(nodes);
  for (Node node = 0; node < nodes; ++node) {
    for (const Neighbour other : graph.neighbours(node)) {
      hefts[node] = std::max(hefts[node], other.weight);
    }
  }

  for (int round = 0; round < kPairingRounds; ++round) {
    Pairing pairing = pair_off(result.graph, order, volumes, hefts);
    const auto groups = static_cast<Node>(pairing.sizes.size());
    result.graph = quotient_graph(result.graph, pairing.of_node, groups, contraction);
    hefts = std::move(pairing.hefts);
    for (double& heft : hefts) heft /= contraction.unit;
    contraction.unit = 1;
    for (Node& group : result.of_node) group = group < 0 ? group : pairing.of_node[group];
    if (groups <= nodes / kCoarsening || result.graph.edges() == 0) break;
    volumes = sum_by_part(volumes, pairing.of_node, groups);
    order = every_node(groups);
  }
  return result;
}

}  // namespace

std::vector<Aggregation> coarsen(const Graph& graph, std::span<const Node> order, Pacer& pacer) {
  std::vector<Aggregation> levels;
  for (Graph finer = graph; finer.edges() > 0; finer = levels.back().graph) {
    levels.push_back(aggregate(finer, std::exchange(order, {}), pacer));
  }
  return levels;
}

std::vector<Node> nested_order(Node nodes, std::span<const Aggregation> levels) {
  if (levels.empty()) return every_node(nodes);
  const auto& [group, coarse] = levels.front();
  const std::vector<Node> coarse_order = nested_order(coarse.nodes(), levels.subspan(1));
  const PartMembers members(group, coarse.nodes());
  std::vector<Node> order;
  order.reserve(nodes);
  for (const Node own : coarse_order) {
    for (const Node node : members[own]) order.push_back(node);
  }
  for (Node node = 0; node < nodes; ++node) {
    if (group[node] < 0) order.push_back(node);
  }
  return order;
}

}  // namespace tgc
