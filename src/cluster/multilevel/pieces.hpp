// The pieces whose nodes share a seed: the communities, split as finely as is safe.
#pragma once

#include <optional>
#include <vector>

#include "src/cluster/multilevel/pyramid.hpp"

namespace tgc::all_nodes {

struct Pieces {
  Pyramid pyramid;  ///< The pieces are the rows of its top.
  Parts of_row;
  std::vector<float> firmness;  ///< Of each piece.
};

/// None has more than `cap` nodes. Nothing once the watch has stopped.
std::optional<Pieces> make_pieces(const Run& run, const Level& graph, const Parts& communities,
                                  std::optional<Node> cap);

}  // namespace tgc::all_nodes
