// Gathers the rows of a graph into aggregates, and contracts it. The aggregates' roots are chosen
// as in Luby's algorithm ("A simple parallel algorithm for the maximal independent set problem",
// 1986), on the strong edges and with fixed ranks, so no result depends on the threads' order.
#pragma once

#include "kernels/body/mix.hpp"
#include "kernels/items/entries.hpp"
#include "kernels/items/numbers.hpp"
#include "kernels/ops/multigrid.hpp"

namespace tgc {

/// A row is a root unless a strong edge joins it to a root of higher rank. Ranks are scrambled
/// numbers, so a few passes decide every row.
struct ChooseRoots {
  enum : Node { kUndecided, kRoot, kFollower, kIsolated };
  /// Of the row's heaviest edge. An aggregate that spanned lighter ones would hide a bottleneck.
  static constexpr float kStrong = 0.3F;

  Rows rows;
  View<Node> state;
  View<Offset> pending;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.peek(state, row) != kUndecided) return;
    const EntryRange entries = whole_row(m, rows, row);
    float heaviest = 0;
    entries.each(m, rows,
                 [&](Node /*other*/, float weight) { heaviest = greater(heaviest, weight); });
    if (heaviest == 0) return m.poke(state, row, kIsolated);
    bool follows = false;
    bool waits = false;
    entries.each(m, rows, [&](Node other, float weight) {
      const bool counts = (weight >= kStrong * heaviest) & (scrambled(other) > scrambled(row));
      const Node theirs = m.peek(state, other);
      follows |= counts & (theirs == kRoot);
      waits |= counts & (theirs == kUndecided);
    });
    if (follows || !waits) return m.poke(state, row, follows ? kFollower : kRoot);
    m.raise(pending, 0, 1);
  }
};

/// Each follower joins the root to which it has the heaviest edge.
struct JoinRoots {
  Rows rows;
  View<const Node> state;
  View<Node> root;
  View<Offset> followed;  ///< Starts at 0.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(state, row);
    Node chosen = own == ChooseRoots::kRoot ? static_cast<Node>(row) : -1;
    if (own == ChooseRoots::kFollower) {
      float heaviest = 0;
      whole_row(m, rows, row).each(m, rows, [&](Node other, float weight) {
        const bool better = (m.load(state, other) == ChooseRoots::kRoot) & (weight > heaviest);
        heaviest = better ? weight : heaviest;
        chosen = better ? other : chosen;
      });
      m.poke(followed, chosen, 1);
    }
    m.store(root, row, chosen);
  }
};

/// A root that nothing follows joins its heaviest neighbour's aggregate, unless that is as lonely.
struct JoinLoneRoots {
  Rows rows;
  View<const Node> root;
  View<const Offset> followed;
  View<Node> final_root;
  View<Offset> leads;  ///< 1 for each row that is still a root.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    Node chosen = m.load(root, row);
    if (chosen == row && m.load(followed, row) == 0) {
      float heaviest = 0;
      Node theirs = -1;
      whole_row(m, rows, row).each(m, rows, [&](Node other, float weight) {
        if (weight <= heaviest) return;
        heaviest = weight;
        theirs = m.load(root, other);
      });
      if (theirs >= 0 && m.load(followed, theirs) != 0) chosen = theirs;
    }
    m.store(final_root, row, chosen);
    m.store(leads, row, chosen == row ? 1 : 0);
  }
};

/// Marks the numbers that some row has as its root.
struct MarkAggregates {
  View<const Node> root;
  View<Offset> leads;  ///< Starts at 0.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.load(root, row) >= 0) m.raise(leads, m.load(root, row), 1);
  }
};

/// Replaces each row's root with its aggregate's number, which is also its key for a sort.
struct NumberAggregates {
  View<const Offset> roots_before;
  View<Node> aggregate;
  View<std::uint32_t> keys;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node root = m.load(aggregate, row);
    const Node number = root < 0 ? -1 : static_cast<Node>(m.load(roots_before, root));
    m.store(aggregate, row, number);
    m.store(keys, row, static_cast<std::uint32_t>(number));
  }
};

/// Over aggregates, and one more: where each starts among the sorted keys.
struct FindAggregateStarts {
  View<const std::uint32_t> keys;
  View<Node> starts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset aggregate) const {
    const Offset start =
        first_not(keys.size, [&](Offset at) { return m.load(keys, at) < aggregate; });
    m.store(starts, aggregate, static_cast<Node>(start));
  }
};

/// Over the places of the sorted members: each one's entries.
struct MeasureMembers {
  Rows rows;
  View<const Node> members;
  View<Offset> entries;

  template <class M>
  TGC_PORTABLE void run(M m, Offset place) const {
    m.store(entries, place, whole_row(m, rows, m.load(members, place)).length());
  }
};

/// Over aggregates: the most entries that one has before its last member.
struct PeakEntries {
  Members members;
  View<const Offset> entries_before;  ///< Each place.
  View<Offset> most;

  template <class M>
  TGC_PORTABLE void run(M m, Offset aggregate) const {
    m.raise(most, 0,
            m.load(entries_before, m.load(members.end, aggregate) - 1) -
                m.load(entries_before, m.load(members.first, aggregate)));
  }
};

/// Over the places of the sorted members: cuts the aggregates after every `run_entries`. Each run's
/// root is its first member.
struct SplitAggregates {
  View<const Node> aggregate_of;
  Members members;
  View<const Offset> entries_before;
  Offset run_entries;
  View<Node> root;

