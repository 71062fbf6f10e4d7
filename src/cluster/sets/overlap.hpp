// When two seeds' sets mean the same.
#pragma once

namespace tgc::all_nodes {

/// From the sizes of two sets and of what they share.
inline double jaccard(double shared, double first, double second) {
  return shared / (first + second - shared);
}

/// Above this Jaccard index two sets differ only at their rims, and are kept as one.
inline constexpr double kSameSet = 0.9;
/// Above this they mean the same cluster, and support each other.
inline constexpr double kCoincidingSet = 0.7;
/// A set is accepted while under this share of it is in a cluster. More marks it as another view
/// of those clusters.
inline constexpr double kMostCovered = 0.25;

}  // namespace tgc::all_nodes
