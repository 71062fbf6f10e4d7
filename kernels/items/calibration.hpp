// Multinomial logistic regression with a ridge penalty, fitted by damped Newton steps. Each
// component has its own, which weights the features and gives each lane a bias. Its *samples* are
// given rows, with the features that they have when they are held out.
#pragma once

#include <array>

#include "kernels/items/diffusion.hpp"

namespace tgc {

/// Over samples. A class with one label cannot be held out, so it is no answer and no rival.
struct ListSamples {
  StateView state;
  GivenRows given;
  Offset stride;
  View<Node> sample_component;
  View<Node> sample_lane;
  View<Node> rival;  ///< For each slot 0 if it has a sample. Starts at -1.

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Node row = m.load(given.rows, item * stride);
    const Node component =
        m.load(given.peers, item * stride) < 2 ? -1 : m.load(state.component, row);
    const int lane = m.load(state.fixed, row) % state.lanes;
    m.store(sample_component, item, component);
    m.store(sample_lane, item, lane);
    if (component >= 0) m.raise(rival, Offset{component} * state.lanes + lane, 0);
  }
};

/// One feature, of the rows or of the samples.
struct Feature {
  View<const float> scores;          ///< Empty if the graph gave none.
  View<const float> inverse_spread;  ///< Of each component.
  float prior = 0;                   ///< The weight that it has with no sample.
  float ridge = 1;                   ///< The ridge penalty on leaving that.

  template <class M>
  [[nodiscard]] TGC_PORTABLE float at(M m, Offset component, Offset place) const {
    return scores.size == 0 ? 0 : m.load(scores, place) * m.load(inverse_spread, component);
  }
};

/// The coefficients are kept as their distance from the prior, so they start at 0.
struct Regression {
  /// Before its lanes, a component has a weight for each feature, and then each feature's cross
  /// term with the next.
  static constexpr int kFeatures = 3;
  static constexpr int kShared = 2 * kFeatures;
  template <class T>
  using ByFeature = std::array<T, kFeatures>;

  ByFeature<Feature> features;
  int lanes;
  View<float> coefficients;

  [[nodiscard]] TGC_PORTABLE static int next(int feature) { return (feature + 1) % kFeatures; }
  template <class Use>
  TGC_PORTABLE static void each_feature(Use use) {
    TGC_UNROLL(3)
    for (int feature = 0; feature < kFeatures; ++feature) use(feature);
  }
  [[nodiscard]] TGC_PORTABLE Offset index(Offset component, int term) const {
    return component * (kShared + lanes) + term;
  }
  template <class M>
  [[nodiscard]] TGC_PORTABLE float logit(M m, Offset component, Offset row, int lane) const {
    float sum = m.load(coefficients, index(component, kShared + lane));
    each_feature([&](int feature) {
      sum += (features[feature].prior + m.load(coefficients, index(component, feature))) *
             features[feature].at(m, component, row * lanes + lane);
    });
    return sum;
  }
  /// Sets a contested row of `target` to its logits, and returns it.
  template <class M>
  TGC_PORTABLE RowScores<M, float> predict(M m, const StateView& state, View<float> target,
                                           Offset row) const {
    const Offset component = m.load(state.component, row);
    const auto scores = state.row_scores(m, target, row);
    scores.each([&](int lane, float /*old*/) { scores.set(lane, logit(m, component, row, lane)); });
    return scores;
  }
};

