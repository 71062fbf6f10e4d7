// The arrays that SciPy's save_npz writes, as a graph or as points.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "src/io/bytes/npy.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

/// Gives the array of a name such as "indptr", if there is one.
using ArraySource = std::function<std::optional<NpyArray>(const std::string& name)>;

// Both throw InputError, with a message that starts with `path`.
NamedGraph read_sparse_matrix(const ArraySource& arrays, std::string_view path,
                              const ReadOptions& options, Reading& reading);
Points read_sparse_points(const ArraySource& arrays, std::string_view path);

}  // namespace tgc::io
