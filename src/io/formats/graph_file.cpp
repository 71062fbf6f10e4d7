// Chooses a graph's writer.
#include "tgc/graph_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "src/io/bytes/chunks.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/node_names.hpp"
#include "tgc/error.hpp"
#include "tgc/export.hpp"

namespace tgc {
namespace {

/// These stand for themselves. Those that tgc cannot write are listed so that no CSV is written
/// under their name.
constexpr auto kFormatEndings = std::to_array<std::string_view>(
    {"tgc", "mtx", "metis", "npz", "tsv", "gml", "graphml", "gexf", "npy", "parquet", "xlsx"});

bool is_numbered_from(Node first, const NodeNames& names) {
  for (Node node = 0; node < names.size(); ++node) {
    if (io::parse_small_id(names[node]) != std::int64_t{first} + node) return false;
  }
  return true;
}

std::vector<std::string> save_edge_list(OutputFile& file, const NamedGraph& named, char separator) {
  CsvWriter out(file, /*spreadsheet_safe=*/false, separator);
  write_graph(out, named.graph, named.names);
  if (!out.first_formula()) return {};
  return {fmt::format("a spreadsheet would run the name {} as a formula",
                      io::shown(*out.first_formula()))};
}

}  // namespace

std::string format_of(const std::filesystem::path& path) {
  std::string ending = (path.extension() == ".gz" ? path.stem() : path).extension().string();
  ending = io::lower_case(ending.erase(0, 1));
  if (ending == "graph" || ending == "mgraph") return "metis";
  return std::ranges::find(kFormatEndings, ending) != kFormatEndings.end() ? ending : "csv";
}

std::vector<std::string> save_graph(OutputFile& file, const NamedGraph& graph,
                                    std::string_view format) {
  const Node nodes = graph.graph.nodes();
  if (graph.names.size() != nodes) {
    throw UsageError(fmt::format("expected {} names, got {}", nodes, graph.names.size()));
  }
  if (nodes == 0) throw InputError("the graph is empty: it has no nodes");
  if (format == "csv" || format == "edges") return save_edge_list(file, graph, ',');
  if (format == "tsv") return save_edge_list(file, graph, '\t');
  if (format == "tgc") {
    io::write_tgc(file, graph.graph, graph.names);
    return {};
  }
  if (format == "gexf" || format == "graphml") {
    export_graph(file, graph.graph, graph.names, {}, format);
    return {};
  }
  if (format == "mtx") {
    io::write_matrix_market(file, graph.graph);
  } else if (format == "metis") {
    io::write_metis(file, graph.graph);
  } else if (format == "npz") {
    io::write_npz(file, graph.graph);
  } else {
    throw UsageError(
        fmt::format("tgc writes a graph as csv, tsv, tgc, mtx, metis, npz, gexf or graphml, not {}",
                    io::shown(format)));
  }

  std::vector<std::string> warnings;
  const Node first = format == "npz" ? 0 : 1;
  if (!is_numbered_from(first, graph.names)) {
    warnings.push_back(
        fmt::format("{} keeps no names: the nodes {} to {} become {} to {}, in the order that "
                    "results list them",
                    format, io::shown(graph.names[0]), io::shown(graph.names[nodes - 1]), first,
                    first + nodes - 1));
  }
  const Offset entries = graph.graph.edges() * (format == "npz" ? 2 : 1);
  if (format != "metis" && io::matrix_fault(nodes, nodes, entries)) {
    warnings.emplace_back("tgc does not read a matrix with so many empty rows; use .tgc or CSV");
  }
  return warnings;
}

std::vector<std::string> save_graph(const std::filesystem::path& path, const Graph& graph,
                                    const NodeNames& names, std::string_view format) {
  OutputFile file(path);
  auto warnings = save_graph(file, {graph, names, {}, {}},
                             format == "auto" ? format_of(path) : std::string(format));
  file.commit();
  return warnings;
}

}  // namespace tgc
