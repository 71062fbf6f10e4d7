#include "src/solvers/shrink/shrinking.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/derived_graph.hpp"
#include "src/base/graph/device_arrays.hpp"
#include "src/solvers/lp/pdhg.hpp"

namespace tgc {
namespace {

/// Open nodes are contracted when they hold at most one part in so many of their network. So all
/// remainders together take a third of the first network's memory.
constexpr Offset kLeastShrinkage = 4;

/// A remainder is small when it has at most one part in so many of the whole, or this size.
/// Max-flow then takes less time than the whole's drain did.
constexpr Offset kSmallShare = 64;
constexpr Offset kSmallSize = 2000;

/// The iteration's steps on a remainder, which lies along the cut and so is shallow.
constexpr std::int64_t kRemainderSteps = 40;

/// The work allowed, in visits to each arc and node, and beyond those. The hardest of the measured
/// problems take about 30.
constexpr Offset kMostPasses = 256;
constexpr Offset kSpareVisits = 2'000'000;

}  // namespace

struct Shrinking::Run {
  const Goal& goal;
  const Watch& watch;
  Offset visits_left;
  Amount enough = 0;  ///< A stray amount that meets the gap.
};

Shrinking::Shrinking(const DeviceGraph& layout, std::span<const double> costs, double mu,
                     CutIterate iterate)  // NOLINT(performance-unnecessary-value-param): frees it.
    : layout_(layout), scaling_(layout.graph(), costs, mu), network_(layout, scaling_, costs) {
  network_.load(layout.rows(), {}, iterate);
}

Footprint Shrinking::footprint(const GraphSize& size) {
  // Remainders are weighted, and one of them is laid out and iterated or is on the host.
  const double part = (size.nodes + 2.0 * size.edges) / (kLeastShrinkage - 1);
  const double nodes = std::min<double>(size.nodes, part);
  const double small = std::max<double>(part * kLeastShrinkage / kSmallShare, kSmallSize);
  const Footprint remainders{flow::kComponentBytes * small, 130 * nodes + 36 * part};
  return ResidualNetwork::footprint(size) +
         in_turn({0, Drain::kNodeBytes * DeviceGraph::most_rows(size)}, remainders);
}

Shrinking::Outcome Shrinking::run(const Goal& goal, const Watch& watch) {
  Run run{goal, watch, kMostPasses * network_.size() + kSpareVisits};
  const Outcome outcome = shrink(network_, run);
  cancelled_ = Drain(network_).survey().cancelled;
  return outcome;
}

// NOLINTNEXTLINE(misc-no-recursion): each network is at most a quarter of the last.
Shrinking::Outcome Shrinking::shrink(ResidualNetwork& network, Run& run) {
  if (const auto outcome = fix_nodes(network, run)) return *outcome;
  ResidualNetwork rest = network.remainder();
  const bool small = rest.size() <= std::max<Offset>(network_.size() / kSmallShare, kSmallSize);
  Outcome outcome = Outcome::kReached;
  if (small && run.goal.max_flow) {
    // The layout's padding is always open.
    remainder_ = static_cast<Node>(rest.nodes() - (network_.nodes() - layout_.graph().nodes()));
    flow::WholeProblem problem = rest.download();
    if (!flow::solve_components(problem, run.watch)) outcome = Outcome::kStopped;
    rest.upload(problem);
  } else {
    if (!small && rest.arcs() > 0) iterate_on(rest, run);
    outcome = shrink(rest, run);
  }
  network.lift(rest);
  return outcome;
}

/// Drains until the goal is met, or until few enough nodes are open, when it returns nothing.
std::optional<Shrinking::Outcome> Shrinking::fix_nodes(ResidualNetwork& network, Run& run) {
  const Drain::Proceed proceed = [&](Offset visits) {
    run.visits_left -= visits;
    return run.visits_left > 0 && !run.watch.stopped();
  };
  Drain drain(network);
  while (true) {
    const Drain::Survey survey = drain.survey();
    if (&network == &network_) {
      run.goal.report(scaling_.value(survey.cancelled));
      // The gap is twice the stray amount over the sum of that and the cancelled amount.
      const double share = std::min(run.goal.gap, 1.0) / 2;
      run.enough = static_cast<Amount>(share * static_cast<double>(survey.cancelled));
    }
    if (run.goal.gap > 0 && survey.stray() <= run.enough) return Outcome::kReached;
    const Drain::Outcome step = drain.step(proceed);
    if (step == Drain::Outcome::kMoved) continue;
    if (step == Drain::Outcome::kHalted) {
      return run.watch.stopped() ? Outcome::kStopped : Outcome::kStalled;
    }
    if (survey.stray() == 0) {
      // The flow is maximal, and no excess reaches the open nodes.
      network.turn_open_nodes(-1);
      return Outcome::kReached;
    }
    if (drain.open_size() * kLeastShrinkage <= network.size()) return std::nullopt;
    // A large part was on the wrong side. With all open nodes on one side, a drain leaves stray
    // amounts of one kind alone, so a second turn leaves none.
    network.turn_open_nodes(survey.stray_excess > survey.stray_deficit ? 1 : -1);
  }
}

void Shrinking::iterate_on(ResidualNetwork& network, const Run& run) {
  if (run.goal.steps - steps_ < 2 * kRemainderSteps) return;
  Device& device = network.device();
  Buffer<Node> lengths(device, network.nodes());
  run_each(device, network.nodes(), MeasureArcRows{network.view().start, lengths}, 1);
  DerivedGraph layout(device, lengths);
  const DeviceRows graph = layout.view();
  Buffer<double> costs(device, graph.count());
  Buffer<float> inverse_degree(device, graph.count());
  run_all(device, {each(graph.count(), WriteArcRows{network.view(), layout.item_of_row(),
                                                    layout.row_of_item(), layout.sink(), costs}),
                   {Invert{graph.degree, inverse_degree}, graph.rows}});
  Pdhg pdhg(graph, inverse_degree);
  pdhg.start(costs, zeros<float>(device, graph.count()));
  while (pdhg.iterations(0) < kRemainderSteps && pdhg.bounds(0).gap() > 0 && !run.watch.stopped()) {
    pdhg.advance(&run.watch);
  }
  steps_ += pdhg.iterations(0);
  if (run.watch.stopped()) return;
  ++rounds_;
  network.load(graph.rows, layout.item_of_row(), pdhg.iterate(0));
}

}  // namespace tgc
