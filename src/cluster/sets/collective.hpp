// One step on all ranks, which succeeds or fails on all.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tgc/ranks.hpp"
#include "tgc/run.hpp"

namespace tgc::all_nodes {

/// Returns what `step` gave on each rank. If it throws UsageError, InputError or ResourceError on
/// any, all throw the first. `ranks` may be null.
std::vector<std::string> on_all_ranks(Ranks* ranks, const std::function<std::string()>& step);

/// The status of the first rank that has `stopped`, or kDone.
Status first_stop(Ranks* ranks, std::optional<Status> stopped);

}  // namespace tgc::all_nodes
