// Which columns of a table are coordinates, which holds the ids, and whether there is a header.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/io/bytes/text.hpp"
#include "src/io/table/dialect.hpp"
#include "src/io/table/id_like.hpp"
#include "src/io/table/titles.hpp"
#include "tgc/error.hpp"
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

bool has_fraction(const PreviewRow& row) {
  return std::ranges::any_of(row.fields, [](const std::string& field) {
    return is_numeric(field) && !is_canonical_integer(field);
  });
}

ColumnStart values_in(PreviewRows rows, std::size_t position) {
  ColumnStart values;
  for (const PreviewRow& row : rows) {
    const double value = parse_number_or_decimal_comma(row.field(position)).value_or(0);
    values.push_back(std::isfinite(value) ? value : 0);
  }
  return values;
}

bool names_ids(std::string_view title) {
  return is_id_title(title) || (title.size() > 4 && lower_case(title).ends_with("id"));
}

class PointDialect {
 public:
  explicit PointDialect(const Head& head) : head_(head), rows_(head.rows) {
    dialect_.separator = head.separator;
  }

  Dialect find(bool may_list_itself) && {
    find_header();
    if (rows_.empty()) fail_at(head_.path, 1, "the file is empty: it lists no points");
    dialect_.width = header_.fields.empty() ? rows_[0].filled : header_.fields.size();
    if (!head_.names_columns() && is_known_header(header_, kEdgeEnds)) {
      fail_at(head_.path, header_.line, "this is the header of an edge list, not of points");
    }
    dialect_.positions = head_.given_places(header_, dialect_.width);
    if (dialect_.positions.size() < 2) pick_columns();
    if (dialect_.positions.size() == 1)
      fail_at(head_.path, rows_[0].line, "no column holds numbers");
    if (std::find(dialect_.positions.begin() + 1, dialect_.positions.end(), kAbsent) !=
        dialect_.positions.end()) {
      throw UsageError(
          fmt::format("in {}, only the ids may be left empty", head_.request.option("columns")));
    }
    dialect_.numeric_ids = is_numeric_column(rows_.first(1), 0) && !is_text_column(rows_, 0);
    if (!may_list_itself && !head_.names_columns()) doubt_coordinates();
    return std::move(dialect_);
  }

 private:
  void find_header() {
    const PreviewRow* named = head_.named_header();
    if (rows_.empty() || head_.header == HasHeader::kNo) return;
    if (named != nullptr && head_.last_comment && named == &*head_.last_comment) {
      header_ = *named;
      return;
    }
    const std::size_t width = rows_.back().filled;
    std::size_t title = named != nullptr ? named - rows_.data()
                        : head_.stored   ? 0
                                         : count_title_rows(rows_);
    for (; title > 0; --title) take_row();

    const PreviewRow& first = rows_[0];
    if (named != nullptr || head_.header == HasHeader::kYes || !has_number(first) ||
        is_numbered_header(first)) {
      header_ = first;
      take_row();
      if (!rows_.empty() && header_.fields.size() + 1 == rows_[0].filled &&
          rows_[0].filled == width) {
        header_.name_first_column();
      }
      if (!std::ranges::all_of(first.fields, is_numeric)) dialect_.header = header_.fields;
    } else if (const auto& comment = head_.last_comment;
               comment && comment->filled == first.filled &&
               find_column(*comment, kNodeNames) != kAbsent) {
      header_ = *comment;
    }
  }

  void doubt_coordinates() {
    const auto places = std::span(dialect_.positions).subspan(1);
    if (places.size() < 2) return;
    std::vector<ColumnStart> columns;
    std::size_t suspect = kAbsent;
    for (const std::size_t position : places) {
      columns.push_back(values_in(rows_, position));
      if (suspect == kAbsent && names_ids(header_.field(position)) &&
          are_distinct_integers(columns.back())) {
        suspect = columns.size() - 1;
      }
    }
    if (suspect == kAbsent) suspect = find_id_like(columns);
    if (suspect == kAbsent) return;
    const std::size_t ids = dialect_.positions[0];
    const std::string advice =
        ids != kAbsent && !is_among(header_.field(ids), kIndexNames)
            ? "name the ids and then the coordinates in " + head_.request.option("columns")
            : head_.request.advise_columns(std::array{dialect_.name_of(places[suspect])});
    warn(rows_[0].line,
         fmt::format("{} {}; if it holds ids, {}", dialect_.title_of(places[suspect]),
                     why_id_like(columns[suspect]), advice));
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
    warn(row.line,
         fmt::format("0, 1, ... is read as a {}; if it is a {}, {}", header ? "header" : "point",
                     header ? "point" : "header", head_.request.advise_header(!header)));
    return header;
  }

  void pick_columns() {
    const std::size_t index = find_column(header_, kIndexNames) == 0 ? 0 : kAbsent;
    std::size_t id = find_column(header_, kNodeNames);
    if (id == kAbsent && (index == 0 || is_text_column(rows_, 0))) id = 0;
    if (head_.names_columns()) id = dialect_.positions[0];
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
    dialect_.warnings.push_back(located(head_.path, line, text));
  }

  const Head& head_;
  PreviewRows rows_;   ///< Those not yet taken as a title or header.
  PreviewRow header_;  ///< With no fields when there is none.
  Dialect dialect_;
};

}  // namespace

Dialect detect_point_dialect(const Head& head, bool may_list_itself) {
  return PointDialect(head).find(may_list_itself);
}

}  // namespace tgc::io
