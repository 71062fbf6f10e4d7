// The reader under every table: rows of wanted columns, with their places in the file.
//
//   Table table(path, schema);
//   table.for_each_row([&](const RowCursor& row) { use(row.name(0), row.number(1)); });
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/io/bytes/record.hpp"
#include "src/io/table/dialect.hpp"
#include "src/io/table/table_input.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

class Table;

/// A cursor over the rows of one chunk of text, or of one batch of columns. Columns are indices
/// into the schema. Views last until the next row, and every fault throws InputError with the
/// place.
class RowCursor {
 public:
  /// `text` is whole records, and the byte after it must be readable and zero.
  RowCursor(const Table& table, std::string_view text, std::int64_t first_line)
      : table_(&table), rest_(text), next_line_(first_line) {}
  RowCursor(const Table& table, const ColumnBatch& batch);

  /// Moves to the next row, past comments and blank lines. False at the end of the chunk.
  bool next();

  /// The field without its spreadsheet escape. Empty when the file has no such column.
  [[nodiscard]] std::string_view text(std::size_t column) const;

  /// Like `text`, but never empty.
  [[nodiscard]] std::string_view name(std::size_t column) const;

  /// That of the row's node. In a table that does not say, it is a source.
  [[nodiscard]] NodeSide side() const;

  /// The node that the field names, if it is in the graph.
  [[nodiscard]] std::optional<Node> find(std::size_t column, const NodeNames& names) const {
    return names.find(name(column), side());
  }
  /// The same for a node that must be, by default on the row's side.
  [[nodiscard]] Node node(std::size_t column, const NodeNames& names,
                          std::optional<NodeSide> on_side = {}) const;

  /// The field as a finite number. "1,234" is a decimal among semicolons, and refused elsewhere.
  [[nodiscard]] double number(std::size_t column) const;
  /// The value of a cell that is stored as a number, finite or not.
  [[nodiscard]] std::optional<double> stored_number(std::size_t column) const;

  /// Where the row is, in a form that ascends through the table, and that Table::place spells out.
  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Whether the row may not be meant as one: it starts like a comment, or repeats the header.
  [[nodiscard]] bool doubtful() const;

  [[noreturn]] void fail(std::string_view cause) const;

  [[nodiscard]] const Table& table() const { return *table_; }

  /// For a reader's own fast path: the text not yet read, and a way to pass whole lines of it.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(std::size_t bytes, std::int64_t lines) {
    rest_.remove_prefix(bytes);
    next_line_ += lines;
  }
  /// Or else the batch, and its column for one of the schema, which the table must have.
  [[nodiscard]] const ColumnBatch* batch() const { return batch_; }
  [[nodiscard]] const BatchColumn& stored(std::size_t column) const;

 private:
  [[nodiscard]] bool holds_data() const;
  void check_shape() const;
  [[nodiscard]] std::string_view role(std::size_t column) const;
  [[nodiscard]] std::string_view stored_text(std::size_t slot) const;
  [[nodiscard]] std::size_t batch_row() const { return line_ - batch_->first_row - 1; }

  const Table* table_;
  std::string_view rest_;
  std::int64_t next_line_;
  std::int64_t line_ = 0;
  Record record_;
  const ColumnBatch* batch_ = nullptr;
  mutable std::vector<std::string> spellings_;  ///< Backs the text of each column of numbers.
};

/// A table, read once from front to back.
class Table {
 public:
  /// Opens the file or folder and finds its dialect. `schema` must outlive the table.
  Table(const std::filesystem::path& path, Schema schema, const TableRequest& request = {})
      : Table(TableInput(path), schema, request) {}
  Table(TableInput input, Schema schema, const TableRequest& request);

  /// For a reader that works out the dialect itself.
  Table(TableInput input, Head head, Schema schema, Dialect dialect);

  [[nodiscard]] const std::string& path() const { return input_.path(); }
  [[nodiscard]] const TableInput& input() const { return input_; }
  [[nodiscard]] const Head& head() const { return head_; }
  [[nodiscard]] Schema schema() const { return schema_; }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] bool has(std::size_t column) const { return dialect_.positions[column] != kAbsent; }

  /// The first row, if it is read as data only because nothing showed it to be a header.
  [[nodiscard]] const PreviewRow* possible_header() const;

  /// Takes a schema that goes on from the present one. A further column is never guessed: the table
  /// has it only if the header names it.
  void widen(Schema wider);

  /// Visits the rows in order.
  void for_each_row(const std::function<void(const RowCursor&)>& visit);

  /// Visits chunks of rows, in order or on all threads. Of the exceptions thrown, the one from
  /// earliest in the table is passed on.
  void for_each_chunk(bool side_by_side, const std::function<void(RowCursor&)>& visit);

  /// "line 5", "line 5 of PART" or "row 5", for a RowCursor's line.
  [[nodiscard]] std::string place(std::int64_t line) const;
  /// The text, after the file and that place.
  [[nodiscard]] std::string located(std::int64_t line, std::string_view text) const;

  /// How the table is read, with the dialect's warnings. Columns from `numbers_from` on are only
  /// counted.
  [[nodiscard]] Reading reading(std::size_t numbers_from = kAbsent) const;

 private:
  friend class RowCursor;

  void pass_header(Chunks& chunks, std::size_t part) const;

  TableInput input_;
  Head head_;
  Schema schema_;
  Dialect dialect_;
  /// For each column of the schema and then the side, its column in a batch, or kAbsent.
  std::vector<std::size_t> slots_;
};

/// Adds to the log, if there is one.
inline void add_reading(Readings* log, Reading reading) {
  if (log != nullptr) log->push_back(std::move(reading));
}

/// The same for a reader whose result has `warnings`, to which the reading's are moved.
void add_reading(Readings* log, Reading reading, std::vector<std::string>& warnings);

}  // namespace tgc::io
