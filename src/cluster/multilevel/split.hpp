// Splits parts into finer ones.
#pragma once

#include "src/cluster/multilevel/firmness.hpp"
#include "src/cluster/multilevel/pyramid.hpp"

namespace tgc::all_nodes {

/// The levels from `graph` up to a top whose rows each lie within one of the `parts`. A part is
/// split by modularity if it is `structured`, or if that array is empty. It has the lower of two
/// resolutions: one in the whole graph, and one as if the part were the graph.
Pyramid split_parts(const Run& run, const Level& graph, const Parts& parts, Buffer<Node> structured,
                    double resolution, double own_resolution);

}  // namespace tgc::all_nodes
