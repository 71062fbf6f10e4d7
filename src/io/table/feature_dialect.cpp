// Which column of a table of features holds the ids, and whether there is a header. The names of
// the graph's nodes settle what the table alone would leave open.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/table/dialect.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {
namespace {

/// A wider header that has "from" and "to" in it is one of words that were counted.
constexpr std::size_t kWidestEdgeList = 4;

bool is_fraction(std::string_view field) {
  const std::optional<double> number = parse_number_or_decimal_comma(field);
  return number && std::isfinite(*number) && *number != std::trunc(*number);
}

bool has_decimal_comma(std::string_view field) { return is_numeric(field) && !parse_number(field); }

std::span<const std::string> after_first(const PreviewRow& row) {
  return std::span(row.fields).subspan(1, row.filled - 1);
}

/// Whether the fields after the first count up from 0 or 1, as data frames name their columns.
bool numbers_columns(const PreviewRow& row) {
  int next = row.field(1) == "1" ? 1 : 0;
  return row.filled > 1 && std::ranges::all_of(after_first(row), [&](const std::string& field) {
           return field == std::to_string(next++);
         });
}

/// The first two rows that have the same field at `position`.
std::optional<std::pair<const PreviewRow*, const PreviewRow*>> find_repeat(PreviewRows rows,
                                                                           std::size_t position) {
  std::map<std::string_view, const PreviewRow*> seen;
  for (const PreviewRow& row : rows) {
    const auto [first, is_new] = seen.try_emplace(row.field(position), &row);
    if (!is_new && first->second->fields != row.fields) return std::pair(first->second, &row);
  }
  return std::nullopt;
}

class FeatureDialect {
 public:
  explicit FeatureDialect(const Head& head) : head_(head), rows_(head.rows) {
    dialect_.separator = head.separator;
  }

  Dialect find() && {
    if (!rows_.empty() && head_.header != HasHeader::kNo) find_header();
    if (rows_.empty()) fail_at(head_.path, 1, "the file is empty: it lists no features");
    dialect_.header = header_.fields;
    dialect_.width = header_.fields.empty()
                         ? std::ranges::max(rows_, {}, &PreviewRow::filled).filled
                         : header_.filled;
    if (header_.filled <= kWidestEdgeList && is_known_header(header_, kEdgeEnds)) {
      fail_at(head_.path, header_.line, "this is the header of an edge list, not of features");
    }
    if (head_.request.bipartite == true) dialect_.side = find_side(head_, header_, rows_);
    dialect_.positions = head_.given_places(header_, dialect_.width);
    if (dialect_.positions.empty()) dialect_.positions = {find_ids()};
    pick_features();
    if (dialect_.positions.size() == 1)
      fail_at(head_.path, rows_[0].line, "no column holds features");
    dialect_.numeric_ids = is_numeric_column(rows_, 0);
    dialect_.decimal_commas = std::ranges::any_of(rows_, [](const PreviewRow& row) {
      return std::ranges::any_of(after_first(row), has_decimal_comma);
    });
    return std::move(dialect_);
  }

 private:
  [[nodiscard]] bool is_node(std::string_view name) const { return head_.request.is_node(name); }

  void find_header() {
    const std::size_t title = head_.stored ? 0 : count_title_rows(rows_);
    if (title > 0) dialect_.body = rows_[title - 1].end;
    rows_ = rows_.subspan(title);
    const PreviewRow& first = rows_[0];
    if (head_.header == HasHeader::kYes || is_header(first, rows_.subspan(1))) {
      header_ = first;
      dialect_.body = first.end;
      rows_ = rows_.subspan(1);
      if (!rows_.empty() && first.fields.size() + 1 == rows_[0].filled &&
          rows_[0].filled == rows_.back().filled) {
        header_.name_first_column();
      }
    } else if (const auto& comment = head_.last_comment;
               comment && comment->filled == first.filled &&
               find_column(*comment, kNodeNames) != kAbsent) {
      header_ = *comment;
    }
  }

