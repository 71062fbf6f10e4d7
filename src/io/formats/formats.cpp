#include "src/io/formats/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/base/fingerprint.hpp"
#include "src/base/graph/degree_overflow.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/node_names.hpp"

namespace tgc::io {
namespace {

std::optional<std::string> shape_fault(std::int64_t rows, std::int64_t columns,
                                       const ReadOptions& options) {
  if (rows != columns && !options.bipartite) {
    return fmt::format(
        "the matrix is {} x {}, and a graph's must be square; if its rows and its columns are "
        "different nodes, use {}",
        rows, columns, options.table.keywords ? "bipartite=True" : "--bipartite");
  }
  if (rows <= 0) return "the matrix is empty: it has no rows";
  if (columns <= 0) return "the matrix is empty: it has no columns";
  return std::nullopt;
}

}  // namespace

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
                                        std::int64_t entries, const ReadOptions& options) {
  if (auto cause = shape_fault(rows, columns, options)) return cause;
  // Each side is checked first, so that their sum cannot overflow.
  if (auto cause = beyond_limits(std::max(rows, columns), entries)) return cause;
  const std::int64_t nodes = options.bipartite ? rows + columns : rows;
  if (auto cause = beyond_limits(nodes, entries)) return cause;
  if (has_too_many_rows(nodes, entries)) {
    return fmt::format(
        "the header claims {} nodes for only {} entries; if it is right, use an edge list", nodes,
        entries);
  }
  return std::nullopt;
}

bool is_mirrored(const EdgeList& entries) {
  const Offset count = std::ssize(entries.sources);
  std::uint64_t marks = 0;
#pragma omp parallel for reduction(+ : marks) if (count > 100'000)
  for (Offset at = 0; at < count; ++at) {
    const double weight = entries.weights.empty() ? 1 : entries.weights[at];
    if (weight != 0) marks += mirror_mark(entries.sources[at], entries.targets[at], weight);
  }
  return marks == 0;
}

NamedGraph matrix_graph(Node first, Node rows, Node columns, EdgeList entries,
                        const ReadOptions& options, Reading& reading, std::string_view path) {
  if (const auto cause = shape_fault(rows, columns, options)) fail_in(path, *cause);
  const Numbering numbering = first == 1 ? Numbering::kFromOne : Numbering::kPlain;
  NodeNames names = numbered_from(first, rows, numbering);
  reading.symmetric = !options.bipartite && is_mirrored(entries);
  if (options.bipartite) {
    names = NodeNames(names, numbered_from(first, columns, numbering));
    for (Node& column : entries.targets) column += rows;
  }
  return named_graph(names, std::move(entries), options.merge, path);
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
