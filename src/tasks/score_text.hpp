// What `score` prints.
#pragma once

#include <optional>
#include <string>

#include "tgc/describe.hpp"
#include "tgc/score.hpp"

namespace tgc::tasks {

/// Either part may be absent. For `clusters`, whose names are arbitrary, the accuracy comes last.
std::string score_text(const std::optional<Score>& score,
                       const std::optional<ClusterQuality>& quality, bool clusters);

}  // namespace tgc::tasks
