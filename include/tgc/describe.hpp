// What clusters are like on their graph, whichever program found them.
//
// Both functions take a number from 0 for each node, and the numbers may have gaps. A node in no
// cluster has -1. Otherwise they throw InputError. Their time is linear in the size of the graph,
// and their results do not depend on the threads.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tgc/graph.hpp"

namespace tgc {

struct ClusterDescription {
  /// Enough to recognise a cluster by, in a row that still fits on a screen.
  static constexpr int kCentral = 5;
  static constexpr int kNearest = 3;

  std::int32_t cluster = 0;
  Node size = 0;
  double volume = 0;  ///< The sum of its nodes' degrees.
  double cut = 0;     ///< The weight that leaves it.
  /// `cut` over the lesser of its volume and that of all other nodes. It is 0 if `cut` is.
  double conductance = 0;
  /// Its nodes with the most weight to the rest of it, the most first and then the lowest node. A
  /// small cluster's list is filled up with -1.
  std::array<Node, kCentral> central{};
  /// The clusters to which it has the most weight, ordered and filled up likewise.
  std::array<std::int32_t, kNearest> nearest{};
  std::array<double, kNearest> ties{};  ///< The weight to each of those, and 0 for none.
};

/// A row for each cluster that has a node, by ascending number.
std::vector<ClusterDescription> describe_clusters(const Graph& graph,
                                                  std::span<const std::int32_t> clusters);

struct ClusterQuality {
  std::int32_t clusters = 0;
  Node unclustered = 0;  ///< The nodes in no cluster.
  /// As in CutCriteria. A node in no cluster counts as a cluster of its own, here alone.
  double modularity = 0;
  // Of the clusters whose nodes have any edge, and 0 if there are none:
  double mean_conductance = 0;  ///< Weighted by their volumes.
  double median_conductance = 0;
  double worst_conductance = 0;
  std::int32_t disconnected = 0;  ///< The clusters that their own edges do not hold together.
};

/// Judges clusters without any truth.
ClusterQuality score_clusters(const Graph& graph, std::span<const std::int32_t> clusters);

}  // namespace tgc
