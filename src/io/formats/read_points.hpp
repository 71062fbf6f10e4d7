// The steps of reading a matrix, which points and features share.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <variant>

#include "src/io/table/table.hpp"
#include "tgc/points.hpp"

namespace tgc::io {

/// The matrix of a .npy or .npz file, whose values are not checked, or else the table in any other
/// file or folder. With `as_table` a .npy file is a table too.
std::variant<Points, TableInput> open_matrix(const std::filesystem::path& path, Readings* log,
                                             bool as_table = false);

using CellReader = std::function<double(const RowCursor& row, std::size_t column)>;

/// The table's first column is the ids, which it may lack, and the rest are the numbers. With ids,
/// the points are in the order of their names.
NamedPoints read_point_rows(Table& table, const CellReader& read_cell, Readings* log);

}  // namespace tgc::io
