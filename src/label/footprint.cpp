// What the memory of a labelling depends on, read off the problem.
#include "src/label/footprint.hpp"

#include <algorithm>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/base/graph/weight_scale.hpp"
#include "src/base/points.hpp"
#include "src/label/holdout.hpp"
#include "src/label/methods.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

/// Whether some node's nearest label is so far that the default method takes the graph for long.
bool is_long_from(const Graph& graph, std::span<const std::int32_t> labels) {
  std::vector<bool> seen(graph.nodes());
  std::vector<Node> queue;
  for (Node node = 0; node < graph.nodes(); ++node) {
    seen[node] = labels[node] != kUnlabelled;
    if (seen[node]) queue.push_back(node);
  }
  std::size_t head = 0;
  for (int hops = 0; hops < BreadthFirstSearch::kShortHops; ++hops) {
    for (const std::size_t end = queue.size(); head < end; ++head) {
      for (const Node other : graph.neighbours(queue[head]).nodes()) {
        if (!seen[other]) queue.push_back(other);
        seen[other] = true;
      }
    }
  }
  return head < queue.size();
}

Node count_components(const Graph& graph) {
  return static_cast<Node>(connected_components(graph).sizes.size());
}

}  // namespace

Footprints label_footprints(const GraphSize& size, const LabelShape& shape, bool gpu) {
  const auto method = std::ranges::find(kLabelMethods, shape.method, &LabelMethod::name);
  if (method == kLabelMethods.end()) {
    throw UsageError("there is no labelling method '" + shape.method + "'");
  }
  const Footprints own = method->footprints(size, shape, gpu);
  return shape.feature_columns > 0 ? with_features(own, size, shape) : own;
}

LabelShape LabelShape::of(const Graph& graph, const LabelProblem& problem,
                          const LabelOptions& options) {
  LabelShape shape{options.method, problem.classes, !problem.sizes.listed.empty()};
  shape.given = static_cast<Node>(std::ssize(problem.labels) -
                                  std::ranges::count(problem.labels, kUnlabelled));
  shape.most_given =
      std::ranges::max(count_classes(problem.labels, std::clamp(problem.classes, 1, kMaxClasses)));
  shape.holdout = options.holdout > 0;
  shape.top = options.top;
  shape.restarts = options.start != nullptr;
  if (!problem.features.empty()) {
    shape.feature_columns = problem.features.rows().dimensions();
    shape.feature_numbers = numbers_in_a_row(problem.features.rows());
  }
  const bool on_device = options.method == "auto" || options.method == "cut";
  shape.components = on_device ? graph.nodes() : count_components(graph);
  if (options.method != "eigenmap" && options.method != "sgt") return shape;
  const Offset vectors = options.method == "sgt"
                             ? sgt_eigenvectors(options)
                             : eigenmap_eigenvectors(options, problem.classes, shape.given);
  shape.eigenvectors = static_cast<std::int32_t>(std::min<Offset>(vectors, graph.nodes()));
  return shape;
}

LabelShape LabelShape::surveyed(const Graph& graph, const LabelProblem& problem,
                                const LabelOptions& options) {
  LabelShape shape = of(graph, problem, options);
  if (options.method != "auto" || std::ssize(problem.labels) != graph.nodes()) return shape;
  shape.components = count_components(graph);
  shape.may_be_faint = has_faint_weights(graph);
  shape.may_be_long =
      is_long_from(graph, problem.labels) ||
      (shape.holdout && options.holdout < 1 &&
       is_long_from(
           graph,
           split_labels(problem.labels, problem.classes, options.holdout, options.seed).kept));
  return shape;
}

}  // namespace tgc
