// The kernels that carry an earlier labelling over to a graph and labels that have changed. A row's
// *strength* is its confidence on a scale from 0, for a guess, to 1.
#pragma once

#include <array>

#include "kernels/items/diffusion.hpp"
#include "kernels/items/shared_lanes.hpp"

namespace tgc {

struct Strength {
  float guess;  ///< One over the number of classes.

  [[nodiscard]] TGC_PORTABLE float of(float confidence) const {
    return greater((confidence - guess) / (1 - guess), 0.0F);
  }
  [[nodiscard]] TGC_PORTABLE float confidence(float strength) const {
    return guess + (1 - guess) * strength;
  }
};

/// Gives a row its earlier class back, where the new one leads that by little.
struct KeepEarlier {
  StateView state;
  View<const Node> earlier;
  float inertia;
  View<Node> labels;
  View<float> scores;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node before = m.load(earlier, row);
    if (before < 0 || !state.movable(m, row) || !state.has_score(m, row, before)) return;
    const auto own_scores = state.row_scores(m, scores, row);
    const Choice top = own_scores.best();
    const int lane = before % state.lanes;
    const float behind = top.score - own_scores.score(lane);
    if (lane == top.lane || behind >= inertia) return;
    own_scores.set(lane, top.score + (inertia - behind) / 4);
    m.store(labels, row, before);
  }
};

/// Turns the earlier labels into the first ones of a rerun. What the given labels and the
/// connections decide overrules them, and a row that is left open gets -1.
struct ResumeLabels {
  StateView state;
  View<const Node> given;
  View<const Node> decided;  ///< The state's first labels. Empty if features may overrule those.
  float usual;               ///< The confidence of a label that is decided anew.
  View<Node> labels;
  View<float> confidence;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node before = m.load(labels, row);
    if (m.load(given, row) >= 0) {
      m.store(confidence, row, 1);
      return m.store(labels, row, m.load(given, row));
    }
    if (decided.size == 0) return;
    if (state.contested(m, row)) {
      const Offset slot = Offset{m.load(state.component, row)} * state.lanes + before % state.lanes;
      if (before >= 0 && m.load(state.slot_class, slot) < 0) m.store(labels, row, -1);
      return;
    }
    if (m.load(decided, row) == before) return;
    m.store(labels, row, m.load(decided, row));
    m.store(confidence, row, usual);
  }
};

/// An open row takes the class with the most weight among its neighbours, each counted by its
/// strength. Another row does so only if that class has `margin` more of its weight than its own.
struct FollowNeighbours {
  /// The lanes whose votes one pass adds up, which a GPU thread can keep in registers.
  static constexpr int kAtOnce = 8;
  /// So that a neighbour who only guesses still speaks for an open row.
  static constexpr float kLeastStrength = 0.01F;
  /// A row is less sure than the neighbours that it follows.
  static constexpr float kTrust = 0.9F;

  StateView state;
  Rows rows;
  View<const Node> given;
  Strength strength;
  float margin;
  bool shares_lanes;
  View<const Node> labels;
  View<const float> confidence;
  View<Node> next_labels;
  View<float> next_confidence;
  View<Offset> outvoted;  ///< Counts the rows that leave each class.
  View<Offset> filled;    ///< Raised if an open row takes a class.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(labels, row);
    m.store(next_labels, row, own);
    m.store(next_confidence, row, m.load(confidence, row));
    if (!state.contested(m, row) || m.load(given, row) >= 0) return;
    if (own >= 0 && (margin >= 1 || !may_be_outvoted(m, row, own))) return;

