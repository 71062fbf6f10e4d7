// The unit in which a graph's weights are stored as floats.
#pragma once

#include <algorithm>
#include <cmath>

#include "tgc/graph.hpp"

namespace tgc {

/// The largest power of two that is at most the largest weight.
inline double weight_scale_of(const Graph& graph) {
  const auto weights = graph.weights();
  if (weights.empty()) return 1;
  double largest = 0;
#pragma omp parallel for reduction(max : largest) if (weights.size() > 50'000)
  for (const double weight : weights) largest = std::max(largest, weight);
  return std::ldexp(1.0, std::ilogb(largest));
}

/// Under this share of the scale, a weight's products and sums leave the range of floats.
inline constexpr double kFaintWeight = 1e-12;

inline bool has_faint_weights(const Graph& graph, double faint_share = kFaintWeight) {
  const auto weights = graph.weights();
  const double knee = faint_share * weight_scale_of(graph);
  bool faint = false;
#pragma omp parallel for reduction(|| : faint) if (weights.size() > 50'000)
  for (const double weight : weights) faint = faint || weight < knee;
  return faint;
}

}  // namespace tgc
