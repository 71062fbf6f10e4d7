// One-class cuts that trim all clusters of a level at once, as one block-diagonal LP.
#pragma once

#include "src/cluster/multilevel/moves.hpp"

namespace tgc::all_nodes {

/// Cuts each cluster anew within itself. Each connected group that a cut leaves out moves as a
/// whole to another cluster, if that raises the modularity at this resolution.
void recut_clusters(const Run& run, const Level& level, double resolution, Parts& clusters);

/// Lets each connected group of rows with the same `group` move in that way.
void move_groups(const Run& run, const Level& level, View<const Node> group, double resolution,
                 Parts& clusters);

}  // namespace tgc::all_nodes
