// Reading graphs and labels, and writing results. docs/guides/files.md describes the formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/constraints.hpp"
#include "tgc/graph.hpp"
#include "tgc/reading.hpp"

namespace tgc {

enum class NodeSide : std::uint8_t { kSource, kTarget };

/// "source" or "target".
std::string_view to_string(NodeSide side);

/// The nodes' ids as their file gave them. Copies share their storage.
class NodeNames {
 public:
  /// The names "0" .. "count - 1".
  explicit NodeNames(Node count = 0);

  /// The nodes of a bipartite graph: its sources, and then its targets. An id may be on both sides.
  NodeNames(const NodeNames& sources, const NodeNames& targets);

  [[nodiscard]] Node size() const;
  [[nodiscard]] std::string operator[](Node node) const;
  /// In a bipartite graph, this finds a source.
  [[nodiscard]] std::optional<Node> find(std::string_view name) const;

  // Where the graph is not bipartite, every node counts as a source.
  [[nodiscard]] bool bipartite() const;
  [[nodiscard]] NodeSide side(Node node) const;
  [[nodiscard]] NodeNames of_side(NodeSide side) const;
  [[nodiscard]] std::optional<Node> find(std::string_view name, NodeSide side) const;
  /// The node that has the id and the side of `node` among `others`.
  [[nodiscard]] std::optional<Node> find(const NodeNames& others, Node node) const;
  /// For messages: the id, and after that of a target " (target)".
  [[nodiscard]] std::string title(Node node) const;

  /// The library's own view.
  class Table;
  explicit NodeNames(std::shared_ptr<const Table> table) : table_(std::move(table)) {}
  [[nodiscard]] const Table& table() const { return *table_; }

 private:
  std::shared_ptr<const Table> table_;
};

struct ReadOptions {
  /// "auto"; an edge list: "edges" (any separator), "csv", "tsv" or "spaces"; "edge-index", which
  /// has a column for each edge; "matrix", which is dense; or "mtx", "metis", "npz" or "tgc".
  std::string format = "auto";
  Merge merge = Merge::kMax;
  std::filesystem::path nodes;  ///< A file whose first column names nodes, with or without edges.
  /// Hears the share of a text file that has been read. Any of the reading threads may call it, but
  /// only one at a time.
  std::function<void(double)> progress = {};
  TableOptions table = {};
  /// Whether sources and targets, or a matrix's rows and columns, are separate name spaces.
  bool bipartite = false;
};

struct NamedGraph {
  Graph graph;
  NodeNames names;
  EdgeCounts counts;
  std::vector<std::string> warnings;
};

/// Reads rows of `source,target[,weight]`, or a Matrix Market, METIS, SciPy .npz or .tgc file.
/// Throws InputError naming the file and, for text, the line.
NamedGraph read_graph(const std::filesystem::path& path, const ReadOptions& options = {},
                      Readings* log = nullptr);

/// The class of a node that has none.
inline constexpr std::int32_t kUnlabelled = -1;

/// The most classes that `label` takes.
inline constexpr std::int32_t kMaxClasses = 100'000;

struct Labels {
  /// The distinct class names, ascending: as numbers if all are numbers, else as text.
  std::vector<std::string> classes;
  /// For each node an index into `classes`, or kUnlabelled.
  std::vector<std::int32_t> of_node;
};

/// Reads rows of `node,label`. Throws InputError naming the file and line for a node that is not in
/// `names`, or that has two different labels.
Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                   const LabelReadOptions& options = {}, Readings* log = nullptr);

struct NamedLabels {
  NodeNames names;
  Labels labels;
};

/// Reads rows of `node,label` with no graph: the nodes are those that the file lists.
NamedLabels read_labels(const std::filesystem::path& path, const LabelReadOptions& options = {},
                        Readings* log = nullptr);

/// Reads rows of `source,target,flow` into edge order. An edge that is not listed carries nothing.
/// A flow runs from the lower node to the higher, so a row in the other direction is negated.
/// Throws InputError naming the file and line for a pair that is no edge or is listed twice.
std::vector<double> read_flows(const std::filesystem::path& path, const NamedGraph& graph,
                               Readings* log = nullptr);

/// Reads rows of `row,node,coefficient`. With `<=`, `>=` or `=` in place of a node, the number is a
/// bound of that row. Throws InputError naming the file and line.
std::vector<LinearRow> read_constraints(const std::filesystem::path& path, const NodeNames& names,
                                        Readings* log = nullptr);

/// Reads one number for each node from the column of a result whose header is `column`, which is
/// in lower case. Throws InputError for a missing column, and a node that is missing or repeated.
std::vector<double> read_node_column(const std::filesystem::path& path, const NodeNames& names,
                                     std::string_view column);

/// A file that appears whole or not at all: until `commit`, any earlier file at its path is intact.
/// The path "-" is standard output. Every failure throws ResourceError.
class OutputFile {
 public:
  /// Fails at once when the path cannot be written, so open it before long work.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  void write(std::string_view text);

  /// Ends the writing without replacing anything. Finish each of several files before committing
  /// any, and a full disk leaves all the earlier ones intact.
  void finish();

  void commit();

 private:
  class Sink;
  std::unique_ptr<Sink> sink_;
};

/// Writes CSV rows, quoting where needed. Numbers take the shortest form that reads back exactly.
class CsvWriter {
 public:
  /// With `spreadsheet_safe`, text that a spreadsheet would run as a formula is escaped. The
  /// separator is a comma, a semicolon or a tab.
  explicit CsvWriter(OutputFile& file, bool spreadsheet_safe = false, char separator = ',');

  CsvWriter& text(std::string_view field);
  CsvWriter& number(double field);
  CsvWriter& number(float field);
  CsvWriter& integer(std::int64_t field);
  void end_row();

  /// The first field written unescaped that a spreadsheet would run as a formula, if any.
  [[nodiscard]] const std::optional<std::string>& first_formula() const { return first_formula_; }

 private:
  void start_field();

  OutputFile* file_;
  bool spreadsheet_safe_;
  char separator_;
  std::string row_;
  bool row_started_ = false;
  std::optional<std::string> first_formula_;
};

/// Writes `source,target,weight`, without the last column when every weight is 1.
/// A node with no edge is written as a self loop, so that it exists when the file is read.
void write_graph(CsvWriter& out, const Graph& graph, const NodeNames& names);

/// Writes `node,label` for the nodes that have a label.
void write_labels(CsvWriter& out, const Labels& labels, const NodeNames& names);

/// Writes a matrix, given by rows, as NumPy's .npy.
void write_npy(OutputFile& file, std::span<const double> values, std::int64_t columns);

/// Writes `source,target,flow` for the edges that carry flow.
void write_flows(CsvWriter& out, const Graph& graph, const NodeNames& names,
                 std::span<const double> flows);

}  // namespace tgc
