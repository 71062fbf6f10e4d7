// The readers' choice of columns, and their checks of what was read, for a program that holds its
// own tables. Each check returns warnings, and none for clean data.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"
#include "tgc/points.hpp"

namespace tgc {

/// The choice of columns looks at no more rows than this.
inline constexpr std::size_t kPreviewRows = 100;

/// The names of a table's columns, and its first rows as a file would spell them. A missing value
/// is empty, and so is the name of a first column that is a data frame's unnamed index.
struct TableHead {
  std::string source;  ///< What messages call the table.
  std::vector<std::string> titles;
  std::vector<std::vector<std::string>> rows;
};

enum class TableKind : std::uint8_t { kEdges, kLabels, kPoints };

struct ColumnChoice {
  /// The places of the source, target and weight; of the node and label; or of the ids and each
  /// coordinate. Only the weight and a point's ids may be absent, and the node of a table with one
  /// column, whose row i is node i.
  std::vector<std::optional<std::size_t>> places;
  Reading reading;  ///< With the warnings.
};

/// Throws InputError if a column cannot be found. `nodes` are the graph's, if there is one.
ColumnChoice choose_columns(const TableHead& head, TableKind kind, const TableOptions& options = {},
                            const NodeNames* nodes = nullptr);

/// Finds two spellings of one id, and an id that looks like a mark for no value.
std::vector<std::string> check_ids(const NodeNames& names);

/// Finds weights that look like times.
std::vector<std::string> check_weights(std::span<const double> weights,
                                       const TableOptions& options = {});

/// Finds two spellings of one class, and a class that looks like a mark for no value.
std::vector<std::string> check_classes(std::span<const std::string> classes,
                                       const LabelReadOptions& options = {});

/// Finds an id or a class that a result and its truth spell in different ways.
std::vector<std::string> check_agreement(const NodeNames& nodes,
                                         std::span<const std::string> classes,
                                         const NodeNames& true_nodes,
                                         std::span<const std::string> true_classes);

/// Finds a coordinate that looks like an id, as `np.c_[ids, points]` gives.
std::vector<std::string> check_coordinates(const Points& points, const TableOptions& options = {});

/// Finds a first row of edges that looks like a header, for a caller that takes it as data.
std::vector<std::string> check_first_edge(const TableHead& head);

/// Finds lists of `k` distances each that look like similarities.
std::vector<std::string> check_distances(std::span<const double> distances, std::int32_t k);

/// Whether `label` is empty, is `mark`, or is another spelling of the same number.
bool is_unlabelled(std::string_view label, std::string_view mark);

}  // namespace tgc
