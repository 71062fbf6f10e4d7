// Chooses a graph's reader or writer.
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

constexpr auto kReadFormats = std::to_array<std::string_view>(
    {"auto", "edges", "csv", "tsv", "spaces", "mtx", "metis", "npz", "tgc"});

/// By the file's signature, and failing that by its ending. "auto" stands for an edge list.
std::string detect_format(io::InputFile& file) {
  std::string_view head = file.peek(io::kChunkBytes);
  if (head.starts_with(io::kTgcMagic.substr(0, 4))) return "tgc";
  if (head.starts_with(io::kZipMagic)) return "npz";
  if (head.starts_with(io::kByteOrderMark)) head.remove_prefix(io::kByteOrderMark.size());
  if (io::has_matrix_banner(head)) return "mtx";
  const std::string format = format_of(file.path());
  // Edge lists are called .graph too.
  if (format == "metis" && io::has_metis_header(head)) return "metis";
  return format == "tgc" || format == "npz" || format == "mtx" ? format : "auto";
}

NamedGraph read_guessed_metis(io::InputFile file, Merge merge) {
  try {
    return io::read_metis(std::move(file), merge);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} (read as METIS; for an edge list, use --format edges)", error.what()));
  }
}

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

NamedGraph read_graph(const std::filesystem::path& path, const ReadOptions& options,
                      Readings* /*log*/) {
  if (std::ranges::find(kReadFormats, options.format) == kReadFormats.end()) {
    throw UsageError(fmt::format("the format must be one of {}, not {}; Python takes others",
                                 fmt::join(kReadFormats, ", "), io::shown(options.format)));
  }
  io::InputFile file(path, options.progress);
  const bool guessed = options.format == "auto";
  const std::string format = guessed ? detect_format(file) : options.format;
  NamedGraph result;
  if (format == "tgc") {
    result = io::read_tgc(std::move(file));
  } else if (format == "npz") {
    result = io::read_npz(std::move(file), options.merge);
  } else if (format == "mtx") {
    result = io::read_matrix_market(std::move(file), options.merge);
  } else if (format == "metis") {
    result = (guessed ? read_guessed_metis : io::read_metis)(std::move(file), options.merge);
  } else {
    return io::read_edge_list(std::move(file), options);
  }
  if (!options.nodes.empty()) io::add_listed_nodes(result, options.nodes);
  return result;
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
