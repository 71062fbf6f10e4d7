// Ever smaller graphs, whose nodes are small groups of strongly joined nodes: repeated pairwise
// aggregation, after Notay, 2010, "An aggregation-based algebraic multigrid method".
#pragma once

#include <span>
#include <vector>

#include "src/base/run/pacer.hpp"
#include "tgc/graph.hpp"

namespace tgc {

struct Aggregation {
  /// For each node of the finer graph; negative if it has no edge. No aggregate has more than 64.
  std::vector<Node> of_node;
  /// An edge has the total weight between its aggregates, in the finer graph's weight scale.
  Graph graph;
};

/// Aggregates the graph, and then the aggregates, until no edge is left. `order` is empty, or the
/// nodes in an order that keeps neighbours close.
std::vector<Aggregation> coarsen(const Graph& graph, std::span<const Node> order, Pacer& pacer);

/// An order of the `nodes` that `levels` start from, in which every aggregate of every level is
/// consecutive. Unlike a breadth-first order it keeps most neighbours close in any clustered graph.
std::vector<Node> nested_order(Node nodes, std::span<const Aggregation> levels);

}  // namespace tgc
