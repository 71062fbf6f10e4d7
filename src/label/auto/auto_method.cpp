// The default method. The plain cut collapses when labels are few, because cutting around a label
// is cheaper than any class boundary. So it first gives every node a prior, by personalised
// PageRank, a logistic regression on held-out labels and a few MBO rounds, and cuts last.
#include <utility>

#include "src/label/auto/stages.hpp"
#include "src/label/methods.hpp"

namespace tgc {
namespace {

void keep_earlier(AutoState& state, ScoreMatrix& scores, const LabelRequest& request) {
  const Buffer<Node> earlier = upload_earlier(request);
  state.on_rows(KeepEarlier{state.view(), earlier, state.parameters.inertia, state.labels, scores});
}

void mark_uncertain(Labelling& result, int first_accepted_bin) {
  for (std::size_t node = 0; node < result.labels.size(); ++node) {
    if (result.node_status[node] != NodeStatus::kInferred ||
        LogBins::of_odds(result.confidence[node]) >= first_accepted_bin) {
      continue;
    }
    result.node_status[node] = NodeStatus::kUncertain;
    ++result.uncertain;
  }
  result.inferred -= result.uncertain;
}

}  // namespace

Scored score_components(AutoState& state) {
  state.result.gap = 0;
  if (state.components == 0) return {};
  Stage stage(state.watch, "diffusion", 0, 0.55);
  std::optional<ScoreMatrix> logits = calibrated_logits(state);
  if (logits) {
    shift_and_count(state, *logits);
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
  return {std::move(*logits), std::move(scores)};
}

Buffer<Node> upload_earlier(const LabelRequest& request) {
  const DeviceGraph& layout = request.prepared.state().layout();
  const std::span<const std::int32_t> earlier = request.earlier;
  Buffer<Node> labels(layout.device(), layout.rows().count);
  const auto label_of = [&](Node node, int /*lane*/) {
    return node < std::ssize(earlier) && earlier[node] < request.classes ? earlier[node] : -1;
  };
  layout.write_nodes(labels, 1, label_of, -1);
  return labels;
}

void read_labelling(LabelResult& result, const Buffer<Node>& labels,
                    const Buffer<float>& confidence, const LabelRequest& request) {
  const DeviceGraph& layout = request.prepared.state().layout();
  result.labels.resize(request.given.size());
  result.confidence.resize(request.given.size());
  layout.read_nodes(labels, 1, [&](Node node, auto one) { result.labels[node] = one[0]; });
  layout.read_nodes(confidence, 1, [&](Node node, auto one) { result.confidence[node] = one[0]; });
  complete_labelling(result, request.given, request.classes);
  result.status = request.watch.stopped().value_or(Status::kDone);
}

LabelResult conclude(AutoState& state, Scored scored, const LabelRequest& request) {
  set_aside_rare_classes(state, scored);
  scored.logits = {};
  ScoreMatrix& scores = scored.scores;
  if (!request.earlier.empty()) keep_earlier(state, scores, request);
  LabelResult& result = state.result;
  Buffer<Node> free_labels;
  if (!result.sizes.empty()) {
    free_labels = copy_of(state.device(), state.labels);
    shift_to_sizes(state, scores);
    state.on_rows(ChooseLabels{state.view(), scores, state.labels});
    move_to_sizes(state, scores);
  }
  const Judgement judgement = judge_labels(state, std::move(scores), free_labels, request);
  read_labelling(result, state.labels, judgement.confidence, request);
  if (result.acceptance) mark_uncertain(result, judgement.first_accepted_bin);
  return std::move(result);
}

LabelResult label_by_default(const LabelRequest& request) {
  if (!request.features.empty()) return label_with_features(request);
  Stage stage(request.watch, "components", 0, 0.15);
  AutoState state(request);
  stage.next(0.95);
  Scored scored = score_components(state);
  stage.next(1);
  return conclude(state, std::move(scored), request);
}

}  // namespace tgc
