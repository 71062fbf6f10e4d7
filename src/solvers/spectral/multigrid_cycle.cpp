// A multigrid cycle over plain aggregates (Braess, 1995, "Towards algebraic multigrid for elliptic
// problems of second order"), for K = L + diag(shift) in each level's stored weights. It smooths by
// Jacobi steps with Chebyshev's lengths.
//
// The linear solver has a cycle of its own. That one smooths once, and has no levels on a graph
// that expands fast. Here a step of the outer method costs dense algebra too, which repays a better
// cycle.
#include <algorithm>
#include <cmath>
#include <deque>

#include "kernels/device/launch.hpp"
#include "src/solvers/linear/chebyshev.hpp"
#include "src/solvers/spectral/aggregation.hpp"
#include "src/solvers/spectral/preconditioner.hpp"

namespace tgc {
namespace {

template <class T>
struct GridLevel {
  explicit GridLevel(const DeviceGraph& graph)
      : layout(graph),
        shift(graph.device(), graph.rows().count),
        inverse_diagonal(graph.device(), graph.rows().count) {
    for (Buffer<T>* panel : {&load, &solution, &spare}) {
      *panel = Buffer<T>(graph.device(), Offset{graph.rows().count} * kPanelWidth);
    }
  }

  void set_shifts(std::span<const double> shifts) {
    layout.write_nodes(shift, 1, [&](Node node, int /*lane*/) { return shifts[node]; });
    layout.write_nodes(inverse_diagonal, 1, [&](Node node, int /*lane*/) {
      const double diagonal = layout.graph().degree(node) / layout.weight_scale() + shifts[node];
      return diagonal > 0 ? 1 / diagonal : 0;
    });
  }

  const DeviceGraph& layout;
  Buffer<T> shift;
  Buffer<T> inverse_diagonal;
  Buffer<T> load;
  Buffer<T> solution;
  Buffer<T> spare;

  // The rest is unused on the finest level.
  SlicedMatrix<float> from_finer;
  SlicedMatrix<float> to_finer;
  Buffer<T> rest;  ///< What a first visit leaves of the load. Empty if there is no second.
  Buffer<T> total;
};

/// Its vectors have the precision `T`. The weights are floats in any case, since rounding a weight
/// changes no energy by more than that share.
template <class T>
class MultigridCycle final : public Preconditioner {
 public:
  MultigridCycle(const DeviceGraph& layout, const LaplacianMatrix& matrix,
                 std::span<const Aggregation> coarser)
      : device_(layout.device()), matrix_(matrix), coarser_(coarser) {
    const double unit = layout.weight_scale();
    if (matrix.normalized()) {
      root_mass_ = Buffer<double>(device_, layout.rows().count);
      layout.write_nodes(root_mass_, 1, [&](Node node, int /*lane*/) {
        return std::sqrt((matrix.degree(node) + matrix.added_degree()) / unit);
      });
    }
    levels_.emplace_back(layout);
    Offset revisited_edges = layout.graph().edges();
    for (; !coarser.empty(); coarser = coarser.subspan(1)) {
      add_level(coarser);
      GridLevel<T>& level = levels_.back();
      // Second visits keep the cycle's quality from falling with its depth. Made only where the
      // edges have fallen by more than half, they leave its cost in proportion to the graph.
      const Offset edges = level.layout.graph().edges();
      if (edges == 0 || 3 * edges > revisited_edges) continue;
      revisited_edges = edges;
      level.rest = Buffer<T>(device_, level.load.size());
      level.total = Buffer<T>(device_, level.load.size());
    }
    std::vector<Launch> launches;
    add_cycle(0, levels_[0].load, launches);
    cycle_ = device_.plan(launches);
    shift_by(0);
  }

