// Reads the numbers of a result: its flows, or one of its columns.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/io/bytes/text.hpp"
#include "src/io/table/table.hpp"
#include "tgc/io.hpp"

namespace tgc {
namespace {

constexpr std::array kFlowSchema{io::Column{io::kSourceNames}, io::Column{io::kTargetNames},
                                 io::Column{io::kFlowNames}};

/// For each node, where its edges to higher nodes end in edge order.
std::vector<Offset> ends_in_edge_order(const Graph& graph) {
  std::vector<Offset> ends(graph.nodes());
  Offset edges = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const auto others = graph.neighbours(node).nodes();
    ends[node] = edges += others.end() - std::ranges::upper_bound(others, node);
  }
  return ends;
}

}  // namespace

std::vector<double> read_flows(const std::filesystem::path& path, const NamedGraph& graph,
                               Readings* log) {
  const std::vector<Offset> ends = ends_in_edge_order(graph.graph);
  std::vector<double> flows(graph.graph.edges());
  std::vector<bool> listed(flows.size());
  const NodeSide far_side = graph.names.bipartite() ? NodeSide::kTarget : NodeSide::kSource;
  io::Table table(path, kFlowSchema);
  table.for_each_row([&](const io::RowCursor& row) {
    const Node source = row.node(0, graph.names, NodeSide::kSource);
    const Node target = row.node(1, graph.names, far_side);
    const auto [low, high] = std::minmax(source, target);
    const auto others = graph.graph.neighbours(low).nodes();
    const auto entry = std::ranges::lower_bound(others, high);
    const bool is_edge = entry != others.end() && *entry == high;
    const Offset edge = ends[low] - (others.end() - entry);
    if (!is_edge || listed[edge]) {
      row.fail(fmt::format("the pair {}, {} is {}", io::shown(row.text(0)), io::shown(row.text(1)),
                           is_edge ? "listed twice" : "not an edge of the graph"));
    }
    listed[edge] = true;
    flows[edge] = source < target ? row.number(2) : -row.number(2);
  });
  io::add_reading(log, table.reading());
  return flows;
}

std::vector<double> read_node_column(const std::filesystem::path& path, const NodeNames& names,
                                     std::string_view column) {
  const std::array schema{io::Column{io::kNodeNames}, io::Column{{&column, 1}}};
  io::Table table(path, schema, io::TableRequest::of(names));
  if (table.dialect().header.empty() || table.dialect().guessed) {
    io::fail_in(table.path(), fmt::format("the header must name a node and a {} column", column));
  }
  std::vector<double> values(names.size());
  std::vector<bool> listed(values.size());
  table.for_each_row([&](const io::RowCursor& row) {
    const Node node = row.node(0, names);
    if (listed[node]) row.fail(fmt::format("node {} is listed twice", io::shown(row.text(0))));
    listed[node] = true;
    values[node] = row.number(1);
  });
  if (const auto absent = std::find(listed.begin(), listed.end(), false); absent != listed.end()) {
    const auto node = static_cast<Node>(absent - listed.begin());
    io::fail_in(table.path(), fmt::format("node {} is missing", io::shown(names.title(node))));
  }
  return values;
}

}  // namespace tgc
