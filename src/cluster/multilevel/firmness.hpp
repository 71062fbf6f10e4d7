// How firmly each part holds together.
#pragma once

#include "src/cluster/multilevel/moves.hpp"

namespace tgc::all_nodes {

/// Both arrays are for each part.
struct Firmness {
  /// An estimate from above of the second eigenvalue of the part's normalized Laplacian. No cut of
  /// the part has a normalized cut below that eigenvalue.
  Buffer<float> value;
  /// 1 if that is below a random graph's, so that the part may hold clusters of its own; else 0.
  Buffer<Node> structured;
};

/// The parts' numbers are below `count`.
Firmness measure_firmness(const Run& run, const Level& level, View<const Node> parts, Offset count);

}  // namespace tgc::all_nodes