  void shift_by(double value) override {
    const double unit = levels_[0].layout.weight_scale();
    // The least shifts bound the inverse, so that it cannot raise rounding above the signal.
    const bool normalized = matrix_.normalized();
    const double least =
        normalized ? matrix_.added_degree() / unit : kLeastShift + value * (matrix_.unit() / unit);
    const double share = kShiftShare + (normalized ? value : 0);
    std::vector<double> shifts(matrix_.graph().nodes());
    for (Node node = 0; node < std::ssize(shifts); ++node) {
      shifts[node] = least + share * (matrix_.degree(node) / unit);
    }
    for (std::size_t depth = 0;; ++depth) {
      levels_[depth].set_shifts(shifts);
      if (depth == coarser_.size()) break;
      const DeviceGraph& coarse = levels_[depth + 1].layout;
      std::vector<double> merged(coarse.graph().nodes());
      for (Node node = 0; node < std::ssize(shifts); ++node) {
        const Node group = coarser_[depth].of_node[node];
        if (group >= 0) merged[group] += shifts[node] / coarse.weight_scale();
      }
      shifts = std::move(merged);
    }
  }

  void apply(const ResidualPanel& panel) override {
    GridLevel<T>& finest = levels_[0];
    const auto run = [&](const Kernel& kernel) {
      device_.plan({{kernel, finest.layout.rows(), kPanelWidth}})->run();
    };
    run(Narrow<T>{panel.inverse_lengths, root_mass_, panel.columns, finest.load});
    cycle_->run();
    if constexpr (kInFloats) {
      run(Widen{root_mass_, finest.solution, panel.columns});
    } else {
      run(Narrow<double>{{}, root_mass_, finest.solution, panel.columns});
    }
  }

 private:
  static constexpr bool kInFloats = std::is_same_v<T, float>;
  static constexpr double kShiftShare = kInFloats ? 1e-10 : 1e-15;  ///< Of a node's degree.
  static constexpr double kLeastShift = kInFloats ? 1e-14 : 1e-15;
  /// Constants on aggregates overstate the energy of smooth vectors, so corrections are stretched.
  /// A cycle times K then has its eigenvalues in (0, kStretch].
  static constexpr double kStretch = 2;
  static constexpr int kSmoothingSteps = 2;  ///< Before the correction, and again after it.
  /// They damp the eigenvalues of D^-1 K from here to 2. Coarser levels take the rest.
  static constexpr double kLowestSmoothed = 0.3;

  /// Adds the first of `coarser`.
  void add_level(std::span<const Aggregation> coarser) {
    const DeviceGraph& fine = levels_.back().layout;
    const Aggregation& aggregation = coarser.front();
    const DeviceGraph& coarse = layouts_.emplace_back(
        device_, aggregation.graph, nested_order(aggregation.graph.nodes(), coarser.subspan(1)));
    std::vector<Node> coarse_row(fine.rows().count, -1);
    for (Node node = 0; node < fine.graph().nodes(); ++node) {
      const Node group = aggregation.of_node[node];
      if (group < 0) continue;
      coarse_row[fine.row_of(node)] = coarse.row_of(group);
    }
    GridLevel<T>& level = levels_.emplace_back(coarse);
    const Grouping<float> groups{coarse_row, {}, coarse.rows().count};
    level.from_finer = groups.gather(device_, false);
    level.to_finer = groups.spread(device_);
  }

  /// Launches that leave about K^-1 load in the level's `solution`.
  void add_cycle(std::size_t depth, View<const T> load, std::vector<Launch>& launches) {
    GridLevel<T>& level = levels_[depth];
    const auto add = [&](const Kernel& kernel) {
      launches.push_back({kernel, level.layout.rows(), kPanelWidth});
    };
    if (depth + 1 == levels_.size()) {
      add(ScaleRows<T>{1, level.inverse_diagonal, load, level.solution});
      return;
    }
    // An odd number of steps follow the first, and each swaps the two.
    View<T> latest = level.spare;
    View<T> other = level.solution;
    const auto damping = [&](int step) {
      return chebyshev_step(step, kSmoothingSteps, kLowestSmoothed, 2);
    };
    const auto smooth = [&](int step) {
      add(Relax<T>{level.shift, load, latest, other, 1, damping(step), level.inverse_diagonal});
      std::swap(latest, other);
    };
    add(ScaleRows<T>{damping(0), level.inverse_diagonal, load, latest});
    for (int step = 1; step < kSmoothingSteps; ++step) smooth(step);
    add(Relax<T>{level.shift, load, latest, other});
    add_correction(depth + 1, other, latest, launches);
    for (int step = kSmoothingSteps - 1; step >= 0; --step) smooth(step);
  }

