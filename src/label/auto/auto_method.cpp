// The default method. The plain cut collapses when labels are few, because cutting around a label
// is cheaper than any class boundary. So it first gives every node a prior, by personalised
// PageRank, a logistic regression on held-out labels and a few MBO rounds, and cuts last.
#include <utility>

#include "src/label/auto/stages.hpp"
#include "src/label/methods.hpp"

namespace tgc {

ScoreMatrix score_components(AutoState& state) {
  state.result.gap = 0;
  if (state.components == 0) return {};
  Stage stage(state.watch, "diffusion", 0, 0.55);
  std::optional<ScoreMatrix> logits = calibrated_logits(state);
  if (logits) {
    shift_to_sizes(state, *logits);
    choose_labels(state, *logits);
  } else {
    logits = state.new_scores();
    find_lane_classes(state, {});
  }
  stage.next("sharpening", 0.85);
  ScoreMatrix scores = state.watch.stopped() ? state.new_scores() : run_mbo(state, *logits);
  stage.next("cut", 1);
  const Boundary boundary = cut_boundaries(state);
  state.on_rows(SupportLabels{state.view(), state.labels, *logits, boundary.leaving, state.mass,
                              state.parameters.mbo_weight, state.parameters.vote_weight, scores});
  return scores;
}

LabelResult conclude(AutoState& state, ScoreMatrix scores, const LabelRequest& request) {
  LabelResult& result = state.result;
  Buffer<Node> free_labels;
  if (!result.sizes.empty()) {
    free_labels = copy_of(state.device(), state.labels);
    shift_to_sizes(state, scores);
    state.on_rows(ChooseLabels{state.view(), scores, state.labels});
    move_to_sizes(state, scores);
  }
  Buffer<float> confidence(state.device(), state.rows());
  state.on_rows(ShareOfLabel{state.view(), state.labels, free_labels, scores, confidence});
  scores = {};

  const DeviceGraph& layout = request.prepared.state().layout();
  result.labels.resize(request.given.size());
  result.confidence.resize(request.given.size());
  layout.read_nodes(state.labels, 1, [&](Node node, auto one) { result.labels[node] = one[0]; });
  layout.read_nodes(confidence, 1, [&](Node node, auto one) { result.confidence[node] = one[0]; });
  complete_labelling(result, request.given, request.classes);
  result.status = request.watch.stopped().value_or(Status::kDone);
  return std::move(result);
}

LabelResult label_by_default(const LabelRequest& request) {
  if (!request.features.empty()) return label_with_features(request);
  Stage stage(request.watch, "components", 0, 0.15);
  AutoState state(request);
  stage.next(0.98);
  return conclude(state, score_components(state), request);
}

}  // namespace tgc
