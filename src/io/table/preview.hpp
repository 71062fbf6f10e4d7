// The first rows of a table under a trial separator, and the choice among separators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "src/io/table/columns.hpp"

namespace tgc::io {

inline constexpr std::size_t kMostTitleRows = 10;

struct PreviewRow {
  std::vector<std::string> fields;
  std::size_t filled = 0;  ///< The fields up to the last that is not empty.
  std::int64_t line = 0;
  std::size_t end = 0;  ///< Where the next record starts.
  bool quoted = false;  ///< Whether the first field is.

  [[nodiscard]] std::string_view field(std::size_t position) const {
    return position < filled ? std::string_view(fields[position]) : "";
  }

  /// For a header of R's, which leaves out the name of the rows' names.
  void name_first_column() {
    fields.insert(fields.begin(), "");
    ++filled;
  }
};

using PreviewRows = std::span<const PreviewRow>;

struct Preview {
  std::vector<PreviewRow> rows;            ///< Without comments and blank lines.
  std::optional<PreviewRow> last_comment;  ///< The one before the first row, without its mark.
};

Preview take_preview(std::string_view head, char separator);

/// The field that holds the earliest of `names`, whatever its case and punctuation, or kAbsent.
std::size_t find_column(const PreviewRow& row, std::span<const std::string_view> names);

/// Whether `row` names every required column.
bool is_known_header(const PreviewRow& row, Schema schema);

/// The index of such a row among the first few, or kAbsent.
std::size_t find_known_header(PreviewRows rows, Schema schema);

bool is_numeric(std::string_view field);

bool has_number(const PreviewRow& row);

/// How many short rows of words stand above a table of numbers and its header. `rows` is not empty.
std::size_t count_title_rows(PreviewRows rows);

/// Whether the field at `position` is a number in some of `rows` and a word in none.
bool is_numeric_column(PreviewRows rows, std::size_t position);

/// The row, below any title, that names a single column of labels, or kAbsent.
std::size_t find_lone_label_title(PreviewRows rows);

/// Whether there is such a row, or every row is a single field.
bool is_one_column(PreviewRows rows);

/// Whether the numbers of a row are 0, 1, 2 and so on, as a data frame names its columns.
bool counts_columns(const PreviewRow& row);

/// Whether the field at `position` counts up from 0 or 1.
bool counts_rows(PreviewRows rows, std::size_t position);

/// Whether it holds only numbers that look like times.
bool holds_times(PreviewRows rows, std::size_t position);

struct ColumnFacts {
  std::size_t given = 0;  ///< The fields that are not empty.
  std::size_t distinct = 0;
  bool fractions = false;  ///< Whether any is a number that is not whole.
};

ColumnFacts facts_of(PreviewRows rows, std::size_t position);

std::size_t required_columns(Schema schema);

/// The one under which a header of known names appears, or else the one that splits the most rows.
char detect_separator(std::string_view head, Schema schema);

}  // namespace tgc::io
