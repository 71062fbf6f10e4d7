#include "src/cluster/multilevel/pieces.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/split.hpp"

namespace tgc::all_nodes {
namespace {

bool fits(const Level& level, std::optional<Node> cap) {
  return !cap || std::ranges::max(level.nodes.download()) <= *cap;
}

/// Counts them as structured. Returns the share of the volume that leaves the parts.
double mark_poor_parts(const Recipe& recipe, const Level& graph, const Parts& parts,
                       Buffer<Node>& structured) {
  const Buffer<Offset> cuts = graph.cut_by_part(parts);
  const Buffer<Offset> volumes = graph.sum_by_part(parts, graph.volume);
  const double leaving = graph.mixing(cuts, volumes).leaving;
  run_each(graph.device(), structured.size(),
           MarkPoorParts{cuts, volumes, recipe.poor * leaving, structured}, 4);
  return leaving;
}

/// The rows of its top each have at most `cap` nodes, unless the watch has stopped.
Pyramid split_within(const Run& run, const Level& graph, const Parts& parts,
                     Buffer<Node> structured, std::optional<Node> cap) {
  const double leaving = mark_poor_parts(run.recipe, graph, parts, structured);
  double resolution =
      std::min(run.recipe.split_resolution, run.recipe.most_per_inside * (1 - leaving));
  // The factor grows too, so that few tries end with single nodes, whatever the weights are.
  for (double factor = 2;; factor *= 1.5) {
    Pyramid pyramid = split_parts(run, graph, parts, std::exchange(structured, {}), resolution);
    if (fits(pyramid.top(), cap) || run.watch.stopped()) return pyramid;
    resolution = std::max(resolution * factor, 1.0);
  }
}

std::optional<Pieces> pieces_within(const Run& run, const Level& graph, const Parts& given,
                                    std::optional<Node> cap) {
  Parts parts = copy_of(graph.device(), given);
  Buffer<Node> structured = find_structured(run, graph, parts);
  Pieces pieces{split_within(run, graph, parts, std::move(structured), cap), {}, {}};
  if (run.watch.stopped()) return std::nullopt;
  pieces.of_row = pieces.pyramid.top_rows();
  pieces.firmness =
      measure_firmness(run, graph, pieces.of_row, pieces.pyramid.top().count()).value.download();
  return pieces;
}

double share_less_firm(const Pieces& pieces, float than) {
  const Level& top = pieces.pyramid.top();
  const std::vector<Offset> volumes = top.volume.download();
  Offset sum = 0;
  for (Offset row = 0; row < top.count(); ++row)
    sum += pieces.firmness[row] < than ? volumes[row] : 0;
  return static_cast<double>(sum) / std::max(static_cast<double>(top.total_volume), 1.0);
}

}  // namespace

std::optional<Pieces> make_pieces(const Run& run, const Level& graph, const Parts& communities,
                                  std::optional<Node> cap) {
  // In a long chain of cliques, modularity leaves some pieces of several cliques. Nearly every
  // piece is then either firm or hardly firm at all, and another split leaves only firm ones.
  constexpr float kFirm = 0.5F;
  Stage stage(run.watch, 0, 0.8);
  std::optional<Pieces> pieces = pieces_within(run, graph, communities, cap);
  if (!pieces) return pieces;
  const double loose = share_less_firm(*pieces, run.recipe.slack);
  if (loose == 0 || share_less_firm(*pieces, kFirm) - loose > run.recipe.least_in_doubt)
    return pieces;
  stage.next(1);
  std::optional<Pieces> finer = pieces_within(run, graph, pieces->of_row, cap);
  if (finer && share_less_firm(*finer, kFirm) > run.recipe.least_in_doubt) return pieces;
  return finer;
}

}  // namespace tgc::all_nodes
