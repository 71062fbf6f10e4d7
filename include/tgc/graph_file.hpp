// Writing a graph in any format that tgc reads, or as GEXF or GraphML. docs/guides/files.md
// describes them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"

namespace tgc {

/// The format that a path's ending stands for, before any `.gz`: "tgc", "mtx", "metis", "npz",
/// "tsv", "gexf", "graphml", one that tgc cannot write such as "gml", or else "csv".
std::string format_of(const std::filesystem::path& path);

/// Writes the graph and its names; the caller commits the file. Returns warnings, such as that the
/// format keeps no names. Throws UsageError for an unknown format, and InputError for a graph that
/// the format cannot hold.
std::vector<std::string> save_graph(OutputFile& file, const NamedGraph& graph,
                                    std::string_view format);

/// Writes the whole file or none of it. The format "auto" is that of the path's ending.
std::vector<std::string> save_graph(const std::filesystem::path& path, const Graph& graph,
                                    const NodeNames& names, std::string_view format = "auto");

}  // namespace tgc
