// The figures of `score` that depend on how sure a result is.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "src/tasks/check/ranking.hpp"
#include "tgc/error.hpp"
#include "tgc/naming.hpp"
#include "tgc/score.hpp"

namespace tgc {
namespace {

/// As is usual in papers on calibration, so that the figure compares with theirs.
constexpr int kReliabilityBins = 10;

void check_shares(std::span<const double> values, std::string_view what) {
  for (const double value : values) {
    if (value >= 0 && value <= 1) continue;
    throw InputError(fmt::format("a {} must be from 0 to 1, not {}", what, value));
  }
}

void check_certainty(const Predictions& predicted, const Probabilities& table) {
  const std::size_t nodes = predicted.labels.of_node.size();
  for (const std::size_t size : {predicted.confidence.size(), predicted.uncertain.size()}) {
    if (size == 0 || size == nodes) continue;
    throw InputError(fmt::format("there are {} confidences or statuses for {} nodes", size, nodes));
  }
  if (table.labels.size() != table.nodes.size() || table.values.size() != table.nodes.size()) {
    throw InputError("the columns of the probabilities differ in length");
  }
  check_shares(predicted.confidence, "confidence");
  check_shares(table.values, "probability");
  std::vector<std::pair<Node, std::int32_t>> pairs;
  pairs.reserve(table.nodes.size());
  for (std::size_t row = 0; row < table.nodes.size(); ++row) {
    const auto [node, label] = pairs.emplace_back(table.nodes[row], table.labels[row]);
    if (node < 0 || std::cmp_greater_equal(node, nodes) || label < 0 ||
        label >= std::ssize(table.classes)) {
      throw InputError(fmt::format("row {} of the probabilities has no such node or class", row));
    }
  }
  std::ranges::sort(pairs);
  if (const auto twice = std::ranges::adjacent_find(pairs); twice != pairs.end()) {
    throw InputError(fmt::format("the probabilities list the class '{}' twice for one node",
                                 table.classes[twice->second]));
  }
}

/// A confidence is the probability of the node's own class.
Probabilities own_probabilities(const Predictions& predicted) {
  Probabilities table{predicted.labels.classes, {}, {}, {}};
  for (Node node = 0; node < std::ssize(predicted.confidence); ++node) {
    if (predicted.labels.of_node[node] == kUnlabelled) continue;
    table.nodes.push_back(node);
    table.labels.push_back(predicted.labels.of_node[node]);
    table.values.push_back(predicted.confidence[node]);
  }
  return table;
}

/// Judges predictions on the nodes that `score` has counted.
class CertaintyJudge {
 public:
  CertaintyJudge(const Labels& truth, const Labels& given, Score& score)
      : actual_(truth.of_node), score_(score) {
    for (std::size_t node = 0; node < given.of_node.size(); ++node) {
      if (given.of_node[node] != kUnlabelled) actual_[node] = kUnlabelled;
    }
  }

  void judge_confidence(const Labels& labels, std::span<const double> confidence) {
    const std::vector<std::int32_t> places = places_of(labels.classes);
    std::vector<check::Guess> guesses;
    for (std::size_t node = 0; node < actual_.size(); ++node) {
      const std::int32_t label = labels.of_node[node];
      if (actual_[node] == kUnlabelled || label == kUnlabelled) continue;
      guesses.push_back({confidence[node], places[label] == actual_[node]});
    }
    if (guesses.empty()) return;
    const auto all = static_cast<double>(guesses.size());
    score_.reliability = check::reliability_bins(std::move(guesses), kReliabilityBins);
    double error = 0;
    for (const ReliabilityBin& bin : score_.reliability) {
      error += bin.nodes * std::abs(bin.accuracy - bin.confidence);
    }
    score_.calibration_error = error / all;
  }

  void judge_acceptance(const Labels& labels, std::span<const std::int8_t> uncertain) {
    const std::vector<std::int32_t> places = places_of(labels.classes);
    AcceptedScore accepted;
    double right = 0;
    for (std::size_t node = 0; node < actual_.size(); ++node) {
      const std::int32_t label = labels.of_node[node];
      if (actual_[node] == kUnlabelled || label == kUnlabelled || uncertain[node] != 0) continue;
      ++accepted.nodes;
      right += places[label] == actual_[node] ? 1 : 0;
    }
    accepted.share = static_cast<double>(accepted.nodes) / score_.nodes;
    if (accepted.nodes > 0) accepted.accuracy = right / accepted.nodes;
    score_.accepted = accepted;
  }

