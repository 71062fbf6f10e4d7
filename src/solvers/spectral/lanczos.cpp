// Thick-restart block Lanczos (Wu and Simon, 2000, "Thick-restart Lanczos method for large
// symmetric eigenvalue problems") on a Chebyshev polynomial of the Laplacian (Fang and Saad, 2012,
// "A filtered Lanczos procedure for extreme and interior eigenvalue problems").
//
// A *round* builds one Krylov space, clear of the pairs found so far, and ends by measuring true
// residuals. One round usually suffices. A block finds no more repeats of an eigenvalue than it has
// columns, so a round that finds that many is followed by another, from a new random block.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "src/solvers/spectral/density.hpp"
#include "src/solvers/spectral/lanczos_rules.hpp"
#include "src/solvers/spectral/panel_products.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

class Lanczos {
 public:
  Lanczos(const EigenTask& task, LaidOutMatrix& laid_out)
      : task_(task),
        laid_out_(laid_out),
        norm_(task.matrix.top()),
        random_(laid_out.layout, task.options.seed),
        filtered_(laid_out.exact) {}

  /// Finds where the filter should cut, unless the wanted values are likely to end under `least`.
  bool survey(double least) {
    const double count = undamped_count(task_.wanted);
    SpectralDensity density(task_.matrix, laid_out_.exact, filtered_, random_, task_.pacer);
    // A blurred estimate may be this much too low, where the eigenvalues begin well above 0.
    constexpr double kMostUnderestimate = 8;
    while (density.blurs(count)) {
      if (density.reach(count) < least) return false;
      if (kMostUnderestimate * density.likely_reach(count) < least) return false;
      density.sharpen();
    }
    reach_ = density.reach(count);
    return reach_ >= least;
  }

  void solve(SpectrumResult& result) {
    // The work that a stopped solve may still take to turn its basis into vectors: a few seconds.
    constexpr double kLongestFinish = 100 * Pacer::kGrace;
    // A basis with too few columns must be filled with random ones, which is worth far less.
    constexpr double kLongestFilling = 2 * Pacer::kGrace;
    const int panels = basis_panels(task_.wanted);
    const double finish = Pacer::kMultiplication * laid_out_.layout.rows().count * panels *
                          kPanelWidth * task_.wanted;
    laid_out_.coarser.clear();
    basis_.emplace(laid_out_.exact, random_, panels, finish <= kLongestFinish, task_.pacer);
    try {
      result.status = run_rounds(result.iterations);
    } catch (const Stopped& stopped) {
      const bool filled = basis_->found() + basis_->order() >= task_.wanted;
      if (finish > (filled ? kLongestFinish : kLongestFilling)) throw;
      result.status = stopped.status;
      finish_early();
    }
    write(result);
  }

 private:
  Status run_rounds(std::int64_t& iterations) {
    // Rounds in a row that gain nothing, after which rounding must be what holds them up.
    constexpr int kMostIdleRounds = 3;
    std::vector<int> locked;
    std::vector<int> seeds;
    double tolerance = task_.tolerance(reach_);
    std::size_t most_locked = 0;
    double least_sum = kEndless;
    for (int idle = 0; idle < kMostIdleRounds;) {
      const double reach = reach_;
      begin_round(locked, seeds, tolerance);
      if (const auto stopped = run_round(iterations)) {
        finish_early();
        return *stopped;
      }
      found_ = basis_->settle(task_.wanted);
      // Only a filter that hid every value finds nothing, and the next one reaches further.
      if (found_.values.empty()) continue;

      const int missing = task_.wanted - static_cast<int>(found_.values.size());
      tolerance = task_.tolerance(found_.values.back());
      locked.clear();
      seeds.clear();
      for (int index = 0; index < std::ssize(found_.values); ++index) {
        (found_.residuals[index] <= tolerance ? locked : seeds).push_back(index);
      }
      const bool complete = missing == 0 && found_.values.back() <= round_.complete_to + tolerance;
      if (seeds.empty() && complete) {
        report(iterations, found_.values.back(), std::ranges::max(found_.residuals));
        return Status::kOptimal;
      }
      // One block cannot bring back more copies of a value than it has columns.
      if (std::ssize(seeds) >= kPanelWidth) {
        round_.complete_to = std::min(round_.complete_to, found_.values[seeds.front()]);
      }
      if (!seeds.empty()) {
        round_.uses_floats = false;
        round_.caution *= 4;
      }
      // A search for more pairs needs a block that is wholly random.
      if (!complete) seeds.clear();

      const double sum =
          std::accumulate(found_.values.begin(), found_.values.end(), missing * norm_);
      const bool gained =
          locked.size() > most_locked || sum < least_sum - tolerance || reach_ > reach;
      idle = gained ? 0 : idle + 1;
      most_locked = std::max(most_locked, locked.size());
      least_sum = std::min(least_sum, sum);
    }
    finish_early();
    return Status::kLimit;
  }

