#include "src/io/bytes/folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

namespace fs = std::filesystem;

/// Without `.gz`. Some databases number their parts in the ending, and that counts as none.
std::string part_ending(const fs::path& path) {
  const std::string ending = (path.extension() == ".gz" ? path.stem() : path).extension().string();
  return std::ranges::any_of(ending, is_digit) ? "" : lower_case(ending);
}

void add_parts(const fs::path& folder, std::vector<std::string>& parts) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('_') || name.starts_with('.')) continue;
    if (std::error_code unknown; !entry->is_directory(unknown)) {
      parts.push_back(entry->path().string());
    } else if (name.find('=') != std::string::npos && !entry->is_symlink(unknown)) {
      add_parts(entry->path(), parts);
    } else {
      fail_in(folder.string(), fmt::format("a folder is read as the parts of one table, but this "
                                           "one holds the folder {}; name a file in it",
                                           shown(name)));
    }
  }
  if (error) fail_in(folder.string(), "cannot read: " + error.message());
}

}  // namespace

std::vector<std::string> table_parts(const fs::path& path) {
  if (std::error_code unknown; !fs::is_directory(path, unknown)) return {path.string()};
  std::vector<std::string> parts;
  add_parts(path, parts);
  if (parts.empty()) fail_in(path.string(), "cannot read: the folder holds no part of a table");
  std::ranges::sort(parts, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  for (const std::string& part : parts) {
    if (part_ending(part) == part_ending(parts[0])) continue;
    fail_in(path.string(),
            fmt::format("a folder is read as the parts of one table, but {} and {} have different "
                        "endings; name a file in it",
                        shown(fs::path(parts[0]).filename().string()),
                        shown(fs::path(part).filename().string())));
  }
  return parts;
}

std::vector<std::string> partition_names(const fs::path& table, const fs::path& part) {
  std::vector<std::string> names;
  for (const fs::path& folder : part.lexically_relative(table).parent_path()) {
    names.push_back(folder.string().substr(0, folder.string().find('=')));
  }
  return names;
}

std::optional<fs::path> ogb_file(const fs::path& path, std::string_view name) {
  for (const fs::path& folder : {path / "raw", path}) {
    for (const char* ending : {".csv.gz", ".csv"}) {
      fs::path file = folder / (std::string(name) + ending);
      if (std::error_code absent; fs::is_regular_file(file, absent)) return file;
    }
  }
  return std::nullopt;
}

}  // namespace tgc::io
