// The reader and the writer of each graph format, and what they share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/io/bytes/input_file.hpp"
#include "tgc/io.hpp"
#include "tgc/points.hpp"

namespace tgc::io {

inline constexpr std::string_view kTgcMagic = "\x89TGC\r\n\x1A\n";
inline constexpr std::string_view kZipMagic = "PK\x03\x04";

/// `options.format` must be "auto", "edges", "csv", "tsv" or "spaces".
NamedGraph read_edge_list(InputFile file, const ReadOptions& options);
NamedGraph read_matrix_market(InputFile file, Merge merge);
NamedGraph read_metis(InputFile file, Merge merge);
NamedGraph read_npz(InputFile file, Merge merge);
NamedGraph read_tgc(InputFile file);

/// From SciPy's sparse matrix, or from an archive of one dense array.
Points read_npz_points(InputFile file);

void write_matrix_market(OutputFile& file, const Graph& graph);
void write_metis(OutputFile& file, const Graph& graph);
void write_npz(OutputFile& file, const Graph& graph);
void write_tgc(OutputFile& file, const Graph& graph, const NodeNames& names);

/// Whether the text starts with Matrix Market's banner.
bool has_matrix_banner(std::string_view head);

/// Whether the first line that is no METIS comment holds only digits and blanks.
bool has_metis_header(std::string_view head);

/// Whether the text has the shape of a METIS graph. That format has no signature, and its lines can
/// pass for edges.
bool has_metis_shape(std::string_view head);

/// Why a header's counts are beyond tgc's limits, if they are.
std::optional<std::string> beyond_limits(std::int64_t nodes, std::int64_t edges);

/// An empty row takes memory but no room in the file, so a few bytes could ask for gigabytes.
bool has_too_many_rows(std::int64_t rows, std::int64_t entries);

/// Why a matrix cannot be taken for a graph, if it cannot.
std::optional<std::string> matrix_fault(std::int64_t rows, std::int64_t columns,
                                        std::int64_t entries);

/// No records, with room for `count`.
EdgeList reserved_records(Offset count, bool weighted);
void append(EdgeList& all, const EdgeList& part);

/// The graph of the records of the file `path`.
NamedGraph named_graph(const NodeNames& names, EdgeList edges, Merge merge, std::string_view path);

/// Adds the nodes that the file `path` lists and the graph lacks.
void add_listed_nodes(NamedGraph& named, const std::filesystem::path& path);

}  // namespace tgc::io
