// Rechecks a cut's certificate, with plain code that shares nothing with the solvers.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "tgc/cut.hpp"
#include "tgc/graph.hpp"

namespace tgc {

struct Verdict {
  bool accepted = false;
  std::string reason;  ///< Why not; empty when accepted.
  /// The first edge, in edge order, whose flow exceeds mu * weight or is not a number; else -1.
  /// The figures below count such flows as 0, so the bound always holds.
  Node overloaded_low = -1;
  Node overloaded_high = -1;

  double mu = 0;
  double objective = 0;
  double lower_bound = 0;
  double gap = 0;  ///< As in CutResult.

  double relaxed_objective = 0;  ///< With constraints only, like `violation`.
  double violation = 0;
  /// The gap between the labels and the bound. Without constraints it equals `gap`. With them it
  /// may be wide even for the best labels, and it is 1 when there are none.
  double labels_gap = 0;
};

/// Accepts when every flow is within mu * weight and the gap between `labels` and the flows' bound
/// is at most `tol`. The gap is 0 when the two differ by at most 1e-12 * (sum |c_i| + mu * TV).
/// `labels` holds +1 or -1 for each node, and `flows` is in edge order.
/// Throws InputError for bad sizes, labels or costs, and UsageError for a bad mu or tolerance,
/// or for a problem with constraints.
Verdict verify(const Graph& graph, const CutProblem& problem, std::span<const std::int8_t> labels,
               std::span<const double> flows, double tol = 1e-4);

/// Rechecks a constrained cut from the `labels`, `relaxed`, `flows` and `multipliers` of `result`.
/// Accepts when the labels, unless empty, meet the constraints; the relaxed point meets them to
/// kFeasibilityTolerance; every flow is within (mu + multipliers) * weight; and the gap between the
/// relaxed point and the bound is at most `tol`. That gap says nothing of the labels, so pass the
/// `objective` that was reported for them, infinite if there were none: labels that have another
/// are then rejected. Throws like `verify`.
Verdict verify_constrained(const Graph& graph, const CutProblem& problem, const CutResult& result,
                           double tol = 1e-4, std::optional<double> objective = std::nullopt);

}  // namespace tgc
