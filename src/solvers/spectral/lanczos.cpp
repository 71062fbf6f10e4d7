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
#include <optional>

#include "src/solvers/spectral/density.hpp"
#include "src/solvers/spectral/krylov_basis.hpp"
#include "src/solvers/spectral/panel_products.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::infinity();

/// Fewer would leave so few steps between two restarts that those would slow the solve.
constexpr int kSparePanels = 8;

/// Room for the wanted vectors twice, since a later round may have to replace all that are found.
int basis_panels(int wanted) { return 2 * panels_for(wanted) + kSparePanels; }

/// How many eigenvalues the filter should leave undamped. Those beyond the wanted ones widen the
/// gap that sets the pace.
double undamped_count(int wanted) { return 1.25 * wanted + 2.5 * kPanelWidth; }

/// A filter whose gain is about 4 at `reach`, or of degree 1 where a filter would not pay.
ChebyshevFilter filter_for(const EigenTask& task, double reach, double tolerance) {
  // The logarithm of the gain at 0. Up to here a filter needs hardly more products than Lanczos on
  // the Laplacian itself.
  constexpr double kFreeGrowth = 3.5;
  // More would drown the wanted values in the rounding of floats.
  constexpr double kMostGrowth = 11;
  constexpr double kHighestDegree = 200;
  const double norm = task.matrix.norm_bound();
  const Graph& graph = task.matrix.graph();
  const int panels = basis_panels(task.wanted);
  const ChebyshevFilter plain = ChebyshevFilter::between(0, norm, 1);
  if (reach > 0.7 * norm || graph.nodes() - task.matrix.nullity() <= panels * kPanelWidth) {
    return plain;
  }
  // A step should spend as long on the matrix as on the basis. Both are counted in bytes a row.
  constexpr double kRowBytes = sizeof(double) * kPanelWidth;
  constexpr double kEdgeBytes = 2 * (sizeof(double) + sizeof(Node));
  const double product =
      kEdgeBytes * static_cast<double>(graph.edges()) / graph.nodes() + 3 * kRowBytes;
  const double balanced = 2 * kRowBytes * (panels + 4) / product;
  // The rounding of the largest gain must stay under the tolerance.
  const double most = std::clamp(std::log(tolerance / (0x1p-50 * norm)), 3.0, kMostGrowth);
  const double growth = growth_per_degree(reach, norm);
  const double degree = std::floor(
      std::min({std::max(kFreeGrowth / growth, balanced), most / growth, kHighestDegree}));
  if (degree < 2) return plain;
  return ChebyshevFilter::between(reach + (norm - reach) / (degree * degree), norm,
                                  static_cast<int>(degree));
}

/// What the Ritz pairs of a round say so far.
struct Outlook {
  int visible = 0;       ///< Those that stand clear of what the filter damps.
  int goal = 0;          ///< The leading ones that must converge, if so many are visible.
  int converged = 0;     ///< The leading ones that have.
  bool enough = false;   ///< Whether those of the goal and those found include all that are wanted.
  bool crowded = false;  ///< Whether the block may have missed repeats of a converged one.
  double complete_to = -kUnknown;  ///< No eigenvalue under this has been missed.
  double highest = 0;              ///< Of the wanted values in sight.
  double worst = kUnknown;         ///< The largest estimated residual of the goal.
  double leak = 1;                 ///< The largest residual over its gain, among them.
};

