// A graph's arcs with integer capacities and flows, laid out for the cache.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/device/host_array.hpp"
#include "src/base/footprint.hpp"
#include "src/solvers/flow/scaling.hpp"
#include "tgc/graph.hpp"

namespace tgc::flow {

/// Each edge is two arcs, one in each end's row, whose flows are exact negatives. So a row alone
/// gives the residual capacities both out of its node and into it.
///
/// Nodes have the network's own numbers. A row keeps the graph's order of neighbours, and without
/// a node order the rows are the graph's own, uncopied.
class Network {
 public:
  /// `order` lists the graph's nodes in the network's order, or is empty.
  Network(Graph graph, std::span<const Node> order);
  /// One that is loaded already, with a capacity and a flow for each of the graph's entries.
  Network(Graph graph, HostArray<Amount> capacities, HostArray<Amount> flows);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] Node nodes() const { return graph_.nodes(); }
  /// The work of one visit to every node and arc.
  [[nodiscard]] Offset size() const { return nodes() + 2 * graph_.edges(); }
  [[nodiscard]] bool worth_threads() const { return graph_.edges() > 200'000; }
  [[nodiscard]] Node to_graph(Node node) const { return order_.empty() ? node : order_[node]; }
  [[nodiscard]] Node from_graph(Node node) const { return order_.empty() ? node : places_[node]; }

  [[nodiscard]] Offset begin(Node node) const { return offsets_[node]; }
  [[nodiscard]] Offset end(Node node) const { return offsets_[node + 1]; }
  [[nodiscard]] Offset length(Node node) const { return end(node) - begin(node); }
  [[nodiscard]] Node head(Offset arc) const { return heads_[arc]; }
  [[nodiscard]] std::span<const Amount> flows_of(Node node) const {
    return std::span(flows_).subspan(begin(node), length(node));
  }

  /// What can still be sent along an arc (`direction` 1) or against it (-1).
  [[nodiscard]] Amount residual(Offset arc, int direction) const {
    return capacity(arc) - direction * flows_[arc];
  }

  /// The arc from `tail` to `target`, which must exist. Few edges ever carry flow, so searching on
  /// demand is cheaper than a table of reverse arcs.
  [[nodiscard]] Offset find_arc(Node tail, Node target) const {
    const Node* first = heads_ + begin(tail);
    const Node* last = heads_ + end(tail);
    if (last - first <= kShortRow) {
      // Exactly one entry matches, and a sum has no branch to mispredict.
      int place = 0;
      for (int k = 0; k < static_cast<int>(last - first); ++k) place += first[k] == target ? k : 0;
      return begin(tail) + place;
    }
    const auto key = [this](Node node) { return to_graph(node); };
    return std::ranges::lower_bound(first, last, key(target), {}, key) - heads_;
  }

  /// Calls `visit` for the arcs in [`first`, `last`) that are `wanted`, until it returns false.
  /// Returns that arc, or `last`. A block is tested ahead of its visits and without branches, which
  /// overlaps the cache misses of the tests.
  template <class Wanted, class Visit>
  static Offset visit_arcs(Offset first, Offset last, Wanted wanted, Visit visit) {
    for (; first < last; first += 64) {
      std::uint64_t chosen = 0;
      for (Offset arc = std::min(first + 64, last) - 1; arc >= first; --arc) {
        chosen = 2 * chosen + (wanted(arc) ? 1 : 0);
      }
      for (; chosen != 0; chosen &= chosen - 1) {
        const Offset arc = first + std::countr_zero(chosen);
        if (!visit(arc)) return arc;
      }
    }
    return last;
  }

  void send(Offset arc, Offset reverse, Amount amount) {
    flows_[arc] += amount;
    flows_[reverse] -= amount;
  }

  void prefetch_bounds(Node node) const { __builtin_prefetch(offsets_ + node); }

  /// Hints that a node's row will be read soon.
  void prefetch_row(Node node) const {
    __builtin_prefetch(heads_ + begin(node));
    __builtin_prefetch(flows_.data() + begin(node));
  }

  /// Sets the capacities, and the flows to zero or to `flows` (in edge order) clipped to them.
  /// Subtracts each node's net flow out from `excesses`, whose magnitudes then sum to 2^62 at most:
  /// flows that would break that are far worse than none, and are dropped.
  void load(const Scaling& scaling, std::span<const double> flows, HostArray<Amount>& excesses);

  /// The flows in edge order, each within mu times its weight.
  [[nodiscard]] std::vector<double> edge_flows(const Scaling& scaling) const;

  [[nodiscard]] std::int64_t bytes() const;
  /// The most that it takes, with the scratch of loading flows and of giving them out.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, bool reordered);

 private:
  static constexpr Offset kShortRow = 48;

  [[nodiscard]] Amount capacity(Offset arc) const { return capacities_[arc & capacity_mask_]; }

  void reorder_rows();
  void load_capacities(const Scaling& scaling);
  [[nodiscard]] Amount clipped(Amount flow, Offset arc) const;
  void scatter_flows(const Scaling& scaling, std::span<const double> flows);
  void gather_flows(const Scaling& scaling, std::span<const double> flows);
  bool subtract_outflows(HostArray<Amount>& excesses) const;

  Graph graph_;
  std::vector<Node> order_;
  HostArray<Node> places_;  ///< The inverse of `order_`.
  HostArray<Offset> reordered_offsets_;
  HostArray<Node> reordered_heads_;
  const Offset* offsets_;
  const Node* heads_;
  HostArray<Amount> flows_;
  HostArray<Amount> capacities_;  ///< With unit weights, one entry that the mask gives every arc.
  Offset capacity_mask_;
};

/// The memory that some vectors hold.
template <class... Vectors>
std::int64_t bytes_held(const Vectors&... vectors) {
  return static_cast<std::int64_t>(
      ((vectors.capacity() * sizeof(typename Vectors::value_type)) + ...));
}

}  // namespace tgc::flow
