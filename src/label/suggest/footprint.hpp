// What `suggest` will need, from counts alone.
#pragma once

#include "src/base/footprint.hpp"

namespace tgc {

Footprints suggest_footprints(const GraphSize& size, const SuggestShape& shape);

}  // namespace tgc
