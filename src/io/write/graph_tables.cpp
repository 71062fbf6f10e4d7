#include "src/io/write/graph_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tgc/error.hpp"

namespace tgc {
namespace io {
namespace {

void check_written_count(std::string_view what, std::size_t given, Offset wanted) {
  if (static_cast<Offset>(given) == wanted) return;
  throw UsageError(fmt::format("expected {} {}, got {}", wanted, what, given));
}

/// `third` is the title of a column of numbers, or empty.
void start_edge_table(TableWriter& out, const NodeNames& names, const std::string& third) {
  const CellType ids = type_of(names);
  const std::array<Heading, 3> all{{{"source", ids}, {"target", ids}, {third, CellType::kDouble}}};
  out.start(std::span(all).first(third.empty() ? 2 : 3));
}

}  // namespace

bool joins_two_sides(const Graph& graph, Node sources) {
  for (Node node = 0; node < graph.nodes(); ++node) {
    const Offset start = graph.offsets()[node];
    const Offset end = graph.offsets()[node + 1];
    if (start == end) continue;
    const Node nearest = graph.neighbours()[node < sources ? start : end - 1];
    if ((node < sources) == (nearest < sources)) return false;
  }
  return true;
}

void check_names_fit(const Graph& graph, const NodeNames& names) {
  check_written_count("names", names.size(), graph.nodes());
  if (names.bipartite() && !joins_two_sides(graph, names.of_side(NodeSide::kSource).size())) {
    throw UsageError("the names have two sides, and an edge joins two nodes of one side");
  }
}

EdgeRows::EdgeRows(const Graph& graph, const NodeNames& names, Offset fewest)
    : graph_(&graph), names_(&names) {
  check_names_fit(graph, names);
  for (Node node = 0; node < graph.nodes(); ++node) isolated_ += graph.neighbours(node).empty();
  padding_ = std::max<Offset>(fewest - size(), 0);
  if (names.bipartite() && isolated_ > 0 && names.side(0) == names.side(names.size() - 1)) {
    throw InputError("an edge list cannot hold a bipartite graph with an empty side; use .tgc");
  }
}

void EdgeRows::for_each(const std::function<void(Node, Node, double)>& visit) const {
  graph_->for_each_edge(std::cref(visit));
  const Node first_target = names_->of_side(NodeSide::kSource).size();
  const auto mention = [&](Node node) {
    if (!names_->bipartite()) return visit(node, node, 0);
    node < first_target ? visit(node, first_target, 0) : visit(0, node, 0);
  };
  for (Node node = 0; node < graph_->nodes(); ++node) {
    if (graph_->neighbours(node).empty()) mention(node);
  }
  for (Offset row = 0; row < padding_; ++row) mention(0);
}

void write_graph(TableWriter& out, const Graph& graph, const NodeNames& names) {
  const EdgeRows rows(graph, names);
  const bool weighted = rows.weighted();
  start_edge_table(out, names, weighted ? "weight" : "");
  rows.for_each([&](Node source, Node target, double weight) {
    out.put(names[source]);
    out.put(names[target]);
    if (weighted) out.put(weight);
    out.end_row();
  });
}

void write_labels(TableWriter& out, const Labels& labels, const NodeNames& names) {
  check_written_count("labels", labels.of_node.size(), names.size());
  NodeRows rows(out, names, {{"label", type_of(labels.classes)}});
  for (Node node = 0; node < names.size(); ++node) {
    const std::int32_t label = labels.of_node[node];
    if (label != kUnlabelled) rows.add(node, labels.classes.at(label));
  }
}

void write_flows(TableWriter& out, const Graph& graph, const NodeNames& names,
                 std::span<const double> flows) {
  check_names_fit(graph, names);
  check_written_count("flows", flows.size(), graph.edges());
  start_edge_table(out, names, "flow");
  std::size_t edge = 0;
  graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
    const double flow = flows[edge++];
    if (flow != 0) out.add_row(names[low], names[high], flow);
  });
}

}  // namespace io

void write_graph(CsvWriter& out, const Graph& graph, const NodeNames& names) {
  io::CsvTable table(out);
  io::write_graph(table, graph, names);
}

void write_labels(CsvWriter& out, const Labels& labels, const NodeNames& names) {
  io::CsvTable table(out);
  io::write_labels(table, labels, names);
}

void write_flows(CsvWriter& out, const Graph& graph, const NodeNames& names,
                 std::span<const double> flows) {
  io::CsvTable table(out);
  io::write_flows(table, graph, names, flows);
}

}  // namespace tgc
