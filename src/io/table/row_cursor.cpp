// The fields of a row, and what can be wrong with them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

/// Whether a number such as "1,234" may have a comma between thousands.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number[0] != '0';
}

}  // namespace

RowCursor::RowCursor(const Table& table, const ColumnBatch& batch)
    : table_(&table),
      next_line_(batch.first_row + 1),
      batch_(&batch),
      spellings_(batch.columns.size()) {}

bool RowCursor::next() {
  if (batch_ != nullptr) {
    line_ = next_line_++;
    return line_ <= batch_->first_row + batch_->rows;
  }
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
    // Where a row's number is its node, a data frame's "" for no label must keep its place.
    if (dialect.width == 1 && !table_->has(0) && record_.raw().starts_with('"')) return true;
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
  if (batch_ != nullptr) return false;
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

const BatchColumn& RowCursor::stored(std::size_t column) const {
  return batch_->columns[table_->slots_[column]];
}

std::string_view RowCursor::stored_text(std::size_t slot) const {
  if (slot == kAbsent) return {};
  const std::string_view field = cell_text(batch_->columns[slot], batch_row(), spellings_[slot]);
  if (!is_utf8(field)) fail(fmt::format("{} is not UTF-8 text", shown(field)));
  return field;
}

std::optional<double> RowCursor::stored_number(std::size_t column) const {
  if (batch_ == nullptr || !table_->has(column)) return std::nullopt;
  const BatchColumn& cells = stored(column);
  if (!cells.has(batch_row())) return std::nullopt;
  const auto value =
      [row = batch_row()]<class Values>(const Values& values) -> std::optional<double> {
    if constexpr (std::is_same_v<Values, TextValues>) {
      return std::nullopt;
    } else {
      return static_cast<double>(values[row]);
    }
  };
  return std::visit(value, cells.values);
}

std::string_view RowCursor::text(std::size_t column) const {
  if (batch_ != nullptr) return stored_text(table_->slots_[column]);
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

NodeSide RowCursor::side() const {
  const std::size_t position = table_->dialect().side;
  if (position == kAbsent) return NodeSide::kSource;
  const std::string_view word = batch_ != nullptr ? stored_text(table_->slots_.back())
                                : position < record_.fields().size() ? record_.fields()[position]
                                                                     : "";
  const std::optional<NodeSide> parsed = parse_side(word);
  if (!parsed) fail(fmt::format("the side is {}, and must be source or target", shown(word)));
  return *parsed;
}

Node RowCursor::node(std::size_t column, const NodeNames& names,
                     std::optional<NodeSide> on_side) const {
  const NodeSide wanted = on_side ? *on_side : side();
  const std::string_view id = name(column);
  if (const auto found = names.find(id, wanted)) return *found;

  std::string cause = fmt::format("{} {} is not in the graph",
                                  names.bipartite() ? to_string(wanted) : "node", shown(id));
  const TableRequest& request = table_->head().request;
  const PreviewRow* first = table_->possible_header();
  if (const auto other = other_spelling(names.of_side(wanted), id)) {
    cause += "; " + spelled_apart(*other, id, "nodes");
  } else if (!on_side && table_->dialect().side == kAbsent && names.find(id, NodeSide::kTarget)) {
    cause += "; a target needs a column \"side\" that says so";
  } else if (first != nullptr && first->line == line_) {
    cause += "; if this row is a header, " + request.advise_header(true);
  } else if (request.flags == TableRequest::Flags::kLabels) {
    const Dialect& dialect = table_->dialect();
    cause += fmt::format("; {} leaves such rows out",
                         spell_option(request.options.keywords, "skip-unknown"));
    if (dialect.width > 2 || dialect.guessed) {
      cause += fmt::format("; if the nodes are not in {}, use {}",
                           dialect.title_of(dialect.positions[column]), request.option("columns"));
    }
  }
  fail(cause);
}

double RowCursor::number(std::size_t column) const {
  if (const auto value = stored_number(column); value && std::isfinite(*value)) return *value;
  const std::string_view field = name(column);
  const auto value = parse_number_or_decimal_comma(field);
  if (!value || !std::isfinite(*value)) {
    const TableRequest& request = table_->head().request;
    const bool may_be_other =
        !value && request.flags != TableRequest::Flags::kNone && !table_->head().names_columns();
    fail(fmt::format(
        "the {} {} is not a finite number{}", role(column), shown(field),
        may_be_other ? fmt::format("; {} chooses the columns", request.option("columns")) : ""));
  }
  if (table_->dialect().separator != ';' && may_group_thousands(field)) {
    fail(fmt::format("the comma in the {} {} may mark decimals or thousands; write a decimal point",
                     role(column), shown(field)));
  }
  return *value;
}

void RowCursor::fail(std::string_view cause) const {
  throw InputError(table_->located(line_, cause));
}

}  // namespace tgc::io
