// The columns and figures that `label` and `expand` share.
#pragma once

#include <span>

#include "src/tasks/run/definition.hpp"
#include "tgc/label.hpp"

namespace tgc::tasks {

void labelling_columns(Entries& table, const Labelling& result, std::vector<std::string> classes,
                       std::string_view confidence_help);

/// `sizes` is empty, or has the bounds on each class.
void labelling_figures(Entries& report, const Labelling& result,
                       std::span<const std::string> classes,
                       std::span<const SizeBounds> sizes = {});

/// The counts of nodes by status, for a summary.
std::string status_counts(const Labelling& result);

}  // namespace tgc::tasks
