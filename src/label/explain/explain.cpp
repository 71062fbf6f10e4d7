// The public explanation: finds the node's class, weighs the given labels, and lists the reasons.
#include "tgc/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "src/base/run/fallback.hpp"
#include "src/label/explain/influence.hpp"
#include "src/label/request.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace explanation {
namespace {

void check_node_classes(std::span<const std::int32_t> labels, Node nodes, std::int32_t classes,
                        std::string_view what) {
  if (std::ssize(labels) != nodes) {
    throw InputError(
        fmt::format("the {} cover {} nodes, but the graph has {}", what, labels.size(), nodes));
  }
  for (const std::int32_t label : labels) {
    if (label >= kUnlabelled && label < classes) continue;
    throw InputError(
        fmt::format("the {} include {}, but there are {} classes", what, label, classes));
  }
}

void check_request(const Graph& graph, const ExplainProblem& problem,
                   const ExplainOptions& options) {
  if (options.top < 1) throw UsageError(fmt::format("top must be at least 1, not {}", options.top));
  const Node nodes = graph.nodes();
  if (problem.node < 0 || problem.node >= nodes) {
    throw InputError(fmt::format("the node {} is not among the {} nodes", problem.node, nodes));
  }
  if (problem.result.empty()) return;  // The labelling checks the rest.
  const LabelProblem& labelling = problem.labelling;
  check_node_classes(labelling.labels, nodes, labelling.classes, "given labels");
  check_node_classes(problem.result, nodes, labelling.classes, "result's labels");
  check_features(labelling.features, nodes);
  check_largest_degree(graph);
}

std::vector<std::int32_t> label_first(const PreparedGraph& graph, const ExplainProblem& problem,
                                      const Watch& watch, ExplainResult& result) {
  LabelOptions options;
  options.control = watch.remaining();
  LabelResult labelled = label(graph, problem.labelling, options);
  result.confidence = labelled.confidence[problem.node];
  result.features = labelled.features;
  result.iterations = labelled.iterations;
  result.warnings = std::move(labelled.warnings);
  return std::move(labelled.labels);
}

/// A node and its weight.
using Weighed = std::pair<Node, double>;

/// Adds the reasons to a result, role by role, and sums up the evidence.
class ReasonList {
 public:
  /// A given label stands above what `inferred` says of its node.
  ReasonList(const Graph& graph, const ExplainProblem& problem,
             std::span<const std::int32_t> inferred, ExplainResult& result)
      : graph_(graph),
        node_(problem.node),
        given_(problem.labelling.labels),
        inferred_(inferred),
        result_(result) {
    const Reason& own = add(node_, Role::kExplained);
    result.label = own.label;
    result.node_status = own.given                  ? NodeStatus::kGiven
                         : own.label == kUnlabelled ? NodeStatus::kUnreached
                                                    : NodeStatus::kInferred;
  }

  /// As in the default method, the labels of a class share one unit of diffusion.
  void add_labels(std::vector<Node> givers, const Influence& influence, int top) {
    for (const Node giver : givers) ++evidence_[given_[giver]].given;
    if (influence.of_node.empty()) return;
    std::erase_if(givers, [&](Node giver) { return influence.of_node[giver] < influence.noise; });
    const auto weight_of = [&](Node giver) {
      return (influence.of_node[giver] - influence.background) / evidence_[given_[giver]].given;
    };
    double total = 0;
    for (const Node giver : givers) total += std::max(weight_of(giver), 0.0);
    if (total == 0 || !std::isfinite(total)) {
      result_.warnings.emplace_back(
          "every given label is too far, or behind too light an edge, to weigh");
      return;
    }
    std::vector<Weighed> agreeing;
    std::vector<Weighed> opposing;
    for (const Node giver : givers) {
      const double share = weight_of(giver) / total;
      evidence_[given_[giver]].weight += std::max(share, 0.0);
      (given_[giver] == result_.label ? agreeing : opposing).emplace_back(giver, share);
    }
    add_heaviest(std::move(agreeing), Role::kFor, top);
    add_heaviest(std::move(opposing), Role::kAgainst, top);
  }

  void add_similar(std::span<const float> likeness, int top) {
    std::vector<Weighed> alike;
    for (Node other = 0; other < std::ssize(likeness); ++other) {
      if (other == node_ || given_[other] == kUnlabelled || likeness[other] <= 0) continue;
      alike.emplace_back(other, std::min(likeness[other], 1.0F));
    }
    add_heaviest(std::move(alike), Role::kSimilar, top);
  }

  void add_neighbours() {
    double degree = 0;
    for (const auto [other, weight] : graph_.neighbours(node_)) degree += weight;
    std::vector<Weighed> around;
    for (const auto [other, weight] : graph_.neighbours(node_)) {
      ClassEvidence& evidence = evidence_[class_of(other)];
      ++evidence.neighbours;
      evidence.edge_share += around.emplace_back(other, weight / degree).second;
    }
    const std::size_t first = result_.reasons.size();
    add_heaviest(std::move(around), Role::kNeighbour, graph_.nodes());
    for (Reason& reason : std::span(result_.reasons).subspan(first)) {
      reason.toward = node_;
      reason.hops = 1;
    }
  }

