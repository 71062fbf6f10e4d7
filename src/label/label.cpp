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
  require(options.top >= 0, "top must be at least 0", options.top);
  const double precision = options.precision.value_or(0.5);
  require(precision > 0 && precision <= 1, "precision must be above 0 and at most 1", precision);
}

void check_method_takes(const LabelMethod& method, const LabelProblem& problem,
                        const LabelOptions& options) {
  const auto refuse = [&](bool asked, std::string_view what) {
    if (!asked || method.run == label_by_default) return;
    throw UsageError(fmt::format("only the method auto {}, and not {}", what, method.name));
  };
  refuse(!problem.features.empty(), "takes features");
  refuse(options.top > 0 || options.precision, "gives probabilities");
  refuse(options.start != nullptr, "starts from an earlier result");
}

/// A problem that leaves no node to label needs no device.
LabelResult run_method(const LabelRequest& request) {
  const LabelMethod& method = find_method(request.options.method);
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
  if (request.options.precision) result.acceptance.emplace();
  result.top = std::min({request.options.top, request.classes, kMostListedClasses});
  for (const std::int32_t label : result.labels) {
    for (int place = 0; place < result.top; ++place) {
      result.top_labels.push_back(place == 0 ? label : place <= label ? place - 1 : place);
      result.top_probabilities.push_back(place == 0 ? 1 : 0);
    }
  }
  return result;
}

/// Every report says whether the probabilities are cautious, and those who ask for them are warned.
void warn_of_calibration(const LabelRequest& request, LabelResult& result) {
  if (!result.calibration || result.status != Status::kDone) return;
  const Calibration& calibration = *result.calibration;
  const LabelOptions& options = request.options;
  if (calibration.at_chance) {
    result.warnings.push_back(at_chance_warning(calibration, !request.features.empty()));
  }
  if (calibration.cautious && (options.top > 0 || options.precision)) {
    result.warnings.push_back(
        fmt::format("the held-out labels ({}) are too few to calibrate, so the "
                    "probabilities are cautious guesses; give more labels",
                    calibration.held_out));
  }
  if (result.uncertain > 0 && result.inferred == 0) {
    result.warnings.push_back(
        fmt::format("no node is accepted: the held-out labels do not show that even the surest "
                    "have the precision {}",
                    options.precision.value_or(1)));
  }
}

void run_holdout(const LabelMethod& method, const LabelRequest& full, LabelResult& result) {
  const LabelOptions& options = full.options;
  const LabelSplit split = split_labels(full.given, full.classes, options.holdout, options.seed);
  if (split.held_out == 0) {
    result.warnings.emplace_back("there is no holdout estimate: each class has only one label");
    return;
  }
  LabelOptions plain = options;
  plain.top = 0;
  plain.precision.reset();
  const auto sizes_for = [&](const LabelCounts& counts) {
    return shrink_sizes(result.sizes, result.given + result.inferred + result.uncertain, counts);
  };
  const LabelRequest request{full.prepared, split.kept,      full.classes, full.sized,   sizes_for,
                             plain,         full.parameters, full.watch,   full.features};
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
  check_method_takes(method, problem, options);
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
  LabelResult result =
      options.start == nullptr ? run_method(request) : label_from_start(request, run_method);
  warn_of_calibration(request, result);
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
  constexpr std::array kNames{"given", "inferred", "unreached", "uncertain"};
  return kNames.at(static_cast<std::size_t>(status));
}

}  // namespace tgc
