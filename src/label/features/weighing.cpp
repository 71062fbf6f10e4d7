#include "src/label/features/weighing.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "src/label/features/parameters.hpp"

namespace tgc::features {
namespace {

/// The sharpnesses that are tried: from scores that say nothing to ones that are nearly always
/// right.
constexpr std::array kSharpnesses{0.25F, 0.5F, 1.0F, 1.5F, 2.25F, 3.5F};

struct Fit {
  double likelihood = -HUGE_VAL;  ///< Its logarithm.
  float sharpness = 1;
};

/// How well a blend explains the trials, at its best sharpness.
Fit fit_trials(const std::vector<Trial>& trials, const Shares& shares) {
  std::array<double, kSharpnesses.size()> likelihoods{};
  std::vector<float> blend;
  for (const Trial& trial : trials) {
    trial.blend(shares, blend);
    // Every sharpness is a whole multiple of the first, so one exponential serves them all.
    const float top = std::ranges::max(blend);
    std::array<float, kSharpnesses.size()> totals{};
    std::array<float, kSharpnesses.size()> right{};
    for (int lane = 0; lane < std::ssize(blend); ++lane) {
      constexpr float kFarthestBehind = -20;
      const float first =
          exponential(kSharpnesses[0] * std::max(blend[lane] - top, kFarthestBehind));
      const float second = first * first;
      const float fourth = second * second;
      const float eighth = fourth * fourth;
      const std::array odds{first,           second,         fourth,
                            fourth * second, eighth * first, eighth * fourth * second};
      for (std::size_t at = 0; at < odds.size(); ++at) totals[at] += odds[at];
      if (lane == trial.lane) right = odds;
    }
    const float by_mistake = kWrongLabels / static_cast<float>(blend.size());
    for (std::size_t at = 0; at < totals.size(); ++at) {
      likelihoods[at] +=
          log_of_one_plus((1 - kWrongLabels) * right[at] / totals[at] + by_mistake - 1);
    }
  }
  Fit best;
  for (std::size_t at = 0; at < kSharpnesses.size(); ++at) {
    if (kSharpnesses[at] < kGraphSharpness * shares.graph || likelihoods[at] <= best.likelihood)
      continue;
    best = {likelihoods[at], kSharpnesses[at]};
  }
  return best;
}

Shares likely_shares(const Agreement& seen) {
  const double by_chance = kChanceAssortativity / std::sqrt(std::max(seen.mean_degree, 1.0));
  if (seen.likeness < kLeastLikeness) {
    const float graph = kClustered.at(seen.graph - by_chance);
    return {graph, 0, 1 - graph};
  }
  const float missed = kMissedClusters.at(seen.graph - std::max(seen.smoothed, by_chance));
  const float telling = seen.graph > 0 ? kTellingFeatures.at(seen.own / seen.graph) : 1;
  const float doubt = missed * (1 - telling);
  const float graph = doubt + (1 - doubt) * kGraphShare * kWellClustered.at(seen.graph - by_chance);
  const float own =
      seen.smoothed > 0 ? kOwnFeatureShare * kOwnSuffices.at(seen.own / seen.smoothed) : 0;
  return {graph, (1 - graph) * (1 - own), (1 - graph) * own};
}

std::vector<Shares> all_blends() {
  const auto share = [](int steps) { return static_cast<float>(steps) / kShareSteps; };
  std::vector<Shares> blends;
  for (int graph = 0; graph <= kShareSteps; ++graph) {
    for (int own = 0; graph + own <= kShareSteps; ++own) {
      blends.push_back({share(graph), share(kShareSteps - graph - own), share(own)});
    }
  }
  return blends;
}

}  // namespace

void Trial::blend(const Shares& shares, std::vector<float>& blended) const {
  const Shares weight = shares.among(true, !smoothed.empty(), !own.empty());
  blended.resize(graph.size());
  for (std::size_t at = 0; at < blended.size(); ++at) {
    blended[at] = weight.graph * graph[at] +
                  (weight.smoothed > 0 ? weight.smoothed * smoothed[at] : 0) +
                  (weight.own > 0 ? weight.own * own[at] : 0);
  }
}

Weighing best_weighing(const std::vector<Trial>& trials, const Shares& likely,
                       const std::vector<Shares>& others, double price_of_moving) {
  if (trials.empty()) return {likely, kUsualSharpness};
  const Fit of_likely = fit_trials(trials, likely);
  Weighing best{likely, of_likely.sharpness};
  double best_worth = of_likely.likelihood;
  for (const Shares& shares : others) {
    const double moved =
        (std::abs(shares.graph - likely.graph) + std::abs(shares.own - likely.own) +
         std::abs(shares.smoothed - likely.smoothed)) /
        2;
    const Fit fit = fit_trials(trials, shares);
    if (fit.likelihood - price_of_moving * moved <= best_worth) continue;
    best_worth = fit.likelihood - price_of_moving * moved;
    best = {shares, fit.sharpness};
  }
  return best;
}

Weighing weigh(const std::vector<Trial>& trials, const Agreement& seen) {
  if (seen.likeness < kLeastLikeness) {
    return best_weighing(trials, likely_shares(seen), {{1, 0, 0}, {0, 0, 1}}, kPriceOfSwitching);
  }
  return best_weighing(trials, likely_shares(seen), all_blends(), kPriceOfMoving);
}

}  // namespace tgc::features
