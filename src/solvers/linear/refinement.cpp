#include "src/solvers/linear/refinement.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc {
namespace {

/// A round gains at least four digits, and values are followed down to 1e-250.
constexpr int kMostRounds = 100;
/// After this many rounds that did not halve a norm, rounding has the last word on it.
constexpr int kMostStalls = 5;
/// What one solve in float can gain, and what it is asked to gain for single rows.
constexpr double kFloatReduction = 1e-6;
constexpr double kRowReduction = 1e-4;

class Refinement {
 public:
  Refinement(const ExactSystem& system, std::span<const double> factors, Buffer<double> sources,
             const LinearTolerance& tolerance)
      : system_(system),
        graph_(system.graph),
        device_(graph_.layout.device()),
        width_(static_cast<int>(factors.size())),
        tolerance_(tolerance),
        any_singular_(system.any_unshifted ||
                      (system.any_unfixed && std::ranges::min(factors) == 0)),
        columns_(width_),
        factors_(device_, factors),
        diagonal_{graph_.component, system.traits, graph_.degree, system.shift,
                  system.fixed,     factors_,      width_},
        sources_(std::move(sources)),
        solution_(zeros<double>(device_, sources_.size())),
        residual_(zeros<double>(device_, sources_.size())),
        row_unmet_(zeros<std::uint8_t>(device_, sources_.size())),
        inverse_floor_(zeros<Offset>(device_, graph_.component_count * width_)),
        unit_(device_, inverse_floor_.size()),
        goal_(device_, inverse_floor_.size()),
        subsystem_unmet_(device_, inverse_floor_.size()),
        of_lanes_(device_, width_) {
    for (const double factor : factors) lanes_.push_back({factor});
    balance(sources_);
    run_on_rows(StartRefinement{diagonal_, sources_, solution_, {inverse_floor_}});
  }

  LinearOutcome run(ConjugateGradients& inner, const Watch& watch) {
    if (system_.any_fixed) {
      measure();
    } else {
      residual_.copy_from(sources_);
    }
    for (int round = 0;; ++round) {
      select(round == 0);
      for (int lane = 0; lane < width_; ++lane) {
        if (lanes_[lane].iterations >= inner.most_iterations()) columns_[lane].open = false;
      }
      if (round == kMostRounds || std::ranges::none_of(columns_, &Column::open) ||
          watch.stopped()) {
        break;
      }
      const Stage stage = Stage::of_round(watch, round);
      correct(inner, watch);
      relax_faint_rows(watch);
      if (watch.stopped()) break;
      measure();
    }
    centre();
    const bool converged = std::ranges::all_of(columns_, &Column::converged);
    return {converged ? Status::kOptimal : watch.stopped().value_or(Status::kDone),
            std::ranges::max(lanes_, {}, &ConjugateGradients::Lane::iterations).iterations};
  }

  [[nodiscard]] Buffer<double> take_solution() { return std::move(solution_); }

 private:
  struct Column {
    double excess = 0;  ///< The largest ratio of a component's norm to its tolerance.
    int stalls = 0;     ///< Rounds that did not halve it.
    bool open = true;
    bool converged = false;
  };

  template <class Holds>
  [[nodiscard]] unsigned lanes_where(Holds holds) const {
    unsigned bits = 0;
    for (int lane = 0; lane < width_; ++lane) bits |= holds(columns_[lane]) ? 1U << lane : 0;
    return bits;
  }

  template <class K>
  void run_on_rows(const K& kernel) {
    run_each(device_, graph_.component.size(), kernel, width_);
  }

  /// Each subsystem's sum, in units of its largest value, which it leaves in `unit_`.
  Buffer<double> sum_subsystems(View<const double> values, View<const double> weights,
                                bool squared) {
    unit_.zero();
    run_on_rows(PeakGroups<double>{graph_.component, width_, values, {unit_}});
    return sum_groups<double>(device_, graph_.component_count,
                              {graph_.component, width_, values, weights, {}, {unit_}, squared});
  }

  /// Makes each singular subsystem sum to 0, so that it has a solution.
  void balance(Buffer<double>& values) {
    if (!any_singular_) return;
    const Buffer<double> sums = sum_subsystems(values, {}, false);
    run_on_rows(SubtractSums{diagonal_, graph_.share, sums, {unit_}, 0, values});
  }

  /// Finds the residual, and the rows that miss their tolerance.
  void measure() {
    constexpr int kWidth = ExactInflow::kWidth;
    const ExactInflow flow{graph_.layout.rows(), graph_.weights, solution_, width_};
    Buffer<double> of_segments(device_, flow.rows.segments() * width_);
    run_all(device_,
            {each(of_segments.size() / kWidth, SumSegmentInflows{flow, of_segments},
                  kUsualSegmentEffort * kWidth),
             each(sources_.size() / kWidth,
                  MeasureResidual{diagonal_, flow, of_segments, sources_, Maxima{inverse_floor_},
                                  tolerance_.row, residual_, row_unmet_},
                  kUsualEffort * kWidth)});
  }

