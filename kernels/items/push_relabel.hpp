// Synchronous push-relabel (Goldberg and Tarjan, 1988, "A new approach to the maximum-flow
// problem"), on both sides of a cut at once. A round reads the levels and amounts that the last one
// left, so its result does not depend on the order of the nodes. Exact levels come from a
// breadth-first search that changes direction (Beamer, Asanovic and Patterson, 2012,
// "Direction-optimizing breadth-first search").
#pragma once

#include "kernels/items/residual.hpp"

namespace tgc {

/// The places of the figures that the kernels keep on the device.
struct DrainFigure {
  /// A round reads one size, counts up the next, and clears the third.
  static constexpr int kTurns = 3;
  static constexpr int kListSizes = 2 * WorkList::kSizeStride;
  enum : int {
    kSizes = 0,
    kReached =
        kSizes + kTurns * kListSizes,  ///< For each turn, the nodes of the search's earlier levels.
    kDepth = kReached + kTurns,        ///< The search's last level.
    kVisits,                           ///< To arcs, by the pushes.
    kStrayExcess,
    kStrayDeficit,
    kCancelled,  ///< The magnitudes of the costs less those of the excesses.
    kOpenNodes,
    kOpenArcs,  ///< All arcs out of those.
    kCount
  };
};

/// What one round works on.
struct DrainRound {
  ItemShares shares;
  Residual net;
  View<Offset> figures;
  int turn;
  WorkList listed;
  WorkList next;
  Trays trays;

  template <class M>
  TGC_PORTABLE void clear_spare_size(M m) const {
    const int spare = DrainFigure::kListSizes * ((turn + 2) % DrainFigure::kTurns);
    m.store(figures, DrainFigure::kSizes + spare, 0);
    m.store(figures, DrainFigure::kSizes + spare + WorkList::kSizeStride, 0);
  }
  template <class M>
  TGC_PORTABLE void count(M m, int figure, Offset amount) const {
    if (amount != 0) m.add(figures, figure, amount);
  }
};

/// Starts a search from the outlets, and sums the stray amounts.
struct ListOutlets {
  DrainRound round;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Residual& net = round.net;
    Appender outlets(round.next, round.trays, item);
    Amount excesses = 0;
    Amount deficits = 0;
    Amount cancelled = 0;
    round.shares.each(item, net.nodes(), [&](Offset node) {
      const int side = Residual::side_of(m.load(net.level, node));
      const Amount excess = m.load(net.excess, node);
      cancelled += magnitude(m.load(net.cost, node)) - magnitude(excess);
      excesses += side < 0 ? greater(excess, Amount{0}) : 0;
      deficits += side > 0 ? greater(-excess, Amount{0}) : 0;
      m.store(net.level, node, side * excess > 0 ? side : side * Residual::kOpen);
      if (side * excess > 0) outlets.add(m, static_cast<Node>(node));
    });
    outlets.flush(m);
    round.count(m, DrainFigure::kStrayExcess, excesses);
    round.count(m, DrainFigure::kStrayDeficit, deficits);
    round.count(m, DrainFigure::kCancelled, cancelled);
  }
};

/// Finds the next level of the search.
struct SpreadLevel {
  /// The open nodes look for the frontier when it holds one in so many of all nodes, and one for
  /// so many of theirs. Most then stop after a few arcs.
  static constexpr Offset kOfAll = 64;
  static constexpr Offset kOfOpen = 12;

  DrainRound round;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const ListReader listed(m, round.listed);
    const Offset size = listed.size();
    const Offset reached = m.load(round.figures, DrainFigure::kReached + round.turn) + size;
    const Offset open = round.net.nodes() - reached;
    const Node depth = size == 0 ? 0 : magnitude(m.peek(round.net.level, listed.at(m, 0)));
    if (item == 0) {
      round.clear_spare_size(m);
      const int next_turn = (round.turn + 1) % DrainFigure::kTurns;
      m.store(round.figures, DrainFigure::kReached + next_turn, reached);
      if (size > 0) m.store(round.figures, DrainFigure::kDepth, depth);
    }
    if (size == 0 || open == 0) return;
    Appender found(round.next, round.trays, item);
    if (size * kOfAll > round.net.nodes() && size * kOfOpen > open) {
      round.shares.each(item, round.net.nodes(), [&](Offset node) {
        look_for_frontier(m, static_cast<Node>(node), depth, found);
      });
    } else {
      round.shares.each(item, size, [&](Offset index) {
        if (!round.shares.interleaved) round.net.expect_rows(m, listed, index, false);
        claim_neighbours(m, listed.at(m, index), found);
      });
    }
    found.flush(m);
  }

  template <class M>
  TGC_PORTABLE void look_for_frontier(M m, Node node, Node depth, Appender& found) const {
    const Residual& net = round.net;
    const Node level = m.peek(net.level, node);
    if (magnitude(level) != Residual::kOpen) return;
    const int side = Residual::side_of(level);
    const Offset end = m.load(net.start, node + 1);
    for (Offset arc = m.load(net.start, node); arc < end; ++arc) {
      const Node head = m.load(net.head, arc);
      if (m.peek(net.level, head) != side * depth) continue;
      if (m.load(net.tight, head) != 0 && net.room(m, arc, -side) == 0) continue;
      m.poke(net.level, node, side * (depth + 1));
      return found.add(m, node);
    }
  }

  template <class M>
  TGC_PORTABLE void claim_neighbours(M m, Node node, Appender& found) const {
    const Residual& net = round.net;
    const Node level = m.peek(net.level, node);
    const int side = Residual::side_of(level);
    const Node open = side * Residual::kOpen;
    const auto is_open = [&](Node head) { return m.peek(net.level, head) == open; };
    const bool tight = m.load(net.tight, node) != 0;
    net.visit_arcs(m, node, is_open, [&](Offset arc, Node head) {
      if (tight && net.room(m, arc, side) == 0) return true;
      if (m.swap_if(net.level, head, open, level + side) == open) found.add(m, head);
      return true;
    });
  }
};

