// Restarted Halpern PDHG (see pdhg_rules.hpp) for a batch of plain cuts on one graph. The LP is
// that of Pelckmans, Shawe-Taylor, Suykens and De Moor, "Margin based transductive graph cuts using
// linear programming", and kernels/ops/pdhg.hpp gives the step.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "src/base/graph/device_graph.hpp"
#include "src/solvers/lp/cut_iterate.hpp"
#include "src/solvers/lp/duality_gap.hpp"
#include "src/solvers/lp/pdhg_arrays.hpp"

namespace tgc {

class Watch;

/// One lane's problem. The warm start, `values` and `flows`, may be empty.
struct LaneProblem {
  std::span<const double> costs;
  double mu = 1;
  std::span<const float> values{};
  std::span<const double> flows{};
};

/// The caller decides when a lane is done, and may then start another problem in it. Each lane
/// keeps its own schedule of checks, so its results do not depend on the other lanes, the device or
/// the number of threads.
class Pdhg {
 public:
  /// Allocates all that solves need, so one object serves any number of them. With several
  /// lanes, the layout's entries must be countable by a Node.
  Pdhg(const DeviceGraph& layout, int lanes);

  /// One lane on a graph that exists only on the device, so that nothing can be asked by node.
  Pdhg(const DeviceRows& graph, View<const float> inverse_degree);

  /// The device memory that the constructor takes, but for the small scratch of its plans.
  [[nodiscard]] static std::int64_t bytes(Offset rows, Offset entries, int lanes);
  /// The same from counts alone. It leaves out the layout and the results.
  [[nodiscard]] static Footprints footprints(const GraphSize& size, int lanes);
  [[nodiscard]] int width() const { return arrays_.lanes; }

  /// Starts a problem in one lane, and certifies its starting point. The others go on undisturbed.
  void start(int index, const LaneProblem& problem);

  /// The same in the only lane, with mu = 1 for the stored weights, from arrays over the rows.
  void start(const Buffer<double>& costs, const Buffer<float>& values);

  /// Iterates until the check of some lane is due, and certifies those lanes. Returns the steps.
  /// Once a `watch` has stopped, the checks of all lanes are due.
  int advance(const Watch* watch = nullptr);

  /// Whether the last `advance` certified the lane.
  [[nodiscard]] bool checked(int lane) const { return lanes_[lane].plans_left == 0; }

  /// Keeps a lane's bounds and labelling as they are.
  void finish(int lane) { lanes_[lane].finished = true; }

  /// The best labelling so far, priced with the stored weights, and the bound of the last check.
  [[nodiscard]] const Bounds& bounds(int lane) const { return lanes_[lane].bounds; }
  [[nodiscard]] std::int64_t iterations(int lane) const { return lanes_[lane].epochs.iterations; }

  /// The relaxed point of which the best labelling is a level set.
  [[nodiscard]] std::vector<float> values(int lane);
  [[nodiscard]] std::vector<std::int8_t> labels(int lane, std::span<const float> values) const;

  /// The same on the device: the labelling is the rows whose value is above the threshold.
  [[nodiscard]] View<const float> best_values() const { return best_value_; }
  [[nodiscard]] float threshold(int lane) const { return lanes_[lane].threshold; }

  /// The flows behind the last check's bound. Call it before the next `advance`. A lane that goes
  /// on afterwards restarts.
  [[nodiscard]] std::vector<double> flows(int lane);

  /// A copy of a lane's present flows, with its best labelling.
  [[nodiscard]] CutIterate iterate(int lane);
  [[nodiscard]] static Footprint iterate_footprint(const GraphSize& size);

  /// One plan of kStepsPerPlan steps, for benchmarks.
  [[nodiscard]] Plan& steps() { return *steps_; }

 private:
  struct Lane {
    double mu = 1;
    double cost_sum = 0;
    Bounds bounds;
    float threshold = 0;
    Epochs epochs;
    std::int64_t checks = 0;
    int plans_left = 0;  ///< Before its next check.
    bool stale = false;  ///< Its fills are an earlier problem's, and stand for zeros.
    bool improved = false;
    bool finished = true;
  };

  Pdhg(const DeviceRows& graph, View<const float> inverse_degree, const DeviceGraph* layout,
       int lanes);
  void make_plans(View<const float> inverse_degree);
  void measure_start(int index);
  template <class Chosen>
  bool choose(Chosen chosen, bool repeating = false);
  template <class Chosen>
  void restart(Chosen chosen);
  void load_flows(const LaneProblem& problem);
  static void certify(Lane& lane, std::span<const double> totals, std::size_t stride);
  const Buffer<float>& extract(Buffer<float>& source, int lane, Buffer<float>& staged);

  PdhgArrays arrays_;
  const DeviceGraph* layout_;  ///< Null for a graph that exists only on the device.
  std::vector<Lane> lanes_;
  bool untouched_ = true;  ///< Every fill and anchor is still 0, so a restart need not visit them.

  Buffer<float> best_value_;
  /// One lane on its way in or out. A single lane borrows the scratch of the checks instead.
  Buffer<double> staged_cost_;
  Buffer<float> staged_value_, staged_fill_;
  std::unique_ptr<Plan> load_, load_fills_, steps_, measure_, restart_fills_, restart_values_,
      keep_best_;
};

}  // namespace tgc
