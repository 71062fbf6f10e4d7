#include "src/io/table/preview.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/titles.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::io {
namespace {

/// The earlier wins a tie, as names and decimals hold the later ones more often.
constexpr std::array kSeparators{'\t', ';', ',', kBlanks};

PreviewRow preview_row(const Record& record, std::int64_t line, std::size_t end) {
  return {{record.fields().begin(), record.fields().end()},
          record.filled(),
          line,
          end,
          record.raw().starts_with('"')};
}

/// Whether a row such as `1 2 0,5` or `1 2<tab>3` is numbers between blanks, which a separator
/// that also occurs in it would cut into the ids "1 2" and so on.
bool is_blank_separated_numbers(const PreviewRow& row) {
  return row.filled > 2 && std::ranges::all_of(row.fields, is_numeric);
}

bool has_blank(const PreviewRow& row) {
  return std::ranges::any_of(
      row.fields, [](const std::string& field) { return std::ranges::any_of(field, is_blank); });
}

}  // namespace

Preview take_preview(std::string_view head, char separator) {
  Preview preview;
  std::vector<PreviewRow> tagged;
  Record record;
  std::int64_t line = 1;
  for (std::size_t end = 0; end < head.size() && preview.rows.size() < kPreviewRows;) {
    record.split(head.substr(end), separator);
    const std::string_view raw = record.raw();
    end += raw.size();
    if (record.mark() == Mark::kNone) {
      if (record.filled() > 0) preview.rows.push_back(preview_row(record, line, end));
    } else if (preview.rows.empty()) {
      if (record.mark() == Mark::kTag && record.filled() > 0 && tagged.size() < kPreviewRows) {
        tagged.push_back(preview_row(record, line, end));
      }
      record.split(raw.substr(std::min(raw.find_first_not_of("#% \t"), raw.size())), separator);
      preview.last_comment = preview_row(record, line, end);
    }
    line += count_lines(raw);
  }
  if (preview.rows.empty()) return {std::move(tagged), std::nullopt};
  return preview;
}

std::size_t find_column(const PreviewRow& row, std::span<const std::string_view> names) {
  return find_title(std::span(row.fields).first(row.filled), names);
}

bool is_known_header(const PreviewRow& row, Schema schema) {
  return std::ranges::all_of(schema, [&](const Column& column) {
    return !column.required || find_column(row, column.names) != kAbsent;
  });
}

std::size_t find_known_header(PreviewRows rows, Schema schema) {
  for (std::size_t k = 0; k < rows.size() && k <= kMostTitleRows; ++k) {
    if (is_known_header(rows[k], schema)) return k;
  }
  return kAbsent;
}

bool is_numeric(std::string_view field) { return parse_number_or_decimal_comma(field).has_value(); }

bool has_number(const PreviewRow& row) { return std::ranges::any_of(row.fields, is_numeric); }

std::size_t count_title_rows(PreviewRows rows) {
  const std::size_t width = rows.back().filled;
  std::size_t count = 0;
  for (; count + 1 < rows.size() && !has_number(rows[count]); ++count) {
    const std::size_t filled = rows[count].filled;
    const PreviewRow& next = rows[count + 1];
    const bool may_be_header = filled >= width || (filled + 1 == width && filled > 1);
    // Under a header comes data, unless that is itself the header under a sentence.
    const bool sentence = !has_number(next) && (filled != next.filled || width == 1);
    if (may_be_header && !sentence) break;
  }
  return count;
}

bool is_numeric_column(PreviewRows rows, std::size_t position) {
  bool any = false;
  for (const PreviewRow& row : rows) {
    if (position >= row.filled || row.fields[position].empty()) continue;
    if (!is_numeric(row.fields[position])) return false;
    any = true;
  }
  return any;
}

std::size_t find_lone_label_title(PreviewRows rows) {
  const auto is_single = [](const PreviewRow& row) { return row.filled == 1; };
  for (std::size_t k = 0; k + 1 < rows.size() && k <= kMostTitleRows; ++k) {
    if (find_column(rows[k], kLabelNames) == 0)
      return std::ranges::all_of(rows.subspan(k), is_single) ? k : kAbsent;
    const bool is_title =
        rows[k].filled > 1 || rows[k].fields[0].find_first_of(" =") != std::string::npos;
    if (!is_title) break;
  }
  return kAbsent;
}

bool is_one_column(PreviewRows rows) {
  if (find_lone_label_title(rows) != kAbsent) return true;
  return !rows.empty() &&
         std::ranges::all_of(rows, [](const PreviewRow& row) { return row.fields.size() == 1; });
}

bool counts_columns(const PreviewRow& row) {
  int next = 0;
  return std::ranges::all_of(row.fields, [&](const std::string& field) {
    return !is_numeric(field) || field == std::to_string(next++);
  });
}

bool counts_rows(PreviewRows rows, std::size_t position) {
  int next = !rows.empty() && rows[0].field(position) == "1" ? 1 : 0;
  return std::ranges::all_of(
      rows, [&](const PreviewRow& row) { return row.field(position) == std::to_string(next++); });
}

bool holds_times(PreviewRows rows, std::size_t position) {
  std::vector<double> values;
  for (const PreviewRow& row : rows)
    values.push_back(parse_number(row.field(position)).value_or(0));
  return are_times(values);
}

ColumnFacts facts_of(PreviewRows rows, std::size_t position) {
  ColumnFacts facts;
  std::set<std::string_view> seen;
  for (const PreviewRow& row : rows) {
    const std::string_view field = row.field(position);
    if (field.empty()) continue;
    ++facts.given;
    seen.insert(field);
    const double number = parse_number_or_decimal_comma(field).value_or(0);
    facts.fractions = facts.fractions || (std::isfinite(number) && number != std::trunc(number));
  }
  facts.distinct = seen.size();
  return facts;
}

std::size_t required_columns(Schema schema) {
  return std::ranges::count(schema, true, &Column::required);
}

char detect_separator(std::string_view head, Schema schema) {
  char best = ',';
  std::size_t most_split = 0;
  bool blank_in_id = false;
  for (const char separator : kSeparators) {
    const std::vector<PreviewRow> rows = take_preview(head, separator).rows;
    const std::size_t split =
        std::ranges::count_if(rows, [](const PreviewRow& row) { return row.fields.size() > 1; });
    const std::size_t header = find_known_header(rows, schema);
    if (header != kAbsent && rows[header].filled > 1) {
      // A title such as "Edges from A to B" holds known names too, so the rows below must agree.
      const bool fits = rows.back().fields.size() == rows[header].fields.size();
      if (separator != kBlanks || (fits && most_split <= rows.size() / 2)) return separator;
    }
    // Classes may hold blanks. If all rows do, R has put their names before them.
    if (const std::size_t lone = find_lone_label_title(rows);
        is_labels(schema) && separator == ',' && most_split == 0 && lone != kAbsent &&
        !std::ranges::all_of(std::span(rows).subspan(lone + 1), has_blank)) {
      return separator;
    }
    if (separator == kBlanks) {
      if (blank_in_id && std::ranges::all_of(rows, is_blank_separated_numbers)) return kBlanks;
      // In a list of single names, a blank is part of the name.
      const bool plausible = required_columns(schema) > 1 || is_numeric_column(rows, 0);
      if (plausible && split > 2 * most_split) return kBlanks;
    } else if (split > most_split) {
      best = separator;
      most_split = split;
      blank_in_id = has_blank(rows.back());
    }
  }
  return best;
}

}  // namespace tgc::io
