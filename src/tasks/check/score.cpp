#include "tgc/score.hpp"

#include <fmt/format.h>

#include <string_view>
#include <unordered_map>

#include "src/io/classes.hpp"
#include "src/tasks/check/agreement.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

void check_scored_labels(const Labels& labels, std::size_t nodes, std::string_view what) {
  if (labels.of_node.size() != nodes) {
    throw InputError(fmt::format("the {} labels cover {} nodes, and the truth {}", what,
                                 labels.of_node.size(), nodes));
  }
  io::check_labels(labels, fmt::format("the {} label", what));
}

/// Lists both sides' classes in `classes`, the true ones first. Returns the predicted ones' places.
std::vector<std::int32_t> match_classes(const Labels& predicted, const Labels& truth,
                                        std::vector<ClassScore>& classes) {
  std::unordered_map<std::string_view, std::int32_t> place_of;
  for (const std::string& name : truth.classes) {
    place_of.emplace(name, classes.size());
    classes.push_back({.name = name});
  }
  std::vector<std::int32_t> places;
  for (const std::string& name : predicted.classes) {
    const auto [found, added] = place_of.emplace(name, classes.size());
    if (added) classes.push_back({.name = name});
    places.push_back(found->second);
  }
  return places;
}

double share_of(Node part, Node whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / whole;
}

}  // namespace

Score score(const Labels& predicted, const Labels& truth, const Labels& given) {
  const std::size_t nodes = truth.of_node.size();
  check_scored_labels(truth, nodes, "true");
  check_scored_labels(predicted, nodes, "predicted");
  if (!given.of_node.empty()) check_scored_labels(given, nodes, "given");

  Score result;
  const std::vector<std::int32_t> places = match_classes(predicted, truth, result.classes);
  std::vector<std::int32_t> true_groups;
  std::vector<std::int32_t> predicted_groups;
  Node correct = 0;
  for (std::size_t node = 0; node < nodes; ++node) {
    const std::int32_t actual = truth.of_node[node];
    const std::int32_t guess = predicted.of_node[node];
    if (actual == kUnlabelled) continue;
    if (!given.of_node.empty() && given.of_node[node] != kUnlabelled) continue;
    true_groups.push_back(actual);
    predicted_groups.push_back(guess);
    ++result.nodes;
    ++result.classes[actual].nodes;
    if (guess == kUnlabelled) {
      ++result.unlabelled;
      continue;
    }
    ++result.classes[places[guess]].predicted;
    if (places[guess] == actual) {
      ++result.classes[actual].correct;
      ++correct;
    }
  }
  if (result.nodes == 0) {
    throw InputError("nothing to score: no node has a true class, apart from the given ones");
  }

  result.wrong = result.nodes - correct;
  result.accuracy = share_of(correct, result.nodes);
  const check::Agreement agreement = check::agreement_of(true_groups, predicted_groups);
  result.ami = agreement.ami;
  result.ari = agreement.ari;
  double present = 0;
  for (ClassScore& one : result.classes) {
    one.precision = share_of(one.correct, one.predicted);
    one.recall = share_of(one.correct, one.nodes);
    if (one.nodes == 0 && one.predicted == 0) continue;
    one.f1 = 2.0 * one.correct / (static_cast<double>(one.nodes) + one.predicted);
    result.macro_f1 += one.f1;
    ++present;
  }
  result.macro_f1 /= present;
  return result;
}

}  // namespace tgc
