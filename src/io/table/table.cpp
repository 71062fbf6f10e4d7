#include "src/io/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/table/preview.hpp"

namespace tgc::io {
namespace {

/// Whether a number such as "1,234" may have a comma between thousands.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0';
}

}  // namespace

bool RowCursor::next() {
  while (!rest_.empty()) {
    record_.split(rest_, table_->dialect().separator);
    line_ = next_line_;
    skip(record_.raw().size(), count_lines(record_.raw()));
    if (!holds_data()) continue;
    check_shape();
    return true;
  }
  return false;
}

/// A line such as "#tag" is a row only if it splits into fields like one.
bool RowCursor::holds_data() const {
  const Dialect& dialect = table_->dialect();
  const auto& fields = record_.fields();
  if (record_.mark() == Mark::kComment) return false;
  if (record_.mark() == Mark::kNone) {
    if (record_.quoting() != Quoting::kGood) return true;
    // Files joined end to end repeat their header. Among names, it could also be a row.
    return record_.filled() > 0 &&
           !(dialect.numeric_ids && std::ranges::equal(fields, dialect.header));
  }
  if (dialect.separator == kBlanks) return !dialect.numeric_ids && fields.size() == dialect.width;
  if (fields.size() < std::min<std::size_t>(dialect.width, 2)) return false;
  // Among numbers, "#1,2" is a row that was switched off, and "#some words, more" is prose.
  return !dialect.numeric_ids ||
         !(parse_number(fields[0].substr(1)) || std::ranges::any_of(fields[0], is_blank));
}

bool RowCursor::doubtful() const {
  return record_.mark() == Mark::kTag ||
         std::ranges::equal(record_.fields(), table_->dialect().header);
}

void RowCursor::check_shape() const {
  if (record_.quoting() == Quoting::kUnclosed) fail("a quote is opened and never closed");
  if (!is_utf8(record_.raw())) fail("this is not UTF-8 text; save the file as UTF-8");
  if (record_.quoting() == Quoting::kTextAfterQuote) {
    fail("text follows a closing quote; inside quotes, write a quote twice");
  }

  const Dialect& dialect = table_->dialect();
  const std::size_t count = record_.fields().size();
  bool left_off = false;
  for (std::size_t column = 0; column < dialect.positions.size(); ++column) {
    if (!table_->has(column) || dialect.positions[column] < count) continue;
    const Column& wanted = table_->schema()[column];
    if (wanted.is_extra) continue;
    left_off = wanted.may_be_left_off && is_blank(dialect.separator);
    if (left_off) continue;
    const std::string_view raw = record_.raw();
    fail(fmt::format("the {} is missing: expected {} fields, found {} in {}", role(column),
                     dialect.width, count, shown(raw.substr(0, raw.find_last_not_of("\r\n") + 1))));
  }
  // Blanks cannot show an empty field, so there a short row may have shifted its columns.
  const bool shifted = dialect.separator == kBlanks && count < dialect.width && !left_off;
  if (record_.filled() > dialect.width || shifted) {
    fail(
        fmt::format("expected {} fields as in the {}, found {}; put quotes around a field that "
                    "holds the separator",
                    dialect.width, dialect.header.empty() ? "first row" : "header", count));
  }
}

std::string_view RowCursor::role(std::size_t column) const {
  return table_->schema()[column].names[0];
}

std::string_view RowCursor::text(std::size_t column) const {
  const std::size_t position = table_->dialect().positions[column];
  if (position >= record_.fields().size()) return {};
  const std::string_view field = record_.fields()[position];
  return field.starts_with('\'') && is_formula(field.substr(1)) ? field.substr(1) : field;
}

std::string_view RowCursor::name(std::size_t column) const {
  const std::string_view field = text(column);
  if (field.empty()) fail(fmt::format("the {} is empty", role(column)));
  return field;
}

Node RowCursor::node(std::size_t column, const NodeNames& names) const {
  const auto found = names.find(name(column));
  if (!found) fail(fmt::format("node {} is not in the graph", shown(text(column))));
  return *found;
}

double RowCursor::number(std::size_t column) const {
  const std::string_view field = name(column);
  const auto value = parse_number_or_decimal_comma(field);
  if (!value || !std::isfinite(*value)) {
    fail(fmt::format("the {} {} is not a finite number", role(column), shown(field)));
  }
  if (table_->dialect().separator != ';' && may_group_thousands(field)) {
    fail(fmt::format("the comma in the {} {} may mark decimals or thousands; write a decimal point",
                     role(column), shown(field)));
  }
  return *value;
}

void RowCursor::fail(std::string_view cause) const { fail_at(table_->path(), line_, cause); }

Table::Table(InputFile file, Schema schema, std::optional<char> separator)
    : chunks_(std::move(file)), schema_(schema) {
  chunks_.refuse_foreign_format();
  dialect_ = detect_dialect(path(), chunks_.head_lines(), schema, separator);
  chunks_.skip(dialect_.body);
  chunks_.heed_quotes(dialect_.separator);
}

Table::Table(Chunks chunks, Schema schema, Dialect dialect)
    : chunks_(std::move(chunks)), schema_(schema), dialect_(std::move(dialect)) {
  chunks_.skip(dialect_.body);
  chunks_.heed_quotes(dialect_.separator);
}

void Table::widen(Schema wider) {
  const PreviewRow header{dialect_.header, dialect_.header.size()};
  std::vector<std::size_t>& positions = dialect_.positions;
  for (const Column& column : wider.subspan(schema_.size())) {
    const std::size_t position = find_column(header, column.names);
    positions.push_back(std::ranges::count(positions, position) > 0 ? kAbsent : position);
  }
  schema_ = wider;
}

void Table::for_each_row(const std::function<void(const RowCursor&)>& visit) {
  std::string text;
  while (const std::int64_t line = chunks_.next(text)) {
    for (RowCursor rows(*this, text, line); rows.next();) visit(rows);
  }
}

}  // namespace tgc::io
