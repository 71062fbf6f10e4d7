#include "src/tasks/labelling_result.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tgc::tasks {

void labelling_columns(Entries& table, const Labelling& result, std::vector<std::string> classes,
                       std::string_view confidence_help) {
  std::vector<std::int8_t> statuses(result.node_status.size());
  std::ranges::transform(result.node_status, statuses.begin(),
                         [](NodeStatus status) { return static_cast<std::int8_t>(status); });
  std::vector<std::string> words;
  for (const auto status : {NodeStatus::kGiven, NodeStatus::kInferred, NodeStatus::kUnreached,
                            NodeStatus::kUncertain}) {
    words.emplace_back(to_string(status));
  }
  table.add_nodes();
  table.add("label", result.labels, "Its class, which is empty if no label reaches it")
      .coded(std::move(classes));
  table.add("confidence", result.confidence, confidence_help);
  table
      .add("status", std::move(statuses),
           "given, inferred or unreached; or uncertain, if a precision was asked")
      .coded(std::move(words));
}

void labelling_figures(Entries& report, const Labelling& result,
                       std::span<const std::string> classes, std::span<const SizeBounds> sizes) {
  List rows;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    Value& row =
        rows.emplace_back(Record{{"label", classes[label]}, {"nodes", result.class_counts[label]}});
    if (sizes.empty()) continue;
    row["low"] = sizes[label].low;
    row["high"] = sizes[label].high;
  }
  report.add("given", result.given, "The number of nodes whose label was given");
  report.add("inferred", result.inferred, "The number that were labelled, and are not uncertain");
  report.add("unreached", result.unreached,
             "The number in components that hold no label and no features");
  report.add("classes", std::move(rows),
             "Each class's `label` and number of `nodes`, with any `low` and `high` bound on that");
}

std::string status_counts(const Labelling& result) {
  return fmt::format("{} given, {} inferred, {}{} unreached", result.given, result.inferred,
                     result.uncertain > 0 ? fmt::format("{} uncertain, ", result.uncertain) : "",
                     result.unreached);
}

}  // namespace tgc::tasks
