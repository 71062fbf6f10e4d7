// The eigensolvers' products: exact ones in double, and those of filters and preconditioners in
// either precision.
//
// An empty view switches its term off. That is the same for every cell, so it may be a branch.
#pragma once

#include <type_traits>

#include "kernels/body/cell.hpp"
#include "kernels/ops/arithmetic.hpp"

namespace tgc {

/// target = matrix * source + (diagonal - shift) * source, or target += matrix * source. With no
/// diagonal the matrix need not be square.
struct ExactProduct {
  using Real = double;
  static constexpr bool kOverRows = true;
  static constexpr int kSums = 1;

  View<const double> entries;  ///< 0 for padding.
  View<const double> source;
  View<double> target;
  View<const double> diagonal{};  ///< Of each row.
  View<const double> shift{};     ///< Of each lane.
  bool adds = false;

  template <class Cell>
  [[nodiscard]] TGC_PORTABLE NoState begin(const Cell& /*cell*/) const {
    return {};
  }
  template <class Cell>
  [[nodiscard]] TGC_PORTABLE auto fetch(const Cell& cell) const {
    return cell.of_edge(entries) * cell.neighbour(source);
  }
  template <class Cell, class Double, class Total>
  TGC_PORTABLE void term(const Cell& /*cell*/, NoState /*row*/, Double product, Total& sum) const {
    sum[0] += product;
  }
  template <class Cell, class Total>
  TGC_PORTABLE void finish(const Cell& cell, NoState /*row*/, const Total& sum) const {
    auto result = sum[0];
    if (adds) result += cell.own(target);
    if (diagonal.size > 0) {
      auto factor = cell.of_row(diagonal);
      if (shift.size > 0) factor -= cell.of_lane(shift);
      result += factor * cell.own(source);
    }
    cell.set_own(target, result);
  }
};

/// target = scale * (centre - A) * source - earlier: a step of Chebyshev's recurrence, in one pass
/// over the matrix A. `earlier` may be the target.
template <class T>
struct ChebyshevStep {
  using Real = T;
  static constexpr bool kOverRows = true;
  static constexpr int kSums = 1;

  View<const T> entries;   ///< Off the diagonal; 0 for padding.
  View<const T> diagonal;  ///< Of each row.
  T centre;
  T scale;
  View<const T> source;
  View<T> earlier;
  View<T> target;

  template <class Cell>
  [[nodiscard]] TGC_PORTABLE NoState begin(const Cell& /*cell*/) const {
    return {};
  }
  template <class Cell>
  [[nodiscard]] TGC_PORTABLE auto fetch(const Cell& cell) const {
    return cell.of_edge(entries) * cell.neighbour(source);
  }
  template <class Cell, class Value, class Total>
  TGC_PORTABLE void term(const Cell& /*cell*/, NoState /*row*/, Value product, Total& sum) const {
    sum[0] += product;
  }
  template <class Cell, class Total>
  TGC_PORTABLE void finish(const Cell& cell, NoState /*row*/, const Total& sum) const {
    auto result = scale * ((centre - cell.of_row(diagonal)) * cell.own(source) - sum[0]);
    if (earlier.size > 0) result -= cell.own(earlier);
    cell.set_own(target, result);
  }
};

/// Totals latest * latest and latest * earlier.
struct SumMoments {
  using Real = double;
  static constexpr bool kOverRows = false;
  static constexpr int kSums = 2;

  View<const float> latest;
  View<const float> earlier;

  template <class Cell, class Total>
  TGC_PORTABLE void apply(const Cell& cell, Total& sum) const {
    const auto value = Cell::widen(cell.own(latest));
    sum[0] += value * value;
    sum[1] += value * Cell::widen(cell.own(earlier));
  }
};

/// Totals the squares.
struct SumSquares {
  using Real = double;
  static constexpr bool kOverRows = false;
  static constexpr int kSums = 1;

  View<const double> source;

  template <class Cell, class Total>
  TGC_PORTABLE void apply(const Cell& cell, Total& sum) const {
    const auto value = cell.own(source);
    sum[0] += value * value;
  }
};

/// A cell's floats in the precision `T`.
template <class T, class Cell>
TGC_PORTABLE auto in_precision(typename Cell::Float value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    return Cell::widen(value);
  }
}

/// target = factor * scale * source, from doubles to the precision `T`.
template <class T>
struct Narrow {
  using Real = double;
  static constexpr bool kOverRows = false;
  static constexpr int kSums = 0;
  /// Smaller floats are dropped before they decay into subnormal numbers, which are slow.
  static constexpr float kNegligible = 1e-22F;

  View<const double> factor;  ///< Of each lane.
  View<const double> scale;   ///< Of each row.
  View<const double> source;
  View<T> target;

