// What a result says of each node, as `score` and `explain` take it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tgc/io.hpp"

namespace tgc {

/// The probabilities of some classes at some nodes, as three columns.
struct Probabilities {
  std::vector<std::string> classes;
  std::vector<Node> nodes;
  std::vector<std::int32_t> labels;  ///< Indices into `classes`.
  std::vector<double> values;
};

struct Predictions {
  Labels labels;
  /// Empty, or for each node the probability that its label is right.
  std::vector<double> confidence{};
  /// Empty, or not 0 for each node whose label was not accepted.
  std::vector<std::int8_t> uncertain{};
};

struct NamedPredictions {
  NodeNames names;
  Predictions predictions;
  std::vector<std::string> warnings;
  bool of_clusters = false;  ///< Whether the header calls the labels clusters or communities.

  /// For the nodes of `others`. One that is not listed here has no label, and the confidence 0.
  [[nodiscard]] Predictions onto(const NodeNames& others) const;
};

/// Reads rows of `node,label`, with the columns `confidence` and `status` if the header names them.
/// A confidence that is no number from 0 to 1 draws a warning, and its column is left out.
NamedPredictions read_predictions(const std::filesystem::path& path, Readings* log = nullptr);

/// A result on the nodes of a graph that may have changed since. A node that it does not list has
/// no label.
struct EarlierResult {
  Labels labels;
  std::vector<float> confidence;   ///< Empty if the result has none.
  std::vector<std::int8_t> given;  ///< Whether each node's status was "given"; empty likewise.
  Node listed = 0;                 ///< The result's nodes,
  Node absent = 0;                 ///< and those of them that are not in the graph.
  Node all_given = 0;              ///< Its given labels, on any node.
};

/// Reads the same rows onto `names`, which is several times faster. Throws InputError, naming the
/// file and line, for a bad confidence and for a node that is listed twice.
EarlierResult read_earlier_result(const std::filesystem::path& path, const NodeNames& names,
                                  Readings* log = nullptr);

/// Reads rows of `node,label,probability`, and drops those of nodes that are not in `names`. Throws
/// InputError, naming the file and line, for a number that is not from 0 to 1.
Probabilities read_probabilities(const std::filesystem::path& path, const NodeNames& names,
                                 Readings* log = nullptr);

}  // namespace tgc
