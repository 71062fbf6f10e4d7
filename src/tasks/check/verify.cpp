// Rechecks a cut from the problem's statement by weak duality, in long double. It shares no code
// with the solvers, so that a fault of theirs cannot hide itself.
#include "tgc/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tgc/error.hpp"

namespace tgc {
namespace {

using Wide = long double;

/// Differences below this share of the sums' size are rounding.
constexpr Wide kRounding = 1e-12L;
/// With constraints, the solver sums in doubles. These shares of a constraint's range and of the
/// costs allow for that.
constexpr Wide kSummingError = 1e-10L;
constexpr Wide kConstrainedRounding = 1e-9L;

/// A verdict that holds only the problem's mu, or the default.
Verdict open_verdict(const Graph& graph, const CutProblem& problem, double tol) {
  const double usual_mu = graph.edges() == 0 ? 1 : 1 / graph.max_degree();
  Verdict verdict;
  verdict.mu = problem.mu.value_or(problem.constraints.limit_edges() ? 0 : usual_mu);
  if (!std::isfinite(verdict.mu) || verdict.mu < 0) {
    throw UsageError(fmt::format("mu must be finite and at least 0, not {}", verdict.mu));
  }
  if (!(tol >= 0)) throw UsageError(fmt::format("tol must be at least 0, not {}", tol));
  return verdict;
}

/// The first reason stands.
void reject(Verdict& verdict, const std::string& reason) {
  if (verdict.reason.empty()) verdict.reason = reason;
}

void close_verdict(Verdict& verdict, double tol) {
  if (!(verdict.gap <= tol)) {
    reject(verdict, fmt::format("the gap {:.3g} is above the tolerance {}", verdict.gap, tol));
  }
  verdict.accepted = verdict.reason.empty();
}

/// Moves an edge's flow between the overflows of its ends, unless it exceeds the capacity.
inline void carry_flow(Node low, Node high, double flow, double capacity,
                       std::vector<Wide>& overflow, Verdict& verdict) {
  if (std::isfinite(flow) && std::abs(flow) <= capacity) {
    overflow[low] -= flow;
    overflow[high] += flow;
  } else if (verdict.overloaded_low < 0) {
    verdict.overloaded_low = low;
    verdict.overloaded_high = high;
    reject(verdict, fmt::format("a flow of {} exceeds its edge's capacity {}", flow, capacity));
  }
}

void check_certificate_shape(const Graph& graph, std::span<const double> costs,
                             std::span<const std::int8_t> labels, std::span<const double> flows) {
  if (std::ssize(costs) != graph.nodes() || std::ssize(labels) != graph.nodes() ||
      std::ssize(flows) != graph.edges()) {
    throw InputError(
        fmt::format("{} costs, {} labels and {} flows do not fit {} nodes and {} edges",
                    costs.size(), labels.size(), flows.size(), graph.nodes(), graph.edges()));
  }
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (!std::isfinite(costs[node])) {
      throw InputError(fmt::format("the cost of node {} is {}", node, costs[node]));
    }
    if (labels[node] != 1 && labels[node] != -1) {
      throw InputError(
          fmt::format("the label of node {} is {}, not +1 or -1", node, +labels[node]));
    }
  }
}

void check_proof_shape(const Graph& graph, const CutProblem& problem, const CutResult& result) {
  const Constraints& constraints = problem.constraints;
  const auto require = [](const std::vector<double>& values, Offset count, const char* what) {
    if (std::ssize(values) != count) {
      throw InputError(fmt::format("there are {} {}, not {}", values.size(), what, count));
    }
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      throw InputError(fmt::format("one of the {} is not finite", what));
    }
  };
  require(problem.costs, graph.nodes(), "costs");
  require(result.relaxed, graph.nodes(), "relaxed values");
  require(result.flows, graph.edges(), "flows");
  require(result.multipliers.nodes, constraints.margin ? graph.nodes() : 0, "node multipliers");
  require(result.multipliers.rows, std::ssize(constraints.rows), "row multipliers");
  require({result.multipliers.budget, result.multipliers.balance}, 2, "multipliers");
  require({constraints.budget.value_or(0), constraints.average_margin.value_or(0),
           constraints.margin.value_or(0), constraints.balance.value_or(0)},
          4, "budget, margins and balance");
  for (const LinearRow& row : constraints.rows) {
    require(row.coefficients, std::ssize(row.nodes), "coefficients of a row");
    const auto stray = [&](Node node) { return node < 0 || node >= graph.nodes(); };
    if (std::ranges::any_of(row.nodes, stray) || std::isnan(row.lower) || std::isnan(row.upper)) {
      throw InputError("a row has a node outside the graph, or a bound that is not a number");
    }
  }
  const auto is_side = [](int label) { return label == 1 || label == -1; };
  if (!result.labels.empty() && (std::ssize(result.labels) != graph.nodes() ||
                                 !std::ranges::all_of(result.labels, is_side))) {
    throw InputError("the labels must be empty, or +1 or -1 for each node");
  }
}

