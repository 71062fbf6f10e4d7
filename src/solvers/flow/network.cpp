#include "src/solvers/flow/network.hpp"

#include <numeric>
#include <utility>

#include "src/solvers/edge_order.hpp"

namespace tgc::flow {
namespace {

/// Holds any sum of amounts over a row.
__extension__ using WideAmount = __int128;

/// Rows for a thread at a time: small enough to balance hubs and busy cores.
constexpr Node kRowChunk = 4096;

/// A huge page of flows, so that two threads do not wait on the same page fault.
constexpr Offset kArcChunk = Offset{1} << 18;

}  // namespace

Network::Network(Graph graph, std::span<const Node> order)
    : graph_(std::move(graph)),
      order_(order.begin(), order.end()),
      offsets_(graph_.offsets().data()),
      heads_(graph_.neighbours().data()),
      flows_(graph_.neighbours().size()),
      capacities_(std::max<std::size_t>(graph_.weights().size(), 1)),
      capacity_mask_(graph_.weights().empty() ? 0 : -1) {
  if (!order_.empty()) reorder_rows();
}

Network::Network(Graph graph, HostArray<Amount> capacities, HostArray<Amount> flows)
    : graph_(std::move(graph)),
      offsets_(graph_.offsets().data()),
      heads_(graph_.neighbours().data()),
      flows_(std::move(flows)),
      capacities_(std::move(capacities)),
      capacity_mask_(-1) {}

void Network::reorder_rows() {
  const Offset* offsets = graph_.offsets().data();
  const Node* neighbours = graph_.neighbours().data();
  const Node count = nodes();
  places_.resize(count);
  reordered_offsets_.resize(count + 1);
  reordered_heads_.resize(graph_.neighbours().size());
  reordered_offsets_[0] = 0;
#pragma omp parallel for if (worth_threads())
  for (Node node = 0; node < count; ++node) {
    const Node source = order_[node];
    places_[source] = node;
    reordered_offsets_[node + 1] = offsets[source + 1] - offsets[source];
  }
  std::partial_sum(reordered_offsets_.begin(), reordered_offsets_.end(),
                   reordered_offsets_.begin());
#pragma omp parallel for schedule(dynamic, kRowChunk) if (worth_threads())
  for (Node node = 0; node < count; ++node) {
    if (count - node > 16) {
      __builtin_prefetch(offsets + order_[node + 16]);
      __builtin_prefetch(neighbours + offsets[order_[node + 8]]);
      __builtin_prefetch(neighbours + offsets[order_[node + 8] + 1]);
    }
    const Node source = order_[node];
    std::transform(neighbours + offsets[source], neighbours + offsets[source + 1],
                   reordered_heads_.data() + reordered_offsets_[node],
                   [this](Node neighbour) { return places_[neighbour]; });
  }
  offsets_ = reordered_offsets_.data();
  heads_ = reordered_heads_.data();
}

void Network::load(const Scaling& scaling, std::span<const double> flows,
                   HostArray<Amount>& excesses) {
  load_capacities(scaling);
  if (!flows.empty()) {
    if (order_.empty()) {
      scatter_flows(scaling, flows);
    } else {
      gather_flows(scaling, flows);
    }
    if (subtract_outflows(excesses)) return;
  }
  const Offset arcs = std::ssize(flows_);
#pragma omp parallel for schedule(dynamic) if (worth_threads())
  for (Offset arc = 0; arc < arcs; arc += kArcChunk) {
    std::fill_n(flows_.data() + arc, std::min(kArcChunk, arcs - arc), 0);
  }
}

void Network::load_capacities(const Scaling& scaling) {
  if (graph_.weights().empty()) {
    capacities_[0] = scaling.capacity(1);
    return;
  }
#pragma omp parallel for schedule(dynamic, kRowChunk) if (worth_threads())
  for (Node node = 0; node < nodes(); ++node) {
    const double* weights = graph_.weights().data() + graph_.offsets()[node];
    const Node place = from_graph(node);
    std::transform(weights, weights + length(place), capacities_.data() + begin(place),
                   [&scaling](double weight) { return scaling.capacity(weight); });
  }
}

Amount Network::clipped(Amount flow, Offset arc) const {
  return std::min(std::max(flow, -capacity(arc)), capacity(arc));
}

/// Edge order meets a row's lower neighbours in the row's own order, and before its higher ones, so
/// a cursor in each row finds every reverse arc.
void Network::scatter_flows(const Scaling& scaling, std::span<const double> flows) {
  HostArray<Offset> next_arcs(offsets_, offsets_ + nodes());
  Offset edge = 0;
  for (Node node = 0; node < nodes(); ++node) {
    for (Offset arc = next_arcs[node]; arc < end(node); ++arc) {
      const Amount flow = clipped(scaling.amount(flows[edge++]), arc);
      flows_[arc] = flow;
      flows_[next_arcs[head(arc)]++] = -flow;
    }
  }
}

/// Goes through reordered rows in their own order, in which each reverse arc lies close by.
void Network::gather_flows(const Scaling& scaling, std::span<const double> flows) {
  const HostArray<Offset> first_edges = first_edges_of(graph_);
#pragma omp parallel for schedule(dynamic, kRowChunk) if (worth_threads())
  for (Node node = 0; node < nodes(); ++node) {
    if (nodes() - node > 16) {
      __builtin_prefetch(first_edges.data() + order_[node + 16]);
      __builtin_prefetch(flows.data() + first_edges[order_[node + 8]]);
      __builtin_prefetch(flows.data() + first_edges[order_[node + 8] + 1]);
    }
    const Offset last_edge = first_edges[order_[node] + 1];
    for (Offset edge = first_edges[order_[node]]; edge < last_edge; ++edge) {
      const Offset arc = end(node) - (last_edge - edge);
      const Amount flow = clipped(scaling.amount(flows[edge]), arc);
      flows_[arc] = flow;
      flows_[find_arc(head(arc), node)] = -flow;
    }
  }
}

bool Network::subtract_outflows(HostArray<Amount>& excesses) const {
  HostArray<Amount> remaining(nodes());
  WideAmount overflow = 0;
  for (Node node = 0; node < nodes(); ++node) {
    WideAmount excess = excesses[node];
    for (Offset arc = begin(node); arc < end(node); ++arc) excess -= flows_[arc];
    overflow += excess < 0 ? -excess : excess;
    remaining[node] = static_cast<Amount>(excess);
  }
  if (overflow > 4 * WideAmount{kCostBudget}) return false;
  excesses.swap(remaining);
  return true;
}

std::vector<double> Network::edge_flows(const Scaling& scaling) const {
  std::vector<double> flows(graph_.edges());
  visit_edges(graph_, [&](Offset edge, Node low, Offset entry) {
    const Offset arc = begin(from_graph(low)) + (entry - graph_.offsets()[low]);
    flows[edge] = scaling.flow(flows_[arc], graph_.weight(entry));
  });
  return flows;
}

std::int64_t Network::bytes() const {
  return bytes_held(order_, places_, reordered_offsets_, reordered_heads_, flows_, capacities_);
}

Footprint Network::footprint(const GraphSize& size, bool reordered) {
  const Footprint amounts = on_host(size, 8, size.weighted ? 32 : 16);
  // The caller's order is counted too.
  return reordered ? amounts + on_host(size, 20, 8) : amounts;
}

}  // namespace tgc::flow
