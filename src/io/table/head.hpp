// The first rows of a table, from which its header and columns are worked out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "src/io/table/preview.hpp"
#include "src/io/table/request.hpp"
#include "tgc/input_checks.hpp"

namespace tgc::io {

struct Head : Preview {
  std::string path;
  TableRequest request;
  char separator = ',';
  /// As the user said, or as a format with names for its columns implies.
  HasHeader header = HasHeader::kAuto;
  bool stored = false;  ///< Whether the table is stored by columns, and so has no title or lines.

  /// `text` is the start of the file, in whole lines.
  static Head of_text(std::string path, std::string_view text, Schema schema, TableRequest request);
  static Head of_columns(const TableHead& table, TableRequest request);

  [[nodiscard]] bool names_columns() const { return !request.options.columns.empty(); }

  /// The row that has the names which the user gave for the columns. It is null if all are numbers,
  /// and may be the last comment. Throws InputError if there is none.
  [[nodiscard]] const PreviewRow* named_header() const;

  /// The places of the columns that the user gave, with kAbsent for "". Throws InputError for one
  /// that is not among the `width` columns, or is given twice.
  [[nodiscard]] std::vector<std::size_t> given_places(const PreviewRow& titles,
                                                      std::size_t width) const;
};

}  // namespace tgc::io
