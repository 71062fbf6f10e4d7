// A cut's residual network in whole units: how it is loaded from the first-order iterate, how its
// open nodes become a network of their own, and how that one's flows are lifted back.
#pragma once

#include <cstdint>

#include "kernels/items/entries.hpp"
#include "kernels/items/work_lists.hpp"

namespace tgc {

/// The place of the lowest 1. There must be one.
TGC_PORTABLE int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Compressed rows, in which each edge is two arcs whose flows are exact negatives.
///
/// Each node has a side, which is the sign of its level. Every arc from side 1 to side -1 is full.
/// An excess on side -1, or a deficit on side 1, is *stray*. The nodes that have the other kind are
/// *outlets*, and a level counts from 1 the arcs within the side by which a stray amount could get
/// to one. A node with no such path is *open*.
struct Residual {
  static constexpr Node kOpen = Node{1} << 30;

  View<const Offset> start;
  View<const Node> key;  ///< Each row is sorted by the keys of its heads.
  View<Node> head;
  View<Amount> capacity;  ///< One for all arcs, or one for each.
  View<Amount> flow;
  View<Amount> cost;
  View<Amount> excess;  ///< The cost less the net flow out.
  View<Node> level;
  /// 0 only if no arc into the node is closed to a stray amount. Most are 0, which spares a search
  /// the flows.
  View<std::uint8_t> tight;

  [[nodiscard]] TGC_PORTABLE Offset nodes() const { return level.size; }
  TGC_PORTABLE static int side_of(Node signed_level) { return signed_level > 0 ? 1 : -1; }

  template <class M>
  [[nodiscard]] TGC_PORTABLE bool is_open(M m, Offset node) const {
    return magnitude(m.load(level, node)) == kOpen;
  }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Amount capacity_of(M m, Offset arc) const {
    return m.load(capacity, capacity.size == 1 ? 0 : arc);
  }

  /// What can still be sent along an arc (`direction` 1) or against it (-1).
  template <class M>
  [[nodiscard]] TGC_PORTABLE Amount room(M m, Offset arc, int direction) const {
    return capacity_of(m, arc) - direction * m.load(flow, arc);
  }

  /// Calls `visit(arc, head)` for the arcs whose heads are `wanted`, until it returns false, and
  /// returns how many arcs it tested. It tests a block ahead of its visits and without branches, so
  /// the loads of the tests overlap.
  template <class M, class Wanted, class Visit>
  TGC_PORTABLE Offset visit_arcs(M m, Node node, Wanted wanted, Visit visit) const {
    constexpr Offset kBlock = 32;
    const Offset begin = m.load(start, node);
    const Offset end = m.load(start, node + 1);
    for (Offset first = begin; first < end; first += kBlock) {
      const Offset last = lesser(first + kBlock, end);
      std::uint32_t chosen = 0;
      TGC_GPU_UNROLL(4)
      for (Offset arc = last - 1; arc >= first; --arc) {
        chosen = 2 * chosen + (wanted(m.load(head, arc)) ? 1U : 0U);
      }
      for (; chosen != 0; chosen &= chosen - 1) {
        const Offset arc = first + lowest_bit(chosen);
        if (!visit(arc, m.load(head, arc))) return last - begin;
      }
    }
    return end - begin;
  }

  /// The arc from `tail` to `target`, which must exist.
  template <class M>
  [[nodiscard]] TGC_PORTABLE Offset find_arc(M m, Node tail, Node target) const {
    constexpr Offset kShortRun = 32;
    Offset first = m.load(start, tail);
    for (Offset last = m.load(start, tail + 1); last - first > kShortRun;) {
      const Offset middle = first + (last - first) / 2;
      if (m.load(key, m.load(head, middle)) <= m.load(key, target)) {
        first = middle;
      } else {
        last = middle;
      }
    }
    while (m.load(head, first) != target) ++first;
    return first;
  }

