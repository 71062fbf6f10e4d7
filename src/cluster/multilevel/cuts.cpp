// The cut of a cluster C is the one-class cut min cut(S) - conductance(C) * volume(S) over
// the sets S within it, as in Lang and Rao, 2004, "A flow-based method for improving the expansion
// or conductance of graph cuts". No edge of one cluster's cut lies in another's.
#include "src/cluster/multilevel/cuts.hpp"

#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/solvers/lp/pdhg.hpp"

namespace tgc::all_nodes {
namespace {

/// The clusters, with the rows that the cuts leave out marked as MarkShed does.
Parts solve_cuts(const Run& run, const Level& level, const Parts& clusters) {
  Device& device = level.device();
  const InnerGraph inner(level, clusters);
  Buffer<double> costs(device, level.count());
  Buffer<float> values(device, level.count());
  Buffer<float> inverse_degree(device, level.count());
  run_all(device,
          {each(level.count(),
                PriceMembers{clusters, level.volume, level.sum_by_part(clusters, level.volume),
                             level.cut_by_part(clusters), level.unit, level.graph.degree,
                             inner.degree, costs, values},
                8),
           {Invert{inner.degree, inverse_degree}, inner.graph.rows}});
  Pdhg solver(inner.graph, inverse_degree);
  solver.start(costs, values);
  while (solver.bounds(0).gap() > 0 && solver.iterations(0) < run.recipe.cut_steps &&
         !run.watch.stopped()) {
    solver.advance(&run.watch);
  }
  Parts marked = copy_of(device, clusters);
  run_each(device, level.count(), MarkShed{solver.best_values(), solver.threshold(0), marked}, 2);
  return marked;
}

}  // namespace

void recut_clusters(const Run& run, const Level& level, double resolution, Parts& clusters) {
  if (level.linked == 0) return;
  const Parts marked = solve_cuts(run, level, clusters);
  if (!run.watch.stopped()) move_groups(run, level, marked, resolution, clusters);
}

void move_groups(const Run& run, const Level& level, View<const Node> group, double resolution,
                 Parts& clusters) {
  Buffer<Node> group_row;
  const Level groups(level, level.components(group), group_row);
  Parts moved = groups.restricted(group_row, clusters);
  compact(level.device(), level.count(), moved);
  move_rows(run, groups, {resolution, run.recipe.sweeps_back, true}, moved);
  clusters = prolonged(level.device(), group_row, moved);
}

}  // namespace tgc::all_nodes
