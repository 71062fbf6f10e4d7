// A row is the header if it names the required columns, and up to ten rows above it are a title.
// Failing that, the first row is one if it looks like no data. Failing that, so is the last comment
// before the data, if it names the columns and has as many.
#include "src/io/table/header.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/titles.hpp"

namespace tgc::io {
namespace {

enum class Evidence : std::uint8_t { kNone, kSome, kPlain };

bool is_value(std::string_view field) { return is_numeric(field) || parse_truth(field); }

/// Whether the field at `position` passes the test in some of `rows`, and is empty in the others.
template <class Test>
bool holds_only(PreviewRows rows, std::size_t position, Test test) {
  const auto given = [&](const PreviewRow& row) { return !row.field(position).empty(); };
  return std::ranges::any_of(rows, given) && std::ranges::all_of(rows, [&](const PreviewRow& row) {
           return !given(row) || test(row.field(position));
         });
}

bool has_words_over_values(const PreviewRow& row, PreviewRows below) {
  if (std::ranges::any_of(row.fields, is_value)) return false;
  for (std::size_t position = 0; position < row.filled; ++position) {
    const auto is_value_or_gap = [&](std::string_view field) {
      return is_value(field) || (position > 0 && is_gap_mark(field));
    };
    const bool any = std::ranges::any_of(
        below, [&](const PreviewRow& other) { return is_value(other.field(position)); });
    if (!row.fields[position].empty() && !is_gap_mark(row.fields[position]) && any &&
        holds_only(below, position, is_value_or_gap)) {
      return true;
    }
  }
  return false;
}

class HeaderSearch {
 public:
  HeaderSearch(const Head& head, Schema schema)
      : head_(head), schema_(schema), found_{{}, head.rows} {}

  FoundHeader find() && {
    if (const PreviewRow* named = head_.named_header()) {
      take(*named);
    } else if (head_.header == HasHeader::kNo || head_.rows.empty()) {
      return std::move(found_);
    } else if (head_.stored) {
      take(head_.rows[0]);
    } else if (const std::size_t lone = find_lone_label_title(head_.rows);
               lone != kAbsent && is_labels(schema_)) {
      take(head_.rows[lone]);
    } else if (!take_known() && !take_first()) {
      const auto& comment = head_.last_comment;
      if (comment && comment->filled == head_.rows[0].filled &&
          is_known_header(*comment, schema_)) {
        take(*comment);
      }
    }
    if (!head_.stored && !found_.titles.fields.empty()) name_row_names();
    return std::move(found_);
  }

  [[nodiscard]] bool is_first_plain() const {
    const PreviewRows rows = head_.rows;
    return !rows.empty() && rows[0].filled > 0 &&
           (is_known_header(rows[0], schema_) ||
            evidence_for(rows[0], rows.subspan(1)) == Evidence::kPlain);
  }

 private:
  void take(const PreviewRow& row) {
    found_.titles = row;
    if (head_.last_comment && &row == &*head_.last_comment) return;
    found_.below = PreviewRows(head_.rows).subspan(&row - head_.rows.data() + 1);
  }

  bool take_known() {
    const PreviewRows rows = head_.rows;
    const std::size_t known = find_known_header(rows, schema_);
    if (known == kAbsent) return false;
    for (const PreviewRow& above : rows.first(known)) {
      const bool sentence = above.filled == 1 && above.fields[0].find(' ') != std::string::npos;
      if (above.filled != rows[known].filled || sentence) continue;
      if (has_words_over_values(above, rows.subspan(known + 1))) continue;
      if (head_.header == HasHeader::kYes) return false;
      fail_at(head_.path, rows[known].line,
              fmt::format("this looks like a header, but line {} above it looks like data; put the "
                          "header first, or start a title with \"# \"; if it is data, {}",
                          above.line, head_.request.advise_header(false)));
    }
    take(rows[known]);
    return true;
  }

  /// Considers the first row that is wide enough, below any title.
  bool take_first() {
    const PreviewRows rows = head_.rows;
    const std::size_t wanted = is_one_column(rows) ? 1 : required_columns(schema_);
    std::size_t at = 0;
    while (at < rows.size() && rows[at].filled < wanted && !is_numeric(rows[at].fields[0])) ++at;
    const bool forced = head_.header == HasHeader::kYes;
    if (at == rows.size() || rows[at].filled < wanted) {
      if (forced) take(rows[0]);
      return forced;
    }
    const Evidence evidence = evidence_for(rows[at], rows.subspan(at + 1));
    // R writes a column with its rows' names under the column's name alone.
    if (evidence == Evidence::kNone && at == 1 && rows[1].filled == 2 && is_labels(schema_) &&
        !head_.request.is_node(rows[0].fields[0])) {
      take(rows[0]);
      found_.titles.name_first_column();
      return true;
    }
    if (evidence == Evidence::kNone && !forced) return false;
    take(rows[at]);
    if (evidence == Evidence::kSome && !forced) {
      warn(fmt::format("this row is read as a header; if it is data, {}",
                       head_.request.advise_header(false)));
    }
    return true;
  }