  /// Hints that the rows of a list are about to be read, from `index` on.
  template <class M>
  TGC_PORTABLE void expect_rows(M m, const ListReader& list, Offset index, bool with_flows) const {
    constexpr Offset kAhead = 4;
    constexpr Offset kLineOfHeads = 16;
    if (index + 2 * kAhead >= list.size()) return;
    m.expect(start, list.at(m, index + 2 * kAhead));
    const Offset arc = m.load(start, list.at(m, index + kAhead));
    m.expect(head, arc);
    m.expect(head, lesser(arc + kLineOfHeads, head.size));
    if (!with_flows) return;
    for (int line = 0; line < 2; ++line) {
      const Offset place = lesser(arc + line * kLineOfHeads / 2, head.size);
      m.expect(flow, place);
      if (capacity.size > 1) m.expect(capacity, place);
    }
  }
};

/// Adds as unsigned numbers do. A sum over a row may overflow on its way to a total that fits.
TGC_PORTABLE Amount wrapping_sum(Amount one, Amount other) {
  return static_cast<Amount>(static_cast<std::uint64_t>(one) + static_cast<std::uint64_t>(other));
}

/// Over the strips of the iteration's rows. Sets the heads, the sides and the flows, fills the arcs
/// between the sides, and takes the flows from the excesses. Those start as the costs, and no node
/// as tight.
struct LoadIterate {
  /// The net flows out are summed in these units, up to a ceiling, to tell whether they fit.
  static constexpr double kLoadUnit = 0x1p28;
  static constexpr double kMostLoad = 0x1p35;

  ItemShares shares;
  Rows rows;
  View<const Node> node_of_row;  ///< Empty if the rows are the nodes; -1 for padding.
  View<const float> fills;       ///< Empty for no flow.
  View<const float> values;
  float threshold;
  float least_fill;  ///< Smaller ones count as 0.
  Residual net;
  View<Offset> load;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    Offset total = 0;
    shares.each(item, strips_of(rows), [&](Offset strip) {
      const double units = lesser(magnitude(load_strip(m, strip)) / kLoadUnit, kMostLoad);
      total = lesser(total + static_cast<Offset>(units), static_cast<Offset>(kMostLoad));
    });
    if (total > 0) m.add(load, 0, total);
  }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Node node_of(M m, Node row) const {
    return node_of_row.size == 0 ? row : m.load(node_of_row, row);
  }

  /// Returns the strip's net flow out, roughly.
  template <class M>
  [[nodiscard]] TGC_PORTABLE double load_strip(M m, Offset strip) const {
    const EntryRange entries = whole_strip(m, rows, strip);
    const Node node = node_of(m, entries.row);
    if (node < 0) return 0;
    const Offset skipped = entries.first - whole_row(m, rows, entries.row).first;
    const bool positive = m.load(values, entries.row) > threshold;
    const int side = positive ? 1 : -1;
    if (skipped == 0) m.store(net.level, node, side * Residual::kOpen);
    Offset arc = m.load(net.start, node) + skipped;
    Amount outflow = 0;
    double rough = 0;
    bool tight = false;
    entries.each_entry(m, rows, [&](Node other, Offset entry) {
      const Amount capacity = net.capacity_of(m, arc);
      const float given = fills.size == 0 ? 0 : clip_unit(m.load(fills, entry));
      const float fill = magnitude(given) >= least_fill ? given : 0;
      const bool across = (m.load(values, other) > threshold) != positive;
      // A capacity has 48 significant bits, so a double holds it exactly.
      const double real = static_cast<double>(capacity) * (across ? side : double{fill});
      const auto flow = static_cast<Amount>(real);
      m.store(net.head, arc, node_of(m, other));
      m.store(net.flow, arc++, flow);
      outflow = wrapping_sum(outflow, -flow);
      rough += real;
      tight |= magnitude(flow) == capacity;
    });
    if (tight) m.poke(net.tight, node, 1);
    if (outflow != 0) m.add(net.excess, node, outflow);
    return rough;
  }
};

/// Puts every open node on one side. No arc from side 1 to side -1 gains room by that.
struct TurnOpenNodes {
  Residual net;
  int side;

  template <class M>
  TGC_PORTABLE void run(M m, Offset node) const {
    if (!net.is_open(m, node)) return;
    m.store(net.level, node, side * Residual::kOpen);
    m.store(net.tight, node, 1);
  }
};

/// Over the nodes and one more: 1 for an open node, and the number of its open neighbours.
struct CountOpenArcs {
  Residual net;
  View<Offset> nodes;
  View<Offset> arcs;

