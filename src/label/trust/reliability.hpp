// How often a label is right, as a function of its *rank*: the normal score of its lead among all
// the rows' leads. A few dozen held-out labels cannot fix such a curve, so this is Bayesian: it
// weighs a grid of logistic curves, and keeps their weights to say how sure an estimate is.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/body/view.hpp"
#include "tgc/label.hpp"

namespace tgc {

class Reliability {
 public:
  static constexpr double kMostBytes = 5.7e5;

  /// A held-out label's prediction.
  struct Attempt {
    double rank;
    bool right;
    double weight;  ///< They are scaled to add up to the number of labels that they are worth.
  };
  /// The *skill* of a labelling is its accuracy on a scale from 0, for chance, to 1.
  struct Belief {
    double skill;       ///< What to expect with no held-out label.
    double strength;    ///< How many labels that expectation is worth.
    double head_start;  ///< Of the final labels over the held-out predictions, as a logit.
  };

  Reliability(int classes, std::span<const Attempt> attempts, const Belief& belief);

  /// The probability that a label of that rank is right.
  [[nodiscard]] double at(double rank) const;
  [[nodiscard]] double skill() const;

  // `counts` has the number of rows in each of LogBins, by the odds of their confidence.

  [[nodiscard]] Estimate accuracy(std::span<const Offset> counts) const;

  struct Accepted {
    int first_bin;
    Acceptance figures;
  };
  /// The most rows, from the surest down, that are likely to have that precision.
  [[nodiscard]] Accepted accept(std::span<const Offset> counts, double precision) const;

 private:
  /// Curves are tabulated at these many ranks, evenly from -3 to 3.
  static constexpr int kKnots = 25;
  using Table = std::array<double, kKnots>;

  struct Curve {
    Table errors;  ///< The chance of a wrong label.
    double weight;
  };
  class Tally;

  [[nodiscard]] double knot_of_error(double error) const;

  double guess_;
  std::vector<Curve> curves_;  ///< Those that have any weight. The weights add up to 1.
  Table errors_{};             ///< Their weighted mean.
};

}  // namespace tgc
