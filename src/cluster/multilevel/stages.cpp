#include "src/cluster/multilevel/stages.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/agreement.hpp"
#include "src/cluster/multilevel/cuts.hpp"
#include "src/cluster/multilevel/pieces.hpp"
#include "src/cluster/sets/resolution.hpp"

namespace tgc::all_nodes {
namespace {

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
  const Recipe& recipe = run.recipe;
  Stage stage(run.watch, "pieces", 0, 0.45);
  std::optional<Pieces> pieces = make_pieces(run, graph, communities, cap);
  if (!pieces) return std::nullopt;

  stage.next("seeds", 0.6);
  Pyramid& pyramid = pieces->pyramid;
  const Level& top = pyramid.top();
  Clustering found{std::move(pieces->of_row), {}, {}};
  std::vector<float> firmness = std::move(pieces->firmness);
  if (!cuts) std::ranges::fill(firmness, std::numeric_limits<float>::infinity());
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
  if (agreed.unsettled > recipe.least_in_doubt) {
    recut_clusters(run, graph, resolution, found.clusters);
  } else {
    move_groups(run, graph, found.clusters, resolution, found.clusters);
  }
  return found;
}

}  // namespace tgc::all_nodes
