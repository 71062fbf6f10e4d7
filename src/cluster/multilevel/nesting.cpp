#include "src/cluster/multilevel/nesting.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/split.hpp"

namespace tgc::all_nodes {
namespace {

/// A level is worth listing when it has at most this share of the clusters of the next finer one.
constexpr double kMostKept = 2.0 / 3;

Partition numbered(const DeviceGraph& layout, const Parts& parts) {
  Partition found = download_parts(layout, parts);
  number_by_size(found, compact_parts(found));
  return found;
}

/// Joins clusters by modularity at ever lower resolutions, until only components would be left.
void add_coarser(const Run& run, const DeviceGraph& layout, const Level& graph, Parts clusters,
                 std::vector<Partition>& levels) {
  constexpr double kLowering = 0.7;
  // Volumes have 60 bits, so nothing joins below this that has not joined above.
  constexpr double kLowest = 0x1p-60;
  Buffer<Node> rows;
  Level level(graph, std::move(clusters), rows);
  auto listed = static_cast<double>(level.linked);
  double resolution = 1 / std::max(level.mixing(level.alone()).by_chance, kLowest);
  while (resolution > kLowest && level.linked > 0) {
    resolution *= kLowering;
    Parts joined = level.alone();
    const Offset moves = move_rows(run, level, {resolution, run.recipe.sweeps}, joined);
    if (run.watch.stopped()) return;
    if (moves == 0) continue;
    Buffer<Node> coarse_row;
    Level next(level, level.components(joined), coarse_row);
    run_each(graph.device(), rows.size(), Renumber{coarse_row, rows}, 2);
    level = std::move(next);
    if (level.linked == 0 || static_cast<double>(level.linked) > kMostKept * listed) continue;
    listed = static_cast<double>(level.linked);
    levels.push_back(numbered(layout, rows));
  }
}

/// Splits each cluster that has a structure as if it were the whole graph, a few times over.
void add_finer(const Run& run, const DeviceGraph& layout, const Level& graph, Parts clusters,
               std::vector<Partition>& levels) {
  // Each has several times the clusters of the last, and costs a third of a whole run.
  constexpr int kMostLevels = 3;
  for (int depth = 0; depth < kMostLevels; ++depth) {
    const Stage stage = Stage::of_items(run.watch, depth, kMostLevels);
    Buffer<Node> structured = find_structured(run, graph, clusters);
    clusters = graph.components(
        split_parts(run, graph, clusters, std::move(structured), run.recipe.split_resolution)
            .top_rows());
    if (run.watch.stopped()) return;
    Partition finer = numbered(layout, clusters);
    if (finer == levels.back()) return;
    levels.push_back(std::move(finer));
  }
}

}  // namespace

void nest_clusters(const Run& run, const DeviceGraph& layout, AllNodesResult& result) {
  result.levels = {result.clusters};
  if (result.clusters.empty() || run.watch.stopped()) return;
  const Level graph(layout);
  add_coarser(run, layout, graph, upload_parts(layout, result.clusters), result.levels);
  std::ranges::reverse(result.levels);
  result.level = static_cast<std::int32_t>(result.levels.size()) - 1;
  add_finer(run, layout, graph, upload_parts(layout, result.clusters), result.levels);
}

}  // namespace tgc::all_nodes
