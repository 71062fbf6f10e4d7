// Writes a table row by row, as CSV or as Parquet.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"

namespace tgc::io {

enum class CellType : std::uint8_t { kText, kInteger, kFloat, kDouble, kTruth };

struct Heading {
  std::string title;
  CellType type;
};

/// The value of a canonical integer of 64 bits.
std::optional<std::int64_t> parse_long_id(std::string_view name);

/// Integers if every name is such an integer, and otherwise text.
CellType type_of(const NodeNames& names);
CellType type_of(std::span<const std::string> names);

/// Call `start` once, and then give each row a cell for each heading.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  virtual void start(std::span<const Heading> headings) = 0;
  /// Text suits a column of any type if it spells such a value, and empty text is no value.
  virtual void put(std::string_view cell) = 0;
  virtual void put(std::int64_t cell) = 0;
  virtual void put(float cell) = 0;
  virtual void put(double cell) = 0;
  void put(std::integral auto cell) { put(static_cast<std::int64_t>(cell)); }
  virtual void end_row() = 0;

  void add_row(const auto&... cells) {
    (put(cells), ...);
    end_row();
  }
};

class CsvTable final : public TableWriter {
 public:
  explicit CsvTable(CsvWriter& out) : out_(&out) {}

 private:
  void start(std::span<const Heading> headings) override;
  void put(std::string_view cell) override { out_->text(cell); }
  void put(std::int64_t cell) override { out_->integer(cell); }
  void put(float cell) override { out_->number(cell); }
  void put(double cell) override { out_->number(cell); }
  void end_row() override { out_->end_row(); }

  CsvWriter* out_;
};

using TableRows = std::function<void(TableWriter&)>;

/// Streams the table by row groups. `path` is for messages, and the caller commits the file.
void write_parquet(OutputFile& file, const std::string& path, const TableRows& rows);

/// A table whose rows start with a `node`. In a bipartite graph they end with its `side`.
class NodeRows {
 public:
  /// `between` are the other headings.
  NodeRows(TableWriter& out, NodeNames names, std::vector<Heading> between);

  /// Between these two, the other cells go to the TableWriter.
  void start_row(Node node) { out_->put(names_[node]); }
  void end_row(Node node);

  void add(Node node, const auto&... cells) {
    start_row(node);
    (out_->put(cells), ...);
    end_row(node);
  }

 private:
  TableWriter* out_;
  NodeNames names_;
};

}  // namespace tgc::io
