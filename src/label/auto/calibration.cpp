// From the labels to logits. Each class's labels are dealt to folds, and each fold is
// diffused by far walks and by near ones. A label's features come from the folds that lack it, as
// in cross-validation, and a multinomial logistic regression on those weights the features.
#include <algorithm>
#include <cmath>

#include "src/label/auto/diffusion.hpp"
#include "src/label/auto/stages.hpp"

namespace tgc {
namespace {

/// The labels that the regression learns from: every `stride`th.
struct Samples {
  explicit Samples(AutoState& state) {
    stride = (state.given_rows.size() - 1) / kMostSamples + 1;
    count = (state.given_rows.size() - 1) / stride + 1;
    component = Buffer<Node>(state.device(), count);
    lane = Buffer<Node>(state.device(), count);
    rival = progression(state.device(), state.slots(), -1, 0);
    run_each(state.device(), count,
             ListSamples{state.view(), state.given_view(), stride, component, lane, rival});
  }

  Offset stride, count;
  Buffer<Node> component, lane, rival;
};

/// A feature of each row, and of each sample when its own folds are left out.
struct FeatureValues {
  FeatureValues() = default;
  FeatureValues(AutoState& state, const Samples& samples)
      : of_rows(state.new_scores()),
        of_samples(zeros<float>(state.device(), samples.count * state.lanes)) {}

