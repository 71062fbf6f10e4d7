// A graph's edges, labels and flows as tables. tgc/io.hpp describes them.
#pragma once

#include "src/io/write/table_writer.hpp"

namespace tgc::io {

/// Throws UsageError unless there is a name for each node, and each edge of a bipartite graph joins
/// a source to a target.
void check_names_fit(const Graph& graph, const NodeNames& names);

/// Whether each edge joins one of the first `sources` nodes to one of the others.
bool joins_two_sides(const Graph& graph, Node sources);

/// The rows of an edge list: each edge, and then a row of weight 0 for each node that has none.
/// That is a self loop, or in a bipartite graph a pair with the first node of the other side.
class EdgeRows {
 public:
  /// Both must outlive it. Such rows of the first node make up any shortfall from `fewest`.
  EdgeRows(const Graph& graph, const NodeNames& names, Offset fewest = 0);

  [[nodiscard]] Offset size() const { return graph_->edges() + isolated_ + padding_; }
  /// Whether the rows need their weights.
  [[nodiscard]] bool weighted() const {
    return !graph_->weights().empty() || (names_->bipartite() && size() > graph_->edges());
  }
  void for_each(const std::function<void(Node source, Node target, double weight)>& visit) const;

 private:
  const Graph* graph_;
  const NodeNames* names_;
  Node isolated_ = 0;
  Offset padding_ = 0;
};

void write_graph(TableWriter& out, const Graph& graph, const NodeNames& names);
void write_labels(TableWriter& out, const Labels& labels, const NodeNames& names);
void write_flows(TableWriter& out, const Graph& graph, const NodeNames& names,
                 std::span<const double> flows);

}  // namespace tgc::io
