#include "src/solvers/flow/max_flow.hpp"

#include <cmath>
#include <cstdlib>
#include <utility>

namespace tgc {

MaxFlow::MaxFlow(Graph graph, std::span<const Node> order)
    : forests_(flow::Network(std::move(graph), order)) {}

void MaxFlow::start(std::span<const double> costs, double mu, std::span<const double> flows) {
  flow::Network& network = forests_.network();
  scaling_ = flow::Scaling(network.graph(), costs, mu);
  HostArray<Amount> excesses(network.nodes());
#pragma omp parallel for if (network.worth_threads())
  for (Node node = 0; node < network.nodes(); ++node) {
    excesses[network.from_graph(node)] = scaling_.cost(network.graph(), node, costs[node]);
  }
  long double clamped_cost = 0;
  for (Node node = 0; node < network.nodes(); ++node) {
    if (costs[node] == 0) continue;
    const Amount cost = excesses[network.from_graph(node)];
    clamped_cost += std::abs(costs[node]) - scaling_.value(std::abs(cost));
  }
  clamped_cost_ = static_cast<double>(clamped_cost);
  network.load(scaling_, flows, excesses);
  forests_.start(excesses);
}

bool MaxFlow::run(std::int64_t work) { return forests_.grow(work); }

std::vector<std::int8_t> MaxFlow::labels() const {
  const flow::Network& network = forests_.network();
  std::vector<std::int8_t> labels(network.nodes());
  // A closed forest against all other nodes is an optimal cut.
  const bool free_is_positive = forests_.closed(-1) && !forests_.closed(1);
#pragma omp parallel for if (network.worth_threads())
  for (Node node = 0; node < network.nodes(); ++node) {
    const int side = forests_.side_of(node);
    labels[network.to_graph(node)] = side > 0 || (side == 0 && free_is_positive) ? 1 : -1;
  }
  return labels;
}

std::vector<double> MaxFlow::flows() const { return forests_.network().edge_flows(scaling_); }

double MaxFlow::lower_bound() const {
  Amount overflow = 0;
#pragma omp parallel for reduction(+ : overflow) if (forests_.network().worth_threads())
  for (Node node = 0; node < forests_.network().nodes(); ++node) {
    overflow += std::abs(forests_.excess(node));
  }
  return -(scaling_.value(overflow) + clamped_cost_);
}

Footprints MaxFlow::footprints(const GraphSize& size, bool reordered) {
  return {flow::Network::footprint(size, false),
          flow::Network::footprint(size, reordered) + flow::Forests::footprint(size)};
}

}  // namespace tgc
