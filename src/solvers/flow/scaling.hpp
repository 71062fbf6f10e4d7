// The map from a cut problem's real costs and capacities to 64-bit integers. In floating point,
// rounding would decide between tied optima, and differently for each warm start.
//
// With C the sum of the costs' magnitudes, each capped at twice its node's capacity, the unit lies
// between C / 2^60 and C / 2^59. Within that range it is chosen to divide the problem's own
// numbers, so ten edges of 0.1 tie exactly with a cost of 1.
//
// A value changes by at most about 2^-48 of itself, plus half a unit. So an edge or a cost under
// half a unit counts as 0, unless that cost outweighs its node's edges twice over. Labellings whose
// objectives differ by less than the sum of those changes may swap places, alike on every run.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "kernels/body/view.hpp"
#include "tgc/graph.hpp"

namespace tgc::flow {

/// The scaled costs' magnitudes sum to about this at most.
inline constexpr Amount kCostBudget = Amount{1} << 60;

/// No optimal cut crosses an edge this strong, so stronger ones are clamped to it.
inline constexpr Amount kMaxCapacity = 2 * kCostBudget;

/// Multiplies by a factor that may itself lie outside the range of a double.
class WideFactor {
 public:
  explicit WideFactor(long double factor = 1);
  [[nodiscard]] double times(double value) const { return value * power_of_two_ * rest_; }

 private:
  double power_of_two_ = 1;
  double rest_ = 1;
};

/// The unit for one problem. It depends on the graph, the costs and mu, and on nothing else.
class Scaling {
 public:
  Scaling() = default;
  Scaling(const Graph& graph, std::span<const double> costs, double mu);

  [[nodiscard]] Amount capacity(double weight) const { return nearest(per_weight_.times(weight)); }

  /// A node's cost. One that far outweighs the node's edges becomes their capacity plus one unit,
  /// which decides the node just as surely.
  [[nodiscard]] Amount cost(const Graph& graph, Node node, double cost) const;

  /// The amount nearest to a value, within kMaxCapacity of zero. NaN gives 0.
  [[nodiscard]] Amount amount(double value) const {
    return std::isnan(value) ? 0 : nearest(per_value_.times(value));
  }

  [[nodiscard]] double value(Amount amount) const {
    return per_amount_.times(static_cast<double>(amount));
  }

  /// The value of an edge's flow, which is within mu times its weight exactly.
  [[nodiscard]] double flow(Amount amount, double weight) const {
    return std::clamp(value(amount), -mu_ * weight, mu_ * weight);
  }

 private:
  /// Rounds to 48 significant bits, then to an integer. The first step removes the few ulps by
  /// which a product such as 0.1 * 0.3 * scale misses the whole number that it stands for.
  static Amount nearest(double units) {
    constexpr std::uint64_t kStep = 32;
    const auto bits = (std::bit_cast<std::uint64_t>(units) + kStep / 2) & ~(kStep - 1);
    const auto rounded = std::bit_cast<double>(bits);
    if (std::abs(units) < static_cast<double>(kMaxCapacity)) return std::llrint(rounded);
    return units > 0 ? kMaxCapacity : -kMaxCapacity;
  }

  double mu_ = 0;
  WideFactor per_value_;
  WideFactor per_weight_;
  WideFactor per_amount_;
};

}  // namespace tgc::flow
