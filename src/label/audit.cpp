// Cross-validates the default labelling: each given label is compared with what the labels of the
// other folds make of its node.
#include "tgc/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "src/base/random.hpp"
#include "src/base/run/fallback.hpp"
#include "src/label/methods.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

/// More folds than these find no more. Two find only a few wrong labels in a hundred fewer.
constexpr int kMostFolds = 10;
constexpr int kFewestFolds = 2;
/// The folds of a smaller graph take a few seconds in all. This is their entries and nodes.
constexpr double kCheapWork = 8e6;
/// The share of labels that a score takes to be wrong before it has seen them.
constexpr double kWrongShare = 0.1;

int usual_folds(const Graph& graph) {
  const double work = 2.0 * static_cast<double>(graph.edges()) + graph.nodes();
  return static_cast<int>(std::clamp<double>(kCheapWork / work, kFewestFolds, kMostFolds));
}

/// Deals each class's labels in turn, so that no fold has them all. A class's only label stays.
std::vector<std::vector<Node>> deal_folds(const LabelProblem& problem, int folds,
                                          std::uint64_t seed) {
  const std::vector<Node> counts = count_classes(problem.labels, problem.classes);
  std::vector<std::tuple<std::int32_t, std::uint64_t, Node>> order;
  for (Node node = 0; node < std::ssize(problem.labels); ++node) {
    const std::int32_t label = problem.labels[node];
    if (label == kUnlabelled || counts[label] == 1) continue;
    order.emplace_back(label, Draws(seed, Stream::kHoldout, node).bits(), node);
  }
  std::ranges::sort(order);
  std::vector<std::vector<Node>> dealt(std::min<std::size_t>(folds, order.size()));
  for (std::size_t at = 0; at < order.size(); ++at) {
    dealt[at % dealt.size()].push_back(std::get<2>(order[at]));
  }
  return dealt;
}

/// By Bayes' rule, if a wrong label is as likely to be of any other class. A class that is not
/// listed gets an even part of what the others leave.
void judge(AuditedLabel& label, std::span<const std::int32_t> likeliest,
           std::span<const float> chances, int classes) {
  const auto place = std::ranges::find(likeliest, label.given);
  const double left = std::max(1 - std::accumulate(chances.begin(), chances.end(), 0.0), 0.0);
  const double right = place != likeliest.end()
                           ? chances[place - likeliest.begin()]
                           : left / std::max<double>(classes - std::ssize(chances), 1);
  const double if_wrong = kWrongShare * (1 - right) / (classes - 1);
  label.suggested = likeliest[0];
  label.score = static_cast<float>(if_wrong / (if_wrong + (1 - kWrongShare) * right));
}

/// Labels are often drawn by class, so a rare class is far likelier among them than among all
/// nodes. Scales its chances by that, and sorts them again.
void favour_rare(std::span<std::int32_t> likeliest, std::span<float> chances,
                 std::span<const double> factors) {
  std::vector<std::pair<double, std::int32_t>> scaled;
  double sum = 0;
  for (std::size_t at = 0; at < chances.size(); ++at) {
    sum += scaled.emplace_back(chances[at] * factors[likeliest[at]], likeliest[at]).first;
  }
  std::ranges::sort(scaled, std::greater());
  for (std::size_t at = 0; at < chances.size(); ++at) {
    chances[at] = static_cast<float>(scaled[at].first / sum);
    likeliest[at] = scaled[at].second;
  }
}

/// For each class, its odds among the labels over its odds among the nodes, or 1 if it is common.
std::vector<double> rare_factors(const LabelProblem& problem, const LabelResult& result) {
  const std::vector<Node> counts = count_classes(problem.labels, problem.classes);
  const double all = std::accumulate(counts.begin(), counts.end(), 0.0);
  std::vector<double> factors(problem.classes, 1);
  for (const auto& [label, share] : result.rare) {
    factors[label] = counts[label] / (all - counts[label]) * (1 - share) / share;
  }
  return factors;
}

