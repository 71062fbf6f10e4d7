// The last scores of the default labelling, and the counts by which they are calibrated.
#pragma once

#include "kernels/items/scores.hpp"
#include "kernels/items/union_find.hpp"

namespace tgc {

/// Makes each row's label its best lane, by a lead that grows with the support of the logits, of
/// the MBO scores and of its neighbours. So the lead is slight where the cut overruled them.
struct SupportLabels {
  /// The lead of a label that has no other support, which must survive rounding.
  static constexpr float kSlightLead = 1e-3F;

  StateView state;
  View<const Node> labels;
  View<const float> logits;
  View<const float> leaving;
  View<const float> mass;
  float mbo_weight;
  float vote_weight;
  View<float> scores;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (!state.contested(m, row)) return;
    const auto own_scores = state.row_scores(m, scores, row);
    own_scores.each([&](int lane, float score) {
      own_scores.set(lane, mbo_weight * score + m.load(logits, own_scores.first_place + lane));
    });
    const Node label = m.load(labels, row);
    const int lane = label % state.lanes;
    if (state.lane_class.size > 0) m.store(state.lane_class, own_scores.first_place + lane, ~label);
    const Choice rival = own_scores.best(lane);
    if (rival.lane < 0) return;
    // More neighbours make their vote surer.
    const float vote = (1 - 2 * m.load(leaving, row)) * std::sqrt(m.load(mass, row));
    const float lead = own_scores.score(lane) + vote_weight * vote - rival.score;
    const float softplus = greater(lead, 0.0F) + log_of_one_plus(exponential(-magnitude(lead)));
    own_scores.set(lane, rival.score + softplus + kSlightLead);
  }
};

/// Bins for positive numbers, 32 to each doubling from 2^-10 to 2^10. A float's bits give its bin.
struct LogBins {
  static constexpr int kCount = 640;
  static constexpr int kWidth = 1 << 18;
  static constexpr int kFirstBits = (127 - 10) << 23;

  int bin;
  float within;  ///< From 0 to 1.

  [[nodiscard]] TGC_PORTABLE static LogBins of(float value) {
    const int bits =
        lesser(std::bit_cast<int>(greater(value, 0x1p-10F)) - kFirstBits, kCount * kWidth - 1);
    return {bits / kWidth, static_cast<float>(bits % kWidth) / kWidth};
  }
  [[nodiscard]] TGC_PORTABLE static int of_odds(float probability) {
    return of(probability / greater(1 - probability, 1e-6F)).bin;
  }
  [[nodiscard]] static float start_of(int bin) {
    return std::bit_cast<float>(kFirstBits + bin * kWidth);
  }
};

/// Notes each row's best lane, and counts the margins by which those lead: for each lane in the
/// main component, and then for all other components together.
struct CountMargins {
  StateView state;
  View<const Node> given;
  Node main;
  View<const float> logits;
  View<Node> choices;
  View<Offset> counts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (!state.contested(m, row) || m.load(given, row) >= 0) return m.store(choices, row, -1);
    const auto own_scores = state.row_scores(m, logits, row);
    const Choice top = own_scores.best();
    m.store(choices, row, top.lane);
    const Offset group = m.load(state.component, row) == main ? top.lane : state.lanes;
    const float margin = top.score - own_scores.best(top.lane).score;
    m.add(counts, group * LogBins::kCount + LogBins::of(margin).bin, 1);
  }
};

/// Counts the labels' leads. Each bin has two counts: of the rows whose label is not their choice,
/// and of those whose label is.
struct CountLeads {
  StateView state;
  View<const Node> given;
  View<const Node> labels;
  View<const float> scores;
  View<const Node> choices;  ///< May be empty.
  View<Offset> counts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node label = m.load(labels, row);
    if (!state.contested(m, row) || m.load(given, row) >= 0 || !state.has_score(m, row, label)) {
      return;
    }
    const auto own_scores = state.row_scores(m, scores, row);
    const int lane = label % state.lanes;
    const Choice rival = own_scores.best(lane);
    if (rival.lane < 0) return;
    const bool chosen = choices.size == 0 || m.load(choices, row) == lane;
    m.add(counts, 2 * LogBins::of(own_scores.score(lane) - rival.score).bin + (chosen ? 1 : 0), 1);
  }
};

/// Over the given rows: counts those of each component.
struct CountGiven {
  View<const Node> given_rows;
  View<const Node> root;
  View<Offset> counts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset index) const {
    m.add(counts, m.load(root, m.load(given_rows, index)), 1);
  }
};

/// A row's *backing* is the number of its component's labels, or 1 if their classes differ.
struct FindBacking {
  View<const Node> root;
  ClassSpans classes;
  View<const Offset> counts;
  View<Node> backing;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(root, row);
    m.store(backing, row, classes.only(m, own) < 0 ? 1 : static_cast<Node>(m.load(counts, own)));
  }
};

}  // namespace tgc
