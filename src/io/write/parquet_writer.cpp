// Gathers rows into Arrow's buffers, which pyarrow encodes one row group at a time.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/parquet/arrow_process.hpp"
#include "src/io/write/table_writer.hpp"

namespace tgc::io {
namespace {

/// The values of a row group. Larger ones would compress no better.
constexpr std::size_t kRowGroupBytes = std::size_t{1} << 23;

/// Arrow's name for each CellType.
constexpr std::array kArrowTypes{"string", "int64", "float", "double", "bool"};

template <class Number>
void append_raw(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_bit(std::string& bits, std::int64_t row, bool set) {
  if (row % 8 == 0) bits += '\0';
  if (set) bits.back() = static_cast<char>(bits.back() | 1 << (row % 8));
}

class ParquetTable final : public TableWriter {
 public:
  ParquetTable(OutputFile& file, const std::string& path) : file_(&file), process_(path) {}

  void finish() {
    if (rows_ > 0) send_group();
    send_group();  // One with no rows asks for the footer.
    take_encoded();
  }

 private:
  struct Buffers {
    CellType type;
    std::string valid = {};
    std::string offsets = {};
    std::string values = {};
  };

  void start(std::span<const Heading> headings) override {
    process_.send("write");
    process_.send_numbers(std::array{std::ssize(headings)});
    for (const auto& [title, type] : headings) {
      process_.send(title);
      process_.send(kArrowTypes.at(static_cast<std::size_t>(type)));
      columns_.push_back({type});
    }
  }

  void put(std::string_view cell) override {
    const CellType type = columns_.at(next_).type;
    if (type == CellType::kText) {
      Buffers& column = next_cell(!cell.empty());
      if (rows_ == 0) append_raw<std::int32_t>(column.offsets, 0);
      column.values += cell;
      append_raw<std::int32_t>(column.offsets, column.values.size());
      bytes_ += cell.size();
    } else if (cell.empty()) {
      put_number(0, /*valid=*/false);
    } else if (type == CellType::kInteger) {
      put_number(parse_long_id(cell).value());
    } else {
      put_number(type == CellType::kTruth ? parse_truth(cell).value() : parse_number(cell).value());
    }
  }
  void put(std::int64_t cell) override { put_number(cell); }
  void put(float cell) override { put_number(cell); }
  void put(double cell) override { put_number(cell); }

  void end_row() override {
    next_ = 0;
    ++rows_;
    if (bytes_ >= kRowGroupBytes) send_group();
  }

  Buffers& next_cell(bool valid) {
    Buffers& column = columns_.at(next_++);
    append_bit(column.valid, rows_, valid);
    bytes_ += sizeof(double);
    return column;
  }

  void put_number(auto number, bool valid = true) {
    if (columns_.at(next_).type == CellType::kText) return put(fmt::to_string(number));
    Buffers& column = next_cell(valid);
    if (column.type == CellType::kInteger) append_raw<std::int64_t>(column.values, number);
    if (column.type == CellType::kFloat) append_raw<float>(column.values, number);
    if (column.type == CellType::kDouble) append_raw<double>(column.values, number);
    if (column.type == CellType::kTruth) append_bit(column.values, rows_, number != 0);
  }

  /// The child encodes a group while the next is gathered. It writes only after it has read a
  /// whole group, and is heard out before the next is sent, so neither can wait for the other.
  void send_group() {
    if (std::exchange(encoding_, true)) take_encoded();
    process_.send_numbers(std::array{rows_});
    if (rows_ == 0) return;
    for (Buffers& column : columns_) {
      process_.send(column.valid);
      if (column.type == CellType::kText) process_.send(column.offsets);
      process_.send(column.values);
      for (std::string* buffer : {&column.valid, &column.offsets, &column.values}) buffer->clear();
    }
    rows_ = 0;
    bytes_ = 0;
  }

  void take_encoded() {
    process_.await_reply();
    process_.receive(encoded_);
    file_->write(encoded_.text());
  }

  OutputFile* file_;
  ArrowProcess process_;
  std::vector<Buffers> columns_;
  std::size_t next_ = 0;  ///< The column of the next cell.
  std::int64_t rows_ = 0;
  std::size_t bytes_ = 0;
  bool encoding_ = false;
  Frame encoded_;
};

}  // namespace

void write_parquet(OutputFile& file, const std::string& path, const TableRows& rows) {
  ParquetTable table(file, path);
  rows(table);
  table.finish();
}

}  // namespace tgc::io
