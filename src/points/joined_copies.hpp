// Gives copies the neighbours of their point. docs/methods/neighbours.md has the reasons.
#pragma once

#include "src/points/copies.hpp"

namespace tgc::knn {

/// The graph of all points, under the caller's numbers, from the lists among the groups.
Graph graph_with_copies(const Request& request, const Copies& copies, const NeighbourLists& lists,
                        Weighting weights);

/// Turns the queries' lists of groups into lists of `k` points. Copies of the nearest point fill up
/// to half of a list, so that they can outvote one with a wrong label. Others only fill it out.
NeighbourLists lists_with_copies(const Copies& copies, const NeighbourLists& lists, std::int32_t k);

}  // namespace tgc::knn
