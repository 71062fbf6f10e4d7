// Chooses a graph's writer, and says what its format loses.
#include <fmt/format.h>

#include <array>

#include "src/base/fingerprint.hpp"
#include "src/io/bytes/npy.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/node_names.hpp"
#include "src/io/parquet/arrow_process.hpp"
#include "src/io/write/graph_tables.hpp"
#include "tgc/error.hpp"
#include "tgc/export.hpp"
#include "tgc/graph_file.hpp"

namespace tgc {
namespace {

using Warnings = std::vector<std::string>;

/// With fewer columns, an array of edges could also be one with a row for each edge.
constexpr Offset kFewestArrayEdges = 4;

bool is_numbered_from(Node first, const NodeNames& names) {
  for (Node node = 0; node < names.size(); ++node) {
    if (io::parse_small_id(names[node]) != std::int64_t{first} + node) return false;
  }
  return true;
}

void warn_of_numbering(Warnings& warnings, std::string_view format, std::string_view what,
                       const NodeNames& names) {
  const Node first = io::first_number_in(format);
  if (is_numbered_from(first, names)) return;
  const Node last = names.size() - 1;
  warnings.push_back(fmt::format(
      "{} keeps no names: the {} {} to {} become {} to {}, in the order that "
      "results list them",
      format, what, io::shown(names.title(0)), io::shown(names.title(last)), first, first + last));
}

/// For a format that numbers each side by itself.
Warnings numbering_warnings(std::string_view format, const NodeNames& names) {
  Warnings warnings;
  warn_of_numbering(warnings, format, names.bipartite() ? "sources" : "nodes",
                    names.of_side(NodeSide::kSource));
  warn_of_numbering(warnings, format, "targets", names.of_side(NodeSide::kTarget));
  return warnings;
}

Warnings save_edge_list(OutputFile& file, const NamedGraph& named, char separator) {
  CsvWriter out(file, /*spreadsheet_safe=*/false, separator);
  write_graph(out, named.graph, named.names);
  if (!out.first_formula()) return {};
  return {fmt::format("a spreadsheet would run the name {} as a formula",
                      io::shown(*out.first_formula()))};
}

Warnings save_matrix(OutputFile& file, const NamedGraph& named, std::string_view format) {
  const Graph& graph = named.graph;
  const bool oblong = named.names.bipartite();
  const Node rows = named.names.of_side(NodeSide::kSource).size();
  const Node columns = oblong ? graph.nodes() - rows : rows;
  if (rows == 0 || columns == 0) {
    throw InputError("a matrix cannot hold a bipartite graph with an empty side; use .tgc");
  }
  (format == "mtx" ? io::write_matrix_market : io::write_npz)(file, graph, rows);
  Warnings warnings = numbering_warnings(format, named.names);
  const Offset entries = graph.edges() * (format == "npz" && !oblong ? 2 : 1);
  if (io::has_too_many_rows(std::max(rows, columns), entries)) {
    warnings.emplace_back("tgc does not read a matrix with so many empty rows; use .tgc or CSV");
  }
  return warnings;
}

Warnings save_metis(OutputFile& file, const NamedGraph& named) {
  io::write_metis(file, named.graph);
  Warnings warnings;
  warn_of_numbering(warnings, "metis", "nodes", named.names);
  if (named.names.bipartite()) {
    warnings.emplace_back("metis keeps no sides: the targets are numbered after the sources");
  }
  return warnings;
}

/// The nodes' ids, unless one is negative or is no integer that a Number holds exactly.
template <class Number>
std::optional<std::vector<Number>> numeric_ids(const NodeNames& names) {
  constexpr std::int64_t kExact = std::int64_t{1} << 53;
  std::vector<Number> ids(names.size());
  for (Node node = 0; node < names.size(); ++node) {
    const auto id = io::parse_long_id(names[node]);
    if (!id || *id < 0 || (std::is_floating_point_v<Number> && *id > kExact)) return {};
    ids[node] = static_cast<Number>(*id);
  }
  return ids;
}

/// A row of sources, one of targets, and for doubles one of weights.
template <class Number>
Warnings save_edge_array(OutputFile& file, const io::EdgeRows& edges, const NodeNames& names) {
  constexpr bool kWeighted = std::is_floating_point_v<Number>;
  constexpr std::int64_t kRows = kWeighted ? 3 : 2;
  constexpr std::size_t kPiece = 1 << 16;
  const auto ids = numeric_ids<Number>(names);
  const Node sources = names.of_side(NodeSide::kSource).size();
  const auto id = [&](Node node) -> Number {
    return ids ? (*ids)[node] : node - (node < sources ? 0 : sources);
  };
  file.write(io::npy_preamble(kWeighted ? "f8" : "i8", std::array{kRows, edges.size()}));
  std::vector<Number> piece;
  const auto flush = [&] {
    file.write(bytes_of<Number>(piece));
    piece.clear();
  };
  for (std::int64_t row = 0; row < kRows; ++row) {
    edges.for_each([&](Node source, Node target, double weight) {
      piece.push_back(row == 2 ? static_cast<Number>(weight) : id(row == 0 ? source : target));
      if (piece.size() == kPiece) flush();
    });
  }
  flush();
  Warnings warnings = ids ? Warnings() : numbering_warnings("npy", names);
  if (names.bipartite()) warnings.emplace_back("npy keeps no sides; read it with --bipartite");
  return warnings;
}

}  // namespace

Node io::first_number_in(std::string_view format) {
  return format == "mtx" || format == "metis" ? 1 : 0;
}

std::vector<std::string> save_graph(OutputFile& file, const NamedGraph& graph,
                                    std::string_view format) {
  io::check_names_fit(graph.graph, graph.names);
  if (graph.graph.nodes() == 0) throw InputError("the graph is empty: it has no nodes");
  if (format == "csv" || format == "edges") return save_edge_list(file, graph, ',');
  if (format == "tsv") return save_edge_list(file, graph, '\t');
  if (format == "mtx" || format == "npz") return save_matrix(file, graph, format);
  if (format == "metis") return save_metis(file, graph);
  if (format == "npy") {
    const io::EdgeRows edges(graph.graph, graph.names, kFewestArrayEdges);
    return edges.weighted() ? save_edge_array<double>(file, edges, graph.names)
                            : save_edge_array<std::int64_t>(file, edges, graph.names);
  }
  if (format == "tgc") {
    io::write_tgc(file, graph.graph, graph.names);
  } else if (format == "parquet") {
    io::write_parquet(file, "the graph's file", [&](io::TableWriter& out) {
      io::write_graph(out, graph.graph, graph.names);
    });
  } else if (format == "gexf" || format == "graphml") {
    export_graph(file, graph.graph, graph.names, {}, format);
  } else {
    throw UsageError(
        fmt::format("tgc writes a graph as csv, tsv, parquet, tgc, mtx, metis, npz, npy, gexf or "
                    "graphml, not {}",
                    io::shown(format)));
  }
  return {};
}

std::vector<std::string> save_graph(const std::filesystem::path& path, const Graph& graph,
                                    const NodeNames& names, std::string_view format) {
  const std::string chosen = format == "auto" ? format_of(path) : std::string(format);
  if (chosen == "parquet") io::require_pyarrow(path);
  OutputFile file(path);
  auto warnings = save_graph(file, {graph, names, {}, {}}, chosen);
  file.commit();
  return warnings;
}

}  // namespace tgc
