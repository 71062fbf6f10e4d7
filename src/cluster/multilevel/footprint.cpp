#include "src/cluster/multilevel/footprint.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/items/seed_sets.hpp"
#include "src/cluster/multilevel/pyramid.hpp"
#include "src/cluster/multilevel/seeds.hpp"
#include "src/solvers/lp/pdhg.hpp"

namespace tgc::all_nodes {

Footprints multilevel_footprints(const GraphSize& size, const AllNodesShape& shape) {
  const double rows = DeviceGraph::most_rows(size);
  const double entries = DeviceGraph::most_entries(size);
  // The volumes and counts of the finest level, a few partitions, and any squeezed weights.
  const Footprint finest{0, 40 * rows + (size.weighted ? 4 * entries : 0), 8 * rows};
  // The top and the level that is made from it have 8 bytes an entry, and the tables between
  // them 10. The levels that are kept for the way back each have at most the entries of the finest.
  // A second split keeps those of the first.
  const double kept = std::min(Pyramid::budget(entries), 3 * entries);
  const Footprint pyramid{0, 26 * entries + 16 * kept + 160 * rows};
  const Footprint walk{0, with_plans(4 * entries + 120 * rows)};
  const Footprint cuts = Pdhg::footprints(size, 1).most + Footprint{0, 4 * entries + 24 * rows};
  const double seeds = std::min<double>(rows, kSeedsInABatch);
  const Footprint tables{0, 8 * (GrowSeedSets::kSlots * seeds)};
  // A node is in a set of each of at most that many seeds, and seldom in those of later rounds.
  const double listed = shape.sets ? 4 * GrowSeedSets::kMostMembers : 0;
  // Each coarser level has at most two thirds of the clusters.
  const double levels = shape.levels ? 4 * (5 + std::log(rows) / std::log(1.5)) : 0;
  // Every other node may be a piece with a set of its own, in the result and in the checkpoint.
  const Footprint host = on_host(size, 144 + listed + levels);
  return {on_host(size, 16) + Footprint{0, 4.0 * (2 * size.edges) + 48.0 * size.nodes},
          DeviceGraph::footprint(size) + finest + host +
              in_turn(pyramid,
                      in_turn(Footprint{0, 8 * (kept + entries)} + in_turn(walk, tables), cuts))};
}

}  // namespace tgc::all_nodes
