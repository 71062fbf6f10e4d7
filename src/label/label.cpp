// The public labelling: checks the request, and runs a method with and without held-out labels.
#include "tgc/label.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "src/base/run/fallback.hpp"
#include "src/label/holdout.hpp"
#include "src/label/methods.hpp"
#include "src/label/resolve_sizes.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

const LabelMethod& find_method(std::string_view name) {
  const auto method = std::ranges::find(kLabelMethods, name, &LabelMethod::name);
  if (method == kLabelMethods.end()) {
    throw UsageError(fmt::format("the method must be one of {}, not '{}'",
                                 fmt::join(label_methods(), ", "), name));
  }
  return *method;
}

void check_label_options(const LabelOptions& options) {
  const auto require = [](bool holds, std::string_view rule, double value) {
    if (!holds) throw UsageError(fmt::format("{}, not {}", rule, value));
  };
  const double mu = options.mu.value_or(0);
  require(options.alpha >= 1e-6 && options.alpha < 1, "alpha must be at least 1e-6 and under 1",
          options.alpha);
  require(std::isfinite(mu) && mu >= 0, "mu must be finite and at least 0", mu);
  const std::int32_t eigenvectors = options.eigenvectors.value_or(1);
  require(eigenvectors >= 1, "eigenvectors must be at least 1", eigenvectors);
  require(options.holdout >= 0 && options.holdout < 1, "holdout must be at least 0 and under 1",
          options.holdout);
  require(options.delta > 0 && options.delta < 1, "delta must be above 0 and under 1",
          options.delta);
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
  if (!problem.features.empty() && problem.features.nodes() != graph.nodes()) {
    throw InputError(fmt::format("there are features for {} nodes, but the graph has {}",
                                 problem.features.nodes(), graph.nodes()));
  }
  if (graph.max_degree() > 1e290) throw InputError("the largest degree must be under 1e290");
}

/// A problem that leaves no node to label needs no device.
LabelResult run_method(const LabelMethod& method, const LabelRequest& request) {
  if (std::ranges::find(request.given, kUnlabelled) != request.given.end()) {
    return method.run(request);
  }
  LabelResult result;
  result.labels.assign(request.given.begin(), request.given.end());
  result.confidence.resize(request.given.size());
  complete_labelling(result, request.given, request.classes);
  result.sizes = request.sizes_for({result.given, result.class_counts});
  if (method.run == label_by_default) result.gap = 0;
  if (!request.features.empty()) result.features.emplace();
  return result;
}

void run_holdout(const LabelMethod& method, const LabelRequest& full, LabelResult& result) {
  const LabelOptions& options = full.options;
  const LabelSplit split = split_labels(full.given, full.classes, options.holdout, options.seed);
  if (split.held_out == 0) {
    result.warnings.emplace_back("there is no holdout estimate: each class has only one label");
    return;
  }
  LabelRequest request = full;
  request.given = split.kept;
  request.sizes_for = [&](const LabelCounts& counts) {
    return shrink_sizes(result.sizes, result.given + result.inferred, counts);
  };
  LabelResult trial;
  trial.status = full.watch.stopped().value_or(Status::kDone);
  if (trial.status == Status::kDone) trial = method.run(request);
  result.iterations += trial.iterations;
  if (trial.status != Status::kDone) {
    result.status = trial.status;
    result.warnings.emplace_back("there is no holdout estimate: its run was stopped");
    return;
  }
  const Holdout holdout = score_holdout(full.given, trial, options.delta);
  if (holdout.held_out == 0) {
    result.warnings.emplace_back(
        "there is no holdout estimate: no other label reaches those that were held out");
  } else {
    result.holdout = holdout;
    if (split.spared == 0) return;
    result.warnings.push_back(
        fmt::format("the holdout spared the last label of {} of the classes, so its sample is not "
                    "quite uniform and its bound may be too low",
                    split.spared));
  }
}

}  // namespace

LabelResult label(const PreparedGraph& graph, const LabelProblem& problem,
                  const LabelOptions& options, const AutoParameters& parameters) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return label(on, problem, rest, parameters);
    });
  }
  const Watch watch(options.control, graph.state());
  const LabelMethod& method = find_method(options.method);
  check_label_options(options);
  if (!problem.features.empty() && method.run != label_by_default) {
    throw UsageError(fmt::format("only the method auto takes features, and not {}", method.name));
  }
  check_label_problem(graph.graph(), problem);
  const auto sizes_for = [&](const LabelCounts& counts) {
    return resolve_sizes(problem.sizes, counts, graph.graph().nodes(), problem.names);
  };
  const LabelRequest request{
      graph,           problem.labels, problem.classes, !problem.sizes.listed.empty(),
      sizes_for,       options,        parameters,      watch,
      problem.features};
  // The labelling comes before its estimate, so that a time limit cuts the estimate first.
  Stage stage(watch, 0, options.holdout > 0 ? 0.5 : 1);
  LabelResult result = run_method(method, request);
  if (options.holdout > 0) {
    stage.next("holdout", 1);
    run_holdout(method, request, result);
  }
  watch.reach(1);
  if (result.unreached > 0) {
    result.warnings.push_back(
        fmt::format("{} of the {} nodes are unreached: their components hold no label{}",
                    result.unreached, graph.graph().nodes(),
                    result.features && result.features->dimensions > 0 ? " and no features" : ""));
  }
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

LabelResult label(const PreparedGraph& graph, const LabelProblem& problem,
                  const LabelOptions& options) {
  return label(graph, problem, options, AutoParameters());
}

LabelResult label(const Graph& graph, const LabelProblem& problem, const LabelOptions& options) {
  return label(PreparedGraph(graph), problem, options);
}

std::vector<std::string> label_methods() {
  std::vector<std::string> names;
  names.reserve(kLabelMethods.size());
  for (const LabelMethod& method : kLabelMethods) names.emplace_back(method.name);
  return names;
}

std::string_view to_string(NodeStatus status) {
  constexpr std::array kNames{"given", "inferred", "unreached"};
  return kNames.at(static_cast<std::size_t>(status));
}

}  // namespace tgc
