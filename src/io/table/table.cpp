#include "src/io/table/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/titles.hpp"

namespace tgc::io {
namespace {

/// A row's place has its line in this many bits, and its part above them.
constexpr int kLineBits = 42;
constexpr std::int64_t kLineMask = (std::int64_t{1} << kLineBits) - 1;

}  // namespace

Table::Table(TableInput input, Schema schema, const TableRequest& request)
    : input_(std::move(input)),
      head_(input_.head(schema, request)),
      schema_(schema),
      dialect_(detect_dialect(head_, schema)) {}

Table::Table(TableInput input, Head head, Schema schema, Dialect dialect)
    : input_(std::move(input)),
      head_(std::move(head)),
      schema_(schema),
      dialect_(std::move(dialect)) {}

const PreviewRow* Table::possible_header() const {
  if (head_.header != HasHeader::kAuto || dialect_.body > 0 || head_.rows.empty()) return nullptr;
  const PreviewRow& first = head_.rows[0];
  return !has_number(first) || counts_columns(first) ? &first : nullptr;
}

void Table::widen(Schema wider) {
  const PreviewRow header{dialect_.header, dialect_.header.size()};
  for (const Column& column : wider.subspan(schema_.size())) {
    const std::size_t position = find_column(header, column.names);
    dialect_.positions.push_back(dialect_.takes(position) ? kAbsent : position);
  }
  schema_ = wider;
}

void Table::for_each_row(const std::function<void(const RowCursor&)>& visit) {
  for_each_chunk(false, [&](RowCursor& rows) {
    while (rows.next()) visit(rows);
  });
}

void Table::for_each_chunk(bool side_by_side, const std::function<void(RowCursor&)>& visit) {
  if (ColumnSource* columns = input_.columns()) {
    std::vector<std::size_t> places;
    const auto add = [&](std::size_t position) {
      slots_.push_back(position == kAbsent ? kAbsent : places.size());
      if (position != kAbsent) places.push_back(position);
    };
    std::ranges::for_each(dialect_.positions, add);
    add(dialect_.side);
    const TableHead& stored = columns->head();
    const std::size_t width = stored.rows.empty() ? stored.titles.size() : stored.rows[0].size();
    if (std::ranges::max(places) >= width) {
      fail_in(path(), fmt::format("there are too few columns: {}", width));
    }
    columns->for_each(places, side_by_side, [&](const ColumnBatch& batch) {
      RowCursor rows(*this, batch);
      visit(rows);
    });
    return;
  }
  for (std::size_t part = 0; part < input_.parts().size(); ++part) {
    Chunks chunks = input_.take_part(part);
    pass_header(chunks, part);
    chunks.heed_quotes(dialect_.separator);
    const auto visit_text = [&](std::string_view text, std::int64_t line) {
      RowCursor rows(*this, text, (static_cast<std::int64_t>(part) << kLineBits) + line);
      visit(rows);
    };
    if (side_by_side) {
      chunks.for_each(visit_text);
    } else {
      std::string text;
      while (const std::int64_t line = chunks.next(text)) visit_text(text, line);
    }
  }
}

/// Every part that has any row must have the header of the leading one.
void Table::pass_header(Chunks& chunks, std::size_t part) const {
  if (part == input_.leading_part()) return chunks.skip(dialect_.body);
  const Preview own = take_preview(peek_lines(chunks), dialect_.separator);
  if (own.rows.empty()) return;
  const auto header = std::ranges::find(head_.rows, dialect_.body, &PreviewRow::end);
  if (header == head_.rows.end()) {
    if (!is_known_header(own.rows[0], schema_.first(std::min<std::size_t>(2, schema_.size()))))
      return;
  } else if (const auto same = std::ranges::find(own.rows, header->fields, &PreviewRow::fields);
             same != own.rows.end() && same - own.rows.begin() <= header - head_.rows.begin()) {
    return chunks.skip(same->end);
  }
  fail_at(chunks.path(), own.rows[0].line,
          fmt::format("a folder is read as the parts of one table, but this part and {} do not "
                      "have the same header",
                      head_.path));
}

std::string Table::place(std::int64_t line) const {
  if (head_.stored) return fmt::format("row {}", line);
  if (input_.parts().size() == 1) return fmt::format("line {}", line);
  return fmt::format("line {} of {}", line & kLineMask, input_.parts()[line >> kLineBits]);
}

std::string Table::located(std::int64_t line, std::string_view text) const {
  if (head_.stored) return fmt::format("{}: row {}: {}", path(), line, text);
  return io::located(input_.parts()[line >> kLineBits], line & kLineMask, text);
}

Reading Table::reading(std::size_t numbers_from) const {
  Reading read = dialect_.reading(path(), schema_, numbers_from);
  const ColumnSource* columns = input_.columns();
  if (columns != nullptr) read.format = columns->format();
  read.parts = columns != nullptr ? columns->parts() : std::ssize(input_.parts());
  read.warnings = dialect_.warnings;
  if (columns != nullptr) return read;
  for (std::string& name : partition_names(path(), input_.parts()[0])) {
    const auto is_wanted = [&](const Column& column) { return is_among(name, column.names); };
    const bool may_be_label = dialect_.guessed && is_labels(schema_);
    if (!head_.names_columns() && (may_be_label || std::ranges::any_of(schema_, is_wanted))) {
      read.warnings.push_back(io::located(
          path(), 0,
          fmt::format("column {} is in the folders' names, which count only for Parquet; if it is "
                      "needed, write the table without partitioning by it",
                      shown(name))));
    }
    read.ignored.push_back(std::move(name));
  }
  return read;
}

void add_reading(Readings* log, Reading reading, std::vector<std::string>& warnings) {
  std::ranges::move(reading.warnings, std::back_inserter(warnings));
  reading.warnings.clear();
  add_reading(log, std::move(reading));
}

}  // namespace tgc::io
