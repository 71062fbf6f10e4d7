// The rule for a result that lists nodes which its graph lacks, as one labelled from features may.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "src/io/bytes/text.hpp"

namespace tgc::io {

/// Returns a warning if some of the `listed` nodes are `absent`, and throws InputError if all are.
inline std::optional<std::string> check_absent_nodes(std::string_view path, std::int64_t absent,
                                                     std::int64_t listed) {
  if (absent == listed) fail_in(path, "lists none of the graph's nodes");
  if (absent == 0) return std::nullopt;
  return fmt::format("{}: {} of its {} nodes are not in the graph, and are left out", path, absent,
                     listed);
}

}  // namespace tgc::io
