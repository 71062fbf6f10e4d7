// How much each given label weighs on one node.
#pragma once

#include <span>
#include <vector>

#include "src/base/run/watch.hpp"
#include "tgc/explain.hpp"

namespace tgc::explanation {

struct Influence {
  /// For each node, in some unit, how much of a label on it would diffuse to the explained one. It
  /// is empty if the watch stopped the solve.
  std::vector<double> of_node;
  double noise = 0;  ///< The default method takes less than this for nothing.
  /// What a label would bring from nearly anywhere in the component. It favours no class.
  double background = 0;
};

/// `givers` are the given nodes of the node's component, and not empty. Adds its iterations and
/// warnings to `result`.
Influence diffuse_from(PreparedGraph::State& graph, const Components& components, Node node,
                       std::span<const Node> givers, const Watch& watch, ExplainResult& result);

/// For each node, how alike its features are to those of `node`: the product of their embeddings,
/// which are at most 1 long, and 0 for a node with none. It is empty if the watch stopped it, or
/// the features say nothing.
std::vector<float> likeness_to(PreparedGraph::State& graph, const Features& features, Node node,
                               const Watch& watch);

}  // namespace tgc::explanation