  template <class Cell, class Total>
  TGC_PORTABLE void apply(const Cell& cell, Total& /*none*/) const {
    auto value = cell.own(source);
    if (factor.size > 0) value *= cell.of_lane(factor);
    if (scale.size > 0) value *= cell.of_row(scale);
    if constexpr (std::is_same_v<T, float>) {
      const auto narrow = Cell::narrow(value);
      cell.set_own(target, magnitude(narrow) > kNegligible ? narrow : typename Cell::Float{});
    } else {
      cell.set_own(target, value);
    }
  }
};

/// target = scale * source, as doubles.
struct Widen {
  using Real = double;
  static constexpr bool kOverRows = false;
  static constexpr int kSums = 0;

  View<const double> scale;  ///< Of each row.
  View<const float> source;
  View<double> target;

  template <class Cell, class Total>
  TGC_PORTABLE void apply(const Cell& cell, Total& /*none*/) const {
    auto value = Cell::widen(cell.own(source));
    if (scale.size > 0) value *= cell.of_row(scale);
    cell.set_own(target, value);
  }
};

/// target = step * scale * source, or += that.
template <class T>
struct ScaleRows {
  using Real = T;
  static constexpr bool kOverRows = false;
  static constexpr int kSums = 0;

  T step;
  View<const T> scale;  ///< Of each row.
  View<const T> source;
  View<T> target;
  bool adds = false;

  template <class Cell, class Total>
  TGC_PORTABLE void apply(const Cell& cell, Total& /*none*/) const {
    auto value = step * cell.own(source);
    if (scale.size > 0) value *= cell.of_row(scale);
    if (adds) value += cell.own(target);
    cell.set_own(target, value);
  }
};

/// target = keep * source + back * target + step * scale * (drive * load - K * source), where
/// K = L + diag(shift): a Jacobi step, a residual, or a step of Chebyshev's recurrence.
template <class T>
struct Relax {
  using Real = T;
  static constexpr bool kOverRows = true;
  static constexpr int kSums = 1;

  View<const T> shift;  ///< Of each row.
  View<const T> load;
  View<const T> source;
  View<T> target;
  T keep = 0;
  T step = 1;
  View<const T> scale{};  ///< Of each row.
  T back = 0;
  View<const T> drive{};  ///< Of each lane.

  template <class Value>
  struct Entry {
    Value source;  ///< Of the neighbour.
    Value weight;
  };

  template <class Cell>
  [[nodiscard]] TGC_PORTABLE auto begin(const Cell& cell) const {
    return cell.own(source);
  }
  template <class Cell>
  [[nodiscard]] TGC_PORTABLE auto fetch(const Cell& cell) const {
    return Entry<typename Cell::template Of<T>>{cell.neighbour(source),
                                                in_precision<T, Cell>(cell.weight())};
  }
  template <class Cell, class Value, class Total>
  TGC_PORTABLE void term(const Cell& /*cell*/, const Value& own, const Entry<Value>& entry,
                         Total& sum) const {
    sum[0] += entry.weight * (own - entry.source);
  }
  template <class Cell, class Value, class Total>
  TGC_PORTABLE void finish(const Cell& cell, const Value& own, const Total& sum) const {
    Value residual = cell.own(load);
    if (drive.size > 0) residual *= cell.of_lane(drive);
    residual -= sum[0] + cell.of_row(shift) * own;
    if (scale.size > 0) residual *= cell.of_row(scale);
    Value result = keep * own + step * residual;
    if (back != 0) result += back * cell.own(target);
    cell.set_own(target, result);
  }
};

/// target = step * matrix * source, or += that, between two levels of a hierarchy.
template <class T>
struct Transfer {
  using Real = T;
  static constexpr bool kOverRows = true;
  static constexpr int kSums = 1;

  T step;
  View<const T> source;
  View<T> target;
  bool adds = false;

  template <class Cell>
  [[nodiscard]] TGC_PORTABLE NoState begin(const Cell& /*cell*/) const {
    return {};
  }
  template <class Cell>
  [[nodiscard]] TGC_PORTABLE auto fetch(const Cell& cell) const {
    return in_precision<T, Cell>(cell.weight()) * cell.neighbour(source);
  }
  template <class Cell, class Value, class Total>
  TGC_PORTABLE void term(const Cell& /*cell*/, NoState /*row*/, Value product, Total& sum) const {
    sum[0] += product;
  }
  template <class Cell, class Total>
  TGC_PORTABLE void finish(const Cell& cell, NoState /*row*/, const Total& sum) const {
    auto result = step * sum[0];
    if (adds) result += cell.own(target);
    cell.set_own(target, result);
  }
};

}  // namespace tgc
