// Leading principal directions, on which the buckets are scanned where the rest hardly changes the
// order of a point's neighbours. They come from orthogonal iteration on a sample (Halko, Martinsson
// and Tropp, "Finding structure with randomness", 2011).
#pragma once

#include <span>
#include <vector>

#include "src/points/request.hpp"

namespace tgc::knn {

struct Projection {
  Offset dimensions = 0;  ///< A multiple of cpu::kPointPadding, or 0 for no projection.
  /// In blocks of cpu::kPointPadding directions, which lie side by side for each coordinate.
  std::vector<float> directions{};
  Offset candidates = 0;  ///< How many a list needs, since their order is only rough.
  double loss = 0;        ///< The share of the true neighbours that are not among those.

  /// From a narrowed row.
  void apply(std::span<const float> row, float* out) const;
};

/// How many exact neighbours of a sample `choose_projection` needs. It is the request's k where
/// seeking a projection would cost too much. A query is expected to scan that many points.
std::int32_t neighbours_to_judge_by(const Request& request, double scanned);

/// The one that saves the most, if any does, and loses at most `loss` of the sample's neighbours.
Projection choose_projection(const Request& request, std::span<const Node> queries,
                             const NeighbourLists& nearest, double scanned, double loss);

}  // namespace tgc::knn