  /// Follows the diffusion back from each label that is listed.
  void add_paths(std::span<const double> diffusion) {
    std::vector<std::size_t> starts;
    std::set<Node> listed;
    for (std::size_t at = 0; at < result_.reasons.size(); ++at) {
      const Reason& reason = result_.reasons[at];
      if (reason.role != Role::kFor && reason.role != Role::kAgainst) continue;
      starts.push_back(at);
      listed.insert(reason.node);
    }
    for (const std::size_t start : starts) {
      const std::vector<Node> way = way_from(result_.reasons[start].node, diffusion);
      const auto hops = static_cast<Node>(way.size()) - 1;
      for (Node step = 0; step < hops; ++step) {
        // The last but one is listed as a neighbour.
        if (step > 0 && (step + 1 == hops || !listed.insert(way[step]).second)) continue;
        Reason& reason = step == 0 ? result_.reasons[start] : add(way[step], Role::kPath);
        reason.toward = way[step + 1];
        reason.hops = hops - step;
      }
    }
  }

  void sum_up() {
    for (auto& [label, evidence] : evidence_) {
      evidence.label = label;
      result_.evidence.push_back(evidence);
    }
    std::ranges::sort(result_.evidence, {}, [](const ClassEvidence& one) {
      return std::tuple(-one.weight, -one.edge_share, one.label);
    });
  }

 private:
  [[nodiscard]] std::int32_t class_of(Node node) const {
    return given_[node] != kUnlabelled ? given_[node] : inferred_[node];
  }

  Reason& add(Node node, Role role) {
    return result_.reasons.emplace_back(
        Reason{node, role, class_of(node), given_[node] != kUnlabelled});
  }

  /// A label under the background keeps its place in the order, and weighs nothing.
  void add_heaviest(std::vector<Weighed> all, Role role, Offset most) {
    const auto last = all.begin() + std::min(most, std::ssize(all));
    std::ranges::partial_sort(all, last, {},
                              [](const Weighed& one) { return std::pair(-one.second, one.first); });
    for (const auto& [node, weight] : std::span(all.begin(), last)) {
      add(node, role).weight = std::max(weight, 0.0);
    }
  }

  /// The nodes from `start` to the explained one, each step by the edge that brings the most. The
  /// diffusion has no other peak, so it is empty only where rounding has levelled it.
  [[nodiscard]] std::vector<Node> way_from(Node start, std::span<const double> diffusion) const {
    std::vector<Node> way{start};
    while (!std::ranges::binary_search(graph_.neighbours(node_).nodes(), way.back())) {
      const Node here = way.back();
      Weighed best{here, 0};
      for (const auto [other, weight] : graph_.neighbours(here)) {
        const double flow = weight * (diffusion[other] - diffusion[here]);
        if (flow > best.second) best = {other, flow};
      }
      if (best.first == here) return {};
      way.push_back(best.first);
    }
    way.push_back(node_);
    return way;
  }

  const Graph& graph_;
  Node node_;
  std::span<const std::int32_t> given_, inferred_;
  ExplainResult& result_;
  std::map<std::int32_t, ClassEvidence> evidence_;
};

/// The other given nodes of the node's component.
std::vector<Node> givers_of(const ExplainProblem& problem, const Components& components) {
  std::vector<Node> givers;
  for (Node other = 0; other < std::ssize(components.of_node); ++other) {
    if (other != problem.node && problem.labelling.labels[other] != kUnlabelled &&
        components.of_node[other] == components.of_node[problem.node]) {
      givers.push_back(other);
    }
  }
  return givers;
}

}  // namespace
}  // namespace explanation

ExplainResult explain(const PreparedGraph& graph, const ExplainProblem& problem,
                      const ExplainOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return explain(on, problem, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  explanation::check_request(graph.graph(), problem, options);
  const bool labels_first = problem.result.empty();
  ExplainResult result;
  Stage stage(watch, 0, labels_first ? 0.7 : 0);
  std::vector<std::int32_t> labelled;
  if (labels_first) labelled = explanation::label_first(graph, problem, watch, result);
  const std::vector<std::int32_t>& inferred = labels_first ? labelled : problem.result;
  explanation::ReasonList list(graph.graph(), problem, inferred, result);

  const Features& features = problem.labelling.features;
  stage.next("weighing", features.empty() ? 1 : 0.9);
  const Components components = connected_components(graph.graph());
  const std::vector<Node> givers = explanation::givers_of(problem, components);
  if (!labels_first && result.label == kUnlabelled && !givers.empty()) {
    throw InputError(
        "the result gives the node no class, although a given label reaches it; it belongs to "
        "another graph or to other labels");
  }
  if (inferred[problem.node] != result.label) {
    result.warnings.emplace_back("the result predates the node's given label, which stands");
  }
  explanation::Influence influence;
  if (!givers.empty()) {
    influence =
        explanation::diffuse_from(graph.state(), components, problem.node, givers, watch, result);
  }
  list.add_labels(givers, influence, options.top);
  if (!features.empty()) {
    stage.next("likeness", 1);
    list.add_similar(explanation::likeness_to(graph.state(), features, problem.node, watch),
                     options.top);
  }
  list.add_neighbours();
  list.add_paths(influence.of_node);
  list.sum_up();

  result.status = watch.stopped().value_or(Status::kDone);
  watch.reach(1);
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

ExplainResult explain(const Graph& graph, const ExplainProblem& problem,
                      const ExplainOptions& options) {
  return explain(PreparedGraph(graph), problem, options);
}

std::string_view to_string(Role role) {
  constexpr std::array kNames{"explained", "for", "against", "similar", "neighbour", "path"};
  return kNames.at(static_cast<std::size_t>(role));
}

}  // namespace tgc