  template <class M>
  TGC_PORTABLE void run(M m, Offset place) const {
    const Node row = m.load(members.rows, place);
    const Node aggregate = m.load(aggregate_of, row);
    if (aggregate < 0) return m.store(root, row, -1);
    const Offset from = m.load(entries_before, place) / run_entries * run_entries;
    const Offset first =
        first_not(place, [&](Offset at) { return m.load(entries_before, at) < from; });
    m.store(root, row,
            m.load(members.rows, greater(first, Offset{m.load(members.first, aggregate)})));
  }
};

/// Over aggregates: the size of the hash table that gathers an aggregate's neighbours.
struct SizeTables {
  /// Enough for most aggregates of a long graph, and a few cache lines.
  static constexpr Offset kUsualSlots = 32;
  /// A large table keeps some slots free, or its last searches would each cross most of it.
  static constexpr Offset kSpareOneIn = 8;
  /// The same where nearly every entry may be a new neighbour.
  static constexpr Offset kAmpleOneIn = 4;

  Rows rows;
  Members members;
  View<const Node> lengths;  ///< Empty, or from an earlier try: -1 where the table overflowed.
  View<Offset> slots;
  /// If it is given, every table has room at once, for up to this many neighbours.
  Offset most_neighbours = 0;

  template <class M>
  TGC_PORTABLE void run(M m, Offset aggregate) const {
    Offset entries = 0;
    for (Node place = m.load(members.first, aggregate); place < m.load(members.end, aggregate);
         ++place) {
      entries += whole_row(m, rows, m.load(members.rows, place)).length();
    }
    if (most_neighbours > 0) {
      const Offset most = lesser(entries, 2 * most_neighbours);
      return m.store(slots, aggregate, most + most / kAmpleOneIn);
    }
    const Offset roomy = entries > kSegmentEntries ? entries + entries / kSpareOneIn : entries;
    const bool overflowed = lengths.size > 0 && m.load(lengths, aggregate) < 0;
    m.store(slots, aggregate, overflowed ? roomy : lesser(entries, +kUsualSlots));
  }
};

/// The hash tables of all aggregates, end to end.
struct NeighbourTables {
  View<const Offset> start;
  View<Node> neighbour;  ///< -1 in a free slot.
  View<float> weight;
};

struct GatherNeighbours {
  Rows rows;
  Members members;
  View<const Node> aggregate_of;
  NeighbourTables tables;
  View<Node> lengths;
  View<Offset> overflowed;

  template <class M>
  TGC_PORTABLE void run(M m, Offset aggregate) const {
    const Offset first = m.load(tables.start, aggregate);
    const Offset size = m.load(tables.start, aggregate + 1) - first;
    for (Offset slot = 0; slot < size; ++slot) m.store(tables.neighbour, first + slot, -1);
    Node length = 0;
    const auto gather = [&](Node other, float weight) {
      const Node theirs = m.load(aggregate_of, other);
      if (theirs == aggregate || theirs < 0 || length < 0) return;
      Offset slot = static_cast<Offset>(std::uint64_t{scrambled(theirs)} * size >> 32U);
      for (Offset tries = 0; tries < size; ++tries, slot = slot + 1 == size ? 0 : slot + 1) {
        const Node held = m.load(tables.neighbour, first + slot);
        if (held >= 0 && held != theirs) continue;
        length += held < 0 ? 1 : 0;
        m.store(tables.neighbour, first + slot, theirs);
        return m.store(tables.weight, first + slot,
                       held < 0 ? weight : weight + m.load(tables.weight, first + slot));
      }
      length = -1;
    };
    const Node end = m.load(members.end, aggregate);
    for (Node place = m.load(members.first, aggregate); place < end && length >= 0; ++place) {
      whole_row(m, rows, m.load(members.rows, place)).each(m, rows, gather);
    }
    m.store(lengths, aggregate, length);
    if (length < 0) m.raise(overflowed, 0, 1);
  }
};

/// Over coarse rows.
struct WriteCoarseRows {
  EntrySink sink;
  View<const Node> aggregate_of_row;
  View<const Node> row_of_aggregate;
  NeighbourTables tables;
  View<const Node> starts;  ///< Of each aggregate's members.
  View<Node> first_member;
  View<Node> members_end;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node aggregate = m.load(aggregate_of_row, row);
    m.store(first_member, row, aggregate < 0 ? 0 : m.load(starts, aggregate));
    m.store(members_end, row, aggregate < 0 ? 0 : m.load(starts, aggregate + 1));
    sink.write(m, row, [&](auto put) {
      if (aggregate < 0) return;
      const Offset last = m.load(tables.start, aggregate + 1);
      for (Offset slot = m.load(tables.start, aggregate); slot < last; ++slot) {
        const Node other = m.load(tables.neighbour, slot);
        if (other >= 0) put(m.load(row_of_aggregate, other), m.load(tables.weight, slot));
      }
    });
  }
};

/// Over coarse rows: the sum of the members' values, or with no values their number.
struct SumMembers {
  Members members;
  View<const float> values;
  View<float> sums;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    float sum = 0;
    for (Node place = m.load(members.first, row); place < m.load(members.end, row); ++place) {
      sum += values.size == 0 ? 1 : m.load(values, m.load(members.rows, place));
    }
    m.store(sums, row, sum);
  }
};

}  // namespace tgc
