// Planted problems for the tests of probabilities, audits and reruns.
#pragma once

#include <random>

#include "src/base/run/prepared_state.hpp"
#include "tests/label/labelling.hpp"
#include "tests/support/checking_device.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {

struct Planted {
  Planted(Generated generated, Node per_class, std::uint64_t seed = 0)
      : graph(std::move(generated.graph)),
        truth(generated.truth.of_node),
        problem{sample_labels_per_class(generated.truth, per_class, seed).of_node,
                static_cast<std::int32_t>(generated.truth.classes.size())} {}

  /// The share that is right of the nodes with that status.
  [[nodiscard]] double right(const Labelling& result,
                             NodeStatus status = NodeStatus::kInferred) const {
    double hits = 0;
    double count = 0;
    for (std::size_t node = 0; node < truth.size(); ++node) {
      if (result.node_status[node] != status) continue;
      ++count;
      hits += result.labels[node] == truth[node] ? 1 : 0;
    }
    return hits / count;
  }

  Graph graph;
  std::vector<std::int32_t> truth;
  LabelProblem problem;
};

inline void join(EdgeList& edges, Node source, Node target) {
  edges.sources.push_back(source);
  edges.targets.push_back(target);
}

inline EdgeList edges_of(const Graph& graph) {
  EdgeList edges;
  graph.for_each_edge([&](Node low, Node high, double /*weight*/) { join(edges, low, high); });
  return edges;
}

/// The class 1 is a tight group of `rare` nodes. The others are joined at random, and the last node
/// is a hub that a third of all nodes touch, and the whole group.
inline Generated rare_group(Node nodes, Node rare, std::uint64_t seed = 0) {
  std::mt19937_64 random(seed);
  const auto any = [&](Node count) { return static_cast<Node>(random() % count); };
  EdgeList edges;
  Labels truth{{"0", "1"}, std::vector<std::int32_t>(nodes)};
  for (Node node = 0; node < nodes - 1; ++node) {
    truth.of_node[node] = node < rare ? 1 : 0;
    for (int count = 0; count < (node < rare ? 5 : 2); ++count) {
      join(edges, node, any(node < rare ? rare : nodes));
    }
    if (node < rare || node % 3 == 0) join(edges, node, nodes - 1);
  }
  return {Graph::from_edges(nodes, edges), truth, {}};
}

inline Control with_no_time() {
  Control control;
  control.time_limit = 0;
  return control;
}

/// On a device that throws at a race, or at a read of what was never written.
inline PreparedGraph checked_for_races(const Graph& graph) {
  return PreparedGraph(std::make_shared<PreparedGraph::State>(
      graph, std::make_shared<CheckingDevice>(true), "a test"));
}

}  // namespace tgc::test
