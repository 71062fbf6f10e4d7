// Each cluster's central nodes and nearest clusters, from one pass over its nodes' edges.
#include <omp.h>

#include <algorithm>

#include "src/base/graph/sparse_sums.hpp"
#include "src/cluster/describe/measured_parts.hpp"
#include "tgc/describe.hpp"

namespace tgc {
namespace {

/// The heaviest few of the items that it is offered, and among equals the lowest.
template <int kCount>
struct Heaviest {
  Heaviest() { items.fill(-1); }

  void offer(std::int32_t item, double weight) {
    for (int place = kCount - 1; place >= 0; --place) {
      const bool beats = items[place] < 0 || weight > weights[place] ||
                         (weight == weights[place] && item < items[place]);
      if (!beats) return;
      if (place + 1 < kCount) {
        items[place + 1] = items[place];
        weights[place + 1] = weights[place];
      }
      items[place] = item;
      weights[place] = weight;
    }
  }

  std::array<std::int32_t, kCount> items{};
  std::array<double, kCount> weights{};
};

class ClusterDescriber {
 public:
  ClusterDescriber(const Graph& graph, std::span<const std::int32_t> clusters)
      : graph_(graph),
        parts_(graph, clusters),
        members_(parts_.of_node, parts_.parts()),
        inside_(graph.nodes()),
        threads_(worth_sharing(graph) ? omp_get_max_threads() : 1),
        ties_(threads_, {SparseSums(parts_.parts())}) {}

  std::vector<ClusterDescription> describe() {
    weigh_slices();
    std::vector<ClusterDescription> rows(parts_.clusters());
#pragma omp parallel for schedule(dynamic, parts_.clusters_a_turn()) num_threads(threads_)
    for (std::int32_t cluster = 0; cluster < parts_.clusters(); ++cluster) {
      rows[cluster] = row_of(cluster, ties_[omp_get_thread_num()].sums);
    }
    return rows;
  }

 private:
  /// A larger cluster is cut into slices of this many nodes, so that all threads share a giant.
  static constexpr std::size_t kSliceNodes = 4096;

  struct Slice {
    std::int32_t cluster = 0;
    std::span<const Node> nodes;
    std::vector<Neighbour> ties = {};  ///< Its weight to each part.
  };

  /// Adds the weight from some nodes of one cluster to each part, and notes each node's `inside_`.
  void weigh(std::span<const Node> nodes, SparseSums& ties) {
    for (const Node node : nodes) {
      const std::int32_t own = parts_.of_node[node];
      double inside = 0;
      for (const auto [other, weight] : graph_.neighbours(node)) {
        const std::int32_t part = parts_.of_node[other];
        if (part == own) {
          inside += weight;
        } else {
          ties.add(part, weight);
        }
      }
      inside_[node] = inside;
    }
  }

  void weigh_slices() {
    for (std::int32_t cluster = 0; cluster < parts_.clusters(); ++cluster) {
      const std::span<const Node> nodes = members_[cluster];
      if (nodes.size() <= kSliceNodes) continue;
      for (std::size_t first = 0; first < nodes.size(); first += kSliceNodes) {
        slices_.push_back(
            {cluster, nodes.subspan(first, std::min(kSliceNodes, nodes.size() - first))});
      }
    }
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (Slice& slice : slices_) {
      SparseSums& ties = ties_[omp_get_thread_num()].sums;
      weigh(slice.nodes, ties);
      slice.ties.reserve(ties.keys().size());
      for (const std::int32_t part : ties.keys()) slice.ties.push_back({part, ties[part]});
      ties.clear();
    }
  }

  ClusterDescription row_of(std::int32_t cluster, SparseSums& ties) {
    const auto slices = std::ranges::equal_range(slices_, cluster, {}, &Slice::cluster);
    if (slices.empty()) weigh(members_[cluster], ties);
    for (const Slice& slice : slices) {
      for (const auto [part, weight] : slice.ties) ties.add(part, weight);
    }
    Heaviest<ClusterDescription::kNearest> nearest;
    for (const std::int32_t part : ties.keys()) {
      if (part < parts_.clusters()) nearest.offer(part, ties[part]);
    }
    ties.clear();
    for (std::int32_t& part : nearest.items) part = part < 0 ? part : parts_.numbers[part];
    Heaviest<ClusterDescription::kCentral> central;
    for (const Node node : members_[cluster]) central.offer(node, inside_[node]);

    const PartSums& sums = parts_.sums[cluster];
    return {.cluster = parts_.numbers[cluster],
            .size = sums.nodes,
            .volume = sums.volume * parts_.unit,
            .cut = sums.cut * parts_.unit,
            .conductance = parts_.conductance(cluster),
            .central = central.items,
            .nearest = nearest.items,
            .ties = nearest.weights};
  }

  /// Each `add` writes to the object itself, so two threads' must not share a cache line.
  struct alignas(64) ThreadTies {
    SparseSums sums;
  };

  const Graph& graph_;
  MeasuredParts parts_;
  PartMembers members_;
  std::vector<double> inside_;  ///< Each node's weight to the rest of its cluster.
  int threads_;
  std::vector<ThreadTies> ties_;
  std::vector<Slice> slices_;  ///< By cluster.
};

}  // namespace

std::vector<ClusterDescription> describe_clusters(const Graph& graph,
                                                  std::span<const std::int32_t> clusters) {
  return ClusterDescriber(graph, clusters).describe();
}

}  // namespace tgc
