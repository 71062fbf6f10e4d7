#include "src/cluster/sets/measure.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "src/base/graph/contract.hpp"

namespace tgc::all_nodes {

void measure_unions(const Graph& graph, const Partition& pieces, std::span<SeedSet> sets) {
  const auto is_union = [](const SeedSet& set) { return set.nodes.size() > 1; };
  if (std::ranges::none_of(sets, is_union)) return;
  const Node count = std::ranges::max(pieces) + 1;
  const double unit = graph.max_degree();
  const Graph ties =
      quotient_graph(graph, pieces, count, {unit, std::numeric_limits<double>::min()});
  const std::vector<double> cuts = node_degrees(ties);
  std::vector<double> degrees = node_degrees(graph);
  for (double& degree : degrees) degree /= unit;
  const std::vector<double> volumes = sum_by_part(degrees, pieces, count);
  const double total = std::reduce(volumes.begin(), volumes.end());
  std::vector<bool> inside(count);
  for (SeedSet& set : sets) {
    if (!is_union(set)) continue;
    // A hub may be in very many sets, so its ties are counted from their other ends.
    const Node hub =
        std::ranges::max(set.nodes, {}, [&](Node piece) { return ties.neighbours(piece).size(); });
    for (const Node piece : set.nodes) inside[piece] = true;
    double cut = cuts[hub];
    double volume = 0;
    for (const Node piece : set.nodes) {
      volume += volumes[piece];
      if (piece == hub) continue;
      for (const auto [other, weight] : ties.neighbours(piece)) {
        cut += (other == hub ? -weight : 0) + (inside[other] ? 0 : weight);
      }
    }
    for (const Node piece : set.nodes) inside[piece] = false;
    // Less is what the subtraction leaves of a cut of 0.
    const bool closed = cut <= 1e-12 * cuts[hub] || volume <= 0 || volume >= total;
    set.normalized_cut = closed ? 0 : cut / volume + cut / (total - volume);
  }
}

}  // namespace tgc::all_nodes
