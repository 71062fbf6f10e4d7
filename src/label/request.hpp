// What a labelling method is asked, and the parts of the result that all fill in alike.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "src/base/run/watch.hpp"
#include "src/label/parameters.hpp"
#include "src/solvers/linear/laplacian_solver.hpp"
#include "tgc/label.hpp"

namespace tgc {

/// What the class sizes depend on.
struct LabelCounts {
  Node reached;                 ///< The nodes whose component holds a label.
  std::span<const Node> given;  ///< The labels of each class.
};

/// A checked problem, with at least two classes and a label for each.
struct LabelRequest {
  const PreparedGraph& prepared;
  std::span<const std::int32_t> given;  ///< For each node a class, or kUnlabelled.
  int classes;
  bool sized;
  /// Bounds for each class that can be met, or none unless `sized`.
  std::function<std::vector<SizeBounds>(const LabelCounts&)> sizes_for;
  const LabelOptions& options;
  const AutoParameters& parameters;
  const Watch& watch;
  Features features{};
  std::span<const Node> listed{};  ///< If any, the only nodes whose likeliest classes are wanted.
  /// If any, the classes that nodes keep unless they have good reason; see LabelOptions::start.
  std::span<const std::int32_t> earlier{};
};

/// Throws InputError unless a request can be made of the problem.
void check_label_problem(const Graph& graph, const LabelProblem& problem);
/// Two parts of that. Any features must be those of so many nodes.
void check_features(const Features& features, Node nodes);
void check_largest_degree(const Graph& graph);

std::string at_chance_warning(const Calibration& calibration, bool with_features);

/// `label`, with other parameters for the default method, so that benchmarks can take stages out.
LabelResult label(const PreparedGraph& graph, const LabelProblem& problem,
                  const LabelOptions& options, const AutoParameters& parameters);

/// The nodes of each class. A label that is no class is left out.
std::vector<Node> count_classes(std::span<const std::int32_t> labels, int classes);

/// The share of each node's weight that goes to nodes with its label; 0 for an isolated node.
std::vector<float> agreeing_shares(const Graph& graph, std::span<const std::int32_t> labels);

/// Completes a labelling from its `labels`: the statuses, the counts, and the confidence of the
/// given and the unreached nodes.
void complete_labelling(Labelling& labelling, std::span<const std::int32_t> given, int classes);

/// Adds a solve's iterations to a result, and how it ended.
template <class Result>
void note_solve(const LinearOutcome& outcome, Result& result) {
  result.iterations += outcome.iterations;
  if (outcome.status == Status::kDone) {
    result.warnings.push_back("the diffusion fell short of its tolerance after " +
                              std::to_string(outcome.iterations) +
                              " iterations, so labels far from the given ones, or behind very "
                              "light edges, are less reliable");
  } else if (outcome.status != Status::kOptimal) {
    result.status = outcome.status;
  }
}

}  // namespace tgc
