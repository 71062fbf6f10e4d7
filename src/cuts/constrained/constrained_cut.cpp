#include "src/cuts/constrained/constrained_cut.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "src/base/graph/parallel_sum.hpp"
#include "src/cuts/constrained/conflict.hpp"
#include "src/cuts/constrained/relaxation.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/solvers/lp/duality_gap.hpp"

namespace tgc {
namespace {

void take_relaxed(const Relaxation& task, std::vector<double> values, CutResult& result) {
  const std::vector<double> levels = task.constraints.levels(values);
  result.violation = task.constraints.violation(levels);
  result.relaxed_objective = task.objective(values, levels[kBudgetIndex]);
  result.relaxed = std::move(values);
}

/// Rounds the relaxed point, and prices both from the graph's own weights.
void round_and_price(const Relaxation& task, CutResult& result) {
  take_relaxed(task, std::move(result.relaxed), result);
  Pacer pacer(task.watch, Pacer::kGrace);
  auto labels = round_to_feasible(task, result, pacer);
  result.status = pacer.stopped().value_or(result.status);
  if (labels) {
    result.labels = std::move(*labels);
    result.objective = cut_objective<std::int8_t>(task.constraints.graph, task.problem.costs,
                                                  task.mu, result.labels);
    if (result.objective < result.relaxed_objective || result.violation > kFeasibilityTolerance) {
      take_relaxed(task, {result.labels.begin(), result.labels.end()}, result);
    }
  } else {
    result.warnings.emplace_back(
        "no labelling that meets the constraints was found, so there are values but no labels");
  }
  result.values.assign(result.relaxed.begin(), result.relaxed.end());

  if (result.violation > kFeasibilityTolerance) {
    result.gap = 1;
    if (result.status == Status::kOptimal) result.status = Status::kLimit;
    result.warnings.push_back(fmt::format(
        "no feasible point was found: the values break a constraint by {:.2g} of its range",
        result.violation));
    return;
  }
  // Rounding may put the computed bound a hair above the objective.
  result.lower_bound = std::min(result.lower_bound, result.relaxed_objective);
  result.gap = task.gap(result.relaxed_objective, result.lower_bound);
}

}  // namespace

double Relaxation::objective(std::span<const double> values, double variation) const {
  return mu * variation - parallel_sum(state.graph().nodes(), [&](Node node) {
           return problem.costs[node] * values[node];
         });
}

double Relaxation::gap(double objective, double lower_bound) const {
  const double size = cost_norm > 0 ? cost_norm : mu * constraints.range[kBudgetIndex];
  return relative_gap(objective - lower_bound, objective + cost_norm, 1e-9 * size);
}

void Relaxation::report(std::string_view stage, double objective, CutResult& result) const {
  const double open = gap(objective, result.lower_bound);
  add_to_history(result.history,
                 watch.report({stage, result.iterations, 0, objective, result.lower_bound, open,
                               false, share_toward(open, options.tol)}));
}

CutResult constrained_cut(PreparedGraph::State& state, const CutProblem& problem, double mu,
                          const CutOptions& options, const Watch& watch) {
  const Constraints& given = problem.constraints;
  const ConstraintList constraints(state.graph(), given);
  const bool general = given.margin || !given.rows.empty();
  if (general && options.solver == Solver::kFlow) {
    throw UsageError("the flow solver cannot serve a node margin or linear rows; use auto or pdlp");
  }
  const bool iterates = (general || options.solver == Solver::kPdlp) && state.graph().nodes() > 0;
  CutOptions reachable = options;
  if (iterates) reachable.tol = std::max(options.tol, kLeastIteratedGap);
  const Relaxation task{
      state, problem, mu, constraints, reachable, watch, cost_norm(problem.costs)};

  CutResult result;
  if (auto conflict = lone_conflict(constraints)) {
    result.status = Status::kInfeasible;
    result.conflict = std::move(*conflict);
  } else {
    result = iterates ? iterate_constrained(task) : search_multipliers(task);
    result.multipliers.rows.resize(given.rows.size());
  }
  result.mu = mu;
  result.objective = std::numeric_limits<double>::infinity();
  if (result.status == Status::kInfeasible) {
    result.relaxed_objective = result.lower_bound = result.objective;
    return result;
  }
  round_and_price(task, result);
  if (result.status == Status::kOptimal && result.gap > options.tol) {
    result.status = Status::kLimit;
    result.warnings.push_back(fmt::format(
        "the gap is {:.2g}: with these constraints a tolerance of {} is finer than can be resolved",
        result.gap, options.tol));
  }
  return result;
}

Footprints constrained_cut_footprints(const GraphSize& size, const CutShape& shape, bool gpu) {
  const bool iterates = shape.iterative || shape.solver == Solver::kPdlp;
  const Footprints solve = iterates ? constrained_iteration_footprints(size, shape)
                                    : multiplier_search_footprints(size, shape, gpu);
  const Footprint result = on_host(size, 32, shape.flows ? 8 : 0);
  const Footprint kept = iterates ? DeviceGraph::footprint(size) : held_by_cuts(size);
  return {solve.least, ConstraintList::footprint(size, shape) +
                           in_turn(solve.most, kept + result + rounding_footprint(size, shape))};
}

}  // namespace tgc
