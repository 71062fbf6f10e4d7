// A labelling that starts from an earlier one: it chooses between a local update and a solve, and
// says what has changed.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "kernels/items/rerun.hpp"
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
    std::vector<Node> kept_of(request.classes);
    std::vector<bool> grows(request.classes);
    Node were_given = 0;
    for (std::size_t node = 0; node < request.given.size(); ++node) {
      const bool was_given =
          node < start.node_status.size() && start.node_status[node] == NodeStatus::kGiven;
      were_given += was_given ? 1 : 0;
      const std::int32_t now = request.given[node];
      if (now == kUnlabelled) continue;
      if (was_given && now == start.labels[node]) {
        ++kept;
        ++kept_of[now];
      } else {
        ++added;
        grows[now] = true;
      }
    }
    withdrawn = std::max(start.given, were_given) - kept;
    small = std::max(added, withdrawn) <= std::max(rerun::kMostNewLabels * kept, 1.0);
    for (int label = 0; label < request.classes; ++label) {
      if (grows[label] && kept_of[label] < rerun::kFewestOldLabels) small = false;
    }
  }

  /// Whether the number of labels has passed a power of the root of 2. A solve is then due, or
  /// many small steps would add up to a large one.
  [[nodiscard]] bool pass_a_milestone() const {
    const auto step = [](std::uint64_t labels) { return std::bit_width(labels * labels); };
    return step(kept) != step(kept + added);
  }

  Node kept = 0;
  Node added = 0;
  Node withdrawn = 0;
  bool small = false;
};

/// An update has no held-out labels to calibrate with, meets no sizes, and reads no features. Nor
/// is a start worth keeping that was little better than a guess, as a stopped run's may be.
bool suits_an_update(const LabelRequest& request, const Labelling& start) {
  if (request.sized || request.options.top > 0 || request.options.precision) return false;
  const Strength strength{1 / static_cast<float>(request.classes)};
  double sum = 0;
  double placed = 0;
  for (std::size_t node = 0; node < start.confidence.size(); ++node) {
    if (start.labels[node] == kUnlabelled) continue;
    sum += strength.of(start.confidence[node]);
    ++placed;
  }
  return sum > rerun::kLeastStrength * placed &&
         (request.features.empty() || placed == static_cast<double>(request.given.size()));
}

}  // namespace

LabelResult label_from_start(const LabelRequest& fresh, LabelResult (*solve)(const LabelRequest&)) {
  const Labelling& start = *fresh.options.start;
  check_start(start, fresh.given.size());
  const LabelChanges labels(start, fresh);
  LabelRequest request = fresh;
  if (labels.small && !labels.pass_a_milestone()) request.earlier = start.labels;

  std::optional<LabelResult> result;
  const bool tries =
      !request.earlier.empty() && labels.withdrawn == 0 && suits_an_update(request, start);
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
