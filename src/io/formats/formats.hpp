// The reader and the writer of each graph format, and what they share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "src/io/bytes/input_file.hpp"
#include "src/io/table/table_input.hpp"
#include "tgc/io.hpp"
#include "tgc/points.hpp"

namespace tgc::io {

inline constexpr std::string_view kTgcMagic = "\x89TGC\r\n\x1A\n";
inline constexpr std::string_view kZipMagic = "PK\x03\x04";

/// An edge index has all its edges in one row.
inline constexpr std::size_t kLongestIndexRow = std::size_t{1} << 31;

// The readers of tables add their reading to `log`, and leave `options.nodes` to the caller.
NamedGraph read_edge_list(TableInput input, const ReadOptions& options, Readings* log);
NamedGraph read_attribute_list(TableInput input, const ReadOptions& options, Readings* log);
NamedGraph read_edge_index(TableInput input, const ReadOptions& options, Readings* log);
NamedGraph read_dense_matrix(TableInput input, const ReadOptions& options, Readings* log);

NamedGraph read_matrix_market(InputFile file, const ReadOptions& options, Reading& reading);
NamedGraph read_metis(InputFile file, const ReadOptions& options);
NamedGraph read_npz(InputFile file, const ReadOptions& options, Reading& reading);
NamedGraph read_tgc(InputFile file);

/// From SciPy's sparse matrix, or from an archive of one dense array.
Points read_npz_points(InputFile file);

/// With fewer `rows` than nodes, these two write the oblong matrix of a bipartite graph.
void write_matrix_market(OutputFile& file, const Graph& graph, Node rows);
void write_npz(OutputFile& file, const Graph& graph, Node rows);
void write_metis(OutputFile& file, const Graph& graph);
void write_tgc(OutputFile& file, const Graph& graph, const NodeNames& names);

/// Whether the first row of the text ends in a dictionary, as NetworkX writes its edges.
bool is_attribute_list(std::string_view text);

/// Writes an archive of one dense matrix, which is given by rows.
void write_dense_npz(OutputFile& file, std::span<const double> values, std::int64_t columns);

/// The name of the first node in a format that numbers its nodes.
Node first_number_in(std::string_view format);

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
                                        std::int64_t entries, const ReadOptions& options = {});

/// Whether each entry (i, j) has a mirror image (j, i) of the same weight. Zeros are no entries.
bool is_mirrored(const EdgeList& entries);

/// The graph of a matrix's entries, whose rows and columns count from 0 and are named from `first`.
/// With `options.bipartite` the rows are sources and the columns targets; otherwise it must be
/// square. Repeated entries merge as (i, j) and (j, i) do. Sets `reading.symmetric`.
NamedGraph matrix_graph(Node first, Node rows, Node columns, EdgeList entries,
                        const ReadOptions& options, Reading& reading, std::string_view path);

/// No records, with room for `count`.
EdgeList reserved_records(Offset count, bool weighted);
void append(EdgeList& all, const EdgeList& part);

/// The graph of the records of the file `path`.
NamedGraph named_graph(const NodeNames& names, EdgeList edges, Merge merge, std::string_view path);

}  // namespace tgc::io
