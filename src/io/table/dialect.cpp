// A row is the header if it names the required columns, and up to ten rows above it are a title.
// Failing that, the first row is one if it looks like no data. Failing that, so is the last comment
// before the data, if it names the columns and has as many.
#include "src/io/table/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/text.hpp"
#include "src/io/table/preview.hpp"

namespace tgc::io {
namespace {

bool has_words_over_numbers(const PreviewRow& row, PreviewRows below) {
  if (std::ranges::any_of(row.fields, is_numeric)) return false;
  for (std::size_t position = 0; position < row.filled; ++position) {
    if (!row.fields[position].empty() && is_numeric_column(below, position)) return true;
  }
  return false;
}

/// Whether a row that does not name every required column is a header all the same. Data gives
/// itself away by a number, or by a name that comes again below.
bool is_likely_header(const PreviewRow& row, PreviewRows below, Schema schema) {
  const auto comes_again = [&](const std::string& field) {
    return !field.empty() && std::ranges::any_of(below, [&](const PreviewRow& other) {
      return std::ranges::find(other.fields, field) != other.fields.end();
    });
  };
  const auto is_named = [&](const Column& column) {
    return find_column(row, column.names) != kAbsent;
  };
  if (std::ranges::any_of(row.fields, is_numeric) || std::ranges::any_of(row.fields, comes_again)) {
    return false;
  }
  return std::ranges::any_of(schema, is_named) || has_words_over_numbers(row, below);
}

/// The index of the header among `rows`, or kAbsent. The rows above it are a title.
std::size_t find_header(std::string_view path, PreviewRows rows, Schema schema) {
  if (const std::size_t known = find_known_header(rows, schema); known != kAbsent) {
    for (const PreviewRow& above : rows.first(known)) {
      const bool sentence = above.filled == 1 && above.fields[0].find(' ') != std::string::npos;
      if (above.filled != rows[known].filled || sentence) continue;
      if (has_words_over_numbers(above, rows.subspan(known + 1))) continue;
      fail_at(path, rows[known].line,
              fmt::format("this looks like a header, but line {} above it looks like data; put the "
                          "header first, or start a title with \"# \"",
                          above.line));
    }
    return known;
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (rows[k].filled >= required_columns(schema)) {
      return is_likely_header(rows[k], rows.subspan(k + 1), schema) ? k : kAbsent;
    }
    if (is_numeric(rows[k].fields[0])) break;
  }
  return kAbsent;
}

/// Known names pick their fields, and the required columns left over take the first free ones.
void pick_by_header(std::string_view path, const PreviewRow& header, PreviewRows below,
                    Schema schema, Dialect& dialect) {
  dialect.header = header.fields;
  dialect.width = header.fields.size();
  bool ids_named = false;
  for (std::size_t k = 0; k < schema.size(); ++k) {
    const std::size_t position = dialect.positions[k] = find_column(header, schema[k].names);
    if (position == kAbsent) continue;
    ids_named = ids_named || schema[k].required;
    if (std::ranges::count(header.fields, header.fields[position]) > 1) {
      fail_at(path, header.line, "two columns are named " + shown(header.fields[position]));
    }
  }

  // A first column with no name is the row index that data frames write.
  const bool indexed = header.fields[0].empty() && header.filled > required_columns(schema);
  std::size_t free = indexed ? 1 : 0;
  for (std::size_t k = 0; k < schema.size(); ++k) {
    if (dialect.positions[k] != kAbsent) continue;
    while (std::ranges::find(dialect.positions, free) != dialect.positions.end()) ++free;
    const std::string_view role = schema[k].names[0];
    if (free >= dialect.width) {
      if (!schema[k].required) continue;
      fail_at(path, header.line, fmt::format("the header has no {} column", role));
    }
    if (!schema[k].required && !is_numeric_column(below, free)) continue;
    const std::string name = shown(header.fields[free]);
    std::string guess = fmt::format("read as a header, with column {} as the {}", name, role);
    if (schema[k].required || !ids_named) {
      dialect.positions[k] = free;
    } else {
      guess = fmt::format("column {} is ignored; name it \"{}\" to use it", name, role);
    }
    dialect.warnings.push_back(located(path, header.line, guess));
  }
}

void pick_by_position(PreviewRows rows, Schema schema, Dialect& dialect) {
  dialect.width = std::max(required_columns(schema), rows.empty() ? 0 : rows[0].filled);
  for (std::size_t k = 0; k < std::min(schema.size(), dialect.width); ++k) dialect.positions[k] = k;
}

}  // namespace

Dialect detect_dialect(std::string_view path, std::string_view head, Schema schema,
                       std::optional<char> separator) {
  Dialect dialect;
  dialect.separator = separator ? *separator : detect_separator(head, schema);
  dialect.positions.assign(schema.size(), kAbsent);
  const Preview preview = take_preview(head, dialect.separator);

  PreviewRows rows = preview.rows;
  const PreviewRow* header = nullptr;
  const auto& comment = preview.last_comment;
  if (const std::size_t index = find_header(path, rows, schema); index != kAbsent) {
    header = &rows[index];
    rows = rows.subspan(index + 1);
  } else if (comment && comment->filled == rows[0].filled && is_known_header(*comment, schema)) {
    header = &*comment;
  }
  if (header != nullptr) {
    dialect.body = header->end;
    pick_by_header(path, *header, rows, schema, dialect);
  } else {
    pick_by_position(rows, schema, dialect);
  }
  std::vector<PreviewRow> data(rows.begin(), rows.end());
  std::erase_if(data, [&](const PreviewRow& row) { return row.fields == dialect.header; });
  dialect.numeric_ids = is_numeric_column(data, dialect.positions[0]);
  return dialect;
}

std::string column_title(const Dialect& dialect, std::size_t position) {
  const bool named = position < dialect.header.size() && !dialect.header[position].empty();
  return "column " + (named ? shown(dialect.header[position]) : std::to_string(position + 1));
}

}  // namespace tgc::io
