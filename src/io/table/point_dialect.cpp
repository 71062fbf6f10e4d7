// Which columns of a table are coordinates, which holds the ids, and whether there is a header.
#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/text.hpp"
#include "src/io/table/dialect.hpp"
#include "src/io/table/preview.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {
namespace {

/// A longer row of 0, 1, 2 and so on is hardly a point, even among whole numbers.
constexpr std::size_t kLongestCountingPoint = 100;
constexpr std::size_t kMostColumnWarnings = 10;

/// Whether more of a column's fields are words than numbers.
bool is_text_column(PreviewRows rows, std::size_t position) {
  int balance = 0;
  for (const PreviewRow& row : rows) {
    if (position >= row.filled || row.fields[position].empty()) continue;
    balance += is_numeric(row.fields[position]) ? -1 : 1;
  }
  return balance > 0;
}

/// Whether the numbers of a row are 0, 1, 2 and so on, as a data frame names its columns.
bool counts_columns(const PreviewRow& row) {
  int next = 0;
  return std::ranges::all_of(row.fields, [&](const std::string& field) {
    return !is_numeric(field) || field == std::to_string(next++);
  });
}

bool counts_rows(PreviewRows rows) {
  int next = rows[0].fields[0] == "1" ? 1 : 0;
  return rows.size() > 3 && std::ranges::all_of(rows, [&](const PreviewRow& row) {
           return row.fields[0] == std::to_string(next++);
         });
}

bool has_fraction(const PreviewRow& row) {
  return std::ranges::any_of(row.fields, [](const std::string& field) {
    return is_numeric(field) && !is_canonical_integer(field);
  });
}

class PointDialect {
 public:
  PointDialect(std::string_view path, std::string_view head) : path_(path) {
    dialect_.separator = detect_separator(head, kPointColumns);
    preview_ = take_preview(head, dialect_.separator);
    rows_ = preview_.rows;
  }

  Dialect find(bool may_list_itself) && {
    find_header();
    if (rows_.empty()) fail_at(path_, 1, "the file is empty: it lists no points");
    dialect_.width = header_.fields.empty() ? rows_[0].filled : header_.fields.size();
    if (is_known_header(header_, kEdgeEnds)) {
      fail_at(path_, header_.line, "this is the header of an edge list, not of points");
    }
    pick_columns();
    if (dialect_.positions.size() == 1) fail_at(path_, rows_[0].line, "no column holds numbers");
    dialect_.numeric_ids = is_numeric_column(rows_.first(1), 0) && !is_text_column(rows_, 0);
    if (!may_list_itself && dialect_.positions[0] == kAbsent && dialect_.positions[1] == 0 &&
        dialect_.positions.size() > 2 && counts_rows(rows_)) {
      warn(rows_[0].line,
           "the first column counts the rows, but is read as a coordinate; if it holds ids, name "
           "it \"id\" in a header");
    }
    return std::move(dialect_);
  }

 private:
  void find_header() {
    if (rows_.empty()) return;
    const std::size_t width = rows_.back().filled;
    for (std::size_t title = count_title_rows(rows_); title > 0; --title) take_row();

    const PreviewRow& first = rows_[0];
    if (!has_number(first) || is_numbered_header(first)) {
      header_ = first;
      if (!std::ranges::all_of(first.fields, is_numeric)) dialect_.header = first.fields;
      take_row();
      // R leaves out the name of the rows' names.
      if (!rows_.empty() && header_.fields.size() + 1 == rows_[0].filled &&
          rows_[0].filled == width) {
        header_.fields.insert(header_.fields.begin(), "");
        ++header_.filled;
      }
    } else if (const auto& comment = preview_.last_comment;
               comment && comment->filled == first.filled &&
               find_column(*comment, kNodeNames) != kAbsent) {
      header_ = *comment;
    }
  }

  bool is_numbered_header(const PreviewRow& row) {
    if (row.filled < 2 || rows_.size() < 2 || !counts_columns(row)) return false;
    if (!std::ranges::all_of(std::span(row.fields).first(row.filled), is_numeric)) {
      // Words beside the numbers: names of columns, or else one point's id or class.
      for (std::size_t at = 0; at < row.filled; ++at) {
        if (!is_numeric(row.fields[at]) && !is_text_column(rows_.subspan(1), at)) return true;
      }
      return find_column(row, kNodeNames) != kAbsent || find_column(row, kLabelNames) != kAbsent ||
             find_column(row, kIndexNames) != kAbsent;
    }
    const bool header =
        row.filled > kLongestCountingPoint || std::ranges::any_of(rows_, has_fraction);
    warn(row.line, header ? "0, 1, ... is read as a header; if it is a point, put a header above it"
                          : "0, 1, ... is read as a point; if it is a header, remove it");
    return header;
  }

  void pick_columns() {
    const std::size_t index = find_column(header_, kIndexNames) == 0 ? 0 : kAbsent;
    std::size_t id = find_column(header_, kNodeNames);
    if (id == kAbsent && (index == 0 || is_text_column(rows_, 0))) id = 0;
    dialect_.positions = {id};
    for (std::size_t position = 0; position < dialect_.width; ++position) {
      const std::string name = header_.fields.empty() ? "" : header_.fields[position];
      const bool blank = name.empty() && std::ranges::all_of(rows_, [&](const PreviewRow& row) {
                           return position >= row.filled || row.fields[position].empty();
                         });
      if (position == id || position == index || blank) continue;
      const bool answer = names_classes(name);
      if (!answer && !is_text_column(rows_, position)) {
        dialect_.positions.push_back(position);
      } else if (dialect_.warnings.size() < kMostColumnWarnings) {
        warn(rows_[0].line, fmt::format("column {} is ignored: it holds {}",
                                        name.empty() ? std::to_string(position + 1) : shown(name),
                                        answer ? "classes" : "text"));
      }
    }
  }

  void take_row() {
    dialect_.body = rows_[0].end;
    rows_ = rows_.subspan(1);
  }

  void warn(std::int64_t line, std::string_view text) {
    dialect_.warnings.push_back(located(path_, line, text));
  }

  std::string_view path_;
  Preview preview_;
  PreviewRows rows_;   ///< Those not yet taken as a title or header.
  PreviewRow header_;  ///< With no fields when there is none.
  Dialect dialect_;
};

}  // namespace

Dialect detect_point_dialect(std::string_view path, std::string_view head, bool may_list_itself) {
  return PointDialect(path, head).find(may_list_itself);
}

}  // namespace tgc::io
