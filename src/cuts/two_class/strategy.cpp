#include "src/cuts/two_class/strategy.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/run/prepared_state.hpp"
#include "src/solvers/lp/duality_gap.hpp"
#include "src/solvers/lp/pdhg_rules.hpp"
#include "src/solvers/shrink/shrinking.hpp"

namespace tgc {
namespace {

/// One check's labelling is already close enough for shrinking. Twice the steps saved about as much
/// draining as they cost.
constexpr std::int64_t kStepsBeforeShrinking = kStepsPerPlan;

/// Float iterates reach this gap soon, and do not resolve one under kLeastIteratedGap.
constexpr double kFinishingGap = 1e-4;

/// Max-flow solves most cuts from labels in under ten visits to each arc, which is less than the
/// iteration and a shrinking cost. Those that it has not solved after this many may take hundreds.
constexpr std::int64_t kTrialPasses = 16;
constexpr std::int64_t kTrialVisits = 100'000;

/// A cost is faint when it is under this share of its node's capacity. Where most are, each
/// augmenting path carries next to nothing. On a smaller graph the trial is over soon anyway.
constexpr double kFaintCost = 1.0 / 128;
constexpr Offset kLeastFaintEdges = 50'000;

/// On a large graph that no order makes local, max-flow waits for memory at every step of a path.
/// Passes in parallel are faster once the costs could fill this share of the nodes' edges.
constexpr double kHeavyFlow = 1.0 / 200;
constexpr Offset kLeastHeavyEdges = 2'000'000;

/// On a large local graph, such as one of nearest neighbours, fewer labels than one in so many
/// nodes lie far apart. Each path then breaks up large trees. With few edges a node, there are few
/// paths.
constexpr Offset kNodesPerFarLabel = 800;
constexpr Node kLeastFarNodes = 50'000;
constexpr Offset kLeastFarEdgesPerNode = 3;

bool has_far_labels(PreparedGraph::State& state, std::span<const double> costs) {
  const Graph& graph = state.graph();
  if (graph.nodes() < kLeastFarNodes || graph.edges() < kLeastFarEdgesPerNode * graph.nodes()) {
    return false;
  }
  const Offset labels = graph.nodes() - std::ranges::count(costs, 0.0);
  return labels * kNodesPerFarLabel < graph.nodes() && !state.expands();
}

/// Whether the counts, and a sample of the nodes, show that max-flow's trial would be wasted.
bool defeats_max_flow(PreparedGraph::State& state, std::span<const double> costs, double mu) {
  const Graph& graph = state.graph();
  if (graph.edges() < kLeastFaintEdges) return false;
  constexpr Node kSamples = 8192;
  double sampled = 0;
  double faint = 0;
  double filled = 0;
  for (Offset node = 0; node < graph.nodes(); node += 1 + graph.nodes() / kSamples, ++sampled) {
    if (costs[node] == 0) continue;
    const double capacity = mu * graph.degree(static_cast<Node>(node));
    if (capacity == 0) continue;
    const double share = std::min(std::abs(costs[node]) / capacity, 1.0);
    faint += share < kFaintCost ? 1 : 0;
    filled += share;
  }
  return 2 * faint > sampled || has_far_labels(state, costs) ||
         (graph.edges() >= kLeastHeavyEdges && filled >= kHeavyFlow * sampled && state.expands());
}

/// In a drain one thread walks a whole row, while the iteration shares it among many. So where one
/// row would take a GPU longer than all the rest, the iteration gets time to do the work itself.
constexpr Offset kLeastHub = 10'000;
constexpr Offset kGpuSpeedOverOneThread = 1000;
constexpr std::int64_t kStepsWithAHub = 2000;

bool hub_holds_up_gpu(const PreparedGraph::State& state) {
  if (state.on_cpu()) return false;
  const Offset hub = GraphSize::of(state.graph()).most_neighbours;
  return hub >= kLeastHub && hub * kGpuSpeedOverOneThread > 2 * state.graph().edges();
}

}  // namespace

bool CutStrategy::always_iterates(const PreparedGraph::State& state, const CutOptions& options) {
  return options.solver == Solver::kPdlp || (options.solver == Solver::kAuto && !state.on_cpu());
}

CutStrategy CutStrategy::choose(PreparedGraph::State& state, std::span<const double> costs,
                                double mu, const CutOptions& options) {
  if (options.solver == Solver::kFlow) return {.flow_trial = kUnlimited};
  if (!always_iterates(state, options)) {
    const Offset pass = 2 * state.graph().edges() + state.graph().nodes();
    const bool no_trial = defeats_max_flow(state, costs, mu);
    return {.flow_trial = no_trial ? 0 : kTrialPasses * pass + kTrialVisits,
            .handover_steps = std::min(kStepsBeforeShrinking, options.max_iterations),
            .always_exact = true};
  }
  const bool exact = options.tol < kLeastIteratedGap;
  // A low limit on the iterations asks for less work than a shrinking may take.
  const bool limited = options.max_iterations <= Shrinking::kMostSteps;
  const std::int64_t steps = hub_holds_up_gpu(state) ? kStepsWithAHub : kStepsBeforeShrinking;
  return {.handover_steps = limited ? kUnlimited : steps,
          .handover_gap = exact ? kFinishingGap : 0,
          .shrink_gap = exact ? 0 : options.tol,
          .host_finishes = exact || options.solver == Solver::kAuto};
}

}  // namespace tgc