  /// Of two classes, the one counts that is `positive`, or else rarer. Of more, all count alike.
  void judge_ranking(const Probabilities& table, bool two_classes, bool positive) {
    std::vector<std::vector<check::Guess>> guesses = guesses_by_class(table, two_classes);
    std::vector<const ClassScore*> counted;
    for (std::size_t place = 0; place < guesses.size(); ++place) {
      ClassScore& one = score_.classes[place];
      // Merged classes have no probability of their own.
      if (one.nodes == 0 || one.nodes == score_.nodes || (positive && place > 0 && !two_classes)) {
        continue;
      }
      one.average_precision =
          check::average_precision(std::move(guesses[place]), one.nodes, score_.nodes);
      counted.push_back(&one);
    }
    if (counted.size() == 2) {
      counted = {positive || counted[0]->nodes < counted[1]->nodes ? counted[0] : counted[1]};
    }
    double sum = 0;
    for (const ClassScore* one : counted) sum += one->average_precision.value_or(0);
    if (!counted.empty()) score_.average_precision = sum / static_cast<double>(counted.size());
  }

 private:
  /// Among the score's classes, or kUnlabelled.
  [[nodiscard]] std::vector<std::int32_t> places_of(std::span<const std::string> names) const {
    std::unordered_map<std::string_view, std::int32_t> place_of;
    for (const ClassScore& one : score_.classes) place_of.emplace(one.name, place_of.size());
    std::vector<std::int32_t> places;
    places.reserve(names.size());
    for (const std::string& name : names) {
      const auto found = place_of.find(name);
      places.push_back(found == place_of.end() ? kUnlabelled : found->second);
    }
    return places;
  }

  /// Where a node lists only one of two classes, the other has the rest.
  [[nodiscard]] std::vector<std::vector<check::Guess>> guesses_by_class(const Probabilities& table,
                                                                        bool two_classes) const {
    const std::vector<std::int32_t> places = places_of(table.classes);
    std::vector<std::int32_t> listed(actual_.size());
    for (const Node node : table.nodes) ++listed[node];
    std::vector<std::vector<check::Guess>> guesses(score_.classes.size());
    for (std::size_t row = 0; row < table.nodes.size(); ++row) {
      const std::int32_t actual = actual_[table.nodes[row]];
      const std::int32_t place = places[table.labels[row]];
      if (actual == kUnlabelled || place == kUnlabelled) continue;
      guesses[place].push_back({table.values[row], place == actual});
      if (two_classes && listed[table.nodes[row]] == 1) {
        guesses[1 - place].push_back({1 - table.values[row], 1 - place == actual});
      }
    }
    return guesses;
  }

  std::vector<std::int32_t> actual_;  ///< kUnlabelled for a node that is not scored.
  Score& score_;
};

}  // namespace

Score score_predictions(const Predictions& predicted, const Labels& truth, const Labels& given,
                        const ScoreOptions& options) {
  const bool positive = !options.positive.empty();
  if (positive && std::ranges::count(truth.classes, options.positive) == 0) {
    throw InputError(
        fmt::format("the positive class '{}' is not among the true classes", options.positive));
  }
  const Labels labels =
      positive ? one_against_rest(predicted.labels, options.positive) : predicted.labels;
  const Labels actual = positive ? one_against_rest(truth, options.positive) : truth;
  Score result = score(labels, actual, given);
  check_certainty(predicted, options.probabilities);

  CertaintyJudge judge(actual, given, result);
  // The confidence of one among several merged classes is not that of them all.
  const auto rivals = std::ssize(predicted.labels.classes) -
                      std::ranges::count(predicted.labels.classes, options.positive);
  const bool merged = positive && rivals > 1;
  if (!predicted.confidence.empty() && !merged) {
    judge.judge_confidence(labels, predicted.confidence);
  }
  if (std::ranges::count(predicted.uncertain, 0) < std::ssize(predicted.uncertain)) {
    judge.judge_acceptance(labels, predicted.uncertain);
  }
  if (options.probabilities.nodes.empty() && predicted.confidence.empty()) return result;

  Probabilities table =
      options.probabilities.nodes.empty() ? own_probabilities(predicted) : options.probabilities;
  const bool two_classes = result.classes.size() == 2 && table.classes.size() <= 2 && !merged;
  for (std::string& name : table.classes) {
    if (positive && name != options.positive) name = name_of_rest(options.positive);
  }
  const auto is_scored = [&](const std::string& name) {
    return std::ranges::count(result.classes, name, &ClassScore::name) > 0;
  };
  if (!options.probabilities.nodes.empty() && std::ranges::none_of(table.classes, is_scored)) {
    throw InputError("none of the probabilities' classes is a class of the result or of the truth");
  }
  judge.judge_ranking(table, two_classes, positive);
  return result;
}

}  // namespace tgc
