// What a reader knows of a table beforehand, and how its messages say what to do about a doubt.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tgc/io.hpp"

namespace tgc::io {

/// `--label-header yes`, or with `keywords` `label_header="yes"`. A switch has no value.
std::string spell_option(bool keywords, std::string_view name, std::string_view value = "");

struct TableRequest {
  /// Which options describe the table. Advice on one that has none is to edit its header.
  enum class Flags : std::uint8_t { kNone, kGraph, kLabels };

  TableOptions options = {};
  Flags flags = Flags::kNone;
  std::optional<char> separator = {};
  const NodeNames* nodes = nullptr;    ///< The graph's, for a table of nodes.
  std::optional<bool> bipartite = {};  ///< Whether the graph is, if that is known.

  /// For a table of the nodes of a graph.
  static TableRequest of(const NodeNames& graph) {
    return {.nodes = &graph, .bipartite = graph.bipartite()};
  }

  [[nodiscard]] bool is_node(std::string_view name) const;

  /// The name of the option `columns` or `header` for this table.
  [[nodiscard]] std::string option(std::string_view name, std::string_view value = "") const;

  /// What to do if the first row is a header, or is not. It starts with a verb.
  [[nodiscard]] std::string advise_header(bool is_header) const;
  /// What to do to take these columns.
  [[nodiscard]] std::string advise_columns(std::span<const std::string> columns) const;
};

}  // namespace tgc::io
