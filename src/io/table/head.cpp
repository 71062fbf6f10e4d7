#include "src/io/table/head.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/table/titles.hpp"

namespace tgc::io {
namespace {

/// Of a column that is given by its number from 1.
std::size_t place_by_number(std::string_view column) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(column.begin(), column.end(), number);
  return error == std::errc{} && end == column.end() && number > 0 ? number - 1 : kAbsent;
}

bool is_given_name(const std::string& column) {
  return !column.empty() && place_by_number(column) == kAbsent;
}

/// The very name, or else one that differs in case or punctuation.
std::size_t place_by_name(const PreviewRow& row, const std::string& name) {
  const auto exact = std::ranges::find(row.fields, name);
  if (exact != row.fields.end()) return exact - row.fields.begin();
  const std::string key = column_key(name);
  const std::string_view wanted = key;
  return find_column(row, {&wanted, 1});
}

std::string listed_titles(const PreviewRow& row) {
  constexpr std::size_t kShown = 12;
  std::string text;
  for (std::size_t at = 0; at < std::min(row.filled, kShown); ++at) {
    text += (at == 0 ? "" : ", ") + shown(row.fields[at]);
  }
  return row.filled > kShown ? text + ", ..." : text;
}

PreviewRow stored_row(std::vector<std::string> fields) {
  std::size_t filled = fields.size();
  while (filled > 0 && fields[filled - 1].empty()) --filled;
  return {std::move(fields), filled};
}

}  // namespace

Head Head::of_text(std::string path, std::string_view text, Schema schema, TableRequest request) {
  std::vector<std::string> keys;
  for (const std::string& column : request.options.columns) {
    if (is_given_name(column)) keys.push_back(column_key(column));
  }
  const std::vector<std::string_view> names(keys.begin(), keys.end());
  std::vector<Column> given;
  given.reserve(names.size());
  for (const std::string_view& name : names) given.push_back({std::span(&name, 1)});
  if (given.size() == 1) given.push_back(given[0]);  // One alone would mean a list of names.

  const char separator = request.separator ? *request.separator
                                           : detect_separator(text, given.empty() ? schema : given);
  const HasHeader header = request.options.header;
  return {take_preview(text, separator), std::move(path), std::move(request), separator, header};
}

Head Head::of_columns(const TableHead& table, TableRequest request) {
  const bool titled = !table.titles.empty();
  Head head{{},  table.source, std::move(request), ',', titled ? HasHeader::kYes : HasHeader::kNo,
            true};
  if (titled) head.rows.push_back({table.titles, table.titles.size()});
  for (const std::vector<std::string>& fields : table.rows) {
    if (head.rows.size() > kPreviewRows) break;
    if (PreviewRow row = stored_row(fields); row.filled > 0) head.rows.push_back(std::move(row));
  }
  // The width of an array is known, even where its first rows have gaps.
  if (!titled && !head.rows.empty()) head.rows[0].filled = head.rows[0].fields.size();
  return head;
}

const PreviewRow* Head::named_header() const {
  const std::vector<std::string>& columns = request.options.columns;
  if (std::ranges::none_of(columns, is_given_name) || rows.empty()) return nullptr;
  const auto is_lacking_in = [](const PreviewRow& row) {
    return [&row](const std::string& column) {
      return is_given_name(column) && place_by_name(row, column) == kAbsent;
    };
  };
  const auto lacking = [&](const PreviewRow& row) {
    return std::ranges::count_if(columns, is_lacking_in(row));
  };
  if (header == HasHeader::kNo) {
    fail_in(path, fmt::format("with no header, {} takes numbers from 1, not {}",
                              request.option("columns"),
                              shown(*std::ranges::find_if(columns, is_given_name))));
  }
  const PreviewRows top =
      PreviewRows(rows).first(std::min(rows.size(), stored ? 1 : kMostTitleRows + 1));
  const PreviewRow& best = *std::ranges::min_element(top, {}, lacking);
  if (lacking(best) == 0) return &best;
  if (last_comment && lacking(*last_comment) == 0) return &*last_comment;
  const std::string& name = *std::ranges::find_if(columns, is_lacking_in(best));
  fail_at(
      path, best.line,
      fmt::format("{} names {}, but the columns are {}{}", request.option("columns"), shown(name),
                  listed_titles(best), name == "0" ? "; their numbers start at 1" : ""));
}

std::vector<std::size_t> Head::given_places(const PreviewRow& titles, std::size_t width) const {
  std::vector<std::size_t> places;
  for (const std::string& column : request.options.columns) {
    std::size_t place = place_by_number(column);
    if (column.empty()) {
      places.push_back(kAbsent);
      continue;
    }
    if (place >= width) {
      place = place_by_name(titles, column);
      if (place != kAbsent && std::ranges::count(titles.fields, titles.fields[place]) > 1) {
        fail_at(path, titles.line,
                fmt::format("two columns are named {}; give {} numbers", shown(column),
                            request.option("columns")));
      }
    }
    if (place == kAbsent) {
      fail_in(path, fmt::format("{} asks for column {}, but there are {}",
                                request.option("columns"), column, width));
    }
    if (std::ranges::count(places, place) > 0) {
      fail_in(path, fmt::format("{} takes column {} twice", request.option("columns"), place + 1));
    }
    places.push_back(place);
  }
  return places;
}

}  // namespace tgc::io