/// After a search: lists the nodes whose stray amounts can move, and counts the open ones.
struct ListStrays {
  DrainRound round;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Residual& net = round.net;
    Appender strays(round.next, round.trays, item);
    Offset nodes = 0;
    Offset arcs = 0;
    round.shares.each(item, net.nodes(), [&](Offset node) {
      const Node level = m.load(net.level, node);
      if (magnitude(level) == Residual::kOpen) {
        ++nodes;
        arcs += m.load(net.start, node + 1) - m.load(net.start, node);
      } else if (Residual::side_of(level) * m.load(net.excess, node) < 0) {
        strays.add(m, static_cast<Node>(node));
      }
    });
    strays.flush(m);
    round.count(m, DrainFigure::kOpenNodes, nodes);
    round.count(m, DrainFigure::kOpenArcs, arcs);
  }
};

/// Each listed node pushes its stray amount one level down, and proposes to rise a level if some is
/// left. The nodes that then hold one are listed for the next round.
struct PushStrays {
  /// An amount that is shut in would climb for ever. So one that gets this far above the search's
  /// depth waits for the next search.
  static constexpr Offset kCeilingFactor = 2;
  static constexpr Offset kCeilingMargin = 8;
  /// What taking up a node costs, in visits to arcs.
  static constexpr Offset kNodeVisits = 4;

  DrainRound round;
  View<const Amount> held;  ///< For each place in the list, the excess as the round began.
  View<Node> proposed;      ///< Likewise; 0 for no change.

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    if (item == 0) round.clear_spare_size(m);
    const ListReader listed(m, round.listed);
    const Offset size = listed.size();
    if (size == 0) return;
    const Offset ceiling =
        kCeilingFactor * m.load(round.figures, DrainFigure::kDepth) + kCeilingMargin;
    Appender touched(round.next, round.trays, item);
    Offset visits = 0;
    round.shares.each(item, size, [&](Offset index) {
      if (!round.shares.interleaved) round.net.expect_rows(m, listed, index, true);
      const Node node = listed.at(m, index);
      const Node level = m.load(round.net.level, node);
      const Amount stray = -Residual::side_of(level) * m.load(held, index);
      const bool active = magnitude(level) <= ceiling;
      m.store(proposed, index, active ? discharge(m, node, level, stray, touched, visits) : 0);
    });
    touched.flush(m);
    round.count(m, DrainFigure::kVisits, visits);
  }

  template <class M>
  TGC_PORTABLE Node discharge(M m, Node node, Node level, Amount stray, Appender& touched,
                              Offset& visits) const {
    const Residual& net = round.net;
    const int side = Residual::side_of(level);
    Amount left = stray;
    const auto is_below = [&](Node head) { return m.load(net.level, head) == level - side; };
    // Only the higher end of an edge reads or writes its flows in this round.
    visits += kNodeVisits + net.visit_arcs(m, node, is_below, [&](Offset arc, Node head) {
      const Amount room = net.room(m, arc, -side);
      const Amount amount = lesser(left, room);
      if (amount == 0) return true;
      m.expect(net.excess, head);
      const Amount flow = m.load(net.flow, arc) - side * amount;
      m.store(net.flow, arc, flow);
      m.store(net.flow, net.find_arc(m, head, node), -flow);
      if (amount == room) m.poke(net.tight, head, 1);
      const Amount had = -side * m.reserve(net.excess, head, -side * amount);
      if (had <= 0 && had + amount > 0) touched.add(m, head);
      left -= amount;
      return left > 0;
    });
    // Whoever makes a node's amount stray lists it, and so does a node whose own stays so.
    const Amount sent = stray - left;
    if (sent == 0 || -side * m.reserve(net.excess, node, side * sent) > sent) touched.add(m, node);
    return left == 0 ? 0 : level + side;
  }
};

/// Ends a round of pushes: the proposed levels hold, and the next list's amounts are noted.
struct EndPushes {
  DrainRound round;
  View<const Node> proposed;
  View<Amount> held;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const ListReader listed(m, round.listed);
    round.shares.each(item, listed.size(), [&](Offset index) {
      const Node level = m.load(proposed, index);
      if (level != 0) m.store(round.net.level, listed.at(m, index), level);
    });
    const ListReader next(m, round.next);
    round.shares.each(item, next.size(), [&](Offset index) {
      const Node node = next.at(m, index);
      m.store(held, index, m.load(round.net.excess, node));
    });
  }
};

}  // namespace tgc