/// The audit's labels are in the order of the nodes.
void check_fold(const PreparedGraph& graph, const LabelProblem& problem, std::span<const Node> fold,
                const Watch& watch, AuditResult& audit) {
  std::vector<std::int32_t> kept = problem.labels;
  for (const Node node : fold) kept[node] = kUnlabelled;
  LabelOptions options;
  options.top = kMostListedClasses;
  // The last cuts move a boundary by a few nodes, which no score would show.
  AutoParameters parameters;
  parameters.cuts = 0;
  const auto no_sizes = [](const LabelCounts& /*counts*/) { return std::vector<SizeBounds>(); };
  LabelResult result = label_by_default({graph, kept, problem.classes, false, no_sizes, options,
                                         parameters, watch, problem.features, fold});
  audit.iterations += result.iterations;
  if (result.status != Status::kDone) return;
  const std::vector<double> factors = rare_factors(problem, result);
  for (std::size_t at = 0; at < fold.size(); ++at) {
    const auto likeliest = std::span(result.top_labels).subspan(at * result.top, result.top);
    const auto chances = std::span(result.top_probabilities).subspan(at * result.top, result.top);
    if (likeliest[0] == kUnlabelled) continue;
    if (!result.rare.empty()) favour_rare(likeliest, chances, factors);
    judge(*std::ranges::lower_bound(audit.labels, fold[at], {}, &AuditedLabel::node), likeliest,
          chances, problem.classes);
  }
  if (audit.warnings.empty() && result.calibration && result.calibration->at_chance) {
    audit.warnings.push_back(at_chance_warning(*result.calibration, !problem.features.empty()));
  }
}

}  // namespace

AuditResult audit(const PreparedGraph& graph, const LabelProblem& problem,
                  const AuditOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(
        graph, options, [&](const auto& on, const auto& rest) { return audit(on, problem, rest); });
  }
  const Watch watch(options.control, graph.state());
  const int wanted = options.folds.value_or(usual_folds(graph.graph()));
  if (wanted < 2) throw UsageError(fmt::format("folds must be at least 2, not {}", wanted));
  if (!problem.sizes.listed.empty()) throw UsageError("an audit takes no class sizes");
  check_label_problem(graph.graph(), problem);

  AuditResult result;
  for (Node node = 0; node < graph.graph().nodes(); ++node) {
    const std::int32_t label = problem.labels[node];
    if (label != kUnlabelled)
      result.labels.push_back({node, label, kUnlabelled, static_cast<float>(kWrongShare)});
  }
  const std::vector<std::vector<Node>> folds = deal_folds(problem, wanted, options.seed);
  result.folds = static_cast<std::int32_t>(folds.size());
  for (int fold = 0; fold < result.folds && !watch.stopped(); ++fold) {
    const Stage stage = Stage::of_items(watch, fold, result.folds);
    check_fold(graph, problem, folds[fold], watch, result);
  }
  result.status = watch.stopped().value_or(Status::kDone);
  watch.reach(1);

  std::ranges::stable_sort(result.labels, std::ranges::greater(), &AuditedLabel::score);
  for (const AuditedLabel& label : result.labels) {
    result.suspect += label.score > 0.5F ? 1 : 0;
    result.unchecked += label.suggested == kUnlabelled ? 1 : 0;
  }
  if (result.unchecked > 0) {
    result.warnings.push_back(fmt::format(
        "{} of the {} labels were not checked: {}", result.unchecked, result.labels.size(),
        result.status != Status::kDone
            ? "the run was stopped"
            : "each is the only one of its class, or no other label reaches it"));
  }
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

AuditResult audit(const Graph& graph, const LabelProblem& problem, const AuditOptions& options) {
  return audit(PreparedGraph(graph), problem, options);
}

}  // namespace tgc
