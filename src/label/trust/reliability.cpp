#include "src/label/trust/reliability.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/label/trust/held_out.hpp"

namespace tgc {
namespace {

constexpr double kLowestRank = -3;
constexpr double kRankStep = 0.25;

/// A curve's skill at a rank is ceiling / (1 + exp(-slope * rank - intercept)).
constexpr double kInterceptStep = 0.125;
constexpr int kInterceptSteps = 56;
constexpr std::array kSlopes{0.4, 0.65, 0.95, 1.3, 1.75, 2.4};
/// The prior of the slope is log-normal. Curves that are fitted to whole graphs have about these.
constexpr double kUsualSlope = 1.4;
constexpr double kSlopeSpread = 0.4;
/// Most real graphs have nodes whose class nothing in the graph shows, however sure they look.
constexpr std::array kCeilings{1.0, 0.985, 0.95, 0.85};
constexpr std::array kCeilingPrior{0.6, 0.6, 0.8, 0.5};
/// Held-out predictions have not been smoothed, so their ranks tell less than the final ones.
constexpr double kHeldOutSlope = 0.85;
/// They also differ from the final labels in other ways, so no number of them is worth more.
constexpr double kMostWorth = 400;
/// A curve with less than this share of the best one's weight is dropped.
constexpr double kLeastWeight = 1e-4;
/// The chance that the accepted rows must have of reaching the precision.
constexpr double kWantedChance = 0.8;
constexpr double kTail = 0.05;

double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

/// A place between two knots of a table.
struct Knot {
  template <std::size_t kSize>
  static Knot at(double place, const std::array<double, kSize>& /*table*/) {
    place = std::clamp(place, 0.0, kSize - 1.0);
    const int low = std::min(static_cast<int>(place), static_cast<int>(kSize) - 2);
    return {low, place - low};
  }
  [[nodiscard]] double read(std::span<const double> table) const {
    return table[low] + past * (table[low + 1] - table[low]);
  }
  void add(std::span<double> table, double value) const {
    table[low] += (1 - past) * value;
    table[low + 1] += past * value;
  }

  int low;
  double past;
};

double knot_of_rank(double rank) { return (rank - kLowestRank) / kRankStep; }
double rank_of_knot(int knot) { return kLowestRank + kRankStep * knot; }

/// The share of all rows that is nearest to a knot.
double share_at(int knot) {
  const double rank = rank_of_knot(knot);
  return (normal_share(rank + kRankStep / 2) - normal_share(rank - kRankStep / 2)) /
         (2 * normal_share(kRankStep / 2 - kLowestRank) - 1);
}

}  // namespace

Reliability::Reliability(int classes, std::span<const Attempt> attempts, const Belief& belief)
    : guess_(1.0 / classes) {
  double sum = 0;
  double squares = 0;
  for (const Attempt& attempt : attempts) {
    sum += attempt.weight;
    squares += attempt.weight * attempt.weight;
  }
  Table right{};
  Table wrong{};
  for (const Attempt& attempt : attempts) {
    const double worth = 1 / (squares / (sum * sum) + 1 / kMostWorth);
    Knot::at(knot_of_rank(attempt.rank), right)
        .add(attempt.right ? right : wrong, attempt.weight / sum * worth);
  }
  Table shares{};
  for (int knot = 0; knot < kKnots; ++knot) shares[knot] = share_at(knot);

  constexpr std::size_t kCurves = kSlopes.size() * (2 * kInterceptSteps + 1) * kCeilings.size();
  static_assert(kCurves * sizeof(Curve) <= kMostBytes);
  curves_.reserve(kCurves);
  for (const double slope : kSlopes) {
    const double slope_prior = -std::pow(std::log(slope / kUsualSlope) / kSlopeSpread, 2) / 2;
    for (int step = -kInterceptSteps; step <= kInterceptSteps; ++step) {
      const double intercept = step * kInterceptStep;
      Table rise{};
      Table held_rise{};
      double mean = 0;
      double growth = 0;
      for (int knot = 0; knot < kKnots; ++knot) {
        const double tilt = slope * rank_of_knot(knot);
        rise[knot] = logistic(tilt + intercept);
        mean += shares[knot] * rise[knot];
        growth += shares[knot] * rise[knot] * (1 - rise[knot]);
        if (right[knot] + wrong[knot] == 0) continue;
        held_rise[knot] = logistic(kHeldOutSlope * tilt + intercept - belief.head_start);
      }
      for (std::size_t at = 0; at < kCeilings.size(); ++at) {
        const double ceiling = kCeilings[at];
        // The prior is a beta distribution of the skill, carried over to the intercept.
        const double skill = ceiling * mean;
        Curve curve{{},
                    slope_prior + std::log(ceiling * growth * kCeilingPrior[at]) +
                        (belief.strength * belief.skill - 1) * std::log(skill) +
                        (belief.strength * (1 - belief.skill) - 1) * std::log(1 - skill)};
        for (int knot = 0; knot < kKnots; ++knot) {
          curve.errors[knot] = (1 - guess_) * (1 - ceiling * rise[knot]);
          const double error = (1 - guess_) * (1 - ceiling * held_rise[knot]);
          if (right[knot] > 0) curve.weight += right[knot] * std::log(1 - error);
          if (wrong[knot] > 0) curve.weight += wrong[knot] * std::log(error);
        }
        curves_.push_back(curve);
      }
    }
  }

  const double best = std::ranges::max(curves_, {}, &Curve::weight).weight;
  for (Curve& curve : curves_) curve.weight = std::exp(curve.weight - best);
  std::erase_if(curves_, [](const Curve& curve) { return curve.weight < kLeastWeight; });
  double total = 0;
  for (const Curve& curve : curves_) total += curve.weight;
  for (Curve& curve : curves_) {
    curve.weight /= total;
    for (int knot = 0; knot < kKnots; ++knot) errors_[knot] += curve.weight * curve.errors[knot];
  }
}

double Reliability::at(double rank) const {
  return 1 - Knot::at(knot_of_rank(rank), errors_).read(errors_);
}

double Reliability::skill() const {
  double error = 0;
  for (int knot = 0; knot < kKnots; ++knot) error += share_at(knot) * errors_[knot];
  return 1 - error / (1 - guess_);
}

/// The errors fall with the rank.
double Reliability::knot_of_error(double error) const {
  int low = 0;
  while (low < kKnots - 2 && errors_[low + 1] > error) ++low;
  return low + (errors_[low] - error) / (errors_[low] - errors_[low + 1]);
}

/// The wrong labels that each curve expects among some rows. A row's confidence need not come from
/// its rank, so each curve scales the row's error as it does that of a rank with the same.
class Reliability::Tally {
 public:
  explicit Tally(const Reliability& model) : model_(model), wrong_(model.curves_.size()) {}

