// The table reader under every text format: rows of wanted columns, with their line numbers.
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

#include "src/io/bytes/chunks.hpp"
#include "src/io/bytes/record.hpp"
#include "src/io/table/dialect.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

class Table;

/// A cursor over the rows of one chunk. Columns are indices into the schema. Views last until the
/// next row, and every fault throws InputError with the path and line.
class RowCursor {
 public:
  /// `text` is whole records, and the byte after it must be readable and zero.
  RowCursor(const Table& table, std::string_view text, std::int64_t first_line)
      : table_(&table), rest_(text), next_line_(first_line) {}

  /// Moves to the next row, past comments and blank lines. False at the end of the chunk.
  bool next();

  /// The field without its spreadsheet escape. Empty when the file has no such column.
  [[nodiscard]] std::string_view text(std::size_t column) const;

  /// Like `text`, but never empty.
  [[nodiscard]] std::string_view name(std::size_t column) const;

  /// The node that the field names.
  [[nodiscard]] Node node(std::size_t column, const NodeNames& names) const;

  /// The field as a finite number. "1,234" is a decimal among semicolons, and refused elsewhere.
  [[nodiscard]] double number(std::size_t column) const;

  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Whether the row may not be meant as one: it starts like a comment, or repeats the header.
  [[nodiscard]] bool doubtful() const;

  [[noreturn]] void fail(std::string_view cause) const;

  /// For a reader's own fast path: the text not yet read, and a way to pass whole lines of it.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  void skip(std::size_t bytes, std::int64_t lines) {
    rest_.remove_prefix(bytes);
    next_line_ += lines;
  }

 private:
  [[nodiscard]] bool holds_data() const;
  void check_shape() const;
  [[nodiscard]] std::string_view role(std::size_t column) const;

  const Table* table_;
  std::string_view rest_;
  std::int64_t next_line_;
  std::int64_t line_ = 0;
  Record record_;
};

/// A text table, read once from front to back.
class Table {
 public:
  /// Opens the file and finds its dialect. `schema` must outlive the table.
  Table(const std::filesystem::path& path, Schema schema,
        std::optional<char> separator = std::nullopt)
      : Table(InputFile(path), schema, separator) {}
  Table(InputFile file, Schema schema, std::optional<char> separator);

  /// For a reader that works out the dialect itself, from the front of `chunks`.
  Table(Chunks chunks, Schema schema, Dialect dialect);

  [[nodiscard]] const std::string& path() const { return chunks_.path(); }
  [[nodiscard]] Schema schema() const { return schema_; }
  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] bool has(std::size_t column) const { return dialect_.positions[column] != kAbsent; }

  /// Takes a schema that goes on from the present one. A further column is never guessed: the table
  /// has it only if the header names it.
  void widen(Schema wider);

  /// Visits the rows in order.
  void for_each_row(const std::function<void(const RowCursor&)>& visit);

  /// The text after the header, for a reader that parses chunks side by side with a RowCursor each.
  [[nodiscard]] Chunks& chunks() { return chunks_; }

 private:
  Chunks chunks_;
  Schema schema_;
  Dialect dialect_;
};

}  // namespace tgc::io
