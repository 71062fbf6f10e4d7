// Works out a table's header and columns from its first rows.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "src/io/table/head.hpp"

namespace tgc::io {

struct Dialect {
  char separator = ',';
  std::vector<std::size_t> positions =
      {};                                  ///< For each column of the schema its field, or kAbsent.
  std::size_t side = kAbsent;              ///< The field that tells sources from targets.
  std::size_t width = 0;                   ///< The fields of the header, or else of the first row.
  std::vector<std::string> header;         ///< Empty when there is none.
  std::size_t body = 0;                    ///< The bytes up to the end of the header.
  bool guessed = false;                    ///< Whether a required column was taken by its place.
  bool numeric_ids = false;                ///< Whether the first rows all start with a number.
  bool decimal_commas = false;             ///< For features: whether the first rows have any.
  std::vector<std::string> warnings = {};  ///< Guesses that the user should hear of.

  [[nodiscard]] bool takes(std::size_t position) const;

  /// The name by which a user can ask for a column: its title, or else its number from 1.
  [[nodiscard]] std::string name_of(std::size_t position) const;
  /// What messages call it: `column "age"`, or else `column 3`.
  [[nodiscard]] std::string title_of(std::size_t position) const;

  /// Without the warnings. Columns from `numbers_from` on are only counted.
  [[nodiscard]] Reading reading(const std::string& source, Schema schema,
                                std::size_t numbers_from = kAbsent) const;
};

/// For a table of ids. In labels with a single column, the nodes' position is kAbsent. Throws
/// InputError where the header is ambiguous, or a column cannot be found.
Dialect detect_dialect(const Head& head, Schema schema);

/// The same for a table of points. The first position is the ids', or kAbsent, and the rest are the
/// coordinates'. Throws InputError when there are none. With `may_list_itself`, no column is
/// suspected of holding ids.
Dialect detect_point_dialect(const Head& head, bool may_list_itself);

/// The same for a table of the features of the request's nodes, in which a column of text is left
/// to fail.
Dialect detect_feature_dialect(const Head& head);

/// The column `side` of a table of nodes, if the graph is bipartite or the column's words say so.
std::size_t find_side(const Head& head, const PreviewRow& titles, PreviewRows below);

}  // namespace tgc::io
