// The probability that a row of the main component has a rare class: a logistic function of three
// *signs*, which are the row's score for the class, its nearness to the class's labels, and its
// degree.
#pragma once

#include <array>

#include "kernels/items/diffusion.hpp"

namespace tgc {

/// Over rows: pools the folds of one class into a score, or into a nearness. With `places` it runs
/// over those given rows instead, and pools the folds that lack each one of this class.
struct PoolOwnFolds {
  StateView state;
  Node main;
  LaneBatch batch;
  float floor;
  View<const float> solution;
  View<const float> mass;  ///< Empty for a score.
  View<float> target;
  GivenRows given{};
  View<const Offset> places{};

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset place = places.size == 0 ? -1 : m.load(places, item);
    const Offset row = place < 0 ? item : m.load(given.rows, place);
    if (m.load(state.component, row) != main) return m.store(target, row, 0);
    const bool holds_out = place >= 0 && m.load(state.fixed, row) == batch.first_lane;
    const auto unit = static_cast<float>(1 / m.load(batch.scales, main));
    PowerMean pool{floor};
    for (int fold = 0; fold < batch.folds; ++fold) {
      if (holds_out && given.in_fold(m, place, fold, batch.folds)) continue;
      pool.add(unit * m.load(solution, row * batch.width + fold));
    }
    if (mass.size == 0) return m.store(target, row, pool.score());
    m.store(target, row, log_of_one_plus((1 + pool.plain_sum / pool.count) * m.load(mass, row)));
  }
};

/// A lane's lead over the best of the others, which is negative where it trails.
struct MeasureLead {
  StateView state;
  Node main;
  int lane;
  View<const float> scores;
  View<float> target;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.load(state.component, row) != main) return m.store(target, row, 0);
    const auto own_scores = state.row_scores(m, scores, row);
    m.store(target, row, own_scores.score(lane) - own_scores.best(lane).score);
  }
};

struct RareSigns {
  static constexpr int kCount = 3;
  using Values = std::array<float, kCount>;

  View<const float> score;
  float mean;  ///< Of the scores.
  float inverse_spread;
  View<const float> nearness;  ///< May be empty.
  View<const float> mass;

  /// The inverse hyperbolic sine of the standard score, so that its long tail counts for less.
  [[nodiscard]] TGC_PORTABLE float squashed(float value) const {
    const float z = magnitude(value - mean) * inverse_spread;
    const float size = log_of_one_plus(z + z * z / (1 + std::sqrt(1 + z * z)));
    return value < mean ? -size : size;
  }
  template <class M>
  [[nodiscard]] TGC_PORTABLE Values at(M m, Offset row) const {
    const float own = m.load(mass, row);
    return {squashed(m.load(score, row)), nearness.size == 0 ? 0 : m.load(nearness, row),
            4 * own / (1 + own)};
  }
};

/// A grid over the signs' values, whose counts stand in for the rows in the regression.
struct SignCells {
  static constexpr int kScores = 80, kNearnesses = 96, kDegrees = 16;
  static constexpr int kCount = kScores * kNearnesses * kDegrees;
  static constexpr float kLowestScore = -4, kStep = 0.125F, kDegreeStep = 0.25F;

  [[nodiscard]] TGC_PORTABLE static int of(const RareSigns::Values& signs) {
    const auto step = [](float steps, int count) {
      return static_cast<int>(lesser(greater(steps, 0.0F), static_cast<float>(count - 1)));
    };
    return (step((signs[0] - kLowestScore) / kStep, kScores) * kNearnesses +
            step(signs[1] / kStep + 0.5F, kNearnesses)) *
               kDegrees +
           step(signs[2] / kDegreeStep, kDegrees);
  }
  [[nodiscard]] static RareSigns::Values centre_of(int cell) {
    const int score = cell / kDegrees / kNearnesses;
    return {kLowestScore + kStep * (static_cast<float>(score) + 0.5F),
            kStep * static_cast<float>(cell / kDegrees % kNearnesses),
            kDegreeStep * (static_cast<float>(cell % kDegrees) + 0.5F)};
  }
};

struct CountSigns {
  View<const Node> component;
  Node main;
  RareSigns signs;
  View<Offset> counts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.load(component, row) == main) m.add(counts, SignCells::of(signs.at(m, row)), 1);
  }
};

/// Over places in the list of given rows.
struct ReadSigns {
  View<const Node> given_rows;
  View<const Offset> places;
  RareSigns signs;
  View<float> target;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const RareSigns::Values values = signs.at(m, m.load(given_rows, m.load(places, item)));
    TGC_UNROLL(3)
    for (int sign = 0; sign < RareSigns::kCount; ++sign) {
      m.store(target, item * RareSigns::kCount + sign, values[sign]);
    }
  }
};

struct RareModel {
  RareSigns::Values weights;
  float intercept;

  [[nodiscard]] TGC_PORTABLE float chance(const RareSigns::Values& signs) const {
    const float logit =
        intercept + weights[0] * signs[0] + weights[1] * signs[1] + weights[2] * signs[2];
    return 1 / (1 + exponential(lesser(-logit, 40.0F)));
  }
};

/// Puts the probability in the class's lane.
struct RateRareClass {
  StateView state;
  Node main;
  int lane;
  RareSigns signs;
  RareModel model;
  View<float> scores;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (m.load(state.component, row) != main) return;
    m.store(scores, row * state.lanes + lane, model.chance(signs.at(m, row)));
  }
};

/// Over lanes: takes the rare classes out of the main component's slots.
struct DropSlots {
  Node main;
  std::uint64_t mask;
  int lanes;
  View<Node> slot_class;

  template <class M>
  TGC_PORTABLE void run(M m, Offset lane) const {
    if ((mask >> lane & 1U) != 0) m.store(slot_class, Offset{main} * lanes + lane, -1);
  }
};

}  // namespace tgc
