#include "src/io/formats/formats.hpp"

#include <fmt/format.h>

#include <utility>

#include "src/base/graph/degree_overflow.hpp"
#include "src/io/bytes/text.hpp"

namespace tgc::io {

std::optional<std::string> beyond_limits(std::int64_t nodes, std::int64_t edges) {
  if (nodes > kMaxNodes) {
    return fmt::format("the header claims {} nodes, and the limit is {}", nodes, kMaxNodes);
  }
  if (edges > kMaxEdges) {
    return fmt::format("the header claims {} edges, and the limit is {}", edges, kMaxEdges);
  }
  return std::nullopt;
}

bool has_too_many_rows(std::int64_t rows, std::int64_t entries) {
  constexpr std::int64_t kFreeRows = 1'000'000;
  constexpr std::int64_t kRowsAnEntry = 100;
  return rows > kFreeRows + kRowsAnEntry * entries;
}

std::optional<std::string> matrix_fault(std::int64_t rows, std::int64_t columns,
                                        std::int64_t entries) {
  if (rows != columns) {
    return fmt::format("the matrix is {} x {}, and a graph's must be square", rows, columns);
  }
  if (rows <= 0) return "the matrix is empty: it has no rows";
  if (auto cause = beyond_limits(rows, entries)) return cause;
  if (has_too_many_rows(rows, entries)) {
    return fmt::format(
        "the header claims {} nodes for only {} entries; if it is right, use an edge list", rows,
        entries);
  }
  return std::nullopt;
}

EdgeList reserved_records(Offset count, bool weighted) {
  EdgeList edges;
  edges.sources.reserve(count);
  edges.targets.reserve(count);
  if (weighted) edges.weights.reserve(count);
  return edges;
}

void append(EdgeList& all, const EdgeList& part) {
  all.sources.insert(all.sources.end(), part.sources.begin(), part.sources.end());
  all.targets.insert(all.targets.end(), part.targets.begin(), part.targets.end());
  all.weights.insert(all.weights.end(), part.weights.begin(), part.weights.end());
}

NamedGraph named_graph(const NodeNames& names, EdgeList edges, Merge merge, std::string_view path) {
  try {
    EdgeCounts counts;
    const Graph graph = Graph::from_edges(names.size(), std::move(edges), merge, &counts);
    return {graph, names, counts, {}};
  } catch (const DegreeOverflow& overflow) {
    fail_in(path, DegreeOverflow::message(shown(names[overflow.node()])));
  }
}

}  // namespace tgc::io
