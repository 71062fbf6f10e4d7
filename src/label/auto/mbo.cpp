// The graph MBO scheme (Merkurjev, Kostic and Bertozzi, "An MBO scheme on graphs for classification
// and image processing", 2013), which thresholds and diffuses in turn. Here the threshold is a
// softmax, and the calibrated logits are the fidelity term.
#include "src/label/auto/diffusion.hpp"
#include "src/label/auto/stages.hpp"

namespace tgc {

ScoreMatrix run_mbo(AutoState& state, const ScoreMatrix& logits) {
  const AutoParameters& parameters = state.parameters;
  Device& device = state.device();
  const AutoParameters::MboSchedule& schedule = state.schedule();
  ScoreMatrix prior = copy_of(device, logits);
  state.on_rows(CentreScores{state.view(), prior, !state.sizes_are_tight()});
  const Buffer<float> prior_scale = state.inverse_spread(prior);
  ScoreMatrix scores = state.new_scores();
  state.on_rows(BlendPrior{state.view(), {}, prior, prior_scale, 1, scores});

  Diffusion diffusion(state, {schedule.rate, schedule.by_root});
  const Buffer<double> totals =
      sum_groups<float>(device, state.components, {state.component, 1, diffusion.stopping()});
  for (int round = 0; round < schedule.rounds && !state.watch.stopped(); ++round) {
    const Stage stage = Stage::of_items(state.watch, round, schedule.rounds);
    state.on_rows(SharpenBeliefs{state.view(), schedule.sharpness, scores});
    const Buffer<double> sums = sum_groups<float>(
        device, state.components, {state.component, state.lanes, scores, diffusion.stopping()});
    const auto load = [&](const LaneBatch& batch, View<float> target) {
      state.on_rows(
          LoadBeliefs{state.view(), batch, scores, sums, totals, diffusion.shift(), target});
    };
    const auto store = [&](const LaneBatch& batch, View<const float> solution) {
      state.on_rows(StoreBeliefs{state.view(), batch, solution, scores});
    };
    // Scores that are only partly diffused say less than the labels that the state already has.
    if (!diffusion.solve({.reduction = parameters.mbo_reduction}, load, store)) return prior;
    const Buffer<float> scale = state.inverse_spread(scores);
    state.on_rows(
        BlendPrior{state.view(), scale, prior, prior_scale, schedule.prior_weight, scores});
    shift_to_sizes(state, scores);
  }
  choose_labels(state, scores);
  return scores;
}

}  // namespace tgc
