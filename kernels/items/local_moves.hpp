// Moves rows to the parts of their neighbours where that raises modularity, as in the Louvain
// method (Blondel, Guillaume, Lambiotte and Lefebvre, 2008, "Fast unfolding of communities in large
// networks"). The rows take turns, and those of a turn all decide before any of them moves, so no
// result depends on the threads (Gottesbüren and Hamann, 2022, "Deterministic parallel hypergraph
// partitioning").
#pragma once

#include "kernels/items/parts.hpp"
#include "kernels/items/tally.hpp"

namespace tgc {

/// The rows that move together. The slices are dealt into `decks`, so that a turn reads only its
/// own. The rows of a deck are dealt into hands, each run of them from a random one on, so that
/// neighbours do not always meet.
struct Turn {
  int decks;      ///< A power of two.
  int hand_bits;  ///< There are 2 to this power.
  int deck;
  int hand;
  std::uint32_t salt;

  [[nodiscard]] Offset short_items(const Rows& rows) const {
    return (rows.short_slices() + decks - 1 - deck) / decks * kSliceWidth >> hand_bits;
  }
  [[nodiscard]] TGC_PORTABLE Offset short_row(Offset item) const {
    const Offset place = item << hand_bits;
    const Offset run = (place / kSliceWidth * decks + deck) * kSliceWidth + place % kSliceWidth;
    return run + ((draw(run) + hand) & ((1 << hand_bits) - 1));
  }
  /// -1 for a row of another turn.
  [[nodiscard]] TGC_PORTABLE Offset long_row(Offset row) const {
    return (draw(row) & ((decks << hand_bits) - 1)) == (deck << hand_bits) + hand ? row : -1;
  }

  /// The items of a launch are the turn's short rows, or else all segments.
  template <class M>
  [[nodiscard]] TGC_PORTABLE Offset strip(M m, const Rows& rows, bool segments, Offset item) const {
    if (!segments) return short_row(item);
    return long_row(m.load(rows.segment_row, item)) < 0 ? -1 : rows.short_count + item;
  }

 private:
  [[nodiscard]] TGC_PORTABLE int draw(Offset row) const {
    return static_cast<int>(scrambled(row ^ salt) >> 8U);
  }
};

/// A row's weight to its own part, and to the best other part.
struct Offer {
  float own = 0;
  Node part = -1;
  float weight = 0;
};

/// When a whole part may join a neighbour. The last two are shares of that neighbour's volume.
struct Fragments {
  float tie = 0;    ///< Over this share of its own volume must lead there.
  float minor = 0;  ///< Under this, it joins if it gains.
  float tiny = 0;   ///< Under this, it also joins if half of its cut leads there.
};

/// A row gains its weight to a part, less a price for each unit of the two volumes' product.
struct MoveRule {
  View<const Node> part;
  View<const Offset> volume;
  View<const Offset> part_volume;
  View<const float> degree;
  VolumeUnit unit;
  double resolution;
  Offset total_volume;
  /// If it is given, a row joins only parts whose number is that of a row in its own fence, and the
  /// fence's volume stands for the total.
  View<const Node> fence{};
  View<const Offset> fence_volume{};
  /// Whether a row with most of its part's volume stays, so that no whole part joins another. A
  /// fragment still does.
  bool anchored = false;
  Fragments fragments{};
  std::uint32_t salt = 0;  ///< For ties.

  /// What the row pays for each unit of a part's volume.
  template <class M>
  [[nodiscard]] TGC_PORTABLE float rate(M m, Offset row) const {
    const Offset total = fence.size == 0 ? total_volume : m.load(fence_volume, m.load(fence, row));
    return static_cast<float>(resolution * static_cast<double>(m.load(volume, row)) /
                              (unit.per_weight * static_cast<double>(greater(total, Offset{1}))));
  }

  /// Sets the offer's other part to the best of a tally, at this rate.
  template <class M>
  TGC_PORTABLE void choose(M m, Offset row, float at_rate, Tally& tally, Offer& offer) const {
    float most = 0;
    tally.each([&](Node other, float weight) {
      if (offer.part >= 0 && weight < most) return;
      if (fence.size > 0 && m.load(fence, other) != m.load(fence, row)) return;
      const float gain = weight - at_rate * static_cast<float>(m.load(part_volume, other));
      const bool wins =
          gain == most ? scrambled(other ^ salt) > scrambled(offer.part ^ salt) : gain > most;
      if (offer.part >= 0 && !wins) return;
      most = gain;
      offer.part = other;
      offer.weight = weight;
    });
  }