  /// Both lists are of indexes among the found pairs.
  void begin_round(std::span<const int> locked, std::span<const int> seeds, double tolerance) {
    round_.filter = filter_for(task_, reach_, tolerance);
    round_.locked.clear();
    for (const int index : locked) round_.locked.push_back(found_.values[index]);
    basis_->start(locked, seeds, [&](View<double> source, View<double> target) {
      if (round_.filter.degree == 1) return;
      filtered_.apply_roughly(opening_filter(task_, round_.filter), source, target);
    });
  }

  /// Takes steps until the round has found what it can, and harvests that. Otherwise it returns why
  /// the solve must stop.
  std::optional<Status> run_round(std::int64_t& iterations) {
    // With no new value in sight for this many steps, the filter hides the rest.
    constexpr int kStepsToEmerge = 6;
    // A solve whose worst residual does not halve in this many steps would take hours.
    constexpr int kStepsToHalve = 200;
    if (basis_->exhausted()) {
      round_.complete_to = kEndless;
      return std::nullopt;
    }
    LanczosOutlook outlook;
    std::int64_t emerged = iterations;
    std::int64_t halved = iterations;
    double to_halve = kEndless;
    for (int unseen = 1;; ++unseen) {
      report(iterations, outlook.highest, outlook.worst);
      if (const auto stopped = task_.watch.stopped()) return stopped;
      if (iterations >= task_.options.max_iterations || iterations - halved > kStepsToHalve) {
        return Status::kLimit;
      }
      step(floats_suffice(task_, round_, outlook));
      ++iterations;
      if (!basis_->full() && !basis_->exhausted() && !worth_a_look(unseen)) continue;
      unseen = 0;
      const RitzPairs pairs = basis_->ritz_pairs();
      const int earlier_goal = outlook.goal;
      const RitzPairs best = untangled(task_, round_.filter, pairs);
      outlook = assess(task_, round_, best);
      // The rounding of floats would split a repeated eigenvalue into many close ones.
      if (outlook.crowded) round_.uses_floats = false;
      if (outlook.goal > earlier_goal) emerged = iterations;
      if (outlook.goal > earlier_goal || outlook.worst < to_halve / 2) {
        to_halve = outlook.worst;
        halved = iterations;
      }
      const bool hidden = !outlook.enough && iterations - emerged >= kStepsToEmerge;
      // A crowded round has a successor anyway, so it need not wait for repeats that rounding
      // brings.
      const bool done = outlook.converged == outlook.goal
                            ? outlook.enough || outlook.crowded || hidden
                            : outlook.crowded && iterations - halved >= kStepsToEmerge;
      if (done || basis_->exhausted()) {
        round_.complete_to =
            basis_->exhausted() ? kEndless : std::max(round_.complete_to, outlook.complete_to);
        if (hidden && !outlook.crowded) reach_ = 2 * round_.filter.cut();
        basis_->harvest(best, basis_->exhausted() ? outlook.goal : outlook.converged);
        return std::nullopt;
      }
      if (basis_->full()) basis_->restart(pairs, kept_at_restart());
    }
  }

