#include "tgc/match_features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/base/graph/add_nodes.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/node_names.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

constexpr const char* kUnsortedNames = "features are matched only with names that are sorted";

/// `id_of_row` holds places in `ids`, each once.
MatchedFeatures join_rows(const NamedGraph& graph, const Points& rows, const NodeNames& ids,
                          std::span<const Node> id_of_row) {
  if (!io::are_sorted(graph.names)) throw UsageError(kUnsortedNames);
  const auto [names, old_nodes, node_of_id] = io::join_names(graph.names, ids);

  MatchedFeatures matched;
  matched.added_nodes = names.size() - graph.names.size();
  matched.nodes_without = names.size() - rows.size();
  if (matched.added_nodes == rows.size() && graph.names.size() > 0) {
    throw InputError(
        fmt::format("no id of the features, such as {}, is that of a node of the graph, such as {}",
                    io::shown(ids[id_of_row[0]]), io::shown(graph.names[0])));
  }
  std::vector<Node> row_of_node(names.size(), kNoRow);
  for (Node row = 0; row < rows.size(); ++row) row_of_node[node_of_id[id_of_row[row]]] = row;
  if (matched.added_nodes > 0 && matched.nodes_without > 0) {
    const auto lacking = std::ranges::find(row_of_node, kNoRow) - row_of_node.begin();
    matched.warnings.push_back(fmt::format(
        "{} of the graph's nodes, such as {}, have no features, while {} rows add nodes; check "
        "that both spell and number their ids alike",
        matched.nodes_without, io::shown(names.title(static_cast<Node>(lacking))),
        matched.added_nodes));
  }
  if (matched.nodes_without == 0 && std::ranges::is_sorted(row_of_node)) row_of_node = {};
  matched.features = Features(rows, std::move(row_of_node));
  matched.input = graph;
  if (matched.added_nodes > 0) {
    matched.input.graph = add_nodes(graph.graph, old_nodes, names.size());
    matched.input.names = names;
  }
  return matched;
}

/// Throws unless each node is named by one of the `rows` numbers from `first`.
void require_rows(const NodeNames& names, Node first, Node rows) {
  if (names.size() == 0) return;
  const std::string lowest = names[0];
  const std::string highest = names[names.size() - 1];
  for (Node node = 0; !io::all_small_ids(names) && node < names.size(); ++node) {
    const std::string name = names[node];
    if (io::is_canonical_integer(name) && !name.starts_with('-')) continue;
    throw InputError(fmt::format(
        "the rows have no ids, so nodes must be named by row numbers, but one is named {}; give "
        "the features as a table with a column of ids",
        io::shown(name)));
  }
  const std::optional<Node> last = io::parse_small_id(highest);
  if (last && *last - first < rows) return;
  const bool fits_from_one = first == 0 && lowest != "0" && last == rows;
  throw InputError(fmt::format(
      "node {} is beyond the last row: there are {} rows, for the nodes {} to {}{}", highest, rows,
      first, rows - 1 + first,
      fits_from_one ? "; if the graph numbers its nodes from 1, number them from 0, or give the "
                      "features as a table with a column of ids"
                    : ""));
}

void require_some(const Points& rows) {
  if (rows.size() == 0) throw InputError("the features have no rows");
}

}  // namespace

MatchedFeatures match_features(const NamedGraph& graph, const Points& rows) {
  require_some(rows);
  if (!io::are_sorted(graph.names)) throw UsageError(kUnsortedNames);
  const NodeNames sources = graph.names.of_side(NodeSide::kSource);
  const io::Numbering numbering = io::numbering_of(graph.names);
  const bool inferred = numbering == io::Numbering::kForgotten && sources.size() == rows.size();
  const Node first = numbering == io::Numbering::kFromOne || inferred ? 1 : 0;
  require_rows(sources, first, rows.size());

  MatchedFeatures matched;
  if (graph.names.size() == rows.size() && !graph.names.bipartite()) {
    matched.input = graph;
    matched.features = Features(rows);
  } else {
    std::vector<Node> in_order(rows.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    matched = join_rows(graph, rows, io::numbered_from(first, rows.size()), in_order);
  }
  if (inferred) {
    matched.warnings.push_back(fmt::format(
        "the graph's nodes are 1 to {}, so the first row is taken as that of node 1", rows.size()));
  } else if (first == 0 && !graph.names.find("0")) {
    matched.warnings.emplace_back(
        "the first row adds the node 0; if it is that of node 1, number the graph's nodes from 0, "
        "or give the features as a table with a column of ids");
  }
  return matched;
}

MatchedFeatures match_features(const NamedGraph& graph, const Points& rows,
                               const NumberedIds& ids) {
  require_some(rows);
  if (std::ssize(ids.nodes) != rows.size()) {
    throw InputError(fmt::format("there are {} ids for {} rows", ids.nodes.size(), rows.size()));
  }
  std::vector<Node> row_of_id(ids.names.size(), kNoRow);
  for (Node row = 0; row < rows.size(); ++row) {
    const Node id = ids.nodes[row];
    if (id < 0 || id >= ids.names.size()) {
      throw InputError(fmt::format("the id of row {} is not among the names", row));
    }
    if (const Node earlier = std::exchange(row_of_id[id], row); earlier != kNoRow) {
      throw InputError(fmt::format("rows {} and {} (from 0) have the same id {}", earlier, row,
                                   io::shown(ids.names[id])));
    }
  }
  if (ids.names.size() != rows.size()) {
    throw InputError(fmt::format("there are {} names for {} rows", ids.names.size(), rows.size()));
  }
  return join_rows(graph, rows, ids.names, ids.nodes);
}

}  // namespace tgc
