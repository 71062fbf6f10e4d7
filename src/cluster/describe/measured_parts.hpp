// A caller's partition, checked and numbered without gaps, with the cut and volume of its parts.
#pragma once

#include "src/base/graph/parts.hpp"

namespace tgc {

/// A smaller graph is read in less time than it takes to wake a thread.
inline bool worth_sharing(const Graph& graph) { return graph.edges() > 50'000; }

struct MeasuredParts {
  /// `given` has a number from 0 for each node, or -1 for one in no cluster. Otherwise this throws
  /// InputError. Memory follows the nodes, however large the numbers are.
  MeasuredParts(const Graph& graph, std::span<const std::int32_t> given);

  /// The clusters are the first parts. Each node in no cluster is a further part.
  [[nodiscard]] std::int32_t clusters() const { return static_cast<std::int32_t>(numbers.size()); }
  [[nodiscard]] std::int32_t parts() const { return static_cast<std::int32_t>(sums.size()); }
  /// How many a thread takes at once, so that the turns are enough to balance and too few to
  /// contend.
  [[nodiscard]] std::int32_t clusters_a_turn() const { return 1 + clusters() / 4096; }

  [[nodiscard]] double conductance(std::int32_t part) const;
  /// Newman and Girvan, 2004, "Finding and evaluating community structure in networks".
  [[nodiscard]] double modularity() const;

  Partition of_node;
  std::vector<std::int32_t> numbers;  ///< Each cluster's given number, ascending.
  std::vector<PartSums> sums;         ///< In `unit`s.
  double unit = 1;                    ///< It is larger only if the graph's volume would overflow.

 private:
  void number_clusters(std::span<const std::int32_t> given);
  void measure(const Graph& graph, std::int32_t count);

  double volume_ = 0;
  /// Only this part can outweigh all others, whose volume a subtraction could round away.
  std::int32_t heaviest_ = 0;
  double beside_heaviest_ = 0;
};

}  // namespace tgc