  /// Launches that add to `finer` what the level at `depth` makes of the finer level's residual.
  void add_correction(std::size_t depth, View<const T> residual, View<T> finer,
                      std::vector<Launch>& launches) {
    GridLevel<T>& level = levels_[depth];
    const auto add = [&](const Kernel& kernel, const Rows& rows) {
      launches.push_back({kernel, rows, kPanelWidth});
    };
    const Rows& rows = level.layout.rows();
    add(Transfer<T>{static_cast<T>(1 / level.layout.weight_scale()), residual, level.load},
        level.from_finer.rows);
    add_cycle(depth, level.load, launches);
    if (level.rest.size() == 0) {
      add(Transfer<T>{1, level.solution, finer, true}, level.to_finer.rows);
      return;
    }
    constexpr double kLow = kStretch * 0.3;
    const float first = chebyshev_step(0, 2, kLow, kStretch);
    const float second = chebyshev_step(1, 2, kLow, kStretch);
    add(ScaleRows<T>{first, {}, level.solution, level.total}, rows);
    add(Relax<T>{level.shift, level.load, level.total, level.rest}, rows);
    add_cycle(depth, level.rest, launches);
    add(ScaleRows<T>{second, {}, level.solution, level.total, true}, rows);
    // The two visits times K have no eigenvalue above this.
    const double peak = (first + second) * (first + second) / (4 * first * second);
    add(Transfer<T>{static_cast<T>(kStretch / peak), level.total, finer, true},
        level.to_finer.rows);
  }

  Device& device_;
  const LaplacianMatrix& matrix_;
  std::span<const Aggregation> coarser_;
  Buffer<double> root_mass_;  ///< Empty for the combinatorial Laplacian.
  std::deque<DeviceGraph> layouts_;
  std::deque<GridLevel<T>> levels_;
  std::unique_ptr<Plan> cycle_;
};

}  // namespace

bool fits_multigrid(const LaplacianMatrix& matrix) {
  if (!matrix.normalized()) return true;
  const double largest = matrix.graph().max_degree();
  for (Node node = 0; node < matrix.graph().nodes(); ++node) {
    const double mass = matrix.degree(node) + matrix.added_degree();
    if (mass > 0 && (mass / largest < 1e-18 || mass / largest > 1e6)) return false;
  }
  return true;
}

std::unique_ptr<Preconditioner> make_multigrid_cycle(const DeviceGraph& layout,
                                                     const LaplacianMatrix& matrix,
                                                     std::span<const Aggregation> coarser,
                                                     bool in_doubles) {
  if (in_doubles) return std::make_unique<MultigridCycle<double>>(layout, matrix, coarser);
  return std::make_unique<MultigridCycle<float>>(layout, matrix, coarser);
}

/// The coarser graphs, their layouts and the cycle's panels. A level has about a quarter of the
/// nodes of the one before it, or a third with wide weights, but where neighbours are random it
/// keeps nearly all the edges.
Footprint multigrid_cycle_footprint(const GraphSize& size) {
  // With weights the cycle may be in doubles.
  const double panels_and_transfers = size.weighted ? 280 : 160;
  Footprint total;
  for (GraphSize level = size; level.nodes > 1;) {
    // A coarser graph is written into room for all the edges of this one.
    total = total + on_host(level, 24, 24) + Footprint{0, panels_and_transfers * level.nodes};
    const Node nodes = level.nodes / (size.weighted ? 3 : 4);
    level = {nodes, std::min(level.edges, Offset{nodes} * nodes / 2), true};
    total = total + DeviceGraph::footprint(level);
  }
  return total;
}

}  // namespace tgc
