// The search for neighbours of release be8d429. A batch folder or a checkpoint knows its graph by a
// checksum, so those of that release resume only on the very lists that it found. Nothing else uses
// this search, and its results may never change.
#pragma once

#include <optional>

#include "src/points/approximate.hpp"

namespace tgc::knn {

/// Returns nothing where that release searched exactly. `asked` is for Search::kApproximate.
/// `device` and `memory` serve the exact search of a sample.
std::optional<Approximation> released_neighbours(Device& device, Offset memory,
                                                 const Request& request, bool asked);

}  // namespace tgc::knn
