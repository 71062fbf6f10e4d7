#include "src/solvers/shrink/residual_network.hpp"

#include <omp.h>

#include <algorithm>
#include <numeric>

#include "src/base/graph/device_arrays.hpp"
#include "src/solvers/edge_order.hpp"

namespace tgc {
namespace {

/// With net flows up to this, and costs of half as much, no sum of excesses overflows.
constexpr double kMostNetFlow = 4.0 * flow::kCostBudget;

/// An iterate with a wider gap has slight flows everywhere that are yet to settle. They would leave
/// a stray amount on every other node, and dropping those under this fill halves the pushes.
constexpr double kRoughGap = 0.1;
constexpr float kLeastRoughFill = 0.3F;

/// Where each row's arcs begin, and where the last ones end.
HostArray<Offset> row_starts(const DeviceGraph& layout) {
  const Graph& graph = layout.graph();
  HostArray<Offset> starts(layout.rows().count + 1, 0);
#pragma omp parallel for if (graph.edges() > kEdgesWorthThreads)
  for (Node node = 0; node < graph.nodes(); ++node) {
    starts[layout.row_of(node) + 1] = graph.neighbours(node).size();
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

template <class T>
HostArray<T> on_the_host(const Buffer<T>& buffer) {
  HostArray<T> values;
  buffer.read([&](std::span<const T> host) { values.assign(host.begin(), host.end()); });
  return values;
}

}  // namespace

ResidualNetwork::ResidualNetwork(Device& device, Offset nodes, Offset arcs, Offset capacities)
    : device_(&device),
      on_cpu_(device.info().kind == "cpu"),
      start_(device, nodes + 1),
      key_(device, nodes),
      head_(device, arcs),
      level_(device, nodes),
      capacity_(device, capacities),
      flow_(device, arcs),
      cost_(device, nodes),
      excess_(device, nodes),
      tight_(device, nodes) {}

ResidualNetwork::ResidualNetwork(const DeviceGraph& layout, const flow::Scaling& scaling,
                                 std::span<const double> costs)
    : ResidualNetwork(layout.device(), layout.rows().count, 2 * layout.graph().edges(),
                      std::max<Offset>(std::ssize(layout.graph().weights()), 1)) {
  const Graph& graph = layout.graph();
  const HostArray<Offset> starts = row_starts(layout);
  start_.upload(starts);
  layout.write_nodes(key_, 1, [](Node node, int /*lane*/) { return node; });
  layout.write_nodes(
      cost_, 1, [&](Node node, int /*lane*/) { return scaling.cost(graph, node, costs[node]); });
  // The padding among the long rows has no strip, so no load sets its side.
  level_.zero();
  capacity_.write([&](std::span<Amount> capacities) {
    capacities[0] = scaling.capacity(1);
    if (graph.weights().empty()) return;
#pragma omp parallel for schedule(dynamic, 1024) if (graph.edges() > kEdgesWorthThreads)
    for (Node node = 0; node < graph.nodes(); ++node) {
      Offset arc = starts[layout.row_of(node)];
      for (const Neighbour other : graph.neighbours(node)) {
        capacities[arc++] = scaling.capacity(other.weight);
      }
    }
  });
}

Footprint ResidualNetwork::footprint(const GraphSize& size) {
  const double rows = DeviceGraph::most_rows(size);
  const double arcs = 2 * static_cast<double>(size.edges);
  return {16 * rows, 33 * rows + (size.weighted ? 20 : 12) * arcs, 8 * std::max(rows, arcs)};
}

Residual ResidualNetwork::view() {
  return {start_, key_, head_, capacity_, flow_, cost_, excess_, level_, tight_};
}

ItemShares ResidualNetwork::shares() const {
  // A CPU's threads take items a slice at a time. With two slices each, they even out their work.
  if (on_cpu_) return {Offset{2} * kSliceWidth * omp_get_max_threads(), false};
  // The threads that a large GPU runs at once. More would only add to each launch's cost.
  constexpr Offset kResidentThreads = Offset{1} << 18;
  return {std::min(1 + nodes() / 4, kResidentThreads), true};
}

void ResidualNetwork::load(const Rows& rows, View<const Node> node_of_row,
                           const CutIterate& iterate) {
  Signal total(*device_);
  const ItemShares parts = shares();
  const float least_fill = iterate.gap > kRoughGap ? kLeastRoughFill : 0;
  const auto fits = [&](View<const float> fills, float threshold) {
    excess_.copy_from(cost_);
    tight_.zero();
    run_each(*device_, parts.items,
             LoadIterate{parts, rows, node_of_row, fills, iterate.values, threshold, least_fill,
                         view(), total.view()},
             1 + size() / parts.items);
    return static_cast<double>(total.take()) * LoadIterate::kLoadUnit <= kMostNetFlow;
  };
  // Flows that dwarf the costs are far worse than none. No value is above 1.
  if (!fits(iterate.fills, iterate.threshold)) fits({}, 2);
}

void ResidualNetwork::turn_open_nodes(int side) {
  run_each(*device_, nodes(), TurnOpenNodes{view(), side}, 1);
}

ResidualNetwork ResidualNetwork::remainder() {
  Buffer<Offset> nodes_before(*device_, nodes() + 1);
  Buffer<Offset> arcs_before(*device_, nodes() + 1);
  run_each(*device_, nodes() + 1, CountOpenArcs{view(), nodes_before, arcs_before}, 2);
  const Offset open_nodes = scan(*device_, nodes_before);
  const Offset open_arcs = scan(*device_, arcs_before);
  ResidualNetwork rest(*device_, open_nodes, open_arcs, open_arcs);
  rest.origin_ = Buffer<Node>(*device_, open_nodes);
  run_each(*device_, nodes() + 1,
           WriteRemainder{view(), nodes_before, arcs_before, rest.view(), rest.start_, rest.key_,
                          rest.origin_},
           2);
  return rest;
}

void ResidualNetwork::lift(ResidualNetwork& remainder) {
  run_each(*device_, remainder.nodes(), LiftRemainder{remainder.view(), remainder.origin_, view()});
}

flow::WholeProblem ResidualNetwork::download() const {
  return {on_the_host(start_), on_the_host(key_),    on_the_host(head_), on_the_host(capacity_),
          on_the_host(flow_),  on_the_host(excess_), on_the_host(level_)};
}

void ResidualNetwork::upload(const flow::WholeProblem& solved) {
  flow_.upload(solved.flows);
  excess_.upload(solved.excesses);
  level_.upload(solved.sides);
}

std::vector<std::int8_t> ResidualNetwork::labels(const DeviceGraph& layout) const {
  std::vector<std::int8_t> labels(layout.graph().nodes());
  layout.read_nodes(level_, 1, [&](Node node, std::span<const Node> level) {
    labels[node] = static_cast<std::int8_t>(Residual::side_of(level[0]));
  });
  return labels;
}

std::vector<double> ResidualNetwork::flows(const DeviceGraph& layout,
                                           const flow::Scaling& scaling) const {
  const Graph& graph = layout.graph();
  const HostArray<Offset> starts = row_starts(layout);
  std::vector<double> flows(graph.edges());
  flow_.read([&](std::span<const Amount> amounts) {
    visit_edges(graph, [&](Offset edge, Node low, Offset entry) {
      const Offset arc = starts[layout.row_of(low)] + (entry - graph.offsets()[low]);
      flows[edge] = scaling.flow(amounts[arc], graph.weight(entry));
    });
  });
  return flows;
}

}  // namespace tgc
