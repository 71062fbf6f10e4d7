// An explanation in words.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tgc/explain.hpp"

namespace tgc::tasks {

/// A first line that gives the node's class, and below it the reasons. `status` is the node's.
std::string explanation_text(const ExplainResult& result, std::string_view status,
                             const NodeNames& names, std::span<const std::string> classes);

}  // namespace tgc::tasks