  /// Leaves in the residual only what needs correcting, and closes the columns that have none.
  void select(bool first) {
    const Buffer<double> squares = sum_subsystems(residual_, {}, true);
    of_lanes_.zero();
    run_each(device_, goal_.size(),
             JudgeSubsystems{squares,
                             {unit_},
                             width_,
                             tolerance_.norm,
                             first,
                             goal_,
                             subsystem_unmet_,
                             {of_lanes_}});
    const std::vector<Offset> excesses = of_lanes_.download();
    of_lanes_.zero();
    run_on_rows(
        SelectResidual{diagonal_, subsystem_unmet_, row_unmet_,
                       lanes_where([](const Column& one) { return one.open; }),
                       lanes_where([](const Column& one) { return one.stalls < kMostStalls; }),
                       residual_, of_lanes_});
    const std::vector<Offset> wanted = of_lanes_.download();
    for (int lane = 0; lane < width_; ++lane) {
      Column& column = columns_[lane];
      const auto excess = std::bit_cast<double>(excesses[lane]);
      if (column.excess > 0 && excess > column.excess / 2) ++column.stalls;
      column.excess = excess;
      if (column.open && wanted[lane] == 0) column.converged = excess == 0;
      column.open = wanted[lane] != 0;
    }
  }

  void correct(ConjugateGradients& inner, const Watch& watch) {
    balance(residual_);
    unit_.zero();
    run_on_rows(
        ScaleSubsystems{diagonal_, system_.float_degree, system_.float_shift, residual_, {unit_}});
    run_on_rows(
        NarrowResidual{diagonal_, system_.float_degree, residual_, {unit_}, inner.residual()});
    for (int lane = 0; lane < width_; ++lane) {
      const Column& column = columns_[lane];
      const bool by_norm = column.excess > 0 && column.stalls < kMostStalls;
      lanes_[lane].reduction =
          by_norm ? std::clamp(0.25 / column.excess, kFloatReduction, 0.1) : kRowReduction;
    }
    inner.solve(lanes_, inner.most_iterations(), watch);
    run_on_rows(AddCorrection{
        diagonal_, inner.solution(), {unit_}, 1 / graph_.layout.weight_scale(), solution_});
  }

  /// Jacobi's iteration on the rows that floats leave out.
  void relax_faint_rows(const Watch& watch) {
    constexpr int kSteps = 16;
    if (system_.faint.size() == 0) return;
    const auto half = [&](bool second) {
      return each(system_.faint.size() * width_,
                  RelaxFaintRows{diagonal_, graph_.layout.rows(), graph_.weights, system_.faint,
                                 sources_, lanes_where([](const Column& one) { return one.open; }),
                                 second, residual_, solution_});
    };
    const auto step = device_.plan({half(false), half(true)});
    for (int done = 0; done < kSteps && !watch.stopped(); ++done) step->run();
  }

  /// Gives each singular subsystem a degree-weighted mean of 0. What an unfinished solve has not
  /// reached stays at 0, so that the caller can tell.
  void centre() {
    if (!any_singular_) return;
    const Buffer<double> means = sum_subsystems(solution_, graph_.share, false);
    const unsigned unfinished = lanes_where([](const Column& one) { return !one.converged; });
    run_on_rows(SubtractSums{diagonal_, {}, means, {unit_}, unfinished, solution_});
  }

  const ExactSystem& system_;
  const ExactGraph& graph_;
  Device& device_;
  int width_;
  LinearTolerance tolerance_;
  bool any_singular_;
  std::vector<Column> columns_;
  std::vector<ConjugateGradients::Lane> lanes_;
  Buffer<double> factors_;
  ExactDiagonal diagonal_;
  Buffer<double> sources_, solution_, residual_;
  Buffer<std::uint8_t> row_unmet_;
  // For each subsystem.
  Buffer<Offset> inverse_floor_, unit_;
  Buffer<double> goal_;
  Buffer<std::uint8_t> subsystem_unmet_;
  Buffer<Offset> of_lanes_;
};

}  // namespace

LinearOutcome refine_solutions(const ExactSystem& system, std::span<const double> factors,
                               const LinearTolerance& tolerance, ConjugateGradients& inner,
                               const Watch& watch, Buffer<double>& values) {
  Refinement refinement(system, factors, std::move(values), tolerance);
  const LinearOutcome outcome = refinement.run(inner, watch);
  values = refinement.take_solution();
  return outcome;
}

}  // namespace tgc
