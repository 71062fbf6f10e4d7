#include "src/label/methods/context.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/graph/parts.hpp"
#include "src/cuts/multiclass/fit_sizes.hpp"
#include "src/label/enclosed.hpp"

namespace tgc {
namespace {

constexpr Offset kParallelScores = 50'000;

/// Each node's best class among those of its component, or kUnlabelled where they all tie. The
/// rows are moved so that this class scores 0.
std::vector<std::int32_t> best_allowed(const LabelContext& context, std::span<float> scores) {
  std::vector<std::int32_t> labels(context.given.begin(), context.given.end());
#pragma omp parallel for if (std::ssize(scores) > kParallelScores)
  for (Node node = 0; node < context.graph.nodes(); ++node) {
    const auto allowed = context.classes_at(node);
    if (allowed.empty()) continue;
    const std::span<float> row = scores.subspan(context.at(node, 0), context.classes);
    const auto score = [&](std::int32_t label) { return row[label]; };
    const std::int32_t best = std::ranges::max(allowed, {}, score);
    const float top = row[best];
    const bool leads = allowed.size() == 1 || top > row[std::ranges::min(allowed, {}, score)];
    if (labels[node] == kUnlabelled && leads) labels[node] = best;
    for (float& value : row) value -= top;
  }
  return labels;
}

/// Gives each undecided node the label of the decided node that is the fewest edges away.
void follow_nearest(const LabelContext& context, std::span<std::int32_t> labels,
                    std::span<float> scores) {
  if (std::ranges::count(labels, kUnlabelled) == std::ssize(labels) - context.reached_nodes) {
    return;
  }
  const Graph& graph = context.graph;
  std::vector<Node> queue;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (labels[node] != kUnlabelled) queue.push_back(node);
  }
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const Node node = queue[head];
    for (const Node other : graph.neighbours(node).nodes()) {
      if (labels[other] != kUnlabelled) continue;
      labels[other] = labels[node];
      // The lead shrinks along the queue, so that sizes move the farthest nodes first.
      const double place = static_cast<double>(queue.size()) / graph.nodes();
      scores[context.at(other, labels[node])] += static_cast<float>(kSlightLead * (2 - place));
      queue.push_back(other);
    }
  }
}

/// The label's share of the softmax over the classes of the node's component.
float softmax_share(const LabelContext& context, Node node, std::int32_t label,
                    std::span<const float> scores, std::span<const double> shifts) {
  const auto shifted = [&](std::int32_t k) { return scores[context.at(node, k)] + shifts[k]; };
  double total = 0;
  for (const std::int32_t other : context.classes_at(node)) {
    total += std::exp(shifted(other) - shifted(label));
  }
  return static_cast<float>(1 / total);
}

/// Sets the reached nodes' `labels` to the best labelling within the result's sizes, and returns
/// the shifts.
std::vector<double> meet_sizes(const LabelContext& context, std::span<const float> scores,
                               std::span<std::int32_t> labels) {
  std::vector<Node> reached;
  reached.reserve(context.reached_nodes);
  float span = 1;
  for (Node node = 0; node < std::ssize(labels); ++node) {
    if (!context.reached(node)) continue;
    reached.push_back(node);
    if (context.given[node] != kUnlabelled) continue;
    for (const std::int32_t label : context.classes_at(node)) {
      span = std::max(span, std::abs(scores[context.at(node, label)]));
    }
  }
  // Making room for one node moves at most one of each class, so this is the last resort.
  const float foreign = -2 * span * static_cast<float>(context.classes);
  std::vector<float> rows(reached.size() * context.classes, foreign);
  std::vector<std::int32_t> fixed(reached.size());
  for (Node place = 0; place < std::ssize(reached); ++place) {
    fixed[place] = context.given[reached[place]];
    for (const std::int32_t label : context.classes_at(reached[place])) {
      rows[context.at(place, label)] = scores[context.at(reached[place], label)];
    }
  }
  std::vector<double> shifts;
  const auto fitted =
      fit_sizes(rows, context.classes, context.result.sizes, fixed, &shifts, &context.watch);
  for (std::size_t place = 0; place < reached.size(); ++place) {
    labels[reached[place]] = fitted[place];
  }
  return shifts;
}

/// Sets the result's labels and their confidence.
void decide(LabelContext& context, std::vector<float> scores) {
  const std::vector<double> shifts = context.choose_labels(scores);
  LabelResult& result = context.result;
  result.confidence.resize(context.graph.nodes());
#pragma omp parallel for if (std::ssize(scores) > kParallelScores)
  for (Node node = 0; node < context.graph.nodes(); ++node) {
    if (!std::ranges::binary_search(context.classes_at(node), result.labels[node])) continue;
    result.confidence[node] = softmax_share(context, node, result.labels[node], scores, shifts);
  }
}

