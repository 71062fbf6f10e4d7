// From the last scores to probabilities: the device counts the rows' leads, the host fits a curve
// to the held-out labels, and the device reads each row's probability from it.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "src/label/auto/stages.hpp"
#include "src/label/trust/reliability.hpp"

namespace tgc {
namespace {

/// The labels' leads, over the rows that are contested and not given.
struct Leads {
  explicit Leads(AutoState& state, const ScoreMatrix& scores) : counts(LogBins::kCount) {
    Buffer<Offset> pairs = zeros<Offset>(state.device(), Offset{2} * LogBins::kCount);
    state.on_rows(
        CountLeads{state.view(), state.given, state.labels, scores, state.evidence.choices, pairs});
    const std::vector<Offset> found = pairs.download();
    double rows = 0;
    for (std::size_t at = 0; at < found.size(); ++at) {
      const auto bin = static_cast<int>(at / 2);
      const auto count = static_cast<double>(found[at]);
      counts[bin] += found[at];
      rows += count;
      support += count * std::sqrt(LogBins::start_of(bin));
      if (at % 2 == 0) overruled += count;
    }
    support /= std::max(rows, 1.0);
    overruled /= std::max(rows, 1.0);
  }

  std::vector<Offset> counts;
  double support = 0;    ///< The mean of their roots, or 0 if there are none.
  double overruled = 0;  ///< The share of the labels that are not those of the logits.
};

/// The held-out predictions, and how they compare with guessing.
struct Attempts {
  explicit Attempts(const AutoState& state) {
    if (state.components == 0) {
      add_unopposed(state);
      return;
    }
    const Evidence& evidence = state.evidence;
    const Ranking margins(evidence.margins);
    const bool without_rare = state.classes - state.rare.count > 1;
    const RareLanes rare = without_rare ? state.rare : RareLanes();
    std::vector<double> given(state.lanes);
    std::vector<double> guessed(state.lanes);
    std::vector<int> lanes;
    for (const HeldOutLabel& label : evidence.labels) {
      if (label.component == rare.main && rare.has(label.lane)) continue;
      const Choice verdict = label.verdict(rare);
      list.push_back({margins.normal_score(verdict.score), verdict.lane == label.lane, 0});
      right += list.back().right ? 1 : 0;
      lanes.push_back(label.lane);
      ++given[label.lane];
      ++guessed[verdict.lane];
    }
    if (list.empty()) return;

    // Labels are rarely a uniform sample, so each stands for its share of its class.
    const std::vector<Offset> sizes = state.count_labels(state.labels);
    std::vector<double> rows(state.lanes, 1);
    for (int label = 0; label < state.classes; ++label) {
      rows[label % state.lanes] += static_cast<double>(sizes[label]);
    }
    for (std::size_t at = 0; at < list.size(); ++at) {
      list[at].weight = rows[lanes[at]] / given[lanes[at]];
    }
    const auto count = static_cast<double>(list.size());
    const double by_chance =
        std::inner_product(given.begin(), given.end(), guessed.begin(), 0.0) / count;
    over_chance =
        (right - by_chance) / std::sqrt(std::max(by_chance * (1 - by_chance / count), 1.0));
  }

  /// Where no component holds two classes, each label that is not alone would be predicted.
  void add_unopposed(const AutoState& state) {
    Buffer<Node> backing = copy_of(state.device(), state.given_rows);
    run_each(state.device(), backing.size(), Renumber{state.backing, backing}, 2);
    const Offset backed =
        std::ranges::count_if(backing.download(), [](Node all) { return all > 1; });
    right = static_cast<Node>(std::min(backed, kMostSamples));
    list.assign(right, {state.parameters.unopposed_rank, true, 1});
    over_chance = std::sqrt(right);
  }

