// Folders that stand for one table: the parts that Spark and Dask write, and OGB's layout.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tgc::io {

/// The file itself, or else a folder's files in the order of their names and numbers. Those that
/// start with `_` or `.` are not parts, and folders such as `year=2020` hold further ones. Throws
/// InputError if there is no part, or if the folder holds other things too.
std::vector<std::string> table_parts(const std::filesystem::path& path);

/// The file of a data set of the Open Graph Benchmark that has a name such as "edge" or
/// "node-label", if `path` is such a data set's folder or its folder `raw`.
std::optional<std::filesystem::path> ogb_file(const std::filesystem::path& path,
                                              std::string_view name);

/// The columns that the folders between a table and its part stand for, as `year=2020` does.
std::vector<std::string> partition_names(const std::filesystem::path& table,
                                         const std::filesystem::path& part);

}  // namespace tgc::io
