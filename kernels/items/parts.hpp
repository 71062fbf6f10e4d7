// Item kernels on a partition of a graph's rows: its sums, the edges within its parts, and their
// components. A part has a number below the count of rows, and a padding row is in part -1.
#pragma once

#include <utility>

#include "kernels/items/entries.hpp"
#include "kernels/items/union_find.hpp"

namespace tgc {

/// One integer sum, spread over a few cache lines so that threads seldom meet. It starts at 0.
struct SpreadSum {
  static constexpr Offset kLines = 32;
  static constexpr Offset kStride = 16;
  static constexpr Offset kSize = kLines * kStride;
  /// The items that share a line.
  static constexpr Offset kRun = 512;

  View<Offset> lines;

  template <class M>
  TGC_PORTABLE void add(M m, Offset item, Offset value) const {
    if (value != 0) m.add(lines, item / kRun % kLines * kStride, value);
  }
};

/// Volumes are integers, so that their sums do not depend on the order of the terms.
struct VolumeUnit {
  double per_weight;

  [[nodiscard]] TGC_PORTABLE Offset count(float weight) const {
    return static_cast<Offset>(weight * per_weight);
  }
  [[nodiscard]] TGC_PORTABLE float weight(Offset volume) const {
    return static_cast<float>(static_cast<double>(volume) / per_weight);
  }
};

/// Over the rows of the finest graph. One with an edge has a volume, however faint the edge is.
struct MeasureVolumes {
  View<const float> degree;
  VolumeUnit unit;
  View<Offset> volume;
  SpreadSum total;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const float own = m.load(degree, row);
    const Offset counted = own > 0 ? greater(unit.count(own), Offset{1}) : 0;
    m.store(volume, row, counted);
    total.add(m, row, counted);
  }
};

/// Adds the rows' values to their parts' sums. An item takes a run of rows, and adds neighbours
/// from one part at once.
struct SumByPart {
  static constexpr Offset kRun = 16;

  View<const Node> part;
  View<const Offset> values;
  View<Offset> sums;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    Offset sum = 0;
    for (Offset row = item * kRun; row < (item + 1) * kRun; ++row) {
      const Node own = m.load(part, row);
      if (own < 0) continue;
      sum += m.load(values, row);
      if (row + 1 < (item + 1) * kRun && m.load(part, row + 1) == own) continue;
      m.add(sums, own, std::exchange(sum, 0));
    }
  }
};

/// Gives each row that has a node a part of its own.
struct StartAlone {
  View<const Offset> nodes;
  View<Node> part;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    m.store(part, row, m.load(nodes, row) > 0 ? static_cast<Node>(row) : -1);
  }
};

/// Counts the rows that have an edge. An item takes a run of them.
struct CountLinked {
  static constexpr Offset kRun = 16;

  View<const float> degree;
  SpreadSum linked;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    Offset count = 0;
    for (Offset row = item * kRun; row < (item + 1) * kRun; ++row) {
      count += m.load(degree, row) > 0 ? 1 : 0;
    }
    linked.add(m, item, count);
  }
};

/// Over finer rows: gives each coarser row the part of its members, who must all have the same.
struct RestrictParts {
  View<const Node> coarse_row;
  View<const Node> part;
  View<Node> coarse_part;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node coarse = m.load(coarse_row, row);
    if (coarse >= 0) m.raise(coarse_part, coarse, m.load(part, row));
  }
};

/// Over strips: the weights of the edges within parts, and 0 for the others.
struct MaskEntries {
  Rows rows;
  View<const Node> part;
  View<float> weights;

  template <class M>
  TGC_PORTABLE void run(M m, Offset strip) const {
    const EntryRange entries = whole_strip(m, rows, strip);
    const Node own = m.load(part, entries.row);
    TGC_GPU_UNROLL(4)
    for (Offset entry = entries.first; entry < entries.last; entry += entries.stride) {
      const Node other = m.load(rows.neighbours, entry);
      const float weight = rows.weights.size == 0 ? 1.0F : m.load(rows.weights, entry);
      const bool inside = (other != entries.row) & (m.load(part, other) == own);
      m.store(weights, entry, weight * static_cast<float>(inside));
    }
  }
};

/// Over strips: adds up the weight that leaves each part.
struct SumPartCuts {
  Rows rows;
  View<const Node> part;
  VolumeUnit unit;
  View<Offset> cut;

  template <class M>
  TGC_PORTABLE void run(M m, Offset strip) const {
    const EntryRange entries = whole_strip(m, rows, strip);
    const Node own = m.load(part, entries.row);
    float leaving = 0;
    entries.each(m, rows, [&](Node other, float weight) {
      leaving += weight * static_cast<float>(m.load(part, other) != own);
    });
    if (leaving > 0) m.add(cut, own, unit.count(leaving));
  }
};

/// Over parts: the whole cut, and the sum of each volume times its share of all.
struct SumPartTotals {
  View<const Offset> cut;
  View<const Offset> volume;
  double total_volume;
  SpreadSum all_cuts;
  SpreadSum by_chance;

  template <class M>
  TGC_PORTABLE void run(M m, Offset part) const {
    const auto own = static_cast<double>(m.load(volume, part));
    all_cuts.add(m, part, m.load(cut, part));
    by_chance.add(m, part, static_cast<Offset>(own * (own / total_volume)));
  }
};

/// Over strips: joins the rows that an edge within a part links.
struct JoinWithinParts {
  Rows rows;
  View<const Node> part;
  UnionFind sets;

  template <class M>
  TGC_PORTABLE void run(M m, Offset strip) const {
    const EntryRange entries = whole_strip(m, rows, strip);
    const Node own = m.load(part, entries.row);
    Node root = entries.row;
    entries.each_entry(m, rows, [&](Node other, Offset /*entry*/) {
      if (other > entries.row || m.peek(sets.parent, other) == root) return;
      if (m.load(part, other) == own) root = sets.join(m, root, other);
    });
  }
};

/// Makes each of those components a part.
struct NameComponents {
  UnionFind sets;
  View<const Node> part;
  View<Node> component;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    m.store(component, row, m.load(part, row) == -1 ? -1 : sets.find(m, static_cast<Node>(row)));
  }
};

}  // namespace tgc