  std::vector<Reliability::Attempt> list;
  Node right = 0;
  double over_chance = 0;  ///< In standard deviations.
};

Reliability::Belief belief_of(const AutoState& state, const Leads& leads, int classes) {
  const AutoParameters& parameters = state.parameters;
  const AutoParameters::Expectation& usual =
      state.evidence.of_features ? parameters.with_features : parameters.by_graph;
  double skill = leads.support == 0 ? 0.5 : usual.slope * (leads.support - usual.no_skill);
  if (state.components > 0 && state.watch.stopped()) skill = 0;
  skill = std::clamp(skill, parameters.least_skill, 1 - parameters.least_skill);
  if (state.evidence.labels.empty()) skill *= parameters.caution;
  return {skill, parameters.belief_labels,
          usual.head_start +
              usual.overruling * std::min(leads.overruled * classes / (classes - 1), 1.0)};
}

void list_likeliest(AutoState& state, ScoreMatrix& probabilities, const LabelRequest& request) {
  const DeviceGraph& layout = request.prepared.state().layout();
  LabelResult& result = state.result;
  const int top = result.top = std::min(request.options.top, state.lanes);
  std::vector<Node> rows(request.listed.size());
  std::ranges::transform(request.listed, rows.begin(),
                         [&](Node node) { return layout.row_of(node); });
  const Buffer<Node> listed(state.device(), rows);
  const Offset count = rows.empty() ? state.rows() : listed.size();
  Buffer<Node> classes(state.device(), count * top);
  Buffer<float> chances(state.device(), count * top);
  run_each(state.device(), count,
           PickLikeliest{state.view(), listed, state.labels, probabilities, top, classes, chances},
           Offset{top} * state.lanes);
  probabilities = {};
  const auto fetch = [&](const auto& source, auto& target) {
    if (!rows.empty()) {
      target = source.download();
      return;
    }
    target.resize(request.given.size() * top);
    layout.read_nodes(source, top, [&](Node node, auto values) {
      std::ranges::copy(values, target.begin() + Offset{node} * top);
    });
  };
  fetch(classes, result.top_labels);
  fetch(chances, result.top_probabilities);
}

}  // namespace

void count_margins(AutoState& state, const ScoreMatrix& logits) {
  Evidence& evidence = state.evidence;
  const std::vector<double> nodes = state.nodes.download();
  state.rare.main = static_cast<Node>(std::ranges::max_element(nodes) - nodes.begin());
  Buffer<Offset> counts = zeros<Offset>(state.device(), Offset{state.lanes + 1} * LogBins::kCount);
  evidence.choices.resize(state.device(), state.rows());
  state.on_rows(
      CountMargins{state.view(), state.given, state.rare.main, logits, evidence.choices, counts});
  evidence.margins = counts.download();
}

void shift_and_count(AutoState& state, ScoreMatrix& logits) {
  const Buffer<float> by_class = shift_to_sizes(state, logits);
  // Where classes share lanes, a held-out label's logits do not say which they stand for.
  if (by_class.size() > 0 && !state.shares_lanes()) {
    const std::vector<float> shifts = by_class.download();
    for (HeldOutLabel& label : state.evidence.labels) {
      std::ranges::transform(label.logits, shifts, label.logits.begin(), std::plus());
    }
  }
  count_margins(state, logits);
}

Judgement judge_labels(AutoState& state, ScoreMatrix scores, View<const Node> free_labels,
                       const LabelRequest& request) {
  const AutoParameters& parameters = state.parameters;
  const LabelOptions& options = request.options;
  Device& device = state.device();
  const int classes = std::max(state.classes - state.rare.count, 2);
  const Leads leads(state, scores);
  const Attempts attempts(state);
  Reliability reliability(classes, attempts.list, belief_of(state, leads, classes));
  const auto held_out = static_cast<Node>(attempts.list.size());
  const bool cautious = held_out < parameters.fewest_held_out;
  const bool may_be_luck = attempts.over_chance < parameters.over_chance;
  const bool at_chance = !cautious && reliability.skill() < (may_be_luck ? parameters.poor_skill
                                                                         : parameters.least_skill);
  // Smoothing noise gains nothing, and what is usual of other graphs does not hold.
  if (at_chance) {
    reliability = {classes, attempts.list, {parameters.least_skill, parameters.belief_labels, 0}};
  }

  const Ranking ranking(leads.counts);
  std::vector<float> table(LogBins::kCount + 1);
  for (int bin = 0; bin <= LogBins::kCount; ++bin) {
    table[bin] = static_cast<float>(reliability.at(ranking.normal_score(LogBins::start_of(bin))));
  }
  const Buffer<float> curve(device, table);
  if (options.top > 0 && scores.size() == 0) scores = state.new_scores();
  Judgement judgement{Buffer<float>(device, state.rows())};
  Buffer<Offset> by_odds = zeros<Offset>(device, LogBins::kCount);
  state.on_rows(JudgeLabels{state.view(), state.given, free_labels, state.backing, curve,
                            static_cast<float>(reliability.at(parameters.unopposed_rank)),
                            parameters.rival_sharpness, state.classes, state.rare, options.top > 0,
                            state.labels, scores, judgement.confidence, by_odds});
  if (options.top > 0) list_likeliest(state, scores, request);

  const std::vector<Offset> counts = by_odds.download();
  state.result.calibration = {held_out, attempts.right, cautious, at_chance,
                              reliability.accuracy(counts)};
  if (options.precision) {
    const Reliability::Accepted accepted = reliability.accept(counts, *options.precision);
    state.result.acceptance = accepted.figures;
    judgement.first_accepted_bin = accepted.first_bin;
  }
  return judgement;
}

}  // namespace tgc
