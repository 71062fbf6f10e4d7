// The two-class cut, with a certificate:
//
//   primal   min over q in [-1, 1]^n   -c'q + mu * sum over edges of w_ij |q_i - q_j|
//   dual     max over |f_ij| <= mu * w_ij   -sum over nodes of |c_i - net flow out of i|
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/constraints.hpp"
#include "tgc/graph.hpp"
#include "tgc/prepared_graph.hpp"
#include "tgc/run.hpp"

namespace tgc {

struct CutProblem {
  /// c: one finite value for each node. Known labels are +1 and -1, unknown ones 0.
  std::vector<double> costs;
  /// The price of a cut edge, at least 0. The default is 1 / the largest degree, or 0 with a
  /// budget or either margin.
  std::optional<double> mu;
  Constraints constraints = {};
};

enum class Solver {
  kAuto,  ///< Chooses from the graph and from progress.
  kPdlp,  ///< The first-order method with shrinking. Max-flow finishes a stall or a tiny `tol`.
  kFlow,  ///< Exact max-flow on the CPU. It cannot serve a node margin or linear rows.
};

struct CutOptions {
  Solver solver = Solver::kAuto;
  /// The gap to reach. 0 is exact, and gives the smallest optimal positive set.
  double tol = 1e-4;
  std::int64_t max_iterations = std::numeric_limits<std::int64_t>::max();
  /// Whether to return the flows that prove the lower bound.
  bool flows = false;
  /// A warm start: the `values` and `flows` of an earlier result on this graph. Either may be
  /// empty. Both are clipped into their boxes, so the costs and mu may have changed.
  std::span<const float> start_values;
  std::span<const double> start_flows;
  Control control;
};

struct CutResult {
  Status status = Status::kOptimal;  ///< kOptimal when the gap met the tolerance.
  std::vector<std::int8_t> labels;   ///< +1 or -1 for each node.
  std::vector<float> values;  ///< The relaxed q. Equal to `labels` after max-flow or shrinking.
  /// In edge order, from the lower node to the higher. Empty unless asked for.
  std::vector<double> flows;

  double mu = 0;
  double objective = 0;          ///< Of `labels`.
  double relaxed_objective = 0;  ///< Of `values`.
  double lower_bound = 0;        ///< No labelling has a smaller objective.
  /// (objective - lower_bound) / (objective + sum |c_i|), and 0 when the two agree to rounding.
  double gap = 0;

  std::string solver;  ///< What ran, in order, such as "pdlp", "flow" or "pdlp+flow".
  std::int64_t iterations = 0;
  std::vector<Progress> history;
  std::vector<std::string> warnings;  ///< For instance that the cut has collapsed.
  bool collapsed = false;             ///< One class has little more than its own labelled nodes.
  DeviceInfo device;
  std::int64_t workspace_bytes = 0;  ///< The most that the solver held, the graph aside.
  Seconds seconds;

  // With constraints the optimum may be fractional. Then `relaxed_objective` and `gap` belong to
  // `relaxed`, and `labels` is a rounding that meets the constraints. If none was found `labels` is
  // empty and `objective` is infinite. With Status::kInfeasible only `conflict` has meaning.
  std::vector<double> relaxed;  ///< `values` in full precision.
  /// The most by which `relaxed` breaks a constraint, over the sum of that constraint's weights or
  /// absolute coefficients. At most kFeasibilityTolerance with Status::kOptimal.
  double violation = 0;
  Multipliers multipliers;
  Conflict conflict;

  /// How often the iteration's flows were used to fix nodes and shrink the problem.
  int shrinks = 0;
  Node remainder = 0;  ///< The nodes that shrinking left to max-flow on the host.
};

inline constexpr double kFeasibilityTolerance = 1e-8;

/// Solves the cut. Throws InputError for bad costs or warm starts, and UsageError for bad options.
CutResult cut(const PreparedGraph& graph, const CutProblem& problem,
              const CutOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
CutResult cut(const Graph& graph, const CutProblem& problem, const CutOptions& options = {});

/// The mu that is used when none is given: 1 / the largest degree, or 1 when there is no edge.
double default_mu(const Graph& graph);

/// "auto", "pdlp" or "flow".
std::string_view to_string(Solver solver);

}  // namespace tgc
