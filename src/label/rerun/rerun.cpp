// A labelling that starts from an earlier one: it chooses between a local update and a solve, and
// says what has changed.
#include <fmt/format.h>

#include <algorithm>

#include "src/label/methods.hpp"
#include "src/label/rerun/local_update.hpp"
#include "src/label/rerun/parameters.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

void check_start(const Labelling& start, std::size_t nodes) {
  const std::size_t count = start.labels.size();
  if (count > nodes) {
    throw InputError(
        fmt::format("the earlier result has {} nodes, but the graph has only {}", count, nodes));
  }
  for (const std::size_t size : {start.confidence.size(), start.node_status.size()}) {
    if (size == 0 || size == count) continue;
    throw InputError(fmt::format("the earlier result has {} labels, but {} confidences or statuses",
                                 count, size));
  }
  if (std::ranges::any_of(start.labels, [](std::int32_t label) { return label < kUnlabelled; })) {
    throw InputError("the earlier result has a label under -1");
  }
  if (!std::ranges::all_of(start.confidence, [](float one) { return one >= 0 && one <= 1; })) {
    throw InputError("the earlier result has a confidence that is not from 0 to 1");
  }
}

struct LabelChanges {
  LabelChanges(const Labelling& start, const LabelRequest& request) {
    std::vector<bool> seen(request.classes);
    for (std::size_t node = 0; node < request.given.size(); ++node) {
      const bool was_given =
          node < start.node_status.size() && start.node_status[node] == NodeStatus::kGiven;
      const std::int32_t before = was_given ? start.labels[node] : kUnlabelled;
      const std::int32_t now = request.given[node];
      if (before != kUnlabelled && before != now) ++withdrawn;
      if (now == kUnlabelled) continue;
      ++(now == before ? kept : added);
      if (now == before) seen[now] = true;
    }
    same_classes = std::ranges::find(seen, false) == seen.end();
  }

  [[nodiscard]] bool are_small() const {
    return same_classes &&
           std::max(added, withdrawn) <= std::max(rerun::kMostNewLabels * kept, 1.0);
  }

  Node kept = 0;
  Node added = 0;
  Node withdrawn = 0;
  bool same_classes = false;
};

/// An update has no held-out labels to calibrate with, meets no sizes, and reads no features.
bool suits_an_update(const LabelRequest& request, const Labelling& start) {
  const bool places_all = start.labels.size() == request.given.size() &&
                          std::ranges::find(start.labels, kUnlabelled) == start.labels.end();
  return !start.confidence.empty() && !request.sized && request.options.top == 0 &&
         !request.options.precision && (request.features.empty() || places_all);
}

}  // namespace

LabelResult label_from_start(const LabelRequest& fresh, LabelResult (*solve)(const LabelRequest&)) {
  const Labelling& start = *fresh.options.start;
  check_start(start, fresh.given.size());
  const LabelChanges labels(start, fresh);
  LabelRequest request = fresh;
  if (labels.are_small()) request.earlier = start.labels;

  std::optional<LabelResult> result;
  const bool tries = labels.are_small() && labels.withdrawn == 0 && suits_an_update(request, start);
  // An update that gives way to a solve has taken a small part of the time.
  Stage stage(request.watch, 0, tries ? 0.2 : 0);
  if (tries) result = update_locally(request, start);
  Changes changes{labels.added, labels.withdrawn, 0, {}, result.has_value()};
  stage.next(1);
  if (!result) result = solve(request);

  for (Node node = 0; node < std::ssize(result->labels); ++node) {
    const std::int32_t before = node < std::ssize(start.labels) ? start.labels[node] : kUnlabelled;
    if (result->labels[node] == before) continue;
    if (before == kUnlabelled) {
      ++changes.newly_labelled;
    } else {
      changes.flipped.push_back(node);
    }
  }
  result->changes = std::move(changes);
  return std::move(*result);
}

}  // namespace tgc
