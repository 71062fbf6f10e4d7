// A multi-source breadth-first search, which tells each row its nearest seed's class.
#pragma once

#include <cmath>

#include "kernels/items/entries.hpp"
#include "kernels/ops/multigrid.hpp"

namespace tgc {

/// How a row was reached, packed so that an earlier round is greater, then a shorter distance. 0 is
/// a row that is not reached.
struct Arrival {
  static constexpr Offset kLastRound = (1 << 15) - 1;
  static constexpr Offset kFarthest = (Offset{1} << 31) - 1;
  static constexpr int kLabelBits = 17;

  Offset bits;

  TGC_PORTABLE static Offset pack(Offset round, Offset distance, Node label) {
    return (kLastRound - round) << 48 | (kFarthest - lesser(distance, +kFarthest)) << kLabelBits |
           label;
  }
  [[nodiscard]] TGC_PORTABLE Offset round() const { return kLastRound - (bits >> 48); }
  [[nodiscard]] TGC_PORTABLE Offset distance() const {
    return kFarthest - (bits >> kLabelBits & kFarthest);
  }
  [[nodiscard]] TGC_PORTABLE Node label() const {
    return static_cast<Node>(bits & ((1 << kLabelBits) - 1));
  }
};

struct SeedSearch {
  View<const Node> seeds;  ///< A class, or negative.
  View<Offset> arrivals;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node label = m.load(seeds, row);
    m.store(arrivals, row, label < 0 ? 0 : Arrival::pack(0, 0, label));
  }
};

/// Over strips: the rows of one round reach their neighbours.
struct SearchRound {
  Rows rows;
  View<const float> breadth;  ///< The distance that entering each row adds. Empty for 1.
  int round;
  View<Offset> arrivals;
  View<Offset> latest;  ///< The last round that has a row.

  template <class M>
  TGC_PORTABLE void run(M m, Offset strip) const {
    const Arrival own{m.peek(arrivals, row_of_strip(m, rows, strip))};
    if (own.round() != round) return;
    whole_strip(m, rows, strip).each_entry(m, rows, [&](Node other, Offset /*entry*/) {
      const Offset step = breadth.size == 0 ? 1 : std::lrint(m.load(breadth, other));
      const Offset offer = Arrival::pack(round + 1, own.distance() + step, own.label());
      if (m.peek(arrivals, other) >= offer) return;
      m.raise(arrivals, other, offer);
      m.raise(latest, 0, round + 1);
    });
  }
};

/// Over coarse rows: carries a search on to a coarser level, from each row's farthest member.
struct RestrictSearch {
  Members members;
  View<const Offset> fine;
  View<const float> volume;  ///< Of each coarse row: its nodes' degrees.
  View<const float> nodes;   ///< Likewise, their number.
  View<const float> degree;
  View<Offset> coarse;
  View<float> breadth;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    Offset farthest = 0;
    for (Node place = m.load(members.first, row); place < m.load(members.end, row); ++place) {
      const Arrival member{m.load(fine, m.load(members.rows, place))};
      if (member.bits == 0) continue;
      const Offset seed = Arrival::pack(0, member.distance(), member.label());
      if (farthest == 0 || seed < farthest) farthest = seed;
    }
    m.store(coarse, row, farthest);
    // In any dimension, volume over surface is about a diameter.
    const float surface = m.load(degree, row);
    const float most = m.load(nodes, row);
    m.store(breadth, row, surface > 0 ? lesser(m.load(volume, row) / surface, most) : most);
  }
};

/// Over fine rows: those not yet reached take their coarse row's arrival.
struct ProlongSearch {
  View<const Node> coarse_row;
  View<const Offset> coarse;
  View<Offset> fine;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node above = m.load(coarse_row, row);
    if (above >= 0 && m.load(fine, row) == 0) m.store(fine, row, m.load(coarse, above));
  }
};

}  // namespace tgc
