// Partitions of a graph's nodes, and the cut and volume of their parts.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tgc/graph.hpp"

namespace tgc {

/// A part for each node, from 0.
using Partition = std::vector<std::int32_t>;

struct PartSums {
  Node nodes = 0;
  double cut = 0;     ///< The weight that leaves the part.
  double volume = 0;  ///< The sum of its degrees.
};

std::vector<double> node_degrees(const Graph& graph);

/// Each node's sums are divided by `unit`, and added in the nodes' order whatever the threads.
std::vector<PartSums> part_sums(const Graph& graph, std::span<const std::int32_t> partition,
                                std::int32_t parts, double unit = 1);

/// The weight that leaves a set of distinct nodes, in time that follows its volume. `marks` has an
/// entry for each node of the graph, and all are false before and after.
double cut_around(const Graph& graph, std::span<const Node> nodes, std::vector<bool>& marks);

/// For each part, the sum of its nodes' values. A node whose part is negative is left out.
std::vector<double> sum_by_part(std::span<const double> values,
                                std::span<const std::int32_t> partition, std::int32_t parts);

/// The nodes of each part, ascending. A node whose part is negative is left out.
class PartMembers {
 public:
  PartMembers(std::span<const std::int32_t> partition, std::int32_t parts);

  [[nodiscard]] std::span<const Node> operator[](std::int32_t part) const {
    return std::span(nodes_).subspan(starts_[part], starts_[part + 1] - starts_[part]);
  }

  /// The parts one after another, and where each begins and the last one ends.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] std::span<const Node> starts() const { return starts_; }

 private:
  std::vector<Node> starts_;
  std::vector<Node> nodes_;
};

/// 0, 1, 2, ...: every node in order, or each node in a part of its own.
std::vector<Node> every_node(Node nodes);

/// Closes the gaps between the parts' numbers, keeping their order. Returns how many there are.
std::int32_t compact_parts(Partition& partition);

/// Renumbers the parts by falling size, and then by their lowest nodes. Returns their sizes.
std::vector<Node> number_by_size(Partition& partition, std::int32_t parts);

}  // namespace tgc
