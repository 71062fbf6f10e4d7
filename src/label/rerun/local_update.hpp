// Carries an earlier labelling over small changes, without solving again.
#pragma once

#include <optional>

#include "src/label/request.hpp"

namespace tgc {

/// New and outvoted nodes follow their neighbours, and a new label that contradicts `start` takes
/// the nodes that it dominates. Returns nothing if too much has changed for that to be as good as
/// a solve. No label may have been withdrawn, and `start` has all its columns.
std::optional<LabelResult> update_locally(const LabelRequest& request, const Labelling& start);

}  // namespace tgc