  template <class M>
  TGC_PORTABLE void run(M m, Offset node) const {
    const bool open = node < net.nodes() && net.is_open(m, node);
    Offset count = 0;
    if (open) {
      const Offset end = m.load(net.start, node + 1);
      for (Offset arc = m.load(net.start, node); arc < end; ++arc) {
        count += net.is_open(m, m.load(net.head, arc)) ? 1 : 0;
      }
    }
    m.store(nodes, node, open ? 1 : 0);
    m.store(arcs, node, count);
  }
};

/// Over the nodes and one more, after a scan of those counts. The fixed nodes are contracted into
/// the source and the sink, so the flows to them become part of the costs.
struct WriteRemainder {
  Residual net;
  View<const Offset> nodes_before;
  View<const Offset> arcs_before;
  Residual rest;
  View<Offset> start;
  View<Node> key;
  View<Node> origin;

  template <class M>
  TGC_PORTABLE void run(M m, Offset node) const {
    if (node < net.nodes() && !net.is_open(m, node)) return;
    const Offset own = m.load(nodes_before, node);
    Offset kept = m.load(arcs_before, node);
    m.store(start, own, kept);
    if (node == net.nodes()) return;
    Amount cost = m.load(net.excess, node);
    m.store(origin, own, static_cast<Node>(node));
    m.store(key, own, m.load(net.key, node));
    m.store(rest.level, own, m.load(net.level, node));
    m.store(rest.tight, own, 1);
    m.store(rest.excess, own, cost);
    const Offset end = m.load(net.start, node + 1);
    for (Offset arc = m.load(net.start, node); arc < end; ++arc) {
      const Node head = m.load(net.head, arc);
      if (!net.is_open(m, head)) continue;
      cost = wrapping_sum(cost, m.load(net.flow, arc));
      m.store(rest.head, kept, static_cast<Node>(m.load(nodes_before, head)));
      m.store(rest.capacity, kept, net.capacity_of(m, arc));
      m.store(rest.flow, kept++, m.load(net.flow, arc));
    }
    m.store(rest.cost, own, cost);
  }
};

/// Over a remainder's nodes. Its rows are the network's with some arcs left out.
struct LiftRemainder {
  Residual rest;
  View<const Node> origin;
  Residual net;

  template <class M>
  TGC_PORTABLE void run(M m, Offset own) const {
    const Node node = m.load(origin, own);
    m.store(net.level, node, m.load(rest.level, own));
    m.store(net.tight, node, 1);
    m.store(net.excess, node, m.load(rest.excess, own));
    Offset arc = m.load(net.start, node);
    const Offset end = m.load(rest.start, own + 1);
    for (Offset kept = m.load(rest.start, own); kept < end; ++kept) {
      const Node head = m.load(origin, m.load(rest.head, kept));
      while (m.load(net.head, arc) != head) ++arc;
      m.store(net.flow, arc, m.load(rest.flow, kept));
    }
  }
};

struct MeasureArcRows {
  View<const Offset> start;
  View<Node> lengths;

  template <class M>
  TGC_PORTABLE void run(M m, Offset node) const {
    m.store(lengths, node, static_cast<Node>(m.load(start, node + 1) - m.load(start, node)));
  }
};

/// Over the rows of a layout of the network: its problem, as the first-order method takes it.
struct WriteArcRows {
  /// Puts any amount well within the range of a float, and of FixedSums.
  static constexpr double kUnit = 0x1p-30;

  Residual net;
  View<const Node> node_of_row;
  View<const Node> row_of_node;
  EntrySink sink;
  View<double> costs;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node node = m.load(node_of_row, row);
    m.store(costs, row, node < 0 ? 0 : kUnit * static_cast<double>(m.load(net.cost, node)));
    sink.write(m, row, [&](auto put) {
      if (node < 0) return;
      const Offset end = m.load(net.start, node + 1);
      for (Offset arc = m.load(net.start, node); arc < end; ++arc) {
        put(m.load(row_of_node, m.load(net.head, arc)),
            static_cast<float>(kUnit * static_cast<double>(net.capacity_of(m, arc))));
      }
    });
  }
};

}  // namespace tgc
