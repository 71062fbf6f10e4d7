#include "src/label/features/prior.hpp"

#include <cmath>
#include <numeric>

#include "src/label/auto/banded_cut.hpp"
#include "src/label/features/parameters.hpp"
#include "src/label/features/self_training.hpp"
#include "src/label/features/witness.hpp"

namespace tgc::features {
namespace {

Buffer<Node> labels_at(Device& device, View<const Node> labels, const Buffer<Node>& rows) {
  Buffer<Node> found = copy_of(device, rows);
  run_each(device, found.size(), Renumber{labels, found}, 2);
  return found;
}

/// The given rows are dealt to the folds in turn. Those of a class are together in their list.
int fold_of(Offset place) { return static_cast<int>(place % kFolds); }

/// The examples outside a fold. Of more than about `most` it takes a sample, and the first of each
/// class.
Examples choose(const Examples& given, int classes, Offset most, int without_fold) {
  const Offset count = std::ssize(given.rows);
  std::vector<bool> seen(classes);
  Examples chosen;
  Offset credit = 0;
  for (Offset at = 0; at < count; ++at) {
    if (fold_of(at) == without_fold) continue;
    credit += std::min(most, count);
    if (credit < count && seen[given.labels[at]]) continue;
    credit -= count;
    seen[given.labels[at]] = true;
    chosen.rows.push_back(given.rows[at]);
    chosen.labels.push_back(given.labels[at]);
  }
  return chosen;
}

/// Trials with the graph's scores, and the place of each in the list of given rows.
struct Trials {
  std::vector<Trial> list;
  std::vector<Offset> places;
};

Trials graph_trials(AutoState& state, const Examples& given) {
  AutoState::HeldOut& held = state.held_out;
  if (held.stride == 0) return {};
  Device& device = state.device();
  const Buffer<float> ones(device, std::vector<float>(state.components, 1));
  const Offset count = held.component.size();
  run_all(device, {each(count, CentreScores{state.held_out_view(), held.logits}),
                   each(count, LevelGraphScores{state.held_out_view(), ones, {}, held.logits})});
  const std::vector<Node> components = held.component.download();
  const std::vector<float> logits = held.logits.download();
  Trials trials;
  double squares = 0;
  for (Offset at = 0; at < count; at += count / kMostTrials | 1) {
    if (components[at] < 0) continue;
    const auto first = logits.begin() + at * state.lanes;
    trials.places.push_back(at * held.stride);
    trials.list.push_back(
        {given.labels[at * held.stride] % state.lanes, {first, first + state.lanes}, {}, {}});
    squares = std::inner_product(first, first + state.lanes, first, squares);
  }
  const double spread = std::sqrt(squares / state.lanes / static_cast<double>(trials.list.size()));
  for (Trial& trial : trials.list) {
    for (float& score : trial.graph) score = spread > 0 ? static_cast<float>(score / spread) : 0;
  }
  return trials;
}

/// Also sets the witness's `scores` in the trials, from classifiers that lack their folds.
Witness hear(AutoState& state, View<const float> embedding, const Buffer<Node>& sample,
             const Examples& given, Trials& trials, std::vector<float> Trial::*scores) {
  Device& device = state.device();
  const SelfTraining training(device, embedding, sample, state.classes, state.watch);
  const auto learn = [&](int without_fold, Offset taught, View<const Node> hints) {
    Witness witness(
        device, embedding,
        training.learn(choose(given, state.classes, kMostLabels, without_fold), taught, hints));
    // With more classes there are too few anchors for each, and every block would repeat the work.
    if (!state.shares_lanes()) {
      witness.refine(choose(given, state.classes, kMostAnchors, without_fold),
                     training.sample(kFewestSampled / 4));
    }
    return witness;
  };
  for (int fold = 0; fold < kFolds; ++fold) {
    std::vector<Node> rows;
    std::vector<Trial*> tried;
    for (std::size_t at = 0; at < trials.list.size(); ++at) {
      if (fold_of(trials.places[at]) != fold) continue;
      rows.push_back(given.rows[trials.places[at]]);
      tried.push_back(&trials.list[at]);
    }
    if (rows.empty()) continue;
    state.watch.reach(fold / (kFolds + 1.0));
    const std::vector<std::vector<float>> lanes =
        learn(fold, kMostTaughtInAFold, {}).lanes_of(rows, state.lanes, state.watch);
    for (std::size_t at = 0; at < rows.size(); ++at) tried[at]->*scores = lanes[at];
  }
  return learn(-1, kMostTaught, labels_at(device, state.labels, sample));
}

/// Over the rows that the graph's labelling reaches, by which those without a class in `labels` go.
double assortativity(AutoState& state, View<const Node> labels) {
  Device& device = state.device();
  Buffer<Node> whole = copy_of(device, state.labels);
  Buffer<Node> reached(device, state.rows());
  run_all(device, {each(state.rows(), MergeComponents{state.labels, reached}, 2),
                   each(state.rows(), Overwrite{labels, whole}, 2)});
  CutLevel level(state);
  level.view.component = reached;
  level.components = 1;
  level.surface = level.mass = state.graph.degree;
  level.labels = whole;
  const Boundary boundary(state, level);
  const std::vector<double> cuts = boundary.cut.download();
  const std::vector<double> volumes = boundary.volume.download();
  const double volume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
  double by_chance = 0;
  for (const double part : volumes) by_chance += part * (volume - part);
  return by_chance > 0 ? 1 - volume * std::accumulate(cuts.begin(), cuts.end(), 0.0) / by_chance
                       : 0;
}

void level_graph_scores(AutoState& state, ScoreMatrix& scores) {
  Buffer<float> inverse_spread;
  if (state.components > 0) {
    state.on_rows(CentreScores{state.view(), scores});
    inverse_spread = state.inverse_spread(scores);
  } else {
    scores = state.new_scores();
    if (state.shares_lanes()) state.lane_class = zeros<Node>(state.device(), scores.size());
  }
  state.on_rows(LevelGraphScores{state.view(), inverse_spread, state.labels, scores});
}

void blend(AutoState& state, const ScoreMatrix& scores, const Witness& smoothed, const Witness& own,
           Prior& prior) {
  Device& device = state.device();
  prior.logits = ScoreMatrix(device, scores.size());
  prior.lane_class = Buffer<Node>(device, state.lane_class.size());
  in_class_blocks(state.classes, state.lanes, [&](const ClassBlock& block) {
    Witness::Scorer by_smoothed(smoothed, block);
    Witness::Scorer by_own(own, block);
    in_row_runs(state.rows(), state.watch, [&](Offset first, Offset count) {
      const auto testify = [&](const Witness& witness, Witness::Scorer& scorer, bool heard) {
        const View<const float> rows = rows_of(witness.embedding(), first, count);
        return Testimony{witness.embedding(), heard ? scorer.score(rows) : View<const float>()};
      };
      // Even with no weight, the smoothed features speak for the rows that the graph does not
      // reach.
      run_each(
          device, count,
          BlendWitnesses{first, block, prior.weighing.shares, prior.weighing.sharpness,
                         state.view(), state.labels, scores, testify(smoothed, by_smoothed, true),
                         testify(own, by_own, prior.weighing.shares.own > 0), prior.logits,
                         prior.lane_class});
    });
  });
}

}  // namespace

Prior blend_witnesses(AutoState& state, ScoreMatrix& scores, const Embeddings& embeddings) {
  const Examples given{state.given_rows.download(),
                       labels_at(state.device(), state.given, state.given_rows).download()};
  Trials trials = graph_trials(state, given);
  Stage stage(state.watch, 0, 0.35);
  const Witness smoothed =
      hear(state, embeddings.smoothed, embeddings.sample, given, trials, &Trial::smoothed);
  stage.next(0.7);
  const Witness own = hear(state, embeddings.own, embeddings.sample, given, trials, &Trial::own);

  stage.next(0.8);
  const auto of_witness = [&](const Witness& witness) {
    return assortativity(
        state, pick_best(state.device(), witness.embedding(), witness.linear(), state.watch));
  };
  const Agreement agreement{embeddings.likeness, embeddings.mean_degree,
                            assortativity(state, state.labels), of_witness(smoothed),
                            of_witness(own)};
  Prior prior{{}, {}, weigh(trials.list, agreement), {}};
  for (std::size_t at = 0; at < trials.list.size(); ++at) {
    std::vector<float> logits;
    trials.list[at].blend(prior.weighing.shares, logits);
    for (float& logit : logits) logit *= prior.weighing.sharpness;
    prior.trials.push_back({trials.places[at], trials.list[at].lane, 0, std::move(logits)});
  }
  prior.price = static_cast<float>(kCutPrice * std::max(agreement.smoothed, 0.0) *
                                   prior.weighing.shares.smoothed * prior.weighing.sharpness);
  stage.next(1);
  level_graph_scores(state, scores);
  blend(state, scores, smoothed, own, prior);
  return prior;
}

}  // namespace tgc::features
