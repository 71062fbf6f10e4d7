// Works out a table's separator, header and columns from its first rows.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/io/table/columns.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

struct Dialect {
  char separator = ',';
  std::vector<std::size_t> positions;  ///< For each column of the schema its field, or kAbsent.
  std::size_t width = 0;               ///< The fields of the header, or else of the first row.
  std::vector<std::string> header;     ///< Empty when there is none.
  std::size_t body = 0;                ///< The bytes up to the end of the header.
  bool numeric_ids = false;            ///< Whether the first rows all start with a number.
  bool decimal_commas = false;         ///< For features: whether the first rows have any.
  std::vector<std::string> warnings;   ///< Guesses that the user should hear of.
};

/// `head` is the start of the file at `path`, in whole lines. Throws InputError where the header is
/// ambiguous.
Dialect detect_dialect(std::string_view path, std::string_view head, Schema schema,
                       std::optional<char> separator);

/// The same for a table of points. The first position is the ids', or kAbsent, and the rest are the
/// coordinates'. Throws InputError when there are none. With `may_list_itself`, a first column that
/// counts the rows draws no warning.
Dialect detect_point_dialect(std::string_view path, std::string_view head, bool may_list_itself);

/// The same for a table of the features of `nodes`, in which a column of text is left to fail.
Dialect detect_feature_dialect(std::string_view path, std::string_view head,
                               const NodeNames& nodes);

/// What messages call the column at `position`: `column "age"`, or else `column 3`.
std::string column_title(const Dialect& dialect, std::size_t position);

}  // namespace tgc::io