  void step(bool rough) {
    basis_->extend([&](View<double> source, View<double> target) {
      if (rough) {
        filtered_.apply_roughly(round_.filter, source, target);
      } else {
        filtered_.apply(round_.filter, source, target);
      }
    });
  }

  /// Whether the steps since the last Ritz pairs took several times as long as new ones would.
  [[nodiscard]] bool worth_a_look(int steps) const {
    const double order = basis_->order();
    const double step = static_cast<double>(laid_out_.layout.entries()) * round_.filter.degree +
                        order * laid_out_.layout.rows().count;
    return steps * step >= 4 * order * order * order;
  }

  /// The wanted Ritz vectors and two fifths of the other columns, in whole panels.
  [[nodiscard]] int kept_at_restart() const {
    const int panels = panels_for(task_.wanted + (basis_->room() - task_.wanted) * 2 / 5);
    return std::min(panels * kPanelWidth, basis_->order());
  }

  void report(std::int64_t iterations, double highest, double worst) const {
    highest = std::max(highest > 0 ? highest : reach_, task_.tolerance(0));
    worst = std::min(worst, norm_);
    task_.watch.report({.stage = "lanczos",
                        .iterations = iterations,
                        .objective = highest * task_.matrix.unit(),
                        .gap = worst / highest,
                        .share = share_toward(worst / norm_, task_.tolerance(highest) / norm_)});
  }

  /// Makes as many orthonormal vectors as are wanted from what the basis holds.
  void finish_early() {
    if (basis_->order() > 0) {
      basis_->harvest(basis_->ritz_pairs(), std::min(task_.wanted, basis_->order()));
    }
    basis_->pad(task_.wanted);
    found_ = basis_->settle(task_.wanted);
  }

  void write(SpectrumResult& result) const {
    const Offset first = task_.matrix.nullity();
    const Offset stride = std::ssize(result.values);
    std::ranges::copy(found_.values, result.values.begin() + first);
    std::ranges::copy(found_.residuals, result.residuals.begin() + first);
    for (int column = 0; column < task_.wanted; column += kPanelWidth) {
      const int count = std::min(kPanelWidth, task_.wanted - column);
      laid_out_.layout.read_nodes(basis_->panel(column / kPanelWidth), kPanelWidth,
                                  [&](Node node, std::span<const double> row) {
                                    std::copy_n(row.begin(), count,
                                                &result.vectors[node * stride + first + column]);
                                  });
    }
  }

  const EigenTask& task_;
  LaidOutMatrix& laid_out_;
  double norm_;
  RandomColumns random_;
  FilteredOperator filtered_;
  std::optional<KrylovBasis> basis_;

  double reach_ = 0;  ///< The filter must leave the values under this undamped.
  LanczosRound round_;
  FoundPairs found_;  ///< At the end of the last round.
};

}  // namespace

bool solve_by_lanczos(const EigenTask& task, LaidOutMatrix& laid_out, double least_reach,
                      SpectrumResult& result) {
  Lanczos lanczos(task, laid_out);
  if (!lanczos.survey(least_reach)) return false;
  lanczos.solve(result);
  return true;
}

Footprints lanczos_footprints(const GraphSize& size, int wanted, double nullity, bool gpu) {
  // A solve that ends at once still holds the wanted vectors and the product of one panel.
  const double least = 8.0 * kPanelWidth * (panels_for(wanted) + 1) * size.nodes;
  return {{0, least},
          LaidOutMatrix::footprint(size, nullity) + RandomColumns::footprint(size) +
              FilteredOperator::footprint(size) +
              KrylovBasis::footprint(size, basis_panels(wanted), gpu)};
}

}  // namespace tgc
