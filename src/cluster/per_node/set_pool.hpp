// The sets that seeds have found, and how far they agree.
#pragma once

#include <cstdint>
#include <vector>

#include "src/base/graph/sparse_sums.hpp"
#include "src/cluster/sets/overlap.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// Its state follows from the nodes and votes of its sets, so adding them to a new pool in order
/// restores it.
class SetPool {
 public:
  /// A set is agreed once `quorum` seeds support it.
  SetPool(Graph graph, Node quorum);

  /// Gives the votes to the set that is very nearly the same, or else keeps this one. Returns the
  /// visits that it took to find out.
  Offset add(SeedSet set);

  /// Whether a solve from the node would tell little: most of its edges lie in agreed sets, or so
  /// many sets hold it that one more would hardly agree.
  [[nodiscard]] bool covers(Node node) const;

  [[nodiscard]] const std::vector<SeedSet>& sets() const { return sets_; }

 private:
  void vote(std::int32_t set, Node votes);
  void support(std::int32_t set, Node votes);

  Graph graph_;
  Node quorum_;
  std::vector<SeedSet> sets_;
  std::vector<std::vector<std::int32_t>> coinciding_;  ///< For each set, the others.
  std::vector<std::vector<std::int32_t>> holders_;     ///< For each node, its sets.
  std::vector<Node> cover_;                            ///< For each node, the votes of its sets.
  std::vector<bool> held_;                             ///< By an agreed set.
  SparseSums shared_;
};

}  // namespace tgc::all_nodes
