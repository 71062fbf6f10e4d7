// What the default all-nodes clustering will need, from counts alone.
#pragma once

#include "src/base/footprint.hpp"

namespace tgc::all_nodes {

Footprints multilevel_footprints(const GraphSize& size, const AllNodesShape& shape);

}  // namespace tgc::all_nodes
