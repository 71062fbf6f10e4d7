// A graph with what is known of its nodes, as GEXF or GraphML for programs such as Gephi and
// Cytoscape. docs/guides/clustering.md describes the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tgc/io.hpp"
#include "tgc/run.hpp"

namespace tgc {

struct NodeAttribute {
  /// Both formats keep "label" for the text that is drawn at a node, so that is written as "class".
  std::string name;
  /// For each node a text, a cluster's number or any number. A node that has none has kUnlabelled,
  /// a negative integer or NaN.
  std::variant<Labels, std::vector<std::int32_t>, std::vector<float>, std::vector<double>> values;
};

struct ResultAttributes {
  std::vector<NodeAttribute> attributes;
  std::vector<std::string> warnings;
};

/// Reads a table with a row for each of some nodes, such as a result or labels. Every other column
/// is an attribute: of numbers if tgc writes numbers under its name, and otherwise of text. Rows of
/// nodes that are not in `names` draw a warning. Throws InputError if all do, for a bad number, and
/// for a node with two different rows.
ResultAttributes read_attributes(const std::filesystem::path& path, const NodeNames& names,
                                 Readings* log = nullptr);

/// Writes the format "gexf" or "graphml"; the caller commits the file if the status is kDone.
/// Before it writes anything, it throws InputError for text that XML cannot hold or an infinite
/// number, and UsageError for another format or an attribute of the wrong length.
Status export_graph(OutputFile& file, const Graph& graph, const NodeNames& names,
                    std::span<const NodeAttribute> attributes, std::string_view format,
                    const Control& control = {});

/// Writes the whole file or none of it. The format "auto" is that of the path's ending.
Status export_graph(const std::filesystem::path& path, const Graph& graph, const NodeNames& names,
                    std::span<const NodeAttribute> attributes, std::string_view format = "auto",
                    const Control& control = {});

}  // namespace tgc
