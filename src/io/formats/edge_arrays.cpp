// Which way round a NumPy array holds its edges, and whether an array of points may be a graph.
#include "src/io/formats/edge_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

/// Enough rows to tell ids from coordinates, and few enough to cost nothing.
constexpr Node kSampledRows = 1000;
/// Rounded points repeat themselves and lie on the diagonal, which one edge in this many may too.
constexpr Node kRowsForEachOddEdge = 10;

bool is_edge_width(std::int64_t extent) { return extent == 2 || extent == 3; }

bool is_array_id(double value) { return value >= 0 && value == std::trunc(value); }

bool has_id_rows(const Points& matrix) {
  std::vector<double> row(matrix.dimensions());
  return std::ranges::all_of(std::array{0, 1}, [&](Node index) {
    matrix.read(index, row);
    return std::ranges::all_of(row, is_array_id);
  });
}

bool has_id_columns(const Points& matrix) {
  const Node rows = std::min(matrix.size(), kSampledRows);
  std::set<std::pair<double, double>> pairs;
  std::vector<double> row(matrix.dimensions());
  for (Node index = 0; index < rows; ++index) {
    matrix.read(index, row);
    if (!is_array_id(row[0]) || !is_array_id(row[1])) return false;
    if (row[0] != row[1]) pairs.emplace(row[0], row[1]);
  }
  return std::ssize(pairs) >= rows - rows / kRowsForEachOddEdge;
}

bool is_symmetric_array(const Points& matrix) {
  const Node side = std::min<Node>(matrix.size(), kPreviewRows);
  std::vector<double> corner(std::size_t{1} * side * side);
  std::vector<double> row(matrix.dimensions());
  for (Offset index = 0; index < side; ++index) {
    matrix.read(static_cast<Node>(index), row);
    std::copy_n(row.begin(), side, &corner[index * side]);
    for (Offset column = 0; column <= index; ++column) {
      if (row[column] < 0 || row[column] != corner[column * side + index]) return false;
    }
  }
  return true;
}

}  // namespace

ArrayShape likely_shape(const Points& array) {
  if (array.sparse() != nullptr) return ArrayShape::kPoints;
  const std::int64_t rows = array.size();
  const std::int64_t columns = array.dimensions();
  if (rows == columns && rows > 3 && is_symmetric_array(array)) return ArrayShape::kMatrix;
  if (is_edge_width(columns) && has_id_columns(array)) return ArrayShape::kEdgeRows;
  if (is_edge_width(rows) && columns > 3 && has_id_rows(array)) return ArrayShape::kEdgeColumns;
  return ArrayShape::kPoints;
}

bool has_edges_in_columns(const NpyArray& array, const ReadOptions& options,
                          std::vector<std::string>& warnings) {
  const std::vector<std::int64_t>& shape = array.shape();
  const auto format = [&](std::string_view name) {
    return spell_option(options.table.keywords, "format", name);
  };
  const bool by_index = options.format == "edge-index";
  if (shape.size() == 2 && !by_index && !options.table.columns.empty()) {
    return is_edge_width(shape[0]) && shape[1] > 3;
  }
  if (shape.size() != 2 || !(is_edge_width(shape[0]) || (is_edge_width(shape[1]) && !by_index))) {
    array.fail(fmt::format(
        "an array of edges has 2 or 3 {}, and this one has the shape ({}); for an adjacency matrix "
        "use {}, and for points {}",
        by_index ? "rows" : "columns or rows", fmt::join(shape, ", "), format("matrix"),
        format("points")));
  }
  if (!by_index && is_edge_width(shape[0]) && is_edge_width(shape[1])) {
    warnings.push_back(
        located(array.name(), 0,
                fmt::format("each row is read as an edge; if each column is one, use {}",
                            format("edge-index"))));
  }
  return by_index || !is_edge_width(shape[1]);
}

}  // namespace tgc::io
