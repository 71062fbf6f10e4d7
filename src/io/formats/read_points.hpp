// The steps of reading a matrix, which points and features share.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "src/io/table/table.hpp"
#include "tgc/points.hpp"

namespace tgc::io {

/// The matrix of a .npy or .npz file, whose values are not checked. Any other file is left unread.
std::optional<Points> read_array(InputFile& file);

/// A table whose rows may be very long, and its first lines: at least two, which stay in `chunks`.
struct WideText {
  explicit WideText(InputFile file);

  Chunks chunks;
  std::string head;
};

using CellReader = std::function<double(const RowCursor& row, std::size_t column)>;

/// The table's first column is the ids, which it may lack, and the rest are the numbers. With ids,
/// the points are in the order of their names.
NamedPoints read_point_rows(Table& table, const CellReader& read_cell);

}  // namespace tgc::io
