// The start and the end of a walk that measures how firmly each part holds together.
#pragma once

#include "kernels/body/mix.hpp"
#include "kernels/items/parts.hpp"

namespace tgc {

/// Random values from -1 to 1, and each row's share of its part's volume.
struct StartMixing {
  View<const Node> part;
  View<const Offset> volume;
  View<const Offset> part_volume;
  std::uint32_t salt;
  View<float> values;
  View<float> shares;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const auto own = static_cast<float>(m.load(volume, row));
    m.store(values, row, static_cast<float>(scrambled(row ^ salt) >> 8U) * 0x1p-23F - 1);
    m.store(shares, row,
            own > 0 ? own / static_cast<float>(m.load(part_volume, m.load(part, row))) : 0);
  }
};

/// The terms of three means over a part. Two make a Rayleigh quotient: the square of a value's
/// distance from its part's mean, and that distance times the fall in one more step.
struct WeighMixing {
  enum : int { kSpread, kFall, kInverseLinks, kLanes };
  /// It keeps the small squares that a walk leaves well above the resolution of their sums.
  static constexpr float kMagnified = 0x1p20F;

  Rows rows;
  View<const Node> part;
  View<const float> degree;
  View<const float> inner_degree;
  View<const double> means;
  View<const float> values;
  View<const float> stepped;
  View<float> terms;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(part, row);
    const float value = m.load(values, row);
    const float distance = own < 0 ? 0 : value - static_cast<float>(m.load(means, own));
    const float inner = m.load(inner_degree, row);
    const auto entries = static_cast<float>(whole_row(m, rows, row).filled(m, rows));
    const float links = inner > 0 ? entries * (inner / m.load(degree, row)) : 0;
    m.store(terms, kLanes * row + kSpread, kMagnified * distance * distance);
    m.store(terms, kLanes * row + kFall, kMagnified * distance * (value - m.load(stepped, row)));
    m.store(terms, kLanes * row + kInverseLinks, 1 / greater(links, 1.0F));
  }
};

/// Over parts: their firmness, and whether that is as high as a random graph's. A random graph with
/// d links at each node has no eigenvalue far below 1 - 2 sqrt(d - 1) / d (Friedman, 2008, "A proof
/// of Alon's second eigenvalue conjecture and related problems").
struct JudgeMixing {
  /// No eigenvalue is higher. It stands for a part that nothing can cut, as a single node.
  static constexpr float kUncuttable = 2;
  /// A smaller spread is the rounding of floats. The part has then mixed as fast as a clique does.
  static constexpr double kRounding = 1e-12 * WeighMixing::kMagnified;

  View<const double> means;  ///< Of WeighMixing's terms.
  float step;
  float margin;
  View<float> firmness;
  View<Node> structured;  ///< 1 or 0.

  template <class M>
  TGC_PORTABLE void run(M m, Offset part) const {
    const Offset first = WeighMixing::kLanes * part;
    const double spread = m.load(means, first + WeighMixing::kSpread);
    const double fall = m.load(means, first + WeighMixing::kFall);
    const float found =
        spread > kRounding && fall > 0 ? static_cast<float>(fall / spread) / step : kUncuttable;
    const double inverse = lesser(m.load(means, first + WeighMixing::kInverseLinks), 0.5);
    const double slowest = 1 - found + margin;
    m.store(firmness, part, found);
    m.store(structured, part,
            slowest > 0 && slowest * slowest > 4 * inverse * (1 - inverse) ? 1 : 0);
  }
};

/// Over parts: one whose conductance is above `limit` counts as structured too.
struct MarkPoorParts {
  View<const Offset> cut;
  View<const Offset> volume;
  double limit;
  View<Node> structured;

  template <class M>
  TGC_PORTABLE void run(M m, Offset part) const {
    if (static_cast<double>(m.load(cut, part)) >
        limit * static_cast<double>(m.load(volume, part))) {
      m.store(structured, part, 1);
    }
  }
};

/// Over rows. Those of a structured part start alone, and those of any other all in the part that
/// has the number of their last row.
struct BreakUpParts {
  View<const Node> part;
  View<const Node> structured;
  View<const Node> last_row;  ///< Of each part.
  View<Node> start;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(part, row);
    if (own < 0) return m.store(start, row, -1);
    m.store(start, row,
            m.load(structured, own) != 0 ? static_cast<Node>(row) : m.load(last_row, own));
  }
};

}  // namespace tgc
