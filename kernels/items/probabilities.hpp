// From a row's scores to the probability of its label, and of the other classes.
#pragma once

#include "kernels/items/confidence.hpp"

namespace tgc {

/// The lanes of the rare classes. In the main component they have no slot, and hold probabilities.
struct RareLanes {
  Node main = -1;
  std::uint64_t mask = 0;
  int count = 0;

  [[nodiscard]] TGC_PORTABLE bool has(int lane) const { return (mask >> lane & 1U) != 0; }
};

/// Gives each row the probability that its label is right, or a rare class that is likelier. It can
/// also replace the scores with the probabilities of the lanes' classes.
struct JudgeLabels {
  /// A component whose labels agree starts as sure as if it had this many.
  static constexpr float kPriorLabels = 2;
  /// The part of a row's doubt that all other classes share alike. The rest follows the scores.
  static constexpr float kEvenDoubt = 0.15F;
  /// No rival gets more than this share of the label's probability.
  static constexpr float kNearestRival = 0.999F;

  StateView state;
  View<const Node> given;
  View<const Node> free_labels;  ///< Before the sizes were met. Empty if there are none.
  View<const Node> backing;      ///< See FindBacking.
  View<const float> curve;       ///< The probability for the lead at which each bin starts.
  float unopposed;               ///< The probability for a label with no rival.
  float rival_sharpness;
  int classes;
  RareLanes rare;
  bool spreads;
  View<Node> labels;
  View<float> scores;
  View<float> confidence;
  View<Offset> counts;  ///< Of the inferred rows, by their odds. May be empty.

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node label = m.load(labels, row);
    if (label < 0) return m.store(confidence, row, 0);
    const bool is_given = m.load(given, row) >= 0;
    const bool beside_rare =
        !is_given && rare.count > 0 && m.load(state.component, row) == rare.main;
    const int others = classes - 1 - (beside_rare ? rare.count : 0);
    const float among_common = is_given || others == 0 ? 1 : chance_of(m, row, label);
    Choice likeliest_rare;
    const float common = beside_rare ? left_by_rare(m, row, likeliest_rare) : 1;
    const float chance = greater(common * among_common, likeliest_rare.score);
    if (chance > common * among_common) m.store(labels, row, likeliest_rare.lane);
    m.store(confidence, row, chance);
    if (!is_given && counts.size > 0) m.add(counts, LogBins::of_odds(chance), 1);
    if (spreads) spread(m, row, label, among_common, common, others, beside_rare);
  }

  /// It is 0 for a class that only the sizes forced there.
  template <class M>
  [[nodiscard]] TGC_PORTABLE float chance_of(M m, Offset row, Node label) const {
    if (!state.contested(m, row)) {
      if (free_labels.size > 0 && m.load(free_labels, row) != label) return 0;
      const auto more = static_cast<float>(m.load(backing, row) - 1);
      return 1 - (1 - unopposed) * kPriorLabels / (kPriorLabels + more);
    }
    if (!state.has_score(m, row, label)) return 0;
    const auto own_scores = state.row_scores(m, scores, row);
    const Choice rival = own_scores.best(label % state.lanes);
    if (rival.lane < 0) return unopposed;
    const LogBins lead = LogBins::of(own_scores.score(label % state.lanes) - rival.score);
    const float low = m.load(curve, lead.bin);
    return low + lead.within * (m.load(curve, lead.bin + 1) - low);
  }

  /// Scales the rare classes' probabilities so that they leave some, and returns that.
  template <class M>
  [[nodiscard]] TGC_PORTABLE float left_by_rare(M m, Offset row, Choice& likeliest) const {
    const Offset first = row * state.lanes;
    float sum = 0;
    for (int lane = 0; lane < state.lanes; ++lane) {
      if (rare.has(lane)) sum += m.load(scores, first + lane);
    }
    const float scale = sum > kNearestRival ? kNearestRival / sum : 1;
    for (int lane = 0; lane < state.lanes; ++lane) {
      if (!rare.has(lane)) continue;
      const float chance = scale * m.load(scores, first + lane);
      m.store(scores, first + lane, chance);
      if (chance > likeliest.score) likeliest = {lane, chance};
    }
    return 1 - scale * sum;
  }

  template <class M>
  TGC_PORTABLE void spread(M m, Offset row, Node label, float chance, float common, int others,
                           bool beside_rare) const {
    const int own = label % state.lanes;
    const Offset first = row * state.lanes;
    const Offset first_slot = Offset{m.load(state.component, row)} * state.lanes;
    const auto is_rival = [&](int lane) {
      return first_slot >= 0 && lane != own && m.load(state.slot_class, first_slot + lane) >= 0;
    };
    const float top = first_slot < 0 ? 0 : state.row_scores(m, scores, row).best(own).score;
    float total = 0;
    for (int lane = 0; lane < state.lanes; ++lane) {
      if (!is_rival(lane)) continue;
      const float weight = exponential(rival_sharpness * (m.load(scores, first + lane) - top));
      m.store(scores, first + lane, weight);
      total += weight;
    }
    const float doubt = 1 - chance;
    const float even = 1 / static_cast<float>(greater(others, 1));
    float scored = total > 0 ? 1 - kEvenDoubt : 0;
    if (total > 0 && doubt > 0 && 1 / total > even && chance > doubt * even) {
      const float room = (kNearestRival * chance / doubt - even) / (1 / total - even);
      scored = greater(lesser(scored, room), 0.0F);
    }
    for (int lane = 0; lane < state.lanes; ++lane) {
      if (beside_rare && rare.has(lane)) continue;
      const float by_score = is_rival(lane) ? scored * m.load(scores, first + lane) / total : 0;
      const float share = lane == own ? chance : doubt * (by_score + (1 - scored) * even);
      m.store(scores, first + lane, common * share);
    }
  }
};

/// Over rows, or over a list of them: the likeliest classes and their probabilities, in order.
/// A row with no label gets the class -1. It spends the probabilities.
struct PickLikeliest {
  StateView state;
  View<const Node> listed;
  View<const Node> labels;
  View<float> probabilities;
  int top;
  View<Node> top_classes;
  View<float> top_probabilities;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset row = listed.size == 0 ? item : m.load(listed, item);
    const Offset first = row * state.lanes;
    const Node label = m.load(labels, row);
    for (Offset place = item * top; place < (item + 1) * top; ++place) {
      Choice best{-1, -1};
      for (int lane = 0; label >= 0 && lane < state.lanes; ++lane) {
        const float chance = m.load(probabilities, first + lane);
        const bool wins_tie = chance >= 0 && chance == best.score && lane == label % state.lanes;
        if (chance > best.score || wins_tie) best = {lane, chance};
      }
      m.store(top_probabilities, place, greater(best.score, 0.0F));
      m.store(top_classes, place, best.lane < 0 ? -1 : class_of(m, row, best.lane, label));
      if (best.lane >= 0) m.store(probabilities, first + best.lane, -1);
    }
  }

  template <class M>
  [[nodiscard]] TGC_PORTABLE Node class_of(M m, Offset row, int lane, Node label) const {
    if (lane == label % state.lanes) return label;
    const Offset component = m.load(state.component, row);
    const bool scored =
        component >= 0 && m.load(state.slot_class, component * state.lanes + lane) >= 0;
    return scored ? state.class_at(m, row, lane) : lane;
  }
};

}  // namespace tgc
