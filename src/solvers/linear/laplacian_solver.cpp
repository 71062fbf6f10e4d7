#include "src/solvers/linear/laplacian_solver.hpp"

#include <algorithm>
#include <cassert>
#include <optional>
#include <utility>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/base/graph/parts.hpp"
#include "src/solvers/linear/refinement.hpp"

namespace tgc {
namespace {

static_assert(LaplacianSolver::kWidestBatch == ConjugateGradients::kWidest);

/// Empty unless the graph is long, as seen from one node of each component.
Hierarchy hierarchy_if_long(const DeviceGraph& layout, const Components& components,
                            const Watch& watch) {
  std::vector<Node> chosen(components.sizes.size());
  for (Node node = 0; node < layout.graph().nodes(); ++node)
    chosen[components.of_node[node]] = node;
  Buffer<Node> seeds(layout.device(), layout.rows().count);
  layout.write_nodes(
      seeds, 1,
      [&](Node node, int /*lane*/) { return chosen[components.of_node[node]] == node ? 0 : -1; },
      -1);
  // One seed may lie at the rim, twice as far from the other side as labels would be.
  if (BreadthFirstSearch(layout.view(), seeds).spread(2 * BreadthFirstSearch::kShortHops, watch))
    return {};
  return make_hierarchy(layout.view(), watch);
}

}  // namespace

struct LaplacianSolver::Shared {
  ExactGraph graph;
  std::optional<Hierarchy> hierarchy{};
};

LaplacianSolver::LaplacianSolver(PreparedGraph::State& state, const Components& components,
                                 const Watch& watch)
    : state_(state),
      components_(components),
      watch_(watch),
      degrees_(node_degrees(state.graph())) {}

LaplacianSolver::~LaplacianSolver() = default;

Footprint LaplacianSolver::held(const GraphSize& size) {
  const double rows = DeviceGraph::most_rows(size);
  const double weights = size.weighted ? 8 * DeviceGraph::most_entries(size) : 0;
  const HierarchySize coarse =
      HierarchySize::most_for(rows, DeviceGraph::most_entries(size), size.weighted);
  return {8 * rows, ExactGraph::kRowBytes * rows + weights + coarse.bytes(), weights};
}

Footprint LaplacianSolver::footprint(const GraphSize& size, int columns, Node components) {
  const double rows = DeviceGraph::most_rows(size);
  const HierarchySize coarse =
      HierarchySize::most_for(rows, DeviceGraph::most_entries(size), size.weighted);
  const int width = ConjugateGradients::width_for(columns);
  const double batch =
      ConjugateGradients::bytes(rows, width, coarse) +
      width * (kRefinementValueBytes * rows + kRefinementSubsystemBytes * components +
               8 * DeviceGraph::most_segments(size));
  const double system = ExactSystem::kRowBytes * rows + 4.0 * components;
  return held(size) +
         Footprint{8 * rows + 8.0 * components + coarse.plan_bytes(),
                   with_plans(system + std::max(batch, 12 * rows + coarse.building_bytes())),
                   8 * rows * width};
}

Footprint LaplacianSolver::footprint_with_columns(const GraphSize& size, int columns) {
  return on_host(size, 8.0 * columns + 16) + footprint(size, columns, size.nodes);
}

LinearOutcome LaplacianSolver::solve(const LinearSystem& system, std::span<double> values,
                                     int columns, const LinearTolerance& tolerance) {
  assert(std::ssize(values) == Offset{state_.graph().nodes()} * columns);
  LinearOutcome outcome;
  if (values.empty()) return outcome;
  const DeviceGraph& layout = state_.layout();
  if (!shared_) shared_ = std::make_unique<Shared>(Shared{{layout, components_, degrees_}});
  const ExactSystem exact(shared_->graph, components_, degrees_, system);

  // Coarse levels take the weight to a held row for a shift, which no factor may then scale.
  const bool plain = system.factors.empty();
  const double rate = exact.least_rate * (plain ? 1 : std::ranges::min(system.factors));
  const bool cycles = system.multigrid && rate < ConjugateGradients::kLeastJacobiRate &&
                      (plain || (!exact.any_fixed && exact.faint.size() == 0));
  if (cycles && !shared_->hierarchy)
    shared_->hierarchy = hierarchy_if_long(layout, components_, watch_);
  const Hierarchy none;
  ConjugateGradients inner(layout.view(), exact.float_degree, exact.float_shift,
                           cycles ? *shared_->hierarchy : none,
                           ConjugateGradients::width_for(columns));

  // Columns that a stopped solve does not reach keep their right-hand sides.
  for (int first = 0; first < columns; first += kWidestBatch) {
    if (const auto stopped = watch_.stopped()) return {*stopped, outcome.iterations};
    const int count = std::min(kWidestBatch, columns - first);
    const Stage stage = Stage::of_items(watch_, first, columns, count);
    const int width = ConjugateGradients::width_for(count);
    const auto of_node = [&](Node node) {
      return values.subspan(Offset{node} * columns + first, count);
    };
    std::vector<double> factors(width, 1);
    if (!plain) std::ranges::copy(system.factors.subspan(first, count), factors.begin());
    Buffer<double> batch(layout.device(), Offset{layout.rows().count} * width);
    layout.write_nodes(batch, width,
                       [&](Node node, int lane) { return lane < count ? of_node(node)[lane] : 0; });
    const LinearOutcome part = refine_solutions(exact, factors, tolerance, inner, watch_, batch);
    layout.read_nodes(batch, width, [&](Node node, std::span<const double> solved) {
      std::ranges::copy(solved.first(count), of_node(node).begin());
    });
    if (part.status != Status::kOptimal) outcome.status = part.status;
    outcome.iterations = std::max(outcome.iterations, part.iterations);
  }
  return outcome;
}

}  // namespace tgc
