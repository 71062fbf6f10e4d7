#include "src/cluster/per_node/local_cut.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/row_writer.hpp"
#include "src/cluster/per_node/parameters.hpp"
#include "src/solvers/flow/max_flow.hpp"

namespace tgc::all_nodes {

LocalCut::LocalCut(const Graph& graph, std::span<const double> degrees)
    : graph_(graph), degrees_(degrees), links_(graph.nodes()), places_(graph.nodes(), -1) {}

Footprint LocalCut::footprint(const GraphSize& size, const GraphSize& near) {
  return on_host(size, 16) + on_host(near, 40, 24) + MaxFlow::footprints(near, false).most;
}

std::vector<Node> LocalCut::neighbourhood(const Region& region) {
  links_.clear();
  for (const Node node : region.nodes) {
    links_.add(node, degrees_[node]);
    for (const auto [other, weight] : graph_.neighbours(node)) links_.add(other, weight);
  }
  std::vector<Node> nodes;
  for (const Node node : links_.keys()) {
    if (links_[node] >= kLeastLinkShare * degrees_[node]) nodes.push_back(node);
  }
  std::ranges::sort(nodes);
  return nodes;
}

std::vector<Node> LocalCut::solve(const Refining& state, Node seed, Pacer& pacer) {
  const std::vector<Node> nodes = neighbourhood(state.region);
  const auto count = static_cast<Node>(nodes.size());
  std::vector<double> costs(count);
  Offset entries = 0;
  for (Node place = 0; place < count; ++place) {
    const Node node = nodes[place];
    places_[node] = place;
    entries += graph_.neighbours(node).size();
    costs[place] = -state.outside * state.worth * degrees_[node];
  }
  for (const Node node : state.region.nodes) costs[places_[node]] = state.worth * degrees_[node];
  costs[places_[seed]] = 2 * degrees_[seed];
  RowWriter rows(count, entries);
  for (Node place = 0; place < count; ++place) {
    double beyond = 0;
    for (const auto [other, weight] : graph_.neighbours(nodes[place])) {
      const Node other_place = places_[other];
      rows.add(other_place >= 0, other_place, weight);
      beyond += other_place < 0 ? weight : 0;
    }
    rows.end_row();
    costs[place] -= beyond;
  }
  const Node seed_place = places_[seed];
  for (const Node node : nodes) places_[node] = -1;

  MaxFlow flow(std::move(rows).finish(), {});
  flow.start(costs, 1);
  constexpr auto kVisits = static_cast<std::int64_t>(Pacer::kStride / Pacer::kVisit);
  while (!flow.run(kVisits) && !pacer.stops_at(Pacer::kStride)) continue;
  std::vector<Node> positive = positive_nodes(flow.labels(), {&seed_place, 1});
  for (Node& node : positive) node = nodes[node];
  return positive;
}

}  // namespace tgc::all_nodes
