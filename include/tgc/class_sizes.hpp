// What is known of the classes' sizes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "tgc/reading.hpp"

namespace tgc {

struct ClassSize {
  std::int32_t label = 0;
  double low = 0;
  double high = 0;  ///< Equal to `low` for an exact size.
};

/// Sizes include the given labels, and concern the nodes that labels or features reach. Counts that
/// those nodes cannot meet, but all nodes could, are scaled down to them.
struct ClassSizes {
  enum class Unit { kShares, kCounts };

  Unit unit = Unit::kShares;
  std::vector<ClassSize> listed{};  ///< A class that is not listed may have any size.
};

/// Reads rows of `label,share` or `label,low,high`; docs/guides/labelling.md has the format. Throws
/// InputError naming the file and line for a class that is not in `classes` or is repeated, or a
/// bad number.
ClassSizes read_class_sizes(const std::filesystem::path& path, std::span<const std::string> classes,
                            Readings* log = nullptr);

}  // namespace tgc
