// Runs the solvers of a cut in turn, as its strategy says, and keeps its result.
#pragma once

#include <optional>
#include <span>

#include "src/base/run/watch.hpp"
#include "src/cuts/two_class/strategy.hpp"
#include "src/solvers/lp/cut_iterate.hpp"
#include "src/solvers/lp/duality_gap.hpp"
#include "tgc/cut.hpp"

namespace tgc {

class MaxFlow;
class Pdhg;
class Shrinking;

/// One valid problem on its way to a result. The caller owns the iteration, so that many searches
/// can share it. Every choice follows from counts, never from clocks.
class CutSearch {
 public:
  CutSearch(PreparedGraph::State& state, std::span<const double> costs, double mu,
            const CutOptions& options, const Watch& watch);

  /// The result, while it is made. Flows are in it if they are wanted, or if the iteration
  /// `hands_over` to max-flow.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, bool hands_over, bool flows);

  /// Gives max-flow its trial, if it has one. Returns whether the search needs a lane.
  [[nodiscard]] bool begin();

  /// Starts in a lane, and takes each later check of it. Both return whether it stays there.
  [[nodiscard]] bool enter(Pdhg& pdhg, int lane);
  [[nodiscard]] bool take_check(Pdhg& pdhg, int lane);

  /// Shrinks and finishes what the iteration handed over.
  [[nodiscard]] CutResult finish() &&;

 private:
  template <class Value>
  [[nodiscard]] double objective_of(const std::vector<Value>& values) const;
  void name_stage(std::string_view stage);
  void report(std::string_view stage, const Bounds& bounds);
  bool run_flow(std::span<const double> start, std::int64_t budget);
  void take_flow(const MaxFlow& flow, bool optimal);
  void take_labels(std::vector<std::int8_t> labels, double objective);
  void take_shrinking(const Shrinking& shrinking, bool reached);
  void shrink();
  bool iterates_on(Pdhg& pdhg, int lane);
  void take_pdhg(Pdhg& pdhg, int lane);

  PreparedGraph::State& state_;
  std::span<const double> costs_;
  const CutOptions& options_;
  const Watch& watch_;
  CutStrategy strategy_;
  Bounds bounds_;
  CutResult result_;
  std::optional<Status> end_;
  double target_;       ///< The device's gap at which the true one is worth computing.
  CutIterate iterate_;  ///< What the iteration hands over.
};

/// A whole search, alone in its lane.
CutResult search_cut(PreparedGraph::State& state, std::span<const double> costs, double mu,
                     const CutOptions& options, const Watch& watch);

/// The same as one step of a larger solve, which stops when `outer` does and reports no progress.
CutResult inner_cut(PreparedGraph::State& state, std::span<const double> costs, double mu,
                    CutOptions options, const Watch& outer);

/// Appends a check. A long history keeps a bounded number, evenly in log scale.
void add_to_history(std::vector<Progress>& history, const Progress& progress);

/// What a search takes, with its result and with the layout and the network that the graph then
/// keeps.
Footprints search_cut_footprints(const GraphSize& size, Solver solver = Solver::kAuto,
                                 bool flows = false, bool gpu = false);

/// The layout and the network alone.
Footprint held_by_cuts(const GraphSize& size);

}  // namespace tgc