    float total = 0;
    float for_own = 0;
    float for_others = 0;
    each_voter(m, row, [&](Node label, float weight, float vote) {
      total += weight;
      for_own += label == own ? vote : 0;
      for_others += label == own ? 0 : vote;
    });
    const float needed = for_own + (own < 0 ? 0 : margin * total);
    if (for_others <= needed) return;
    const Choice rival = best_rival(m, row, own);
    if (rival.score <= needed) return;
    const int best = rival.lane;
    MajorityVote in_lane{best};
    if (shares_lanes) {
      in_lane.leader = -1;
      each_voter(m, row, [&](Node label, float /*weight*/, float vote) {
        if (label != own && label % state.lanes == best) in_lane.cast(label, vote);
      });
    }
    m.store(next_labels, row, in_lane.leader);
    m.store(next_confidence, row, strength.confidence(kTrust * (rival.score - for_own) / total));
    if (own >= 0) return m.add(outvoted, own, 1);
    m.raise(filled, 0, 1);
  }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Choice best_rival(M m, Offset row, Node own) const {
    Choice top;
    for (int first = 0; first < state.lanes; first += kAtOnce) {
      std::array<float, kAtOnce> votes{};
      each_voter(m, row, [&](Node label, float /*weight*/, float vote) {
        const int place = label == own ? -1 : label % state.lanes - first;
        TGC_UNROLL(8)
        for (int k = 0; k < kAtOnce; ++k) votes[k] += k == place ? vote : 0;
      });
      TGC_UNROLL(8)
      for (int k = 0; k < kAtOnce; ++k) {
        if (votes[k] > top.score) top = {first + k, votes[k]};
      }
    }
    return top;
  }

  /// Reads the labels alone, which settles nearly every row.
  template <class M>
  [[nodiscard]] TGC_PORTABLE bool may_be_outvoted(M m, Offset row, Node own) const {
    float total = 0;
    float foreign = 0;
    whole_row(m, rows, row).each(m, rows, [&](Node other, float weight) {
      const Node label = m.load(labels, other);
      total += label >= 0 ? weight : 0;
      foreign += label >= 0 && label != own ? weight : 0;
    });
    return foreign > margin * total;
  }

  template <class M, class Use>
  TGC_PORTABLE void each_voter(M m, Offset row, Use use) const {
    whole_row(m, rows, row).each(m, rows, [&](Node other, float weight) {
      const Node label = m.load(labels, other);
      if (label < 0) return;
      use(label, weight, weight * greater(strength.of(m.load(confidence, other)), +kLeastStrength));
    });
  }
};

/// A row that is still open takes the state's label, which is its nearest given one, as a guess.
struct CloseOpenRows {
  View<const Node> nearest;
  float guess;
  View<Node> labels;
  View<float> confidence;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.load(labels, row) >= 0) return;
    m.store(labels, row, m.load(nearest, row));
    m.store(confidence, row, guess);
  }
};

/// Over the given rows. The first lane diffuses them all, and each further one the *surprises* of a
/// class: its new labels that contradict the earlier labelling.
struct LoadSurprises {
  View<const Node> component;
  LaneBatch batch;
  GivenRows given;
  View<const Node> lane_of_row;  ///< 0 for a row that is no surprise.
  View<float> rhs;

  template <class M>
  TGC_PORTABLE void run(M m, Offset index) const {
    const Node row = m.load(given.rows, index);
    const Node peers = m.load(given.peers, index);
    if (peers == 0) return;
    const auto source =
        static_cast<float>(1 / (m.load(batch.scales, m.load(component, row)) * peers));
    if (batch.first_lane == 0) m.store(rhs, Offset{row} * batch.width, source);
    const int column = m.load(lane_of_row, row) - batch.first_lane;
    if (column >= 0 && column < batch.lanes) {
      m.store(rhs, Offset{row} * batch.width + column, source);
    }
  }
};

/// A row takes a surprise's class if that has enough of all the diffusion that reaches the row.
/// Otherwise it loses that share of its strength.
struct HeedSurprises {
  StateView state;
  View<const Node> given;
  LaneBatch batch;
  View<const float> solution;
  View<const Node> class_of_lane;
  Strength strength;
  float floor;         ///< Of the whole diffusion; less is the solver's error.
  float least_share;   ///< That a guess yields to,
  float extra_share;   ///< and how much more a sure row asks.
  View<float> totals;  ///< The first lane, which the first batch keeps here.
  View<Node> labels;
  View<float> confidence;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (!state.contested(m, row) || m.load(given, row) >= 0) return;
    const auto unit = static_cast<float>(1 / m.load(batch.scales, m.load(state.component, row)));
    const auto diffusion = [&](int column) {
      return unit * m.load(solution, row * batch.width + column);
    };
    if (batch.first_lane == 0) m.store(totals, row, greater(diffusion(0), 0.0F) + floor);
    Choice top;
    for (int column = batch.first_lane == 0 ? 1 : 0; column < batch.lanes; ++column) {
      if (diffusion(column) > top.score) top = {batch.first_lane + column, diffusion(column)};
    }
    const float share = lesser(top.score / m.load(totals, row), 1.0F);
    if (share <= least_share) return;
    const Node label = m.load(class_of_lane, top.lane);
    if (label == m.load(labels, row)) return;
    const float own = strength.of(m.load(confidence, row));
    const bool yields = share > least_share + extra_share * own;
    if (yields) m.store(labels, row, label);
    m.store(confidence, row, strength.confidence(yields ? 0.25F + share / 2 : own * (1 - share)));
  }
};

}  // namespace tgc
