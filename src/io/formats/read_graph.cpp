// Chooses a graph's reader.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/edge_arrays.hpp"
#include "src/io/formats/edge_records.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"
#include "tgc/graph_file.hpp"

namespace tgc {
namespace {

constexpr auto kReadFormats =
    std::to_array<std::string_view>({"auto", "edges", "csv", "tsv", "spaces", "parquet",
                                     "edge-index", "matrix", "mtx", "metis", "npz", "tgc"});

bool is_table_format(std::string_view format) {
  return format != "tgc" && format != "npz" && format != "mtx" && format != "metis";
}

/// By the file's signature, and failing that by its ending. "auto" stands for a table.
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

NamedGraph read_guessed_metis(io::InputFile file, const ReadOptions& options) {
  try {
    return io::read_metis(std::move(file), options);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} (read as METIS; for an edge list, use --format edges)", error.what()));
  }
}

NamedGraph read_graph_format(io::InputFile file, const std::string& format,
                             const ReadOptions& options, Readings* log) {
  const std::string path = file.path();
  const auto option = [&](const char* name) {
    return io::spell_option(options.table.keywords, name);
  };
  if (!options.table.columns.empty() || options.table.header != HasHeader::kAuto) {
    throw UsageError(fmt::format("{} and {} describe a table, but {} has the format {}",
                                 option("columns"), option("header"), path, format));
  }
  Reading reading{path, format};
  NamedGraph result;
  if (format == "tgc") {
    result = io::read_tgc(std::move(file));
    if (options.bipartite && !result.names.bipartite()) {
      io::fail_in(path, fmt::format("this graph was saved without {}; convert its edges again",
                                    option("bipartite")));
    }
  } else if (format == "npz") {
    result = io::read_npz(std::move(file), options, reading);
  } else if (format == "mtx") {
    result = io::read_matrix_market(std::move(file), options, reading);
  } else {
    result =
        (options.format == "auto" ? read_guessed_metis : io::read_metis)(std::move(file), options);
  }
  io::add_reading(log, std::move(reading), result.warnings);
  return result;
}

std::size_t longest_row(const ReadOptions& options) {
  return options.format == "edge-index" ? io::kLongestIndexRow : io::kMaxRecordBytes;
}

NamedGraph read_graph_table(io::TableInput input, const ReadOptions& options, Readings* log) {
  if (options.format != "matrix" && options.format != "edge-index") {
    return io::read_edge_list(std::move(input), options, log);
  }
  if (!options.table.columns.empty()) {
    throw UsageError(fmt::format("{} does not apply to the format {}",
                                 io::spell_option(options.table.keywords, "columns"),
                                 options.format));
  }
  return (options.format == "matrix" ? io::read_dense_matrix : io::read_edge_index)(
      std::move(input), options, log);
}

NamedGraph read_edge_array(io::InputFile file, const ReadOptions& options, Readings* log) {
  const io::NpyArray array(file.read_all(), file.path());
  std::vector<std::string> warnings;
  const bool transposed = io::has_edges_in_columns(array, options, warnings);
  NamedGraph result = io::read_edge_list(
      io::TableInput(io::array_columns(array, transposed, options.progress)), options, log);
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());
  return result;
}

/// OGB numbers the nodes from 0, and a file of its own counts them, since some may have no edge.
NamedGraph read_ogb(const std::filesystem::path& edges, const ReadOptions& options, Readings* log) {
  NamedGraph result = read_graph_table(io::TableInput(edges, options.progress), options, log);
  const auto counts = io::ogb_file(edges.parent_path(), "num-node-list");
  if (!counts) return result;
  static constexpr auto kCountRole = std::to_array<std::string_view>({"count"});
  static constexpr std::array kSchema{io::Column{kCountRole}};
  std::optional<Node> nodes;
  io::Table(*counts, kSchema).for_each_row([&](const io::RowCursor& row) {
    if (nodes) row.fail("this data set holds several graphs, and tgc reads one");
    nodes = io::parse_small_id(row.name(0));
    if (!nodes || *nodes > kMaxNodes || io::has_too_many_rows(*nodes, result.counts.records)) {
      row.fail(fmt::format("{} cannot be the number of nodes of {} edges", io::shown(row.name(0)),
                           result.counts.records));
    }
  });
  if (!nodes) io::fail_in(counts->string(), "the file is empty: it has no number of nodes");
  io::add_listed_nodes(result, NodeNames(*nodes));
  if (result.names.size() > *nodes && !options.bipartite) {
    io::fail_in(edges.string(), fmt::format("some ids are not among the {} nodes of {}", *nodes,
                                            counts->filename().string()));
  }
  return result;
}

NamedGraph read_any_graph(const std::filesystem::path& path, const ReadOptions& options,
                          Readings* log) {
  if (std::error_code unknown;
      is_table_format(options.format) && std::filesystem::is_directory(path, unknown)) {
    if (const auto edges = io::ogb_file(path, "edge")) return read_ogb(*edges, options, log);
    return read_graph_table(io::TableInput(path, options.progress), options, log);
  }
  io::InputFile file(path, options.progress);
  const std::string format = options.format == "auto" ? detect_format(file) : options.format;
  if (!is_table_format(format)) return read_graph_format(std::move(file), format, options, log);
  if (format != "matrix" && file.peek(io::kNpyMagic.size()) == io::kNpyMagic) {
    return read_edge_array(std::move(file), options, log);
  }
  return read_graph_table(io::TableInput(std::move(file), options.progress, longest_row(options)),
                          options, log);
}

}  // namespace

NamedGraph read_graph(const std::filesystem::path& path, const ReadOptions& options,
                      Readings* log) {
  if (std::ranges::find(kReadFormats, options.format) == kReadFormats.end()) {
    throw UsageError(fmt::format("the format must be one of {}, not {}; Python takes others",
                                 fmt::join(kReadFormats, ", "), io::shown(options.format)));
  }
  NamedGraph result = read_any_graph(path, options, log);
  if (options.nodes.empty()) return result;
  io::add_listed_nodes(
      result, io::read_node_list(options.nodes, result.names.bipartite(), log, result.warnings));
  if (result.names.size() == 0)
    io::fail_at(path.string(), 1, "the file is empty: it lists no edges");
  return result;
}

}  // namespace tgc
