// LOBPCG (Knyazev, 2001, "Toward the optimal preconditioned eigensolver: locally optimal block
// preconditioned conjugate gradient method"). A step preconditions the residuals of the Ritz
// vectors that have not converged, and does Rayleigh-Ritz on the block, its last moves and those
// directions.
#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "src/solvers/spectral/polishing.hpp"
#include "src/solvers/spectral/preconditioner.hpp"
#include "src/solvers/spectral/random_columns.hpp"
#include "src/solvers/spectral/ritz_basis.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

/// Columns beyond the wanted ones widen the gap that sets the pace.
int guard_columns(int wanted) { return std::max(3, wanted / 8); }

/// Tells when neither the residuals nor the values are still falling.
class StallDetector {
 public:
  bool stalled(double residual, double value_sum, double rounding) {
    if (residual < kProgress * residual_ || value_sum < value_sum_ - rounding) {
      residual_ = std::min(residual_, residual);
      value_sum_ = std::min(value_sum_, value_sum);
      idle_ = 0;
    }
    return ++idle_ > kPatience;
  }

 private:
  /// Residuals need not fall at each step, so it waits this many steps for a fall to that share.
  static constexpr int kPatience = 60;
  static constexpr double kProgress = 0.9;
  double residual_ = std::numeric_limits<double>::infinity();
  double value_sum_ = std::numeric_limits<double>::infinity();
  int idle_ = 0;
};

class Lobpcg {
 public:
  Lobpcg(const EigenTask& task, LaidOutMatrix& laid_out, EigenMethod method)
      : task_(task),
        method_(method),
        coarser_(laid_out.coarser),
        layout_(laid_out.layout),
        columns_(static_cast<int>(block_columns(task.wanted))),
        panels_(columns_ / kPanelWidth),
        exact_(laid_out.exact),
        basis_(exact_, panels_, task.pacer),
        factors_(layout_.device(), columns_),
        residuals_(columns_) {}

  void solve(SpectrumResult& result) {
    try {
      iterate(result);
    } catch (const Stopped& stopped) {
      if (!basis_.intact()) throw;
      result.status = stopped.status;
      measure(panels_);
    }
    write(result);
  }

 private:
  void iterate(SpectrumResult& result) {
    constexpr int kStepsBetweenRefreshes = 16;
    constexpr double kMostDrift = 1e-9;
    start();
    StallDetector stall;
    std::optional<Status> stopped;
    // A result counts only straight after a refresh, when every residual has been recomputed.
    for (int unrefreshed = 0;;) {
      measure(unrefreshed == 0 ? panels_ : active_panels());
      const bool converged = converged_ == task_.wanted;
      if (!converged && !stopped) stopped = reason_to_stop(result.iterations, stall);
      if (converged || stopped) {
        if (unrefreshed == 0) {
          if (converged) report(result.iterations);
          result.status = converged ? Status::kOptimal : *stopped;
          break;
        }
        refresh(false);
        unrefreshed = 0;
        continue;
      }
      choose_preconditioner(result.iterations);
      if (multigrid_) steer_polishing();
      const bool polishes = multigrid_ && polishing_.active();
      polishes ? polish() : step();
      ++result.iterations;
      if (polishes) {
        unrefreshed = 0;
      } else if (++unrefreshed == kStepsBetweenRefreshes || basis_.drift() > kMostDrift) {
        refresh(true);
        unrefreshed = 0;
      }
    }
  }

  void steer_polishing() {
    const double norm = task_.matrix.norm_bound();
    const double before = polishing_.shift();
    polishing_.observe(worst_residual() / norm, highest_wanted() / norm);
    if (polishing_.shift() != before) preconditioner_->shift_by(polishing_.shift() * norm);
  }

  void refresh(bool keep_moves) {
    measured_ = 0;
    basis_.refresh(keep_moves, first_unconverged());
  }

  /// A random block has a part in every eigenvector, so it finds each repeat that it has room for.
  void start() {
    RandomColumns random(layout_, task_.options.seed);
    for (const View<double>& panel : basis_.directions()) {
      task_.pacer.spend(Pacer::kVisit * panel.size);
      random.draw(panel);
    }
    basis_.extend(panels_, 0);
  }