/// The right-hand sides that the constraints stand for. An absent one is infinite.
struct Allowances {
  Wide weight = 0;
  Wide variation = HUGE_VALL;
  Wide node_margin = -HUGE_VALL;  ///< What each load must stay under its degree by.
  Wide sum = HUGE_VALL;

  Allowances(const Graph& graph, const Constraints& constraints) {
    const Wide nodes = graph.nodes();
    graph.for_each_edge([&](Node /*low*/, Node /*high*/, double each) { weight += each; });
    if (constraints.budget) variation = *constraints.budget;
    if (constraints.average_margin) {
      variation =
          std::min(variation, weight - std::pow(nodes, 1.5L) * *constraints.average_margin / 2);
    }
    if (constraints.margin) node_margin = std::sqrt(nodes) * *constraints.margin;
    if (constraints.balance) sum = nodes * (1 - 2.0L * *constraints.balance);
  }
};

struct Appraisal {
  Wide objective = 0;
  Wide violation = 0;  ///< As a share of its constraint's range.
  std::string worst;   ///< That constraint.
};

Appraisal appraise(const Graph& graph, const CutProblem& problem, const Allowances& allowed,
                   double mu, const std::vector<double>& values) {
  Appraisal result;
  const auto note = [&](Wide excess, Wide range, const auto& name) {
    if (excess <= result.violation * range) return;
    result.violation = excess / range;
    result.worst = name();
  };
  std::vector<Wide> loads(values.size());
  Wide variation = 0;
  graph.for_each_edge([&](Node low, Node high, double weight) {
    const Wide term = weight * std::abs(Wide{values[low]} - values[high]);
    variation += term;
    loads[low] += term;
    loads[high] += term;
  });
  result.objective = mu * variation;
  note(variation - allowed.variation, allowed.weight,
       [] { return "the budget or average margin"; });
  Wide sum = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    result.objective -= Wide{problem.costs[node]} * values[node];
    sum += values[node];
    note(std::abs(values[node]) - 1, 1, [] { return "the range from -1 to 1"; });
    note(loads[node] + allowed.node_margin - graph.degree(node), graph.degree(node),
         [] { return "the margin"; });
  }
  note(sum - allowed.sum, graph.nodes(), [] { return "the balance"; });
  for (std::size_t index = 0; index < problem.constraints.rows.size(); ++index) {
    const LinearRow& row = problem.constraints.rows[index];
    Wide level = 0;
    Wide range = 0;
    for (std::size_t k = 0; k < row.nodes.size(); ++k) {
      level += Wide{row.coefficients[k]} * values[row.nodes[k]];
      range += std::abs(row.coefficients[k]);
    }
    note(std::max(level - row.upper, row.lower - level), range, [&] {
      return row.name.empty() ? fmt::format("row {}", index) : fmt::format("row '{}'", row.name);
    });
  }
  return result;
}

/// The Lagrangian bound. A multiplier on a side that has no bound makes it minus infinity.
Wide prove_bound(const Graph& graph, const CutProblem& problem, const Allowances& allowed,
                 const CutResult& result, Verdict& verdict) {
  const Multipliers& prices = result.multipliers;
  Wide bound = 0;
  const auto charge = [&](double price, Wide lower, Wide upper) {
    if (price != 0) bound -= price * (price > 0 ? upper : lower);
  };
  charge(prices.budget, -HUGE_VALL, allowed.variation);
  charge(prices.balance, -HUGE_VALL, allowed.sum);
  for (Node node = 0; node < std::ssize(prices.nodes); ++node) {
    charge(prices.nodes[node], -HUGE_VALL, graph.degree(node) - allowed.node_margin);
  }
  std::vector<Wide> overflow(problem.costs.begin(), problem.costs.end());
  for (std::size_t index = 0; index < prices.rows.size(); ++index) {
    const LinearRow& row = problem.constraints.rows[index];
    charge(prices.rows[index], row.lower, row.upper);
    for (std::size_t k = 0; k < row.nodes.size(); ++k) {
      overflow[row.nodes[k]] -= Wide{prices.rows[index]} * row.coefficients[k];
    }
  }
  Offset edge = 0;
  graph.for_each_edge([&](Node low, Node high, double weight) {
    const double ends = prices.nodes.empty() ? 0 : prices.nodes[low] + prices.nodes[high];
    const double capacity = (verdict.mu + prices.budget + ends) * weight;
    carry_flow(low, high, result.flows[edge++], capacity, overflow, verdict);
  });
  for (const Wide left : overflow) bound -= std::abs(left - prices.balance);
  return bound;
}

