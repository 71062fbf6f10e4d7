// Tells a column of ids from coordinates by its numbers alone.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tgc::io {

/// The first values of a column.
using ColumnStart = std::vector<double>;

bool are_distinct_integers(ColumnStart column);

/// The place of the first column that looks like ids, or kAbsent.
std::size_t find_id_like(std::span<const ColumnStart> columns);

/// What a warning says of such a column, after its name.
std::string why_id_like(const ColumnStart& column);

}  // namespace tgc::io