class Lanczos {
 public:
  Lanczos(const EigenTask& task, LaidOutMatrix& laid_out)
      : task_(task),
        laid_out_(laid_out),
        norm_(task.matrix.norm_bound()),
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
    const int panels = basis_panels(task_.wanted);
    const bool finishes = Pacer::kMultiplication * laid_out_.layout.rows().count * panels *
                              kPanelWidth * task_.wanted <=
                          kLongestFinish;
    laid_out_.coarser.clear();
    basis_.emplace(laid_out_.exact, random_, panels, finishes, task_.pacer);
    try {
      result.status = run_rounds(result.iterations);
    } catch (const Stopped& stopped) {
      if (!finishes) throw;
      result.status = stopped.status;
      finish_early();
    }
    write(result);
  }

 private:
  Status run_rounds(std::int64_t& iterations) {
    // Rounds in a row that lock nothing new, after which rounding must be what holds them up.
    constexpr int kMostIdleRounds = 3;
    std::vector<int> locked;
    std::vector<int> seeds;
    double tolerance = task_.tolerance(reach_);
    for (int idle = 0; idle < kMostIdleRounds;) {
      filter_ = filter_for(task_, reach_, tolerance);
      basis_->start(locked, seeds, [&](View<double> source, View<double> target) {
        // The first block is nearly all noise, so it is not worth a place in the basis.
        if (filter_.degree > 1) filtered_.apply_roughly(filter_, source, target);
      });
      locked_values_.clear();
      for (const int index : locked) locked_values_.push_back(found_.values[index]);
      if (const auto stopped = run_round(iterations)) {
        finish_early();
        return *stopped;
      }
      found_ = basis_->settle(task_.wanted);
      if (found_.values.empty()) continue;

      tolerance = task_.tolerance(found_.values.back());
      const std::size_t before = locked.size();
      locked.clear();
      seeds.clear();
      for (int index = 0; index < std::ssize(found_.values); ++index) {
        (found_.residuals[index] <= tolerance ? locked : seeds).push_back(index);
      }
      const bool complete = std::ssize(found_.values) == task_.wanted &&
                            found_.values.back() <= complete_to_ + tolerance;
      if (seeds.empty() && complete) {
        report(iterations, found_.values.back(), std::ranges::max(found_.residuals));
        return Status::kOptimal;
      }
      idle = !seeds.empty() && locked.size() <= before ? idle + 1 : 0;
      if (!seeds.empty()) {
        uses_floats_ = false;
        caution_ *= 4;
      }
      if (!complete) seeds.clear();
    }
    finish_early();
    return Status::kLimit;
  }

  /// Takes steps until the round has found what it can, and harvests that. Otherwise it returns why
  /// the solve must stop.
  std::optional<Status> run_round(std::int64_t& iterations) {
    // With no new value in sight for this many steps, the filter hides the rest.
    constexpr int kStepsToEmerge = 6;
    // A solve whose worst residual does not halve in this many steps would take hours.
    constexpr int kStepsToHalve = 200;
    if (basis_->exhausted()) {
      complete_to_ = kUnknown;
      return std::nullopt;
    }
    Outlook outlook;
    std::int64_t emerged = iterations;
    std::int64_t halved = iterations;
    double to_halve = kUnknown;
    for (int unseen = 1;; ++unseen) {
      report(iterations, outlook.highest, outlook.worst);
      if (const auto stopped = task_.watch.stopped()) return stopped;
      if (iterations >= task_.options.max_iterations || iterations - halved > kStepsToHalve) {
        return Status::kLimit;
      }
      step(outlook);
      ++iterations;
      if (!basis_->full() && !basis_->exhausted() && !worth_a_look(unseen)) continue;
      unseen = 0;
      const RitzPairs pairs = basis_->ritz_pairs();
      const int was_visible = outlook.visible;
      outlook = assess(pairs);
      if (outlook.visible > was_visible && !outlook.enough) emerged = iterations;
      if (outlook.worst < to_halve / 2 || emerged == iterations) {
        to_halve = outlook.enough ? outlook.worst : kUnknown;
        halved = iterations;
      }
      const bool hidden = !outlook.enough && iterations - emerged >= kStepsToEmerge;
      if (basis_->exhausted() ||
          (outlook.converged == outlook.goal && (outlook.enough || outlook.crowded || hidden))) {
        complete_to_ = basis_->exhausted() ? kUnknown : std::max(complete_to_, outlook.complete_to);
        if (hidden && !outlook.crowded) reach_ = 2 * filter_.cut();
        basis_->harvest(pairs, outlook.goal);
        return std::nullopt;
      }
      if (basis_->full()) basis_->restart(pairs, kept_at_restart());
    }
  }

  /// A Ritz vector leans on the next block by about its present residual, so the products may get
  /// rougher as it converges (Simoncini, 2005, "Variable accuracy of matrix-vector products in
  /// projection methods for eigencomputation").
  void step(const Outlook& outlook) {
    // What a filter in floats adds to a residual, as a share of the norm. The roundings of its
    // degrees add up like a random walk.
    const double float_error = 0x1p-23 * std::sqrt(filter_.degree);
    const double leak = outlook.enough ? std::min(outlook.leak, 1.0) : 1;
    const bool rough = uses_floats_ && filter_.degree > 1 &&
                       float_error * norm_ * leak <= task_.tolerance(outlook.highest);
    basis_->extend([&](View<double> source, View<double> target) {
      if (rough) {
        filtered_.apply_roughly(filter_, source, target);
      } else {
        filtered_.apply(filter_, source, target);
      }
    });
  }

  /// Whether the steps since the last Ritz pairs took several times as long as new ones would.
  [[nodiscard]] bool worth_a_look(int steps) const {
    const double order = basis_->order();
    const double step = static_cast<double>(laid_out_.layout.entries()) * filter_.degree +
                        order * laid_out_.layout.rows().count;
    return steps * step >= 4 * order * order * order;
  }

  /// The wanted Ritz vectors and two fifths of the other columns, in whole panels.
  [[nodiscard]] int kept_at_restart() const {
    const int panels = panels_for(task_.wanted + (basis_->room() - task_.wanted) * 2 / 5);
    return std::min(panels * kPanelWidth, basis_->order());
  }

  /// A residual of the filter lies mostly where the filter damps, and there the Laplacian's is
  /// about half the norm over the gap in gain times as long.
  [[nodiscard]] double estimated_residual(double gain, double leak) const {
    return leak * filter_.radius * (filter_.degree == 1 ? 1 : 1.2 / (gain - 1));
  }

  [[nodiscard]] Outlook assess(const RitzPairs& pairs) const {
    // Nearer to 1, a gain may be no more than the error of floats, and would converge slowly.
    constexpr double kLeastGain = 1.2;
    // Values within this many tolerances of each other may be repeats, for all that a block knows.
    constexpr double kRepeatWidth = 100;
    Outlook outlook;
    std::vector<double> values;
    for (const double gain : pairs.gains) {
      if (filter_.degree == 1 || gain > kLeastGain) values.push_back(filter_.value_at(gain));
    }
    outlook.visible = static_cast<int>(values.size());
    while (outlook.goal < outlook.visible && !outlook.enough) {
      const double value = values[outlook.goal++];
      const double covered = std::max(value, complete_to_);
      const auto locked =
          std::ranges::upper_bound(locked_values_, covered + task_.tolerance(covered)) -
          locked_values_.begin();
      outlook.enough = outlook.goal + locked >= task_.wanted;
      outlook.highest = std::max(value, locked_values_.empty() ? 0 : locked_values_.back());
    }
    if (outlook.goal == 0) return outlook;

    const double tolerance = task_.tolerance(outlook.highest);
    outlook.worst = outlook.leak = 0;
    for (int index = 0; index < outlook.goal; ++index) {
      const double leak = pairs.leaks.col(index).norm();
      outlook.worst = std::max(outlook.worst, estimated_residual(pairs.gains[index], leak));
      outlook.leak = std::max(outlook.leak, leak / std::abs(pairs.gains[index]));
      if (caution_ * outlook.worst <= tolerance) ++outlook.converged;
    }
    for (int index = 0; index < outlook.converged && !outlook.crowded; ++index) {
      const int last = index + kPanelWidth - 1;
      outlook.complete_to = values[index];
      outlook.crowded =
          last < outlook.converged && values[last] - values[index] <= kRepeatWidth * tolerance;
    }
    return outlook;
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
  ChebyshevFilter filter_{};
  FoundPairs found_;                   ///< At the end of the last round.
  std::vector<double> locked_values_;  ///< Those of them that had converged.
  double complete_to_ = -kUnknown;     ///< No eigenvalue under this has been missed.
  // Both change once a true residual has belied its estimate.
  bool uses_floats_ = true;
  double caution_ = 1;  ///< How far under the tolerance the estimates must be.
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