/// Over samples: adds to the loss's gradient and Hessian.
struct MeasureSamples {
  StateView samples;  ///< Its slots with a class are the rivals.
  View<const Node> sample_lane;
  Regression regression;
  View<float> shares;
  FixedSums gradient;
  FixedSums hessian;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset component = m.load(samples.component, item);
    if (component < 0) return;
    const auto own_scores = regression.predict(m, samples, shares, item);
    own_scores.soften(1);
    const auto score = [&](int feature, int lane) {
      return regression.features[feature].at(m, component, own_scores.first_place + lane);
    };
    const int truth = m.load(sample_lane, item);
    Regression::ByFeature<float> mean{};
    own_scores.each([&](int lane, float share) {
      Regression::each_feature([&](int feature) { mean[feature] += share * score(feature, lane); });
      const Offset bias = regression.index(component, Regression::kShared + lane);
      gradient.add(m, bias, share - (lane == truth ? 1.0F : 0.0F));
      hessian.add(m, bias, share * (1 - share));
    });
    Regression::each_feature([&](int feature) {
      const int next = Regression::next(feature);
      float square = 0;
      float cross = 0;
      own_scores.each([&](int lane, float share) {
        const float own = score(feature, lane) - mean[feature];
        square += share * own * own;
        cross += share * own * (score(next, lane) - mean[next]);
      });
      gradient.add(m, regression.index(component, feature), mean[feature] - score(feature, truth));
      hessian.add(m, regression.index(component, feature), square);
      hessian.add(m, regression.index(component, Regression::kFeatures + feature), cross);
    });
  }
};

/// Over components: a Newton step for the weights together and for each bias alone. Taken at once
/// they would overshoot, so each is halved, and held to 1.
struct StepRegression {
  /// The first two features are the ranges, whose weights together keep this share of their prior.
  /// Labels that lie far apart each in a cluster of its own mispredict each other, and would
  /// otherwise teach that a class is least likely near its labels.
  static constexpr float kLeastPriorShare = 0.75F;

  Regression regression;
  float bias_ridge;
  FixedSums gradient;
  FixedSums hessian;

  template <class M>
  TGC_PORTABLE void run(M m, Offset component) const {
    const auto slope = [&](int term, float ridge) {
      const Offset index = regression.index(component, term);
      return gradient.at(m, index) + ridge * m.load(regression.coefficients, index);
    };
    const auto curvature = [&](int term) {
      return hessian.at(m, regression.index(component, term));
    };
    const auto move = [&](int term, double step) {
      const Offset index = regression.index(component, term);
      m.store(regression.coefficients, index,
              m.load(regression.coefficients, index) - static_cast<float>(step));
    };
    Regression::ByFeature<double> slopes{};
    Regression::ByFeature<double> own{};
    Regression::ByFeature<double> cross{};
    Regression::each_feature([&](int feature) {
      slopes[feature] = slope(feature, regression.features[feature].ridge);
      own[feature] = curvature(feature) + regression.features[feature].ridge;
      cross[feature] = curvature(Regression::kFeatures + feature);
    });
    // Cramer's rule. Every row of the cofactors gives the determinant.
    Regression::ByFeature<double> steps{};
    double longest = 1;
    Regression::each_feature([&](int a) {
      const int b = Regression::next(a);
      const int c = Regression::next(b);
      const double of_a = own[b] * own[c] - cross[b] * cross[b];
      const double of_b = cross[b] * cross[c] - cross[a] * own[c];
      const double of_c = cross[a] * cross[b] - cross[c] * own[b];
      steps[a] = (of_a * slopes[a] + of_b * slopes[b] + of_c * slopes[c]) /
                 (2 * (of_a * own[a] + of_b * cross[a] + of_c * cross[c]));
      longest = greater(longest, magnitude(steps[a]));
    });
    Regression::each_feature([&](int feature) { move(feature, steps[feature] / longest); });
    const float prior = regression.features[0].prior + regression.features[1].prior;
    const float lack = (kLeastPriorShare - 1) * prior -
                       m.load(regression.coefficients, regression.index(component, 0)) -
                       m.load(regression.coefficients, regression.index(component, 1));
    const int ranges = regression.features[1].scores.size > 0 ? 2 : 1;
    for (int range = 0; lack > 0 && range < ranges; ++range) move(range, -lack / ranges);
    for (int term = Regression::kShared; term < Regression::kShared + regression.lanes; ++term) {
      move(term, clip_unit(slope(term, bias_ridge) / (curvature(term) + bias_ridge) / 2));
    }
  }
};

struct ApplyRegression {
  StateView state;
  Regression regression;
  View<float> logits;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    if (state.contested(m, row)) regression.predict(m, state, logits, row);
  }
};

}  // namespace tgc
