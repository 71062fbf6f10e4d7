// The minimum cut of Blum and Chawla ("Learning from labeled and unlabeled data using graph
// mincuts", 2001), for any number of classes: the least weight of edges between classes that keeps
// the given labels.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/cuts/multiclass/search.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/label/methods/context.hpp"
#include "tgc/cut.hpp"

namespace tgc {
namespace {

/// A class has collapsed when it holds hardly a node beside its labels. A rare class may rightly be
/// small, so one whose labels have spread tenfold has not.
void warn_of_collapse(LabelContext& context, std::span<const std::int32_t> labels) {
  constexpr Offset kFewestFree = 10;
  std::vector<Offset> asked(context.classes);
  std::vector<Offset> won(context.classes);
  Offset free = 0;
  for (Node node = 0; node < context.graph.nodes(); ++node) {
    if (!context.contested(node)) continue;
    free += context.given[node] == kUnlabelled ? 1 : 0;
    ++(context.given[node] == kUnlabelled ? won[labels[node]] : asked[context.given[node]]);
  }
  int collapsed = 0;
  for (int label = 0; label < context.classes; ++label) {
    const bool under_a_fiftieth_of_even = won[label] * 50 * context.classes <= free;
    if (asked[label] > 0 && won[label] <= 10 * asked[label] && under_a_fiftieth_of_even) {
      ++collapsed;
    }
  }
  if (collapsed == 0 || free < kFewestFree) return;
  context.result.warnings.push_back(fmt::format(
      "the cut has collapsed: {} of the {} classes took hardly a node, since cutting around their "
      "labels costs less than a class boundary; the method 'auto' avoids that",
      collapsed, context.classes));
}

/// A given label is worth 1. Unreached nodes count toward no size, and are held in class 0.
MulticlassProblem problem_of(const LabelContext& context) {
  const Graph& graph = context.graph;
  const double mu = context.options.mu.value_or(default_mu(graph) / 4);
  MulticlassProblem problem{context.classes, {}, mu, context.result.sizes};
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (context.given[node] == kUnlabelled) continue;
    problem.preferences.push_back({node, context.given[node], 1});
  }
  const Node unreached = graph.nodes() - context.reached_nodes;
  if (unreached == 0) return problem;
  // More than any reached node could gain by taking an unreached one's place in a class.
  const double gain = 8 * std::max(mu * graph.max_degree(), 1.0);
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (!context.reached(node)) problem.preferences.push_back({node, 0, gain});
  }
  if (!problem.sizes.empty()) {
    problem.sizes[0].low += unreached;
    problem.sizes[0].high += unreached;
  }
  return problem;
}

std::vector<std::int32_t> cut_labels(LabelContext& context) {
  MulticlassResult cut = multiclass_cut(context.prepared, problem_of(context),
                                        {.certify = false, .control = context.watch.remaining()});
  context.result.iterations = cut.iterations;
  if (cut.status == Status::kLimit || cut.status == Status::kInterrupted) {
    context.result.status = cut.status;
  } else if (context.result.sizes.empty()) {
    warn_of_collapse(context, cut.labels);
  }
  return std::move(cut.labels);
}

}  // namespace

LabelResult label_by_cut(const LabelRequest& request) {
  const Stage stage(request.watch, "cut", 0, 1);
  LabelContext context(request);
  LabelResult& result = context.result;
  const std::vector<std::int32_t> labels = cut_labels(context);
  result.confidence = agreeing_shares(context.graph, labels);
  // The cut may have given up a label or missed a size, so it passes through the shared rules.
  std::vector<float> scores(context.at(context.graph.nodes(), 0));
  for (Node node = 0; node < context.graph.nodes(); ++node) {
    scores[context.at(node, labels[node])] = result.confidence[node] + kSlightLead;
  }
  context.choose_labels(scores);
  for (Node node = 0; node < context.graph.nodes(); ++node) {
    const bool allowed = std::ranges::binary_search(context.classes_at(node), result.labels[node]);
    if (allowed && !context.contested(node)) {
      result.confidence[node] = 1;
    } else if (!allowed || result.labels[node] != labels[node]) {
      result.confidence[node] = 0;
    }
  }
  complete_labelling(result, request.given, request.classes);
  return std::move(result);
}

Footprints cut_method_footprints(const GraphSize& size, const LabelShape& shape, bool /*gpu*/) {
  // The graph keeps what its cuts built while the labels are chosen.
  const Footprint choice = held_by_cuts(size) + choice_footprint(size, shape);
  const Footprint cut = multiclass_footprint(size, shape.classes, shape.sized);
  return {on_host(size, 16), context_footprint(size) + in_turn(cut, choice)};
}

}  // namespace tgc
