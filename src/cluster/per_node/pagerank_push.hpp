// Approximate personalised PageRank by pushes (Andersen, Chung and Lang, 2006, "Local graph
// partitioning using PageRank vectors"): a diffusion from one node that touches only what it needs.
#pragma once

#include <span>
#include <vector>

#include "src/base/footprint.hpp"
#include "src/base/run/pacer.hpp"
#include "tgc/graph.hpp"

namespace tgc::all_nodes {

/// Approaches the solution of (D - alpha W) x = the seed's indicator from below, by pushing mass
/// along edges. One object serves any number of seeds in turn.
class PageRankPush {
 public:
  /// Both must outlive it.
  PageRankPush(const Graph& graph, std::span<const double> degrees);

  /// The most that it takes while no more than `touched` nodes get any mass.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, double touched) {
    return on_host(size, sizeof(Cell) + sizeof(float)) + Footprint{24 * touched};
  }

  /// Puts a mass of 1 on the seed, which must have an edge.
  void start(Node seed, double alpha);

  /// Goes on until no node has more than 1 / `reach` left to push along each of its edges. That
  /// visits at most reach / (1 - alpha) entries. It ends early when the pacer stops.
  void spread(double reach, Pacer& pacer);

  /// The nodes that have pushed. The seed is first.
  [[nodiscard]] std::span<const Node> reached() const { return reached_; }
  [[nodiscard]] double value(Node node) const {
    return (pushed_[node] + cells_[node].waiting) / degrees_[node];
  }

 private:
  /// What a push reads of a neighbour, together.
  struct Cell {
    float waiting = 0;
    float entries = 0;
  };

  const Graph& graph_;
  std::span<const double> degrees_;
  double alpha_ = 0;
  std::vector<Cell> cells_;
  std::vector<float> pushed_;
  std::vector<Node> reached_;
  std::vector<Node> touched_;  ///< Every node with mass, some more than once.
};

}  // namespace tgc::all_nodes