  [[nodiscard]] Evidence evidence_for(const PreviewRow& row, PreviewRows all_below) const {
    // Files that were joined repeat their header.
    std::vector<PreviewRow> below(all_below.begin(), all_below.end());
    std::erase_if(below, [&](const PreviewRow& other) { return other.fields == row.fields; });
    if (has_number(row)) return evidence_with_numbers(row, below);
    if (row.fields[0].empty() && !head_.names_columns()) return Evidence::kPlain;

    const auto comes_again = [&](const std::string& field) {
      return !field.empty() && std::ranges::any_of(below, [&](const PreviewRow& other) {
        return std::ranges::find(other.fields, field) != other.fields.end();
      });
    };
    if (std::ranges::any_of(row.fields, comes_again)) return Evidence::kNone;
    const bool is_node = row.filled > 1 && head_.request.is_node(row.fields[0]);
    if (has_words_over_values(row, below)) return is_node ? Evidence::kSome : Evidence::kPlain;
    if (const Evidence named = evidence_of_id_titles(row, below); named != Evidence::kNone) {
      return is_node ? Evidence::kSome : named;
    }
    if (!is_node && lacks_row_name(row, below)) return Evidence::kPlain;
    const auto is_named = [&](const Column& column) {
      return find_column(row, column.names) != kAbsent;
    };
    if (std::ranges::none_of(schema_, is_named)) return Evidence::kNone;
    // "from" and "to" are words that a graph may well have among its nodes.
    return is_node || is_edges(schema_) ? Evidence::kSome : Evidence::kPlain;
  }

  /// Names such as `user_id`. One alone may be data, and with a blank, as "Boise ID", it is.
  [[nodiscard]] Evidence evidence_of_id_titles(const PreviewRow& row, PreviewRows below) const {
    int titles = 0;
    bool joined = false;
    for (std::size_t at = 0; at < row.filled; ++at) {
      const auto is_like_it = [&](const PreviewRow& other) { return is_id_title(other.field(at)); };
      if (!is_id_title(row.fields[at]) || std::ranges::any_of(below, is_like_it)) continue;
      ++titles;
      joined = joined || (row.fields[at].find(' ') == std::string::npos &&
                          lower_case(row.fields[at]).ends_with("id"));
    }
    const bool is_no_node = head_.request.nodes != nullptr && !head_.request.is_node(row.fields[0]);
    if (titles > 1 || (titles == 1 && is_no_node)) return Evidence::kPlain;
    if (!joined || below.empty()) return Evidence::kNone;
    return is_edges(schema_) ? Evidence::kSome : Evidence::kPlain;
  }

  /// Whether the row is one field short of labels that each start with a node, as R's header is.
  [[nodiscard]] bool lacks_row_name(const PreviewRow& row, PreviewRows below) const {
    const auto is_wider = [&](const PreviewRow& other) {
      return other.fields.size() == row.fields.size() + 1 && head_.request.is_node(other.fields[0]);
    };
    return is_labels(schema_) && head_.separator == '\t' && !below.empty() &&
           std::ranges::all_of(below, is_wider);
  }

  /// Data frames number the columns that have no names.
  [[nodiscard]] Evidence evidence_with_numbers(const PreviewRow& row, PreviewRows below) const {
    if (!counts_columns(row)) return Evidence::kNone;
    const std::string& first = row.fields[0];
    if (first.empty()) return Evidence::kPlain;
    if (!is_numeric(first)) {
      const bool named = is_id_title(first) || is_among(first, kNodeNames);
      return named && is_labels(schema_) && !head_.request.is_node(first) ? Evidence::kPlain
                                                                          : Evidence::kNone;
    }
    const auto is_word = [](std::string_view field) {
      return !is_numeric(field) && !is_gap_mark(field);
    };
    for (std::size_t at = 0; at < row.filled && below.size() > 1; ++at) {
      if (is_numeric(row.fields[at]) && holds_only(below, at, is_word)) return Evidence::kSome;
    }
    return Evidence::kNone;
  }

  /// R's write.table leaves out the name of the column that holds the rows' names.
  void name_row_names() {
    const PreviewRows below = found_.below;
    const std::size_t width = found_.titles.fields.size() + 1;
    if (below.empty() || below.front().filled != width || below.back().filled != width) return;
    const ColumnFacts first = facts_of(below, 0);
    const bool counted = counts_rows(below, 0) && below[0].fields[0] == "1";
    const bool keyed = head_.separator == '\t' && is_labels(schema_) &&
                       !is_numeric_column(below, 0) &&
                       find_column(found_.titles, kNodeNames) == kAbsent;
    constexpr std::size_t kFewestCounted = 4;  // Fewer edges may well start at 1, 2 and 3.
    const bool evident = below[0].quoted || keyed || (counted && below.size() >= kFewestCounted);
    if (first.distinct < below.size() || !evident) return;
    found_.titles.name_first_column();
    if (!(below[0].quoted && counted) && !keyed) {
      warn(
          "the header is one field short, so the first column is read as R's row names; if it is "
          "not that, complete the header");
    }
  }

  void warn(std::string_view text) {
    found_.warnings.push_back(located(head_.path, found_.titles.line, text));
  }

  const Head& head_;
  Schema schema_;
  FoundHeader found_;
};

}  // namespace

FoundHeader find_header(const Head& head, Schema schema) {
  return HeaderSearch(head, schema).find();
}

bool starts_with_header(const Head& head, Schema schema) {
  return HeaderSearch(head, schema).is_first_plain();
}

}  // namespace tgc::io