  bool is_header(const PreviewRow& row, PreviewRows below) {
    const std::string& first = row.fields[0];
    const auto is_value = [](const std::string& field) {
      return is_numeric(field) || parse_truth(field);
    };
    if (std::ranges::none_of(row.fields, is_value)) return true;
    if (is_numeric(first)) return first == "0" && is_counting_header(row, below);
    if (is_node(first)) return false;
    if (find_column(row, kNodeNames) != kAbsent || find_column(row, kIndexNames) == 0) return true;
    // Otherwise it could be the row of a node that has no edge.
    const bool header = is_numeric_column(below, 0) || numbers_columns(row) ||
                        !std::ranges::all_of(after_first(row), is_value);
    if (header) {
      warn(row.line, "this row is read as a header; if it holds features, put a header above it");
    }
    return header;
  }

  /// For a row that may be 0, 1, 2 and so on.
  bool is_counting_header(const PreviewRow& row, PreviewRows below) {
    if (row.field(1) != "1" || !numbers_columns(row)) return false;
    const bool header = std::ranges::any_of(below, [](const PreviewRow& other) {
      return other.fields[0] == "0" || std::ranges::any_of(other.fields, is_fraction);
    });
    if (header) {
      warn(row.line, "0, 1, ... is read as a header; if it holds features, put a header above it");
    } else if (row.filled > 2) {
      warn(row.line, "0, 1, ... is read as the features of node 0; if it is a header, remove it");
    }
    return header;
  }

  /// The column that is named so, or else the first. Without either it is kAbsent.
  std::size_t find_ids() {
    const PreviewRow first_name{{std::string(header_.field(0))}, 1};
    if (find_column(first_name, kNodeNames) == 0) return 0;
    // Among the words of a vocabulary, "id" and "name" are features.
    const std::size_t named = find_column(header_, kNodeNames);
    if (named != kAbsent && (!find_repeat(rows_, named) || !is_numeric_column(rows_, named))) {
      return named;
    }
    if (has_index()) {
      warn_of_rival_ids();
      return 0;
    }
    const auto first_is = [&](auto test) {
      return std::ranges::any_of(rows_, [&](const PreviewRow& row) { return test(row.fields[0]); });
    };
    if (first_is(is_fraction) &&
        !first_is([&](std::string_view id) { return is_fraction(id) && is_node(id); })) {
      warn(rows_[0].line,
           "no column holds ids, so the rows are matched with nodes by their number");
      return kAbsent;
    }
    if (const auto repeat = find_repeat(rows_, 0);
        repeat && is_numeric_column(rows_, 0) && dialect_.side == kAbsent) {
      fail_at(head_.path, repeat->second->line,
              fmt::format(
                  "the id {} is {}; the first column must hold the nodes' ids",
                  shown(repeat->first->fields[0]),
                  head_.stored ? "repeated" : fmt::format("on line {} too", repeat->first->line)));
    }
    return 0;
  }

  [[nodiscard]] bool has_index() const { return find_column(header_, kIndexNames) == 0; }

  /// A data frame's index may only count its rows, and stand before the real ids.
  void warn_of_rival_ids() {
    const bool all_nodes = std::ranges::all_of(rows_, [&](const PreviewRow& row) {
      return is_canonical_integer(row.field(1)) && is_node(row.field(1));
    });
    if (!all_nodes || find_repeat(rows_, 1)) return;
    warn(header_.line,
         fmt::format("the first column is read as the ids, and {} as a feature; if that holds the "
                     "ids, name it \"node\"",
                     dialect_.title_of(1)));
  }

  void pick_features() {
    for (std::size_t position = has_index() ? 1 : 0; position < dialect_.width; ++position) {
      const std::string_view name = header_.field(position);
      if (position == dialect_.positions[0] || position == dialect_.side) continue;
      if (names_classes(name) && is_numeric_column(rows_, position)) {
        warn(header_.line,
             fmt::format("{} is ignored, as it may hold the classes; rename it to use it",
                         dialect_.title_of(position)));
      } else {
        dialect_.positions.push_back(position);
      }
    }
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

Dialect detect_feature_dialect(const Head& head) { return FeatureDialect(head).find(); }

}  // namespace tgc::io