  [[nodiscard]] int found() const { return static_cast<int>(basis_.values().size()); }
  /// The wanted Ritz pairs among them.
  [[nodiscard]] int in_hand() const { return std::min(task_.wanted, found()); }
  [[nodiscard]] int first_unconverged() const { return std::min(converged_, task_.wanted - 1); }
  [[nodiscard]] double highest_wanted() const { return basis_.values()[in_hand() - 1]; }

  [[nodiscard]] double worst_residual() const {
    return std::ranges::max(std::span(residuals_).first(in_hand()));
  }

  /// Converged vectors are rotated to the end of the block, where they get no new directions.
  [[nodiscard]] int active_panels() const {
    const int unconverged = task_.wanted - basis_.index_at(0) + guard_columns(task_.wanted);
    return (unconverged + kPanelWidth - 1) / kPanelWidth;
  }

  /// Of the columns of the first `panels`.
  [[nodiscard]] std::vector<double> column_values(int panels) const {
    std::vector<double> values(static_cast<std::size_t>(panels) * kPanelWidth);
    for (int column = 0; column < std::ssize(values); ++column) {
      if (basis_.index_at(column) < found())
        values[column] = basis_.values()[basis_.index_at(column)];
    }
    return values;
  }

  /// Measures the first `panels`, and leaves their residuals as the next directions. Those that
  /// have not changed since they were measured are skipped.
  void measure(int panels) {
    if (measured_ == panels) return;
    const int first = measured_ * kPanelWidth;
    const std::vector<double> values = column_values(panels);
    const std::vector<double> lengths =
        exact_.residuals(basis_.block().first(panels).subspan(measured_),
                         std::span(values).subspan(first), basis_.directions().subspan(measured_));
    for (int column = 0; column < std::ssize(lengths); ++column) {
      residuals_[basis_.index_at(first + column)] = lengths[column];
    }
    measured_ = panels;
    const double tolerance = task_.tolerance(highest_wanted());
    converged_ = 0;
    while (converged_ < in_hand() && residuals_[converged_] <= tolerance) ++converged_;
  }

  void report(std::int64_t iterations) const {
    const double worst = worst_residual();
    const double highest = std::max(highest_wanted(), task_.tolerance(0));
    task_.watch.report(
        {.stage = "lobpcg",
         .iterations = iterations,
         .objective = highest * task_.matrix.unit(),
         .gap = worst / highest,
         .share = share_toward(worst / task_.matrix.norm_bound(),
                               task_.tolerance(highest_wanted()) / task_.matrix.norm_bound())});
  }

  std::optional<Status> reason_to_stop(std::int64_t iterations, StallDetector& stall) const {
    report(iterations);
    if (const auto stopped = task_.watch.stopped()) return stopped;
    const int count = in_hand();
    const double worst = worst_residual();
    const double floor = task_.tolerance(0);
    const double sum =
        std::accumulate(basis_.values().begin(), basis_.values().begin() + count, 0.0);
    if (iterations >= task_.options.max_iterations || stall.stalled(worst, sum, count * floor)) {
      return Status::kLimit;
    }
    return std::nullopt;
  }

  /// Multigrid starts, and stays while the wanted eigenvalues are tiny beside the norm. Larger ones
  /// are separated sooner by the Chebyshev filter.
  void choose_preconditioner(std::int64_t iterations) {
    constexpr int kStepsToEstimate = 3;
    constexpr double kTinyEigenvalue = 0.0015;
    // Wide weights can give values this small, which a cycle in floats cannot tell apart.
    constexpr double kBeyondFloats = 1e-9;
    const LaplacianMatrix& matrix = task_.matrix;
    bool multigrid = multigrid_;
    if (iterations == 0) multigrid = method_ != EigenMethod::kChebyshev && fits_multigrid(matrix);
    if (method_ != EigenMethod::kMultigrid && iterations >= kStepsToEstimate &&
        highest_wanted() > kTinyEigenvalue * matrix.norm_bound()) {
      multigrid = false;
    }
    const bool in_doubles = multigrid && !matrix.graph().weights().empty() &&
                            (in_doubles_ || highest_wanted() < kBeyondFloats * matrix.norm_bound());
    if (preconditioner_ && multigrid == multigrid_ && in_doubles == in_doubles_) return;
    multigrid_ = multigrid;
    in_doubles_ = in_doubles;
    polishing_ = Polishing();
    preconditioner_.reset();
    preconditioner_ = multigrid ? make_multigrid_cycle(layout_, matrix, coarser_, in_doubles)
                                : make_chebyshev_preconditioner(exact_, matrix);
    if (!multigrid) coarser_.clear();
  }