/// Gives each enclave whose whole border is given one class that class.
void follow_borders(const LabelRequest& request, Labelling& labelling) {
  const DeviceGraph& layout = request.prepared.state().layout();
  layout.read_nodes(EnclosedRows(layout, request.given).enclosed, 1, [&](Node node, auto enclosed) {
    if (enclosed[0] < 0 || enclosed[0] == labelling.labels[node]) return;
    labelling.labels[node] = enclosed[0];
    labelling.confidence[node] = 1;
  });
}

}  // namespace

LabelContext::LabelContext(const LabelRequest& request)
    : LabelRequest(request),
      graph(prepared.graph()),
      components(connected_components(graph)),
      solver(prepared.state(), components, watch),
      first_(components.sizes.size() + 1) {
  std::vector<std::pair<Node, std::int32_t>> pairs;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (given[node] != kUnlabelled) pairs.emplace_back(components.of_node[node], given[node]);
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  held_.reserve(pairs.size());
  for (const auto& [component, label] : pairs) {
    if (first_[component + 1]++ == 0) reached_nodes += components.sizes[component];
    held_.push_back(label);
  }
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  result.sizes = sizes_for({reached_nodes, count_classes(given, classes)});
}

void LabelContext::for_each_contested(const std::function<void(std::span<const Node>)>& use) const {
  const auto count = static_cast<Node>(components.sizes.size());
  const PartMembers members(components.of_node, count);
  for (Node component = 0; component < count; ++component) {
    if (contested(members[component].front())) use(members[component]);
  }
}

std::vector<double> LabelContext::choose_labels(std::span<float> scores) {
  result.labels = best_allowed(*this, scores);
  follow_nearest(*this, result.labels, scores);
  if (result.sizes.empty()) return std::vector<double>(classes);
  return meet_sizes(*this, scores, result.labels);
}

LabelResult label_by_scores(const LabelRequest& request, ScoreFunction* score) {
  Stage stage(request.watch, "components", 0, 0.05);
  LabelContext context(request);
  stage.next("scores", 0.95);
  std::vector<float> scores = score(context);
  stage.next("choice", 1);
  decide(context, std::move(scores));
  if (!request.sized) follow_borders(request, context.result);
  complete_labelling(context.result, request.given, request.classes);
  return std::move(context.result);
}

std::vector<float> log_scores(std::span<const double> values, int classes) {
  // Further down a ratio is rounding noise, which would decide who moves to fit the sizes.
  constexpr double kLeastRatio = 1e-30;
  std::vector<float> scores(values.size());
#pragma omp parallel for if (std::ssize(values) > kParallelScores)
  for (Offset first = 0; first < std::ssize(values); first += classes) {
    const double top = std::ranges::max(values.subspan(first, classes));
    if (!(top > 0)) continue;
    for (Offset place = first; place < first + classes; ++place) {
      scores[place] = static_cast<float>(std::log(std::max(values[place] / top, kLeastRatio)));
    }
  }
  return scores;
}

Footprint context_footprint(const GraphSize& size) { return on_host(size, 56); }

Footprint choice_footprint(const GraphSize& size, const LabelShape& shape) {
  const Footprint scores = on_host(size, 4.0 * shape.classes + 24);
  return shape.sized ? scores + scores + fit_sizes_footprint(size.nodes, shape.classes) : scores;
}

Footprints scored_footprints(const GraphSize& size, const LabelShape& shape,
                             const Footprints& method) {
  const Footprint enclaves{0, 24 * DeviceGraph::most_rows(size)};
  const Footprint after = DeviceGraph::footprint(size) + LaplacianSolver::held(size) +
                          in_turn(choice_footprint(size, shape), enclaves);
  return {method.least, context_footprint(size) + in_turn(method.most, after)};
}

Footprints linear_method_footprints(const GraphSize& size, const LabelShape& shape, bool /*gpu*/) {
  // The host holds every column, and then their scores too.
  const Footprint columns = on_host(size, 8.0 * shape.classes + 16);
  const Footprint solving = LaplacianSolver::footprint(size, shape.classes, shape.components);
  const Footprint scoring = on_host(size, 4.0 * shape.classes + 16) + LaplacianSolver::held(size);
  return scored_footprints(size, shape,
                           {on_host(size, 8.0 * (shape.classes - 1)),
                            DeviceGraph::footprint(size) + columns + in_turn(solving, scoring)});
}

}  // namespace tgc