/// An infinite objective stands for no labels.
void compare_objectives(double reported, Wide rounding, Verdict& verdict) {
  const double found = verdict.objective;
  if (std::isinf(found) || std::isinf(reported)) {
    if (found == reported) return;
    reject(verdict, std::isinf(found) ? "an objective was reported, but there are no labels"
                                      : "there are labels, but no objective was reported");
  } else if (!(std::abs(found - reported) <= rounding + kConstrainedRounding * std::abs(found))) {
    reject(verdict, fmt::format("the labels' objective is {:.12g}, not the reported {:.12g}", found,
                                reported));
  }
}

}  // namespace

Verdict verify(const Graph& graph, const CutProblem& problem, std::span<const std::int8_t> labels,
               std::span<const double> flows, double tol) {
  if (problem.constraints.any()) throw UsageError("with constraints, call verify_constrained");
  check_certificate_shape(graph, problem.costs, labels, flows);
  Verdict verdict = open_verdict(graph, problem, tol);
  const double mu = verdict.mu;
  std::vector<Wide> overflow(problem.costs.begin(), problem.costs.end());
  Wide variation = 0;  // mu * TV
  Offset edge = 0;
  graph.for_each_edge([&](Node low, Node high, double weight) {
    if (labels[low] != labels[high]) variation += 2.0L * mu * weight;
    carry_flow(low, high, flows[edge++], mu * weight, overflow, verdict);
  });

  Wide total_cost = 0;    // sum |c_i|
  Wide disagreement = 0;  // sum |c_i| - c'q, which summed this way cannot cancel
  Wide total_overflow = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const double cost = problem.costs[node];
    total_cost += std::abs(cost);
    if (cost * labels[node] < 0) disagreement += 2.0L * std::abs(cost);
    total_overflow += std::abs(overflow[node]);
  }
  const Wide paid = disagreement + variation;  // objective + sum |c_i|
  const Wide excess = paid - total_cost + total_overflow;
  verdict.objective = static_cast<double>(paid - total_cost);
  verdict.lower_bound = static_cast<double>(-total_overflow);
  if (excess > kRounding * (total_cost + variation)) {
    // Only flows that bound worse than no flow at all leave a gap when nothing is paid.
    verdict.gap = paid > 0 ? static_cast<double>(excess / paid) : HUGE_VAL;
  }
  verdict.labels_gap = verdict.gap;
  close_verdict(verdict, tol);
  return verdict;
}

Verdict verify_constrained(const Graph& graph, const CutProblem& problem, const CutResult& result,
                           double tol, std::optional<double> objective) {
  check_proof_shape(graph, problem, result);
  Verdict verdict = open_verdict(graph, problem, tol);
  const double mu = verdict.mu;
  const Allowances allowed(graph, problem.constraints);
  const Wide bound = prove_bound(graph, problem, allowed, result, verdict);
  verdict.objective = HUGE_VAL;
  if (!result.labels.empty()) {
    const Appraisal labels =
        appraise(graph, problem, allowed, mu, {result.labels.begin(), result.labels.end()});
    verdict.objective = static_cast<double>(labels.objective);
    if (labels.violation > kSummingError) reject(verdict, "the labels break " + labels.worst);
  }
  const Appraisal relaxed = appraise(graph, problem, allowed, mu, result.relaxed);
  if (relaxed.violation > kFeasibilityTolerance) {
    reject(verdict, "the values break " + relaxed.worst);
  }

  Wide total_cost = 0;
  for (const double cost : problem.costs) total_cost += std::abs(cost);
  const Wide rounding = kConstrainedRounding * (total_cost > 0 ? total_cost : mu * allowed.weight);
  const auto gap_of = [&](Wide upper) {
    const Wide distance = upper - bound;
    if (!std::isfinite(distance)) return 1.0;
    if (distance <= rounding) return 0.0;
    return static_cast<double>(distance / std::max(upper + total_cost, distance));
  };
  if (!std::isfinite(bound)) {
    reject(verdict, "a multiplier has the sign of a bound that its constraint lacks");
  }
  if (objective) compare_objectives(*objective, rounding, verdict);
  verdict.gap = gap_of(relaxed.objective);
  verdict.labels_gap = gap_of(verdict.objective);
  verdict.relaxed_objective = static_cast<double>(relaxed.objective);
  verdict.violation = static_cast<double>(relaxed.violation);
  verdict.lower_bound = static_cast<double>(bound);
  close_verdict(verdict, tol);
  return verdict;
}

}  // namespace tgc
