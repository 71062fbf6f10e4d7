#include "src/tasks/label_input.hpp"

#include <fmt/format.h>

#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {

LabelProblem read_label_problem(Call& call, const File& labels, Features features) {
  Labels known = read_labels(call, labels);
  const auto refuse = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: {}", name_of(labels, "labels"), cause));
  };
  if (known.classes.empty()) refuse("no node has a label");
  if (known.classes.size() == 1) {
    refuse(fmt::format("every label is '{}'; to grow one class from its examples, use `tgc expand`",
                       known.classes[0]));
  }
  if (std::ssize(known.classes) > kMaxClasses) {
    refuse(fmt::format("there are {} classes, and the limit is {}", known.classes.size(),
                       kMaxClasses));
  }
  const auto classes = static_cast<std::int32_t>(known.classes.size());
  call.report["input/classes"] = classes;
  return {std::move(known.of_node), classes, {}, std::move(known.classes), std::move(features)};
}

}  // namespace tgc::tasks
