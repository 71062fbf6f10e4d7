// The columns that readers want, and the header names that tgc knows for them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace tgc::io {

/// A column that a reader wants.
struct Column {
  /// The header names that pick it, best first, in lower case and without punctuation. Messages use
  /// the first.
  std::span<const std::string_view> names;
  bool required = true;
  /// Whether a row separated by blanks or tabs may stop before it.
  bool may_be_left_off = false;
  bool is_extra = false;  ///< Whether any row may, which leaves it empty.
};

/// The wanted columns in their order in a file with no header, the required ones first.
using Schema = std::span<const Column>;

inline constexpr std::size_t kAbsent = SIZE_MAX;

inline constexpr auto kSourceNames = std::to_array<std::string_view>(
    {"source", "src", "from", "sourceid", "sourcenode", "srcid", "srcnid", "fromid", "fromnode",
     "fromnodeid", "node1", "nodea", "id1", "vertex1"});
inline constexpr auto kTargetNames = std::to_array<std::string_view>(
    {"target", "dst", "to", "dest", "destination", "targetid", "targetnode", "dstid", "dstnid",
     "toid", "tonode", "tonodeid", "node2", "nodeb", "id2", "vertex2"});
inline constexpr auto kWeightNames = std::to_array<std::string_view>(
    {"weight", "weights", "edgeweight", "similarity", "strength", "value"});
inline constexpr auto kFlowNames = std::to_array<std::string_view>({"flow"});
inline constexpr auto kNodeNames =
    std::to_array<std::string_view>({"node", "nodeid", "id", "vertex", "nodes", "name"});
inline constexpr auto kLabelNames = std::to_array<std::string_view>(
    {"label", "class", "labels", "category", "cluster", "community", "group"});
/// Those of them that promise no meaning in the labels' names.
inline constexpr auto kClusterNames = std::to_array<std::string_view>({"cluster", "community"});
inline constexpr auto kConfidenceNames = std::to_array<std::string_view>({"confidence"});
inline constexpr auto kSideNames = std::to_array<std::string_view>({"side"});
inline constexpr auto kStatusNames = std::to_array<std::string_view>({"status"});
inline constexpr auto kProbabilityNames = std::to_array<std::string_view>({"probability"});
inline constexpr auto kSizeNames = std::to_array<std::string_view>(
    {"size", "low", "share", "count", "fraction", "percent", "percentage", "min", "lower"});
inline constexpr auto kHighNames = std::to_array<std::string_view>({"high", "max", "upper"});
/// What data frames call the column of their row numbers, when they call it anything.
inline constexpr auto kIndexNames = std::to_array<std::string_view>({"", "index", "unnamed0"});
inline constexpr auto kFirstAxisNames = std::to_array<std::string_view>({"x"});

inline constexpr std::array kEdgeSchema{Column{kSourceNames}, Column{kTargetNames},
                                        Column{.names = kWeightNames, .required = false}};
inline constexpr std::array kLabelSchema{Column{kNodeNames},
                                         Column{.names = kLabelNames, .may_be_left_off = true}};

inline bool is_edges(Schema schema) { return schema[0].names[0] == kSourceNames[0]; }
inline bool is_labels(Schema schema) {
  return schema.size() == 2 && schema[1].names[0] == kLabelNames[0];
}

/// The columns by which a table of points or features shows its separator, and those of an edge
/// list.
inline constexpr std::array kPointColumns{Column{kNodeNames}, Column{kFirstAxisNames}};
inline constexpr std::array kEdgeEnds{Column{kSourceNames}, Column{kTargetNames}};

}  // namespace tgc::io
