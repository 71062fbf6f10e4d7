// The cut that refines a region, on the region's neighbourhood alone.
#pragma once

#include <span>
#include <vector>

#include "src/base/graph/sparse_sums.hpp"
#include "src/base/run/pacer.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc::all_nodes {

/// Its time follows the region's volume. One object serves any number of regions in turn.
class LocalCut {
 public:
  /// Both must outlive it.
  LocalCut(const Graph& graph, std::span<const double> degrees);

  /// The most that it takes for neighbourhoods of up to the size `near`.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, const GraphSize& near);

  /// The region, and the nodes that have a fair share of their weight in it, ascending.
  std::vector<Node> neighbourhood(const Region& region);

  /// The least optimal positive set of RegionSearch::problem, when all nodes beyond the
  /// neighbourhood are held negative. Once the pacer has stopped it is only some set with the seed.
  std::vector<Node> solve(const Refining& state, Node seed, Pacer& pacer);

 private:
  const Graph& graph_;
  std::span<const double> degrees_;
  SparseSums links_;
  std::vector<Node> places_;  ///< In the neighbourhood; all -1 between calls.
};

}  // namespace tgc::all_nodes
