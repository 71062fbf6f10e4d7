#include "src/io/formats/sparse_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/formats/repeated_entries.hpp"

namespace tgc::io {
namespace {

struct Places {
  std::vector<Node> rows;
  std::vector<Node> columns;
};

class SparseArrays {
 public:
  SparseArrays(const ArraySource& source, std::string_view path) : source_(&source), path_(path) {}

  [[nodiscard]] NpyArray get(const std::string& name) const {
    if (auto array = (*source_)(name)) return std::move(*array);
    fail_in(path_,
            fmt::format("this zip archive has no {}.npy, so it is no matrix from SciPy's save_npz; "
                        "unpack a zipped table, and save a spreadsheet as CSV",
                        name));
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> list(const std::string& name, Offset count) const {
    const NpyArray array = get(name);
    if (array.shape() != std::vector{count}) {
      array.fail(fmt::format("expected a list of {} items, not an array of shape ({})", count,
                             fmt::join(array.shape(), ", ")));
    }
    return array.values<Value>();
  }

  [[nodiscard]] std::string format() const {
    std::string format = get("format").text();
    if (format != "csr" && format != "csc" && format != "coo") {
      fail_in(path_, fmt::format("the matrix is stored as {}; save its .tocsr()", shown(format)));
    }
    return format;
  }

  /// Where each entry is, in a matrix whose sides fit a Node.
  [[nodiscard]] Places places(std::string_view format, Node rows, Node columns,
                              Offset entries) const {
    Places places;
    if (format == "csr") {
      places = {expanded(rows, entries), list<Node>("indices", entries)};
    } else if (format == "csc") {
      places.columns = expanded(columns, entries);
      places.rows = list<Node>("indices", entries);
    } else if (const auto both = (*source_)("coords")) {
      if (both->shape() != std::vector<Offset>{2, entries})
        both->fail("expected 2 rows of indices");
      places.rows = both->values<Node>();
      places.columns.assign(places.rows.begin() + entries, places.rows.end());
      places.rows.resize(entries);
    } else {
      places = {list<Node>("row", entries), list<Node>("col", entries)};
    }
    for (Offset entry = 0; entry < entries; ++entry) {
      const Node row = places.rows[entry];
      const Node column = places.columns[entry];
      if (row < 0 || row >= rows || column < 0 || column >= columns) {
        fail_in(path_, fmt::format("row {}, column {} lies outside the matrix", row, column));
      }
    }
    return places;
  }

 private:
  /// The row of each entry of compressed rows, or the column of compressed columns.
  [[nodiscard]] std::vector<Node> expanded(Node nodes, Offset entries) const {
    const auto starts = list<Offset>("indptr", Offset{nodes} + 1);
    if (starts.front() != 0 || starts.back() != entries || !std::ranges::is_sorted(starts)) {
      fail_in(path_,
              fmt::format("indptr does not rise from 0 to the number of entries, {}", entries));
    }
    std::vector<Node> major(entries);
    for (Node node = 0; node < nodes; ++node) {
      std::fill(major.begin() + starts[node], major.begin() + starts[node + 1], node);
    }
    return major;
  }

  const ArraySource* source_;
  std::string_view path_;
};

/// Keeps the order of each row's entries.
SparseRows compressed(Node rows, Node columns, Places places, std::vector<double> values) {
  SparseRows matrix{.width = columns, .starts = std::vector<Offset>(Offset{rows} + 1)};
  for (const Node row : places.rows) ++matrix.starts[row + 1];
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  if (std::ranges::is_sorted(places.rows)) {
    matrix.columns = std::move(places.columns);
    matrix.values = std::move(values);
    return matrix;
  }
  matrix.columns.resize(values.size());
  matrix.values.resize(values.size());
  std::vector<Offset> next = matrix.starts;
  for (std::size_t entry = 0; entry < values.size(); ++entry) {
    const Offset at = next[places.rows[entry]]++;
    matrix.columns[at] = places.columns[entry];
    matrix.values[at] = values[entry];
  }
  return matrix;
}

}  // namespace

NamedGraph read_sparse_matrix(const ArraySource& arrays, std::string_view path,
                              const ReadOptions& options, Reading& reading) {
  const SparseArrays file(arrays, path);
  const std::string format = file.format();
  const auto shape = file.list<std::int64_t>("shape", 2);
  EdgeList edges;
  bool boolean = false;
  {
    const NpyArray data = file.get("data");
    edges.weights = data.values<double>();
    boolean = data.is_boolean();
  }
  const Offset entries = std::ssize(edges.weights);
  if (const auto cause = matrix_fault(shape[0], shape[1], entries, options)) {
    const bool oblong = shape[0] != shape[1] && !options.bipartite;
    fail_in(path, *cause + (oblong ? "; if each row is a point, use --format points" : ""));
  }
  const auto rows = static_cast<Node>(shape[0]);
  const auto columns = static_cast<Node>(shape[1]);
  const auto is_one = [](double weight) { return weight == 1; };
  if (std::ranges::all_of(edges.weights, is_one)) edges.weights = std::vector<double>();

  Places places = file.places(format, rows, columns, entries);
  edges.sources = std::move(places.rows);
  edges.targets = std::move(places.columns);
  for (Offset at = 0; at < std::ssize(edges.weights); ++at) {
    if (std::isfinite(edges.weights[at])) continue;
    fail_in(path, entry_fault({edges.sources[at], edges.targets[at], edges.weights[at]}, 0));
  }
  add_up_repeats(edges);
  if (boolean) {
    // To SciPy, true and true make true.
    for (double& weight : edges.weights) weight = std::min(weight, 1.0);
  }
  if (const auto bad = first_bad_entry(edges)) fail_in(path, entry_fault(*bad, 0));
  return matrix_graph(0, rows, columns, std::move(edges), options, reading, path);
}

Points read_sparse_points(const ArraySource& arrays, std::string_view path) {
  const SparseArrays file(arrays, path);
  const std::string format = file.format();
  const auto shape = file.list<std::int64_t>("shape", 2);
  std::vector<double> values = file.get("data").values<double>();
  const Offset entries = std::ssize(values);
  if (shape[0] < 1 || shape[0] > kMaxNodes || shape[1] < 1 || shape[1] > kMaxSparseDimensions) {
    fail_in(path, fmt::format("the matrix is {} x {}, and tgc takes from 1 x 1 to {} x {}",
                              shape[0], shape[1], kMaxNodes, kMaxSparseDimensions));
  }
  if (has_too_many_rows(shape[0], entries)) {
    fail_in(path, fmt::format("the header claims {} rows for only {} entries", shape[0], entries));
  }
  const auto rows = static_cast<Node>(shape[0]);
  const auto columns = static_cast<Node>(shape[1]);
  return Points(
      compressed(rows, columns, file.places(format, rows, columns, entries), std::move(values)));
}

}  // namespace tgc::io
