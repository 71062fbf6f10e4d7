// Chooses the nodes that are most worth labelling next. See docs/methods/suggest.md.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tgc/label.hpp"

namespace tgc {

struct SuggestProblem {
  Node count = 1;  ///< How many nodes to choose.
  /// Empty, or for each node a class from 0 or kUnlabelled. Any number of classes will do.
  std::vector<std::int32_t> labels{};
  Features features{};
};

struct SuggestOptions {
  std::uint64_t seed = 0;  ///< Picks the probes and the samples.
  Control control{};
};

struct SuggestResult {
  Status status = Status::kDone;
  /// Distinct nodes without a label, the most useful first. A stopped run has as many.
  std::vector<Node> nodes;
  /// What each adds to the labels and to the nodes before it, from 0 to 1. The scores never rise.
  std::vector<float> scores;
  /// The last so many nodes were drawn at random, with a preference for high degrees, and score 0.
  Node drawn = 0;
  Node given = 0;  ///< The nodes that have a label.
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
};

/// Throws UsageError for a count under 1, and InputError for one above the nodes without a label,
/// and for labels or features that do not fit the graph.
SuggestResult suggest(const PreparedGraph& graph, const SuggestProblem& problem,
                      const SuggestOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
SuggestResult suggest(const Graph& graph, const SuggestProblem& problem,
                      const SuggestOptions& options = {});

}  // namespace tgc
