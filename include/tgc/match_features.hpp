// Finds the row of features that belongs to each node. docs/guides/files.md gives the rules.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tgc/features.hpp"
#include "tgc/io.hpp"
#include "tgc/naming.hpp"

namespace tgc {

struct MatchedFeatures {
  /// The graph that was given, and a node with no edge for each row that named none of its nodes.
  /// Nodes stay in the order of their names, so read the labels with these names.
  NamedGraph input;
  Features features;  ///< For the nodes of `input`.
  Node added_nodes = 0;
  Node nodes_without = 0;  ///< Those that have no row.
  std::vector<std::string> warnings;
};

/// Row i belongs to the node named i, or i + 1 if the graph's format numbers from 1. Throws
/// InputError for a node that is not named by the number of a row, and for a value that is not
/// finite.
MatchedFeatures match_features(const NamedGraph& graph, const Points& rows);

/// `ids` has an id for each row, and a node may have no row. Throws InputError for a repeated id,
/// if no id is that of a node, and for a value that is not finite.
MatchedFeatures match_features(const NamedGraph& graph, const Points& rows, const NumberedIds& ids);

/// Reads and matches a .npy file, which is mapped, a .npz file, or a table of text with a column of
/// ids. Throws InputError naming the file, and the row or column.
MatchedFeatures read_features(const std::filesystem::path& path, const NamedGraph& graph,
                              Readings* log = nullptr);

}  // namespace tgc
