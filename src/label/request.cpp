#include "src/label/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/label/resolve_sizes.hpp"
#include "tgc/error.hpp"

namespace tgc {

void check_features(const Features& features, Node nodes) {
  if (features.empty() || features.nodes() == nodes) return;
  throw InputError(fmt::format("there are features for {} nodes, but the graph has {}",
                               features.nodes(), nodes));
}

void check_largest_degree(const Graph& graph) {
  if (graph.max_degree() > 1e290) throw InputError("the largest degree must be under 1e290");
}

void check_label_problem(const Graph& graph, const LabelProblem& problem) {
  if (std::ssize(problem.labels) != graph.nodes()) {
    throw InputError(fmt::format("there are {} labels, but the graph has {} nodes",
                                 problem.labels.size(), graph.nodes()));
  }
  if (!problem.names.empty() && std::ssize(problem.names) != problem.classes) {
    throw InputError(
        fmt::format("there are {} names for {} classes", problem.names.size(), problem.classes));
  }
  if (problem.classes > kMaxClasses) {
    throw InputError(
        fmt::format("there are {} classes, and the limit is {}", problem.classes, kMaxClasses));
  }
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::int32_t label = problem.labels[node];
    if (label == kUnlabelled || (label >= 0 && label < problem.classes)) continue;
    throw InputError(fmt::format("node {} has the label {}, but there are {} classes", node, label,
                                 problem.classes));
  }
  const std::vector<Node> counts = count_classes(problem.labels, std::max(problem.classes, 0));
  const auto shown = [&](auto place) {
    return shown_class(static_cast<std::int32_t>(place - counts.begin()), problem.names);
  };
  const auto present = std::ssize(counts) - std::ranges::count(counts, 0);
  if (present == 0) throw InputError("no node has a label");
  if (present == 1) {
    throw InputError(
        fmt::format("every label is of class {}; to grow one class from its examples, use `expand`",
                    shown(std::ranges::max_element(counts))));
  }
  if (present < problem.classes) {
    throw InputError(fmt::format("no node has the label {}", shown(std::ranges::find(counts, 0))));
  }
  check_features(problem.features, graph.nodes());
  check_largest_degree(graph);
}

std::string at_chance_warning(const Calibration& calibration, bool with_features) {
  return fmt::format(
      "the graph {} little or nothing about the classes: {} of {} held-out labels were predicted "
      "rightly, which is hardly better than chance",
      with_features ? "and the features say" : "says", calibration.right, calibration.held_out);
}

std::vector<Node> count_classes(std::span<const std::int32_t> labels, int classes) {
  std::vector<Node> counts(classes);
  for (const std::int32_t label : labels) {
    if (label >= 0 && label < classes) ++counts[label];
  }
  return counts;
}

std::vector<float> agreeing_shares(const Graph& graph, std::span<const std::int32_t> labels) {
  std::vector<float> shares(graph.nodes());
#pragma omp parallel for if (graph.edges() > 50'000)
  for (Node node = 0; node < graph.nodes(); ++node) {
    double agreeing = 0;
    double degree = 0;
    for (const Neighbour other : graph.neighbours(node)) {
      degree += other.weight;
      if (labels[other.node] == labels[node]) agreeing += other.weight;
    }
    if (agreeing > 0) shares[node] = static_cast<float>(agreeing / degree);
  }
  return shares;
}

void complete_labelling(Labelling& labelling, std::span<const std::int32_t> given, int classes) {
  labelling.class_counts = count_classes(labelling.labels, classes);
  labelling.node_status.assign(given.size(), NodeStatus::kInferred);
  for (std::size_t node = 0; node < given.size(); ++node) {
    if (labelling.labels[node] == kUnlabelled) {
      labelling.node_status[node] = NodeStatus::kUnreached;
      labelling.confidence[node] = 0;
      ++labelling.unreached;
    } else if (given[node] != kUnlabelled) {
      labelling.node_status[node] = NodeStatus::kGiven;
      labelling.confidence[node] = 1;
      ++labelling.given;
    } else {
      ++labelling.inferred;
    }
  }
}

}  // namespace tgc
