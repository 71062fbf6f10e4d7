#include "src/cluster/per_node/pagerank_push.hpp"

#include <algorithm>
#include <utility>

namespace tgc::all_nodes {

PageRankPush::PageRankPush(const Graph& graph, std::span<const double> degrees)
    : graph_(graph), degrees_(degrees), cells_(graph.nodes()), pushed_(graph.nodes()) {
  for (Node node = 0; node < graph.nodes(); ++node) {
    cells_[node].entries = static_cast<float>(graph.neighbours(node).size());
  }
}

void PageRankPush::start(Node seed, double alpha) {
  for (const Node node : touched_) cells_[node].waiting = 0;
  for (const Node node : reached_) pushed_[node] = 0;
  reached_.clear();
  touched_ = {seed};
  cells_[seed].waiting = 1;
  alpha_ = alpha;
}

void PageRankPush::spread(double reach, Pacer& pacer) {
  const auto least = static_cast<float>(1 / reach);
  const auto due = [least](const Cell& cell) { return cell.waiting > least * cell.entries; };
  std::vector<Node> wave;
  std::vector<Node> next;
  for (const Node node : touched_) {
    if (due(cells_[node])) wave.push_back(node);
  }
  // Most of a local solve is spent here, where Graph::neighbours(node) takes more instructions.
  const std::span<const Node> neighbours = graph_.neighbours();
  const std::span<const double> weights = graph_.weights();
  for (; !wave.empty(); wave.swap(next), next.clear()) {
    for (const Node node : wave) {
      if (!due(cells_[node])) continue;
      // A node that has pushed keeps a trace, so that it is not listed as touched again.
      const float mass = std::exchange(cells_[node].waiting, 1e-30F);
      if (pushed_[node] == 0) reached_.push_back(node);
      pushed_[node] += mass;
      const double per_weight = alpha_ * mass / std::max(degrees_[node], 1e-300);
      const Offset last = graph_.offsets()[node + 1];
      for (Offset entry = graph_.offsets()[node]; entry < last; ++entry) {
        Cell& cell = cells_[neighbours[entry]];
        const Cell before = cell;
        cell.waiting += static_cast<float>(per_weight * (weights.empty() ? 1 : weights[entry]));
        if (before.waiting == 0) touched_.push_back(neighbours[entry]);
        if (due(cell) != due(before)) next.push_back(neighbours[entry]);
      }
      if (pacer.stops_at(Pacer::kVisit * cells_[node].entries)) return;
    }
  }
}

}  // namespace tgc::all_nodes
