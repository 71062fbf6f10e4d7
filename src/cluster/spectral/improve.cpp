#include "src/cluster/spectral/improve.hpp"

#include <array>
#include <utility>

#include "src/base/graph/sparse_sums.hpp"
#include "tgc/multiclass_cut.hpp"

namespace tgc {
namespace {

/// How hard nodes hold on to their parts, boldest first. Above 1, a part is worth more than its
/// cut, so none gains by vanishing.
constexpr std::array kHolds{1.1, 2.0, 4.0};
/// These two bound the work where the cost keeps falling slowly.
constexpr int kMostCutsPerHold = 8;
constexpr int kMostMovePasses = 20;
/// A cut that saves less than this share of the cost is not worth repeating.
constexpr double kWorthRepeating = 1e-4;
/// The gap of such a cut. It only proposes a partition, which is then measured exactly.
constexpr double kProposalGap = 1e-3;

/// The multi-class cut in which each part's cut, times `hold`, is shared out among its nodes as
/// their gain for staying.
Partition cut_near_partition(const PreparedGraph& graph, const PartCost& cost,
                             const Partition& partition, std::span<const PartSums> sums,
                             double hold, const Watch& watch) {
  const double unit = graph.graph().max_degree();
  MulticlassProblem problem{static_cast<std::int32_t>(sums.size()), {}, 1 / unit};
  for (Node node = 0; node < std::ssize(partition); ++node) {
    const PartSums& own = sums[partition[node]];
    const double mass = cost.masses()[node];
    if (mass == 0) continue;
    // A part with no cut has nothing to share out, and nothing to gain by changing.
    const double gain = own.cut > 0 ? hold * (own.cut / unit) * (mass / cost.mass(own)) : 1;
    problem.preferences.push_back({node, partition[node], gain});
  }
  return multiclass_cut(graph, problem,
                        {.tol = kProposalGap,
                         .start = partition,
                         .certify = false,
                         .control = watch.remaining()})
      .labels;
}

/// Moves each node in turn to the neighbouring part that lowers the cost most. Returns whether any
/// moved. `sums` follows the moves, up to rounding.
bool move_single_nodes(const Graph& graph, const PartCost& cost, Partition& partition,
                       std::span<PartSums> sums) {
  SparseSums weight_to(sums.size());
  bool moved = false;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::int32_t own = partition[node];
    if (sums[own].nodes == 1) continue;
    weight_to.weigh_parts(graph.neighbours(node), partition);
    const double degree = graph.degree(node);
    const auto changed = [&](std::int32_t part, int sign) {
      return PartSums{sums[part].nodes + sign,
                      sums[part].cut + sign * (degree - 2 * weight_to[part]),
                      sums[part].volume + sign * degree};
    };
    const double saving = cost(sums[own]) - cost(changed(own, -1));
    std::int32_t best = own;
    double least = saving - 1e-12 * cost(sums[own]);  // Rounding must not break a tie.
    for (const std::int32_t part : weight_to.keys()) {
      const double price = cost(changed(part, 1)) - cost(sums[part]);
      if (part == own || price >= least) continue;
      least = price;
      best = part;
    }
    if (best != own) {
      sums[own] = changed(own, -1);
      sums[best] = changed(best, 1);
      partition[node] = best;
      moved = true;
    }
  }
  return moved;
}

}  // namespace

Partition move_nodes(const Graph& graph, const PartCost& cost, Partition partition,
                     std::int32_t parts, const Watch& watch) {
  std::vector<PartSums> sums = part_sums(graph, partition, parts);
  for (int pass = 0; pass < kMostMovePasses && !watch.stopped(); ++pass) {
    if (!move_single_nodes(graph, cost, partition, sums)) break;
  }
  return partition;
}

Partition improve_partition(const PreparedGraph& graph, const PartCost& cost, Partition partition,
                            std::int32_t parts, const Watch& watch) {
  std::vector<PartSums> sums = part_sums(graph.graph(), partition, parts);
  // Takes a candidate that costs less, and returns the share that it saves.
  const auto offer = [&](Partition candidate) {
    std::vector<PartSums> measured = part_sums(graph.graph(), candidate, parts);
    const double before = cost.total(sums);
    const double after = cost.total(measured);
    if (!(after < before)) return 0.0;
    partition = std::move(candidate);
    sums = std::move(measured);
    return 1 - after / before;
  };
  for (int tried = 0; const double hold : kHolds) {
    const Stage of_hold = Stage::of_items(watch, tried++, std::size(kHolds));
    for (int round = 0; round < kMostCutsPerHold && !watch.stopped(); ++round) {
      const Stage of_round = Stage::of_round(watch, round);
      if (offer(cut_near_partition(graph, cost, partition, sums, hold, watch)) < kWorthRepeating) {
        break;
      }
    }
  }
  if (!watch.stopped()) offer(move_nodes(graph.graph(), cost, partition, parts, watch));
  return partition;
}

}  // namespace tgc
