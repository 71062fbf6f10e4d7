#include "src/cluster/sets/finish.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/sparse_sums.hpp"
#include "src/cluster/sets/overlap.hpp"
#include "src/cluster/sets/ranking.hpp"

namespace tgc::all_nodes {
namespace {

/// The nodes that a piece and a cluster share. All of them lie in the same sets.
struct Cell {
  std::int32_t cluster;
  Node nodes;
  double sum = 0;  ///< Of the Jaccard indices of those sets with the cluster, for each vote.
  Node votes = 0;
};

class Cells {
 public:
  Cells(const PartMembers& pieces, Node count, const AllNodesResult& result)
      : of_node_(result.clusters.size()) {
    // For each cluster its latest cell, which belongs to the piece at hand unless it is too early.
    std::vector<Node> latest(result.sizes.size(), -1);
    starts_.reserve(count + 1);
    for (Node piece = 0; piece < count; ++piece) {
      for (const Node node : pieces[piece]) {
        Node& cell = latest[result.clusters[node]];
        if (cell < starts_.back()) {
          cell = static_cast<Node>(cells_.size());
          cells_.push_back({result.clusters[node], 0});
        }
        ++cells_[cell].nodes;
        of_node_[node] = cell;
      }
      starts_.push_back(static_cast<Node>(cells_.size()));
    }
  }

  template <class Use>
  void each_in(const SeedSet& set, Use use) {
    for (const Node piece : set.nodes) {
      for (Node cell = starts_[piece]; cell < starts_[piece + 1]; ++cell) use(cells_[cell]);
    }
  }
  [[nodiscard]] const Cell& of(Node node) const { return cells_[of_node_[node]]; }

 private:
  std::vector<Cell> cells_;
  std::vector<Node> starts_{0};  ///< Of each piece's cells.
  std::vector<Node> of_node_;
};

std::vector<float> agreement_of(const Graph& graph, Cells cells, const AllNodesResult& result) {
  SparseSums shared(result.sizes.size());
  for (const SeedSet& set : result.sets) {
    shared.clear();
    double size = 0;
    cells.each_in(set, [&](const Cell& cell) {
      shared.add(cell.cluster, cell.nodes);
      size += cell.nodes;
    });
    cells.each_in(set, [&](Cell& cell) {
      cell.sum += set.votes * jaccard(shared[cell.cluster], size, result.sizes[cell.cluster]);
      cell.votes += set.votes;
    });
  }
  std::vector<float> agreement(graph.nodes());
#pragma omp parallel for if (graph.nodes() > 50'000)
  for (Node node = 0; node < graph.nodes(); ++node) {
    const Cell& cell = cells.of(node);
    agreement[node] =
        graph.neighbours(node).empty() ? 1 : static_cast<float>(cell.sum / std::max(cell.votes, 1));
  }
  return agreement;
}

}  // namespace

void spell_out(std::vector<SeedSet>& sets, const PartMembers& pieces) {
  for (SeedSet& set : sets) {
    std::vector<Node> nodes;
    std::vector<Offset> starts{0};
    for (const Node piece : set.nodes) starts.push_back(starts.back() + std::ssize(pieces[piece]));
    nodes.reserve(starts.back());
    for (const Node piece : set.nodes)
      nodes.insert(nodes.end(), pieces[piece].begin(), pieces[piece].end());
    // Each piece is in order, so merging them in pairs sorts the set.
    const Offset runs = std::ranges::is_sorted(nodes) ? 1 : std::ssize(set.nodes);
    for (Offset width = 1; width < runs; width *= 2) {
      for (Offset run = 0; run + width < runs; run += 2 * width) {
        std::inplace_merge(nodes.begin() + starts[run], nodes.begin() + starts[run + width],
                           nodes.begin() + starts[std::min(run + 2 * width, runs)]);
      }
    }
    set.nodes = std::move(nodes);
  }
}

void finish_result(const Graph& graph, const Partition& pieces, bool keeps_sets,
                   AllNodesResult& result) {
  result.sizes = number_by_size(result.clusters, graph.nodes());
  std::erase(result.sizes, 0);
  const Node count = pieces.empty() ? 0 : std::ranges::max(pieces) + 1;
  const PartMembers members(pieces, count);
  result.agreement = agreement_of(graph, {members, count, result}, result);
  result.distinct_sets = std::ssize(result.sets);
  if (!keeps_sets) result.sets = {};
  rank_sets(result.sets);
  spell_out(result.sets, members);
}

}  // namespace tgc::all_nodes
