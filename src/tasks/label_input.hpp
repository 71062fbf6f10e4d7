// The labels of a task that needs two or more classes.
#pragma once

#include "src/tasks/run/call.hpp"
#include "tgc/label.hpp"

namespace tgc::tasks {

/// Reads them into a problem with no sizes, and reports the number of classes.
LabelProblem read_label_problem(Call& call, const File& labels, Features features);

}  // namespace tgc::tasks
