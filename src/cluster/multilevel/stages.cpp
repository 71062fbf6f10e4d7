#include "src/cluster/multilevel/stages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/agreement.hpp"
#include "src/cluster/multilevel/cuts.hpp"
#include "src/cluster/multilevel/split.hpp"
#include "src/cluster/sets/resolution.hpp"

namespace tgc::all_nodes {
namespace {

bool fits(const Level& level, std::optional<Node> cap) {
  return !cap || std::ranges::max(level.nodes.download()) <= *cap;
}

/// The pieces are the rows of the top. None has more than `cap` nodes, unless the watch has
/// stopped.
Pyramid make_pieces(const Run& run, const Level& graph, Parts communities,
                    std::optional<Node> cap) {
  const Recipe& recipe = run.recipe;
  double resolution = std::min(recipe.split_resolution,
                               recipe.most_per_inside * (1 - graph.mixing(communities).leaving));
  Buffer<Node> structured = find_structured(run, graph, communities);
  // The factor grows too, so that few tries end with single nodes, whatever the weights are.
  for (double factor = 2;; factor *= 1.5) {
    Pyramid pyramid =
        split_parts(run, graph, communities, std::exchange(structured, {}), resolution);
    if (fits(pyramid.top(), cap) || run.watch.stopped()) return pyramid;
    resolution = std::max(resolution * factor, 1.0);
  }
}

/// Numbers the pieces with no gaps, as the rows of the top are not.
void renumber_pieces(const Level& top, Clustering& found) {
  Parts numbers = top.alone();
  compact(top.device(), top.count(), numbers);
  run_each(top.device(), found.pieces.size(), Renumber{numbers, found.pieces}, 2);
  numbers.read([&](std::span<const Node> number) {
    for (SeedSet& set : found.sets) {
      for (Node& piece : set.nodes) piece = number[piece];
    }
  });
}

}  // namespace

Parts find_communities(const Run& run, const Level& graph, Parts start) {
  const double resolution = run.recipe.first_resolution;
  Stage stage(run.watch, 0, 0.7);
  Pyramid pyramid(run, graph, std::move(start), resolution);
  stage.next(1);
  return pyramid.descend(pyramid.top().alone(), [&](const Level& level, Parts& parts) {
    move_rows(run, level, {resolution, run.recipe.sweeps_back}, parts);
  });
}

std::optional<Clustering> find_clusters(const Run& run, const Level& graph,
                                        const Parts& communities, std::optional<Node> cap,
                                        bool cuts) {
  // With less of the volume in doubt, the cuts would not repay their passes over the whole graph.
  constexpr double kLeastUnsettled = 0.05;
  const Recipe& recipe = run.recipe;
  Stage stage(run.watch, "pieces", 0, 0.45);
  Pyramid pyramid = make_pieces(run, graph, copy_of(graph.device(), communities), cap);
  if (run.watch.stopped()) return std::nullopt;

  stage.next("seeds", 0.6);
  const Level& top = pyramid.top();
  Clustering found{pyramid.top_rows(), {}, {}};
  // No tie is open between pieces that are infinitely firm.
  std::vector<float> firmness(top.count(), std::numeric_limits<float>::infinity());
  if (cuts && top.linked > 0) {
    firmness = measure_firmness(run, graph, found.pieces, top.count()).value.download();
  }
  Agreed agreed = agree_on_clusters(run, top, std::move(firmness), cap);
  if (run.watch.stopped()) return std::nullopt;
  found.sets = std::move(agreed.sets);
  renumber_pieces(top, found);

  stage.next("refining", 0.8);
  const Mixing mixing = top.mixing(agreed.clusters);
  const double resolution =
      recipe.gentler *
      std::min(recipe.growth * (mixing.leaving + recipe.floor), fitted_resolution(mixing));
  found.clusters =
      pyramid.descend(std::move(agreed.clusters), [&](const Level& level, Parts& parts) {
        move_rows(run, level, {resolution, recipe.sweeps_back, true}, parts);
      });
  stage.next("cuts", 1);
  if (mixing.leaving == 0 || run.watch.stopped()) return found;
  if (agreed.unsettled > kLeastUnsettled) {
    recut_clusters(run, graph, resolution, found.clusters);
  } else {
    move_groups(run, graph, found.clusters, resolution, found.clusters);
  }
  return found;
}

}  // namespace tgc::all_nodes
