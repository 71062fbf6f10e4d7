#include "src/cuts/two_class/cut_search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "src/base/run/pacer.hpp"
#include "src/solvers/flow/max_flow.hpp"
#include "src/solvers/lp/pdhg.hpp"
#include "src/solvers/shrink/shrinking.hpp"

namespace tgc {

CutSearch::CutSearch(PreparedGraph::State& state, std::span<const double> costs, double mu,
                     const CutOptions& options, const Watch& watch)
    : state_(state),
      costs_(costs),
      options_(options),
      watch_(watch),
      strategy_(CutStrategy::choose(state, costs, mu, options)),
      bounds_{cost_norm(costs)},
      target_(options.tol) {
  result_.mu = mu;
}

template <class Value>
double CutSearch::objective_of(const std::vector<Value>& values) const {
  return cut_objective<Value>(state_.graph(), costs_, result_.mu, values);
}

void CutSearch::name_stage(std::string_view stage) {
  if (!result_.solver.empty()) result_.solver += '+';
  result_.solver += stage;
}

void CutSearch::report(std::string_view stage, const Bounds& bounds) {
  add_to_history(result_.history,
                 watch_.report({stage, result_.iterations, 0, bounds.objective, bounds.lower_bound,
                                bounds.gap(), false, share_toward(bounds.gap(), options_.tol)}));
}

/// Returns false when `budget` arc visits did not solve the problem.
bool CutSearch::run_flow(std::span<const double> start, std::int64_t budget) {
  name_stage("flow");
  MaxFlow& flow = state_.cache<MaxFlow>();
  flow.start(costs_, result_.mu, start);
  const Graph& graph = state_.graph();
  const std::int64_t pass = 2 * graph.edges() + graph.nodes() + 100'000;
  // A report costs a pass over the graph, and a look at the watch next to nothing.
  constexpr std::int64_t kPassesBetweenReports = 16;
  const auto between_polls =
      std::min(pass, static_cast<std::int64_t>(Pacer::kStride / Pacer::kVisit));
  bool optimal = false;
  std::optional<Status> stop;
  for (std::int64_t reported = 0; !optimal && !stop;) {
    if (flow.work() >= budget) return false;
    optimal = flow.run(between_polls);
    if (optimal) break;
    stop = watch_.stopped();
    if (!stop && flow.work() - reported >= kPassesBetweenReports * pass) {
      reported = flow.work();
      take_flow(flow, false);
      report("flow", bounds_);
    }
  }
  take_flow(flow, optimal);
  end_ = stop.value_or(Status::kOptimal);
  if (options_.flows) result_.flows = flow.flows();
  report("flow", bounds_);
  return true;
}

void CutSearch::take_flow(const MaxFlow& flow, bool optimal) {
  bounds_.lower_bound = flow.lower_bound();
  std::vector<std::int8_t> labels = flow.labels();
  const double objective = objective_of(labels);
  if (optimal || objective < bounds_.objective) {
    take_labels(std::move(labels), objective);
  }
}

void CutSearch::take_labels(std::vector<std::int8_t> labels, double objective) {
  bounds_.objective = result_.relaxed_objective = objective;
  result_.values.assign(labels.begin(), labels.end());
  result_.labels = std::move(labels);
}

bool CutSearch::begin() {
  return strategy_.flow_trial == 0 || !run_flow(options_.start_flows, strategy_.flow_trial);
}

bool CutSearch::enter(Pdhg& pdhg, int lane) {
  name_stage("pdlp");
  pdhg.start(lane, {costs_, result_.mu, options_.start_values, options_.start_flows});
  return take_check(pdhg, lane);
}

bool CutSearch::take_check(Pdhg& pdhg, int lane) {
  if (iterates_on(pdhg, lane)) return true;
  if (end_) {
    if (options_.flows) result_.flows = pdhg.flows(lane);
    result_.relaxed_objective = objective_of(result_.values);
  } else {
    bounds_ = pdhg.bounds(lane);
    result_.labels = pdhg.labels(lane, pdhg.values(lane));
    iterate_ = pdhg.iterate(lane);
  }
  return false;
}

bool CutSearch::iterates_on(Pdhg& pdhg, int lane) {
  result_.iterations = pdhg.iterations(lane);
  report("pdlp", pdhg.bounds(lane));
  const double gap = pdhg.bounds(lane).gap();
  if (!strategy_.always_exact && options_.tol > 0 && gap <= target_) {
    // The device priced the labelling with float weights. The true ones decide.
    take_pdhg(pdhg, lane);
    if (bounds_.gap() <= options_.tol) end_ = Status::kOptimal;
    if (end_ || gap == 0) return false;
    target_ = gap / 2;
  }
  const bool limited = !strategy_.always_exact && result_.iterations >= options_.max_iterations;
  end_ = limited ? Status::kLimit : watch_.stopped();
  if (end_) take_pdhg(pdhg, lane);
  return !end_ && gap > strategy_.handover_gap && result_.iterations < strategy_.handover_steps;
}

/// Midway, its labels and its bound may be worse than the iteration's. The better labels are kept,
/// and so is the better bound, unless the flows that prove it are wanted.
void CutSearch::take_shrinking(const Shrinking& shrinking, bool reached) {
  const double bound = shrinking.gain() - bounds_.cost_norm;
  bounds_.lower_bound = reached || options_.flows ? bound : std::max(bound, bounds_.lower_bound);
  std::vector<std::int8_t> labels = shrinking.labels();
  double objective = objective_of(labels);
  if (!reached) {
    const double earlier = objective_of(result_.labels);
    if (earlier < objective) labels = result_.labels;
    objective = std::min(earlier, objective);
  }
  take_labels(std::move(labels), objective);
}

void CutSearch::shrink() {
  std::optional<Shrinking> shrinking(std::in_place, state_.layout(), costs_, result_.mu,
                                     std::move(iterate_));
  Shrinking::Goal goal{strategy_.shrink_gap, strategy_.host_finishes,
                       options_.max_iterations - result_.iterations, [&](double gain) {
                         bounds_.lower_bound =
                             std::max(bounds_.lower_bound, gain - bounds_.cost_norm);
                         report("shrink", bounds_);
                       }};
  Shrinking::Outcome outcome{};
  for (;; goal.gap = 0) {
    outcome = shrinking->run(goal, watch_);
    take_shrinking(*shrinking, outcome == Shrinking::Outcome::kReached);
    // In whole units a huge cost is clamped, so the true gap may be wider.
    const bool met = goal.gap == 0 || bounds_.gap() <= goal.gap;
    if (met || outcome != Shrinking::Outcome::kReached) break;
  }
  result_.iterations += shrinking->steps();
  result_.shrinks = shrinking->rounds();
  result_.remainder = shrinking->remainder();
  if (outcome == Shrinking::Outcome::kStalled) {
    result_.flows = shrinking->flows();
    result_.remainder = state_.graph().nodes();
    shrinking.reset();
    run_flow(result_.flows, CutStrategy::kUnlimited);
    return;
  }
  end_ = outcome == Shrinking::Outcome::kStopped ? watch_.stopped().value_or(Status::kInterrupted)
                                                 : Status::kOptimal;
  if (options_.flows) result_.flows = shrinking->flows();
  const bool by_flow = result_.remainder > 0 || (goal.gap == 0 && end_ == Status::kOptimal);
  if (by_flow) name_stage("flow");
  report(by_flow ? "flow" : "shrink", bounds_);
}

void CutSearch::take_pdhg(Pdhg& pdhg, int lane) {
  result_.values = pdhg.values(lane);
  result_.labels = pdhg.labels(lane, result_.values);
  bounds_.objective = objective_of(result_.labels);
  bounds_.lower_bound = pdhg.bounds(lane).lower_bound;
}

CutResult CutSearch::finish() && {
  if (!end_) shrink();
  result_.status = end_.value_or(Status::kOptimal);
  if (!options_.flows) result_.flows = std::vector<double>();
  result_.objective = bounds_.objective;
  // Rounding may put the computed bound a hair above the objective.
  result_.lower_bound = std::min(bounds_.lower_bound, bounds_.objective);
  result_.gap = bounds_.gap();
  return std::move(result_);
}

Footprint CutSearch::footprint(const GraphSize& size, bool hands_over, bool flows) {
  // A better labelling and new flows are made while the old ones are held.
  return on_host(size, 18, (hands_over ? 8 : 0) + (flows ? 8 : 0));
}

Footprints search_cut_footprints(const GraphSize& size, Solver solver, bool flows, bool gpu) {
  const Footprints flow = MaxFlow::footprints(size);
  if (solver == Solver::kFlow) {
    return {flow.least, flow.most + CutSearch::footprint(size, false, flows)};
  }
  const Footprints iteration = Pdhg::footprints(size, 1);
  const Footprint iterating =
      Pdhg::iterate_footprint(size) + in_turn(iteration.most, Shrinking::footprint(size));
  return {gpu || solver == Solver::kPdlp ? iteration.least : flow.least,
          DeviceGraph::footprint(size) + in_turn(iterating, flow.most) +
              CutSearch::footprint(size, true, flows)};
}

Footprint held_by_cuts(const GraphSize& size) {
  return DeviceGraph::footprint(size) + MaxFlow::footprints(size).most;
}

CutResult search_cut(PreparedGraph::State& state, std::span<const double> costs, double mu,
                     const CutOptions& options, const Watch& watch) {
  CutSearch search(state, costs, mu, options, watch);
  if (search.begin()) {
    // Building the network again costs a pass or two, and the iteration can use its memory.
    if (state.on_cpu()) state.release_cache();
    Pdhg pdhg(state.layout(), 1);
    for (bool stays = search.enter(pdhg, 0); stays; stays = search.take_check(pdhg, 0)) {
      pdhg.advance(&watch);
    }
  }
  return std::move(search).finish();
}

CutResult inner_cut(PreparedGraph::State& state, std::span<const double> costs, double mu,
                    CutOptions options, const Watch& outer) {
  options.control = outer.remaining();
  options.control.progress = nullptr;
  return search_cut(state, costs, mu, options, Watch(options.control, state));
}

void add_to_history(std::vector<Progress>& history, const Progress& progress) {
  if (history.size() > 100 && history.back().stage == progress.stage &&
      history.back().iterations * 100 <= history[history.size() - 2].iterations * 101) {
    history.pop_back();
  }
  history.push_back(progress);
}

}  // namespace tgc
