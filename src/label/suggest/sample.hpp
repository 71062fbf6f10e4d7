// The few thousand nodes on which `suggest` makes its choice, drawn on the device.
#pragma once

#include <cstdint>
#include <vector>

#include "src/base/graph/device_graph.hpp"
#include "tgc/suggest.hpp"

namespace tgc::suggesting {

/// For each row, the lowest row of its component.
Buffer<Node> component_roots(const DeviceRows& graph);

/// Its *members* are the targets, then the labels that are heard, by class, and then the
/// candidates. A node may be both a target and a candidate.
struct Sample {
  struct Range {
    Node first = 0;
    Node count = 0;
    [[nodiscard]] Node end() const { return first + count; }
  };

  /// `roots` is from `component_roots`. At least `problem.count` nodes have no label.
  Sample(const DeviceGraph& layout, View<const Node> roots, const SuggestProblem& problem,
         Node given, std::uint64_t seed);

  Range targets, heard, candidates;
  std::vector<Node> nodes;     ///< Of each member.
  Buffer<Node> rows;           ///< Likewise.
  std::vector<float> weights;  ///< Of each target: how much of the graph it stands for.
  /// Unlabelled nodes in a random order that favours hubs, and at least as many as the problem asks
  /// for. The candidates are its start.
  std::vector<Node> queue;
};

}  // namespace tgc::suggesting
