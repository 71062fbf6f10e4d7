// What `label`, `expand` and `explain` will need, from counts alone.
#pragma once

#include "src/base/footprint.hpp"

namespace tgc {

/// Throws UsageError for an unknown method.
Footprints label_footprints(const GraphSize& size, const LabelShape& shape, bool gpu);

Footprints expand_footprints(const GraphSize& size);

/// `labelling` is what comes before the explanation, if anything does.
Footprints explain_footprints(const GraphSize& size, const Footprints& labelling, bool features);

}  // namespace tgc