  void add(int bin, Offset count) {
    const double odds = std::midpoint(LogBins::start_of(bin), LogBins::start_of(bin + 1));
    const double error = 1 / (1 + odds);
    const Knot knot = Knot::at(model_.knot_of_error(error), model_.errors_);
    const double scale = error / knot.read(model_.errors_);
    const auto rows = static_cast<double>(count);
    for (std::size_t at = 0; at < wrong_.size(); ++at) {
      wrong_[at] += rows * std::min(scale * knot.read(model_.curves_[at].errors), 1.0);
    }
    rows_ += rows;
  }

  [[nodiscard]] double rows() const { return rows_; }

  [[nodiscard]] double chance_of(double precision) const {
    double chance = 0;
    for (std::size_t at = 0; at < wrong_.size(); ++at) {
      if (wrong_[at] <= (1 - precision) * rows_) chance += model_.curves_[at].weight;
    }
    return std::min(chance, 1.0);
  }

  [[nodiscard]] Estimate estimate() const {
    if (rows_ == 0) return {};
    std::vector<std::pair<double, double>> precisions;
    precisions.reserve(wrong_.size());
    for (std::size_t at = 0; at < wrong_.size(); ++at) {
      precisions.emplace_back(1 - wrong_[at] / rows_, model_.curves_[at].weight);
    }
    std::ranges::sort(precisions);
    Estimate found{0, 0, 0};
    double under = 0;
    for (const auto& [precision, weight] : precisions) {
      if (under <= kTail) found.low = precision;
      if (under <= 1 - kTail) found.high = precision;
      found.expected += weight * precision;
      under += weight;
    }
    return found;
  }

 private:
  const Reliability& model_;
  std::vector<double> wrong_;
  double rows_ = 0;
};

Estimate Reliability::accuracy(std::span<const Offset> counts) const {
  Tally tally(*this);
  for (int bin = 0; bin < LogBins::kCount; ++bin) {
    if (counts[bin] > 0) tally.add(bin, counts[bin]);
  }
  return tally.estimate();
}

Reliability::Accepted Reliability::accept(std::span<const Offset> counts, double precision) const {
  Tally trial(*this);
  Tally taken(*this);
  int first = LogBins::kCount;
  for (int bin = LogBins::kCount - 1; bin >= 0; --bin) {
    if (counts[bin] == 0) continue;
    trial.add(bin, counts[bin]);
    if (trial.chance_of(precision) < kWantedChance) break;
    taken.add(bin, counts[bin]);
    first = bin;
  }
  if (taken.rows() == 0) return {first, {}};
  const double odds = LogBins::start_of(first);
  const auto all = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  return {first,
          {taken.rows() / all, odds / (1 + odds), taken.estimate(), taken.chance_of(precision)}};
}

}  // namespace tgc
