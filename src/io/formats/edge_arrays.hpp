// Graphs in NumPy's arrays, which may also hold points.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "src/io/bytes/npy.hpp"
#include "src/io/table/request.hpp"

namespace tgc::io {

enum class ArrayShape : std::uint8_t { kPoints, kEdgeRows, kEdgeColumns, kMatrix };

/// What an array that nobody has described looks like. Only kEdgeColumns would be absurd as points.
ArrayShape likely_shape(const Points& array);

/// For an array that is known to hold edges. Throws InputError if it has the shape of neither way.
bool has_edges_in_columns(const NpyArray& array, const ReadOptions& options,
                          std::vector<std::string>& warnings);

}  // namespace tgc::io
