// Turns a rough iterate of the first-order method into an exact cut, on the device.
//
// 1. The iterate's best labelling gives each node a side, and every edge between the sides is
//    filled. What then keeps the flow from being maximal is the *stray* amounts: the excesses on
//    the negative side, and the deficits on the positive side.
// 2. Each side is drained by itself, until no stray amount can move (drain.hpp).
// 3. A positive node that an excess can still reach is in the smallest optimal positive set, since
//    no arc with room leaves those nodes and none of them has a deficit. Likewise a negative node
//    that can still reach a deficit is in no optimal positive set. These are the partial optimality
//    rules of Kovtun, "Partial optimal labeling search for a NP-hard subclass of (max,+) problems",
//    2003. Such nodes are fixed, and contracted into the source and the sink.
// 4. The open nodes are the remainder, a cut of their own. It is iterated and shrunk in turn, and
//    goes to max-flow once it is small. Its flows are then copied back to the edges they came from.
//
// The arithmetic is that of max-flow (flow/scaling.hpp), so both give the same labels.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "src/base/run/watch.hpp"
#include "src/solvers/shrink/drain.hpp"

namespace tgc {

class Shrinking {
 public:
  /// The steps of the iteration that a shrinking may add, and about what it may cost in steps.
  static constexpr std::int64_t kMostSteps = 1000;

  struct Goal {
    double gap = 0;          ///< 0 asks for the smallest optimal positive set.
    bool max_flow = true;    ///< Whether a small remainder goes to the host.
    std::int64_t steps = 0;  ///< The most that the iteration may take on remainders.
    /// Hears by how much the flows raise the lower bound above minus the costs' magnitudes.
    std::function<void(double gain)> report;
  };

  enum class Outcome {
    kReached,
    kStopped,  ///< By the watch.
    kStalled,  ///< Its work ran out, as it does on long thin graphs.
  };

  /// The layout must outlive it. `iterate` is over the layout's rows.
  Shrinking(const DeviceGraph& layout, std::span<const double> costs, double mu,
            CutIterate iterate);

  /// Without the layout and the iterate.
  [[nodiscard]] static Footprint footprint(const GraphSize& size);

  /// It may be called again with a smaller gap. The results below are valid after any outcome.
  Outcome run(const Goal& goal, const Watch& watch);

  [[nodiscard]] std::vector<std::int8_t> labels() const { return network_.labels(layout_); }
  [[nodiscard]] std::vector<double> flows() const { return network_.flows(layout_, scaling_); }
  /// What `Goal::report` would hear now.
  [[nodiscard]] double gain() const { return scaling_.value(cancelled_); }

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  /// How many networks were drained: the whole one, and the remainders that were iterated.
  [[nodiscard]] int rounds() const { return rounds_; }
  /// The nodes that went to max-flow.
  [[nodiscard]] Node remainder() const { return remainder_; }

 private:
  struct Run;

  Outcome shrink(ResidualNetwork& network, Run& run);
  std::optional<Outcome> fix_nodes(ResidualNetwork& network, Run& run);
  void iterate_on(ResidualNetwork& network, const Run& run);

  const DeviceGraph& layout_;
  flow::Scaling scaling_;
  ResidualNetwork network_;
  Amount cancelled_ = 0;
  std::int64_t steps_ = 0;
  int rounds_ = 1;
  Node remainder_ = 0;
};

}  // namespace tgc