  ScoreMatrix of_rows;
  Buffer<float> of_samples;
};

/// The features that the walks of one range give.
struct RangeFeatures {
  FeatureValues pooled;
  FeatureValues disagreement;  ///< Of the folds, in the same units. May be empty.
  Buffer<float> inverse_spread;
};

bool pool_folds(AutoState& state, const Diffusion::Walks& walks, const Samples& samples,
                View<float> heights, RangeFeatures& range) {
  const AutoParameters& parameters = state.parameters;
  Device& device = state.device();
  Diffusion diffusion(state, walks);
  const auto pool = [&](const LaneBatch& batch, View<const float> solution) {
    run_all(device, {each(state.rows(),
                          PoolFolds{state.view(), batch, parameters.noise_floor, solution,
                                    range.pooled.of_rows, range.disagreement.of_rows, heights}),
                     each(batch.folds > 1 ? samples.count : 0,
                          PoolFolds{state.view(), batch, parameters.noise_floor, solution,
                                    range.pooled.of_samples, range.disagreement.of_samples,
                                    View<float>(), state.given_view(), samples.stride})});
  };
  return diffusion.solve_labels(parameters.diffusion_error * std::sqrt(state.lanes - 1), pool);
}

std::optional<RangeFeatures> diffuse_range(AutoState& state, const Diffusion::Walks& walks,
                                           const Samples& samples, View<float> heights,
                                           bool with_disagreement = false) {
  if (state.watch.stopped()) return std::nullopt;
  RangeFeatures range{
      {state, samples}, with_disagreement ? FeatureValues(state, samples) : FeatureValues(), {}};
  if (!pool_folds(state, walks, samples, heights, range)) return std::nullopt;
  StateView of_samples = state.view();
  of_samples.component = samples.component;
  for (FeatureValues* values : {&range.pooled, &range.disagreement}) {
    if (values->of_rows.size() == 0) continue;
    run_all(state.device(), {each(state.rows(), CentreScores{state.view(), values->of_rows}),
                             each(samples.count, CentreScores{of_samples, values->of_samples})});
  }
  range.inverse_spread = state.inverse_spread(range.pooled.of_rows);
  return range;
}

/// `component` is that of each sample, or -1 to leave it out.
void fit_regression(AutoState& state, const Samples& samples, View<const Node> component,
                    const Regression& regression) {
  const AutoParameters& parameters = state.parameters;
  Device& device = state.device();
  Buffer<float> shares = zeros<float>(device, samples.count * state.lanes);
  Buffer<Offset> gradient(device, 2 * regression.coefficients.size);
  Buffer<Offset> hessian(device, gradient.size());
  const StateView view{component, {}, samples.rival, {}, state.lanes};
  const auto step = device.plan(
      {each(samples.count,
            MeasureSamples{view, samples.lane, regression, shares, {gradient}, {hessian}}),
       each(state.components,
            StepRegression{regression, parameters.bias_ridge, {gradient}, {hessian}})});
  for (int done = 0; done < parameters.calibration_steps && !state.watch.stopped(); ++done) {
    gradient.zero();
    hessian.zero();
    step->run();
  }
}

/// Predicts each sample by a regression that has not seen it, and leaves the coefficients at 0.
std::vector<HeldOutLabel> cross_validate(AutoState& state, const Samples& samples,
                                         const Regression& regression,
                                         Buffer<float>& coefficients) {
  constexpr Offset kParts = 4;
  Device& device = state.device();
  const std::vector<Node> components = samples.component.download();
  Buffer<float> logits(device, std::vector<float>(samples.count * state.lanes, kNoScore));
  for (Offset part = 0; part < kParts; ++part) {
    std::vector<Node> inside(samples.count, -1);
    std::vector<Node> outside = components;
    for (Offset at = part; at < samples.count; at += kParts) std::swap(inside[at], outside[at]);
    fit_regression(state, samples, Buffer<Node>(device, outside), regression);
    const Buffer<Node> tried(device, inside);
    StateView view = state.held_out_view();
    view.component = tried;
    run_each(device, samples.count, ApplyRegression{view, regression, logits});
    coefficients.zero();
  }
  const std::vector<Node> lanes = samples.lane.download();
  const std::vector<float> found = logits.download();
  std::vector<HeldOutLabel> labels;
  for (Offset at = 0; at < samples.count; ++at) {
    if (components[at] < 0) continue;
    const auto first = found.begin() + at * state.lanes;
    labels.push_back(
        {at * samples.stride, lanes[at], components[at], {first, first + state.lanes}});
  }
  return labels;
}

}  // namespace

std::optional<ScoreMatrix> calibrated_logits(AutoState& state) {
  const AutoParameters& parameters = state.parameters;
  const Samples samples(state);
  ScoreMatrix heights = state.shares_lanes() ? state.new_scores() : ScoreMatrix();
  const int folds = folds_for(parameters, state.most_given);
  const bool is_long = !state.hierarchy.empty();
  std::optional<RangeFeatures> far;
  Stage stage(state.watch, 0, is_long ? 0 : 0.3);
  if (!is_long) {
    const Diffusion::Walks quick{.rate = parameters.far_rate,
                                 .folds = std::min(folds, 2),
                                 .patience = parameters.mixing_steps};
    far = diffuse_range(state, quick, samples, heights);
  }
  state.mixes_fast = far.has_value();
  stage.next(is_long ? 1 : 0.75);
  if (!far) {
    far = diffuse_range(state, {.rate = parameters.far_rate, .folds = folds}, samples, heights);
  }
  if (!far) return std::nullopt;
  find_lane_classes(state, heights);
  heights = {};
  std::optional<RangeFeatures> near;
  stage.next(1);
  if (parameters.near_rate > 0 && !is_long && !state.mixes_fast) {
    near = diffuse_range(state, {.rate = parameters.near_rate, .folds = folds}, samples, {},
                         keeps_disagreement(parameters, folds));
  }

  Buffer<float> coefficients =
      zeros<float>(state.device(), state.components * Regression::kShared + state.slots());
  const AutoParameters::MboSchedule& schedule = state.schedule();
  const auto regression_on = [&](Buffer<float> FeatureValues::*of) {
    Regression regression{{}, state.lanes, coefficients};
    regression.features[0] = {far->pooled.*of, far->inverse_spread,
                              schedule.far_weight + (near ? 0 : schedule.near_weight),
                              parameters.weight_ridge};
    if (near) {
      regression.features[1] = {near->pooled.*of, near->inverse_spread, schedule.near_weight,
                                parameters.weight_ridge};
    }
    if (near && near->disagreement.of_rows.size() > 0) {
      regression.features[2] = {near->disagreement.*of, near->inverse_spread, 0,
                                parameters.disagreement_ridge};
    }
    return regression;
  };
  if (folds > 1) {
    state.held_out = {samples.stride, copy_of(state.device(), samples.component),
                      zeros<float>(state.device(), samples.count * state.lanes)};
    const Regression regression = regression_on(&FeatureValues::of_samples);
    run_each(state.device(), samples.count,
             ApplyRegression{state.held_out_view(), regression, state.held_out.logits});
    state.evidence.labels = cross_validate(state, samples, regression, coefficients);
    fit_regression(state, samples, samples.component, regression);
  }
  ScoreMatrix logits = state.new_scores();
  state.on_rows(ApplyRegression{state.view(), regression_on(&FeatureValues::of_rows), logits});
  return logits;
}

}  // namespace tgc
