// When LOBPCG gives way to preconditioned inverse iteration, and with what shifts and step lengths.
//
// With values as small as s in its basis, Rayleigh-Ritz turns the rounding of a product into
// residuals of about that rounding over the root of s. Wide weights make s tiny, and LOBPCG then
// stalls. Those residuals lie at high values, so steps x -= length * (A + shift)^-1 r remove them
// with no Rayleigh-Ritz on new directions. Such steps leave the rounding over the root of the
// shift, so the shift climbs a ladder.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "src/solvers/linear/chebyshev.hpp"

namespace tgc {

/// Residuals, values and shifts are shares of the norm.
class Polishing {
 public:
  /// Called before each step, with the largest wanted residual and value.
  void observe(double residual, double highest) {
    ++steps_;
    if (active() && steps_ < kSweep) return;
    if (residual < (active() ? kSweepProgress : kProgress) * best_) {
      best_ = residual;
      steps_ = 0;
    } else if (active()) {
      begin(shift_ < kLargestShift ? kRung * shift_ : 0, residual);
      if (!active()) patience_ *= 2;
    } else if (steps_ > patience_ && residual * std::sqrt(std::max(highest, 0.0)) < kRounding) {
      begin(std::max(highest, kLeastShift), residual);
    }
  }

  [[nodiscard]] bool active() const { return shift_ > 0; }
  [[nodiscard]] double shift() const { return shift_; }
  /// A multigrid cycle times its matrix has nearly all its eigenvalues between these bounds.
  [[nodiscard]] double length() const { return chebyshev_step(steps_, kSweep, 0.1, 2.05); }

 private:
  static constexpr int kSweep = 4;  ///< The steps that are judged together.
  /// The share to which the residual must fall. Polishing is patient, since what a low shift leaves
  /// behind no higher one can remove.
  static constexpr double kProgress = 0.5;
  static constexpr double kSweepProgress = 0.85;
  /// A generous bound on the rounding. A stall with larger residuals has another cause.
  static constexpr double kRounding = 1e-13;
  /// What the stall leaves at lower values is already under the floor of the tolerance.
  static constexpr double kLeastShift = 1e-10;
  static constexpr double kRung = 300;
  static constexpr double kLargestShift = 1e-3;

  void begin(double shift, double residual) {
    shift_ = shift;
    best_ = active() ? residual : std::numeric_limits<double>::infinity();
    steps_ = 0;
  }

  double shift_ = 0;
  double best_ = std::numeric_limits<double>::infinity();
  int steps_ = 0;     ///< Since the last progress, or the last change of shift.
  int patience_ = 4;  ///< The steps of LOBPCG without progress that count as a stall.
};

}  // namespace tgc