  /// Replaces the residuals of the first `panels` with directions.
  void precondition(int panels) {
    const std::vector<double> values = column_values(panels);
    std::vector<double> inverse_lengths(columns_);
    for (int column = 0; column < std::ssize(values); ++column) {
      const double length = residuals_[basis_.index_at(column)];
      inverse_lengths[column] = length > 0 ? 1 / length : 0;
    }
    factors_.upload(inverse_lengths);
    for (Offset panel = 0; panel < panels; ++panel) {
      task_.pacer.spend(Pacer::kVisit * layout_.entries());
      preconditioner_->apply(
          {basis_.directions()[panel], factors_.view().part(panel * kPanelWidth, kPanelWidth),
           std::span(values).subspan(panel * kPanelWidth, kPanelWidth), std::ranges::max(values),
           highest_wanted(), worst_residual() / task_.tolerance(highest_wanted())});
    }
  }

  void step() {
    precondition(active_panels());
    basis_.extend(active_panels(), first_unconverged());
    measured_ = 0;
  }

  void polish() {
    measure(panels_);
    precondition(panels_);
    // The cycle inverts the matrix in the unit of the stored weights.
    const double unit =
        task_.matrix.normalized() ? 1 : task_.matrix.unit() / layout_.weight_scale();
    std::vector<double> lengths(columns_);
    for (int column = 0; column < columns_; ++column) {
      lengths[column] = polishing_.length() * unit * residuals_[basis_.index_at(column)];
    }
    basis_.correct(lengths, first_unconverged());
    measured_ = 0;
  }

  void write(SpectrumResult& result) const {
    const int count = in_hand();
    const Offset first = task_.matrix.nullity();
    const Offset stride = std::ssize(result.values);
    std::copy_n(basis_.values().begin(), count, result.values.begin() + first);
    std::copy_n(residuals_.begin(), count, result.residuals.begin() + first);
    for (int panel = 0; panel < panels_; ++panel) {
      layout_.read_nodes(basis_.block_panel(panel), kPanelWidth,
                         [&](Node node, std::span<const double> row) {
                           for (int lane = 0; lane < kPanelWidth; ++lane) {
                             const int index = basis_.index_at(panel * kPanelWidth + lane);
                             if (index < count)
                               result.vectors[node * stride + first + index] = row[lane];
                           }
                         });
    }
  }

  const EigenTask& task_;
  EigenMethod method_;
  std::vector<Aggregation>& coarser_;  ///< Until multigrid is given up.
  const DeviceGraph& layout_;
  int columns_;
  int panels_;
  ExactOperator& exact_;
  RitzBasis basis_;
  Buffer<double> factors_;  ///< The inverse length of each residual.
  std::unique_ptr<Preconditioner> preconditioner_;
  bool multigrid_ = false;
  bool in_doubles_ = false;
  Polishing polishing_;
  std::vector<double> residuals_;  ///< Of each Ritz vector, when it was last measured.
  int measured_ = 0;   ///< The leading panels whose residuals are those of the present block.
  int converged_ = 0;  ///< The lowest Ritz vectors that meet the tolerance.
};

}  // namespace

Footprints lobpcg_footprints(const GraphSize& size, double columns, double nullity, bool gpu) {
  const Footprints basis = RitzBasis::footprints(size, columns, gpu);
  return {basis.least, basis.most + LaidOutMatrix::footprint(size, nullity) +
                           in_turn(multigrid_cycle_footprint(size), chebyshev_footprint(size))};
}

Offset block_columns(int wanted) {
  return (Offset{wanted} + guard_columns(wanted) + kPanelWidth - 1) / kPanelWidth * kPanelWidth;
}

void solve_by_lobpcg(const EigenTask& task, LaidOutMatrix& laid_out, EigenMethod method,
                     SpectrumResult& result) {
  Lobpcg(task, laid_out, method).solve(result);
}

}  // namespace tgc
