// The stages of the default labelling, in their order. Each heeds the state's watch.
#pragma once

#include <algorithm>
#include <optional>

#include "src/label/auto/banded_cut.hpp"

namespace tgc {

/// The labels that the calibration learns from: enough for a few dozen coefficients, and few enough
/// to take no time.
inline constexpr Offset kMostSamples = 4096;

/// The folds, when the class with the most labels has so many.
inline int folds_for(const AutoParameters& parameters, Node most_given) {
  return most_given > 2 ? parameters.folds : std::min(parameters.folds, most_given);
}

/// Whether the near walks keep their disagreement. A label that is held out of two folds leaves
/// one, which has nothing to disagree with.
inline bool keeps_disagreement(const AutoParameters& parameters, int folds) {
  return parameters.disagreement_ridge > 0 && folds > 2;
}

/// Diffuses the labels, and calibrates the result on those held out. Returns nothing if it was
/// stopped. Where classes share lanes, it sets the state's lane classes. It also
/// sets the state's held-out logits, and the labels of its evidence.
std::optional<ScoreMatrix> calibrated_logits(AutoState& state);

/// Where classes share lanes, gives each score to the class whose label lies uphill in `heights`.
/// With no heights, any class of the slot takes it.
void find_lane_classes(AutoState& state, View<const float> heights);

/// Sets the state's labels to the classes that score best.
void choose_labels(AutoState& state, const ScoreMatrix& scores);

/// Lets the beliefs follow the graph's clusters, and sets the state's labels. Returns the scores.
ScoreMatrix run_mbo(AutoState& state, const ScoreMatrix& logits);

/// Shifts each class's scores so that the best classes nearly meet the sizes, if there are any.
/// Returns the shifts, or nothing.
Buffer<float> shift_to_sizes(AutoState& state, ScoreMatrix& scores);

/// Moves the rows that lose least by it, until the state's labels meet the sizes.
void move_to_sizes(AutoState& state, const ScoreMatrix& scores);

/// Lets the boundaries move to a cheaper cut, and returns them. It sets the result's gap.
Boundary cut_boundaries(AutoState& state);

/// The last step of that, from the present boundary.
Boundary make_final_cuts(AutoState& state, const CutLevel& level, Boundary boundary);

/// Completes the state's evidence from the logits of all rows, and chooses its main component.
void count_margins(AutoState& state, const ScoreMatrix& logits);

/// The same after shifting the logits to the sizes, and the held-out labels' logits with them.
void shift_and_count(AutoState& state, ScoreMatrix& logits);

/// Both are empty if no component is contested.
struct Scored {
  ScoreMatrix logits;
  ScoreMatrix scores;  ///< The state's labels lead in these.
};

/// All the stages above. Sets the state's labels.
Scored score_components(AutoState& state);

/// Finds the state's rare classes, if any. Their lanes of the scores then hold probabilities, and
/// the state's labels are among the other classes.
void set_aside_rare_classes(AutoState& state, Scored& scored);

struct Judgement {
  Buffer<float> confidence;
  int first_accepted_bin = 0;  ///< Of LogBins, by the odds of the confidence.
};

/// Gives each row its probability, or a rare class that is likelier. It sets the result's
/// calibration, and the acceptance and the likeliest classes if they are asked for.
Judgement judge_labels(AutoState& state, ScoreMatrix scores, View<const Node> free_labels,
                       const LabelRequest& request);

/// Does those two and meets the sizes, and brings the result to the host.
LabelResult conclude(AutoState& state, Scored scored, const LabelRequest& request);

/// The request's earlier class of each row, or -1.
Buffer<Node> upload_earlier(const LabelRequest& request);

/// Brings labels and their confidence to the host, and completes the result from them.
void read_labelling(LabelResult& result, const Buffer<Node>& labels,
                    const Buffer<float>& confidence, const LabelRequest& request);

}  // namespace tgc
