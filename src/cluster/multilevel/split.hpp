// Splits parts into finer ones.
#pragma once

#include "src/cluster/multilevel/firmness.hpp"
#include "src/cluster/multilevel/pyramid.hpp"

namespace tgc::all_nodes {

/// Closes the gaps between the parts' numbers, and returns Firmness::structured for them.
Buffer<Node> find_structured(const Run& run, const Level& graph, Parts& parts);

/// The levels from `graph` up to a top whose rows each lie within one of the `parts`. A part is
/// split by modularity, as if it were the whole graph, if it is `structured` or that array is
/// empty.
Pyramid split_parts(const Run& run, const Level& graph, const Parts& parts, Buffer<Node> structured,
                    double resolution);

}  // namespace tgc::all_nodes