  /// The part that the row moves to, or -1.
  template <class M>
  [[nodiscard]] TGC_PORTABLE Node judge(M m, Offset row, float at_rate, const Offer& offer) const {
    if (offer.part < 0) return -1;
    const Offset own = m.load(volume, row);
    const Offset rest = m.load(part_volume, m.load(part, row)) - own;
    const Offset theirs = m.load(part_volume, offer.part);
    const bool gains = offer.weight - offer.own > at_rate * static_cast<float>(theirs - rest);
    if (!anchored || own <= rest) return gains ? offer.part : -1;
    if (rest > 0 || offer.weight <= fragments.tie * unit.weight(own)) return -1;
    const float size = static_cast<float>(own) / static_cast<float>(theirs);
    const bool hangs = 2 * offer.weight >= m.load(degree, row);
    return (gains && size < fragments.minor) || (hangs && size < fragments.tiny) ? offer.part : -1;
  }
};

/// A row sleeps from its decision until a neighbour moves. A fixed one never wakes.
enum : std::uint8_t { kAsleep, kAwake, kFixed };

/// What the kernels of a turn share.
struct Moves {
  Rows rows;
  Turn turn;
  View<std::uint8_t> awake;
  View<Node> target;  ///< Of each row of the turn: its new part, or -1.
};

/// The offers of the segments of long rows.
struct SegmentOffers {
  View<Node> part;
  View<float> weights;  ///< The own part's, and then the other's.
};

/// Over a turn's strips. A short row decides, and a segment leaves an offer.
struct OfferMoves {
  Moves moves;
  bool segments;
  MoveRule rule;
  SegmentOffers offers;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Rows& rows = moves.rows;
    const Offset strip = moves.turn.strip(m, rows, segments, item);
    if (strip < 0) return;
    const Node row = row_of_strip(m, rows, strip);
    if (m.load(moves.awake, row) != kAwake) {
      if (!segments) m.store(moves.target, row, -1);
      return;
    }
    const Node own = m.load(rule.part, row);
    Tally tally;
    Offer offer;
    float all = 0;
    whole_strip(m, rows, strip).each(m, rows, [&](Node other, float weight) {
      const Node theirs = m.load(rule.part, other);
      all += weight;
      if (theirs == own) {
        offer.own += weight;
      } else {
        tally.add(theirs, weight);
      }
    });
    const float rate = all > 0 ? rule.rate(m, row) : 0;
    const float share = segments && all > 0 ? all / m.load(rule.degree, row) : 1;
    rule.choose(m, row, share * rate, tally, offer);
    if (segments) {
      m.store(offers.part, item, offer.part);
      m.store(offers.weights, 2 * item, offer.own);
      m.store(offers.weights, 2 * item + 1, offer.weight);
    } else {
      m.store(moves.awake, row, kAsleep);
      m.store(moves.target, row, rule.judge(m, row, rate, offer));
    }
  }
};

/// Over long rows: each decides from its segments' offers.
struct ChooseLongMoves {
  Moves moves;
  MoveRule rule;
  SegmentOffers offers;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset row = moves.turn.long_row(moves.rows.short_count + item);
    if (row < 0) return;
    if (m.load(moves.awake, row) != kAwake || m.load(rule.part, row) < 0) {
      return m.store(moves.target, row, -1);
    }
    Tally tally;
    Offer offer;
    each_segment(m, moves.rows, row, [&](Offset segment) {
      offer.own += m.load(offers.weights, 2 * segment);
      const Node other = m.load(offers.part, segment);
      if (other >= 0) tally.add(other, m.load(offers.weights, 2 * segment + 1));
    });
    const float rate = rule.rate(m, row);
    rule.choose(m, row, rate, tally, offer);
    m.store(moves.awake, row, kAsleep);
    m.store(moves.target, row, rule.judge(m, row, rate, offer));
  }
};

/// Over a turn's short rows, or else over long rows.
struct MakeMoves {
  Moves moves;
  bool long_rows;
  View<const Offset> volume;
  View<Node> part;
  View<Offset> part_volume;
  SpreadSum moved;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset row =
        long_rows ? moves.turn.long_row(moves.rows.short_count + item) : moves.turn.short_row(item);
    const Node to = row < 0 ? -1 : m.load(moves.target, row);
    if (to < 0) return;
    m.add(part_volume, m.load(part, row), -m.load(volume, row));
    m.add(part_volume, to, m.load(volume, row));
    m.store(part, row, to);
    moved.add(m, item, 1);
  }
};

/// Over a turn's strips: a row that has moved wakes its neighbours in other parts.
struct WakeNeighbours {
  Moves moves;
  bool segments;
  View<const Node> part;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset strip = moves.turn.strip(m, moves.rows, segments, item);
    const Node to = strip < 0 ? -1 : m.load(moves.target, row_of_strip(m, moves.rows, strip));
    if (to < 0) return;
    whole_strip(m, moves.rows, strip).each_entry(m, moves.rows, [&](Node other, Offset /*entry*/) {
      if (m.peek(moves.awake, other) == kAsleep && m.load(part, other) != to) {
        m.poke(moves.awake, other, kAwake);
      }
    });
  }
};

/// Wakes every row, or those of the open fences.
struct WakeRows {
  View<std::uint8_t> awake;
  View<const Node> fence{};
  View<const Node> open{};  ///< Empty, or of each fence.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const bool moves =
        open.size == 0 || (m.load(fence, row) >= 0 && m.load(open, m.load(fence, row)) != 0);
    m.store(awake, row, moves ? kAwake : kFixed);
  }
};

}  // namespace tgc
