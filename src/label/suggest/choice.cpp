// Facility location: a target is covered by its nearest label, and each choice adds the most to the
// weighted sum of the covers. Gains only fall, so Minoux's lazy greedy method (1978) need measure
// only those at the top again.
#include "src/label/suggest/choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <queue>

#include "src/label/suggest/parameters.hpp"

namespace tgc::suggesting {
namespace {

/// A cover times its target's weight. Short integers halve the table, and add up in any order.
using Worth = std::int16_t;
constexpr float kFullWorth = std::numeric_limits<Worth>::max();

/// The votes of the labels on one target. They must come class by class.
class Votes {
 public:
  /// A vote is the squared cosine. Sharper votes would see no doubt between two classes.
  void add(float cosine) {
    const float near = std::max(cosine, kLeastCosine);
    open_ += near * near;
  }
  void close_class() {
    total_ += open_;
    squares_ += open_ * open_;
    open_ = 0;
  }
  /// Gini's impurity: the chance that two votes differ, where those for unseen classes always do.
  [[nodiscard]] float doubt() const {
    return 1 - squares_ / ((total_ + kUnseenVote) * (total_ + kUnseenVote));
  }

 private:
  /// Its vote counts for nothing, and stays clear of the slow subnormal numbers.
  static constexpr float kLeastCosine = 1e-4F;

  float open_ = 0, total_ = 0, squares_ = 0;
};

/// For each target.
struct Needs {
  std::vector<float> weights;  ///< The greatest is kFullWorth.
  std::vector<Worth> held;     ///< From its nearest label.

  void weigh(std::span<const float> covers, std::span<Worth> worths) const {
    for (std::size_t target = 0; target < covers.size(); ++target) {
      worths[target] = static_cast<Worth>(weights[target] * covers[target]);
    }
  }
};

Needs hear_labels(std::span<const std::int32_t> labels, const Sample& sample,
                  const Similarity& similarity) {
  const Node targets = sample.targets.count;
  std::vector<Votes> votes(targets);
  std::vector<float> covers(targets);
  std::vector<float> best(targets);
  similarity.compare(sample.heard, [&](Node member, std::span<const float> cosines) {
    similarity.cover(member, cosines, covers);
    for (Node target = 0; target < targets; ++target) {
      best[target] = std::max(best[target], covers[target]);
      votes[target].add(cosines[target]);
    }
    if (member + 1 == sample.heard.end() ||
        labels[sample.nodes[member + 1]] != labels[sample.nodes[member]]) {
      for (Votes& own : votes) own.close_class();
    }
  });
  Needs needs{sample.weights, std::vector<Worth>(targets)};
  for (Node target = 0; target < targets; ++target) {
    needs.weights[target] *= kSettledWeight + votes[target].doubt();
  }
  const float greatest = std::ranges::max(needs.weights);
  for (float& weight : needs.weights) weight = weight / greatest * kFullWorth;
  needs.weigh(best, needs.held);
  return needs;
}

std::int32_t gain_over(std::span<const Worth> offered, std::span<const Worth> held) {
  std::int32_t gain = 0;
  for (std::size_t target = 0; target < held.size(); ++target) {
    gain += static_cast<Worth>(std::max(offered[target], held[target]) - held[target]);
  }
  return gain;
}

/// Of each candidate: what its gain is multiplied by. The greatest is 1.
std::vector<double> preferences(const Graph& graph, std::span<const Node> candidates) {
  std::vector<double> factors;
  for (const Node node : candidates) {
    factors.push_back(std::pow(std::max(graph.neighbours(node).size(), 1), kHubPower));
  }
  const double greatest = std::ranges::max(factors);
  for (double& factor : factors) factor /= greatest;
  return factors;
}

struct Offer {
  double score;
  Node candidate;

  /// Of equal scores, the one that was drawn first is the greater.
  bool operator<(const Offer& other) const {
    return score != other.score ? score < other.score : candidate > other.candidate;
  }
};

}  // namespace

void choose_nodes(const Graph& graph, const SuggestProblem& problem, const Sample& sample,
                  const Similarity& similarity, const Watch& watch, SuggestResult& result) {
  const Offset targets = sample.targets.count;
  const auto candidates = std::span(sample.queue).first(sample.candidates.count);
  Stage stage(watch, 0, 0.8 * sample.heard.count / (sample.heard.count + sample.candidates.count));
  Needs needs = hear_labels(problem.labels, sample, similarity);

  stage.next(0.8);
  std::vector<Worth> table(candidates.size() * targets);
  const auto offered = [&](Node candidate) {
    return std::span(table).subspan(candidate * targets, targets);
  };
  std::vector<float> covers(targets);
  similarity.compare(sample.candidates, [&](Node member, std::span<const float> cosines) {
    similarity.cover(member, cosines, covers);
    needs.weigh(covers, offered(member - sample.candidates.first));
  });

  stage.next(1);
  const std::vector<double> factors = preferences(graph, candidates);
  const double whole = std::accumulate(needs.weights.begin(), needs.weights.end(), 0.0);
  const auto measure = [&](Node candidate) {
    return Offer{factors[candidate] * gain_over(offered(candidate), needs.held) / whole, candidate};
  };
  std::priority_queue<Offer> offers;
  for (Node candidate = 0; candidate < std::ssize(candidates); ++candidate) {
    offers.push(measure(candidate));
  }
  Pacer pacer(watch);
  while (!offers.empty() && std::ssize(result.nodes) < problem.count) {
    pacer.spend(Pacer::kMultiplication * static_cast<double>(targets));
    const Offer offer = measure(offers.top().candidate);
    offers.pop();
    if (offer.score == 0) continue;
    if (!offers.empty() && offer < offers.top()) {
      offers.push(offer);
      continue;
    }
    result.nodes.push_back(candidates[offer.candidate]);
    result.scores.push_back(static_cast<float>(offer.score));
    std::ranges::transform(needs.held, offered(offer.candidate), needs.held.begin(),
                           std::ranges::max);
  }
}

}  // namespace tgc::suggesting
