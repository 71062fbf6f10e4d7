// Grows a one-class set around each row of a small, coarse graph, and keeps its best sweep cut.
#pragma once

#include "kernels/body/mix.hpp"
#include "kernels/items/numbers.hpp"
#include "kernels/items/parts.hpp"

namespace tgc {

/// The strongest ties of each seed, in runs of kMost. Sets grow along these alone, so that a hub
/// costs no more than any other member.
struct Ties {
  static constexpr int kMost = 32;

  View<Node> row;  ///< -1 after the last.
  View<float> weight;
};

/// Over rows. A tie is *open* unless it is a clear bottleneck: a cut of the two rows' union that is
/// far sparser than any within them.
struct FindOpenTies {
  Rows rows;
  View<const Offset> volume;
  VolumeUnit unit;
  View<const float> bottleneck;  ///< Of each row: the normalized cut that is clear for it.
  View<const Offset> place;      ///< Empty, or of each row's ties.
  Ties ties;
  View<Offset> open;  ///< Without places, 1 for each row that has an open tie, and else 0.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const bool keeps = place.size > 0;
    if (keeps && m.load(place, row + 1) == m.load(place, row)) return;
    const Offset first = keeps ? m.load(place, row) * Ties::kMost : 0;
    int count = 0;
    whole_row(m, rows, row).each(m, rows, [&](Node other, float weight) {
      const float pull = weight / unit.weight(m.load(volume, other));
      const float cut = pull + weight / unit.weight(m.load(volume, row));
      if (!(cut > lesser(m.load(bottleneck, row), m.load(bottleneck, other)))) return;
      if (keeps) insert(m, first, count, other, weight);
      count = lesser(count + 1, +Ties::kMost);
    });
    if (!keeps) return m.store(open, row, count > 0 ? 1 : 0);
    if (count < Ties::kMost) m.store(ties.row, first + count, -1);
  }

 private:
  /// Keeps a row's `count` ties in falling order of weight.
  template <class M>
  TGC_PORTABLE void insert(M m, Offset first, int count, Node other, float weight) const {
    int at = count;
    for (; at > 0 && m.load(ties.weight, first + at - 1) < weight; --at) {
      if (at == Ties::kMost) continue;
      m.store(ties.row, first + at, m.load(ties.row, first + at - 1));
      m.store(ties.weight, first + at, m.load(ties.weight, first + at - 1));
    }
    if (at == Ties::kMost) return;
    m.store(ties.row, first + at, other);
    m.store(ties.weight, first + at, weight);
  }
};

/// What a set costs. With a balance it is the normalized cut, and otherwise
/// (conductance + floor) * exp(growth * share of the volume).
struct SetCost {
  float total_volume;
  float floor;
  float growth;  ///< 0 with a balance.

  [[nodiscard]] TGC_PORTABLE float operator()(float cut, float volume) const {
    const float share = volume / total_volume;
    const float conductance = greater(cut, 0.0F) / volume;
    if (growth > 0) return (conductance + floor) * exponential(growth * share);
    return share < 1 ? conductance / (1 - share) : 2;
  }
};

/// Over a batch of seeds. A set takes in the row that has the greatest share of its volume tied to
/// the set, again and again, and ends as the cheapest set on that way.
struct GrowSeedSets {
  /// The most rows in a set.
  static constexpr int kMostMembers = 32;
  /// The hash table of a set's members and their neighbours.
  static constexpr int kSlots = 256;
  static constexpr int kProbes = 16;

  View<const Node> seeds;
  View<const Offset> place;
  Ties ties;
  View<const float> degree;
  View<const Offset> volume;
  View<const Offset> nodes;
  VolumeUnit unit;
  SetCost cost;
  Offset cap;
  View<Node> slot_row;    ///< Scratch. A slot of all seeds lies side by side.
  View<float> slot_link;  ///< The weight to the set; negative for a row that cannot join it.
  View<Node> members;     ///< In runs of kMostMembers, the seed first.
  View<Node> lengths;
  View<float> cuts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    for (int slot = 0; slot < kSlots; ++slot) m.store(slot_row, at(item, slot), -1);
    Offset next = link(m, item, m.load(seeds, item), 0);
    float cut = 0;
    Offset held_volume = 0;
    Offset held_nodes = 0;
    float least = 0;
    for (int length = 1; next >= 0; ++length) {
      const Node row = m.load(slot_row, next);
      cut += m.load(degree, row) - 2 * m.load(slot_link, next);
      held_volume += m.load(volume, row);
      held_nodes += m.load(nodes, row);
      m.store(slot_link, next, -1);
      m.store(members, item * kMostMembers + length - 1, row);
      if (const float value = cost(cut, unit.weight(held_volume)); length == 1 || value < least) {
        least = value;
        m.store(lengths, item, length);
        m.store(cuts, item, greater(cut, 0.0F));
      }
      if (length == kMostMembers) return;
      const Offset first = m.load(place, row) * Ties::kMost;
      const Offset end = m.load(place, row + 1) * Ties::kMost;
      for (Offset tie = first; tie < end && m.load(ties.row, tie) >= 0; ++tie) {
        link(m, item, m.load(ties.row, tie), m.load(ties.weight, tie));
      }
      next = closest(m, item, cap - held_nodes);
    }
  }

 private:
  [[nodiscard]] TGC_PORTABLE Offset at(Offset item, int slot) const {
    return (item / kSliceWidth * kSlots + slot) * kSliceWidth + item % kSliceWidth;
  }

  /// Returns the row's slot, or -1 if the table has no room for it.
  template <class M>
  TGC_PORTABLE Offset link(M m, Offset item, Node row, float weight) const {
    for (int probe = 0; probe < kProbes; ++probe) {
      const Offset slot = at(item, static_cast<int>((scrambled(row) + probe) % kSlots));
      const Node held = m.load(slot_row, slot);
      if (held >= 0 && held != row) continue;
      const float before = held < 0 ? 0 : m.load(slot_link, slot);
      m.store(slot_row, slot, row);
      m.store(slot_link, slot, before < 0 ? before : before + weight);
      return slot;
    }
    return -1;
  }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Offset closest(M m, Offset item, Offset room) const {
    Offset best = -1;
    float most = 0;
    for (int index = 0; index < kSlots; ++index) {
      const Offset slot = at(item, index);
      const Node row = m.load(slot_row, slot);
      if (row < 0) continue;
      const float pull = m.load(slot_link, slot) / static_cast<float>(m.load(volume, row));
      if (pull <= most || m.load(nodes, row) > room) continue;
      most = pull;
      best = slot;
    }
    return best;
  }
};

}  // namespace tgc
