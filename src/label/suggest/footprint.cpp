#include "src/label/suggest/footprint.hpp"

#include <algorithm>

#include "src/base/coarsen/hierarchy.hpp"
#include "src/base/points.hpp"
#include "src/label/methods.hpp"
#include "src/label/suggest/parameters.hpp"

namespace tgc {

Footprints suggest_footprints(const GraphSize& size, const SuggestShape& shape) {
  using namespace suggesting;  // NOLINT(google-build-using-namespace)
  constexpr double kGroup = sizeof(float) * kGroupLanes;
  constexpr double kVector = kGroup * kMostGroups;
  const double rows = DeviceGraph::most_rows(size);
  const double targets = std::min(size.nodes, kMostTargets) + kChunkRows;
  const double candidates = std::min(size.nodes, kMostCandidates);
  const double members = targets + candidates + std::min({size.nodes, shape.given, kMostHeard});
  const HierarchySize coarse =
      HierarchySize::most_for(rows, DeviceGraph::most_entries(size), size.weighted);

  // Each member may have a component of its own, with sums for a group of probes.
  const double centring = (24 * kGroupLanes + 16) * std::min<double>(members, size.nodes);
  const double walking = 3 * kGroup * rows + centring + kVector * members +
                         sizeof(float) * 2 * kGroupLanes * DeviceGraph::most_segments(size);
  const Footprint probing{
      kVector * members,
      8 * rows + coarse.bytes() + std::max(walking, 12 * rows + coarse.building_bytes()),
      kVector * members};
  const Footprint choosing{2 * targets * candidates + 2 * kVector * (members + targets),
                           kVector * std::max(2 * members, 3 * targets), kVector * members};
  const Footprint lists{12.0 * std::min(shape.count, size.nodes) + 48 * members, 4 * members,
                        4 * rows};

  const double stored = (size.weighted ? 16.0 : 8.0) * static_cast<double>(size.edges);
  const Footprints own{{0, stored + 3 * kGroup * size.nodes},
                       DeviceGraph::footprint(size) + lists + in_turn(probing, choosing)};
  if (shape.feature_columns == 0) return own;
  return with_features(own, size,
                       {.given = 0,
                        .feature_columns = shape.feature_columns,
                        .feature_numbers = shape.feature_numbers});
}

SuggestShape SuggestShape::of(const SuggestProblem& problem) {
  SuggestShape shape{problem.count,
                     static_cast<Node>(std::ssize(problem.labels) -
                                       std::ranges::count(problem.labels, kUnlabelled))};
  if (!problem.features.empty()) {
    shape.feature_columns = problem.features.rows().dimensions();
    shape.feature_numbers = numbers_in_a_row(problem.features.rows());
  }
  return shape;
}

}  // namespace tgc
