// Writes CSV that the readers take back unchanged.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "src/io/bytes/text.hpp"
#include "tgc/io.hpp"

namespace tgc {
namespace {

/// Besides what RFC 4180 asks: whatever a reader could trim, skip, or take for the separator.
bool needs_csv_quotes(std::string_view field) {
  if (field.empty()) return false;
  const auto is_special = [](char c) {
    return c == ',' || c == '"' || c == ';' || c == '\t' || io::is_line_end(c);
  };
  return field[0] == '#' || field[0] == '%' || field[0] == ' ' || field.back() == ' ' ||
         std::ranges::any_of(field, is_special);
}

}  // namespace

CsvWriter::CsvWriter(OutputFile& file, bool spreadsheet_safe, char separator)
    : file_(&file), spreadsheet_safe_(spreadsheet_safe), separator_(separator) {}

void CsvWriter::start_field() {
  if (row_started_) row_ += separator_;
  row_started_ = true;
}

CsvWriter& CsvWriter::text(std::string_view field) {
  start_field();
  const bool quoted = needs_csv_quotes(field);
  if (quoted) row_ += '"';
  if (io::is_formula(field)) {
    if (spreadsheet_safe_) {
      row_ += '\'';
    } else if (!first_formula_) {
      first_formula_ = field;
    }
  }
  for (const char c : field) {
    if (c == '"') row_ += '"';
    row_ += c;
  }
  if (quoted) row_ += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double field) {
  start_field();
  fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}"), field);
  return *this;
}

CsvWriter& CsvWriter::number(float field) {
  start_field();
  fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}"), field);
  return *this;
}

CsvWriter& CsvWriter::integer(std::int64_t field) {
  start_field();
  row_ += std::to_string(field);
  return *this;
}

void CsvWriter::end_row() {
  row_ += '\n';
  file_->write(row_);
  row_.clear();
  row_started_ = false;
}

}  // namespace tgc
