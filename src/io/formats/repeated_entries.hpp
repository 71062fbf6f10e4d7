// A sparse matrix may list one place several times, and then holds the sum there, as in SciPy.
#pragma once

#include <optional>
#include <string>

#include "tgc/graph.hpp"

namespace tgc::io {

struct MatrixEntry {
  Node row = 0;
  Node column = 0;
  double value = 0;

  auto operator<=>(const MatrixEntry&) const = default;
};

/// Leaves one entry for each place. No weights stand for ones, and none may be NaN. The
/// sums do not depend on the order of the entries, which may change.
void add_up_repeats(EdgeList& entries);

/// Of the entries that are negative or not finite, the first by row and then by column.
std::optional<MatrixEntry> first_bad_entry(const EdgeList& entries);

/// Why such an entry is no weight. The message numbers rows and columns from `first`.
std::string entry_fault(const MatrixEntry& entry, Node first);

}  // namespace tgc::io
