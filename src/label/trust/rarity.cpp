#include "src/label/trust/rarity.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tgc {
namespace {

/// Fewer held-out labels of a class bound nothing.
constexpr int kFewestBounding = 10;
/// Held-out leads are noisier than the rows', so in a tight cluster some would top them all.
constexpr float kDiscount = 0.85F;
/// The normal scores of the two bounds' tails, which hold 1% and 30%.
constexpr double kSureScore = -2.33;
constexpr double kLikelyScore = -0.52;

/// The share of a class that scores as high as the `rank`th of its `labels` has a beta
/// distribution, whose logit is nearly normal. This is its quantile.
double share_as_high(double rank, double labels, double normal_score) {
  const double above = rank - 0.5;
  const double below = labels - above;
  return 1 / (1 + below / above * std::exp(-normal_score * std::sqrt(1 / above + 1 / below)));
}

/// `as_high` has, for some of the class's `labels`, the share of all rows that score as high.
ShareBounds bound_share(std::vector<double> as_high, double labels) {
  ShareBounds bounds;
  if (labels < kFewestBounding) return bounds;
  std::ranges::sort(as_high);
  for (std::size_t at = 1; at < as_high.size(); ++at) {
    const double rank = static_cast<double>(at) + 1;
    bounds.most = std::min(bounds.most, as_high[at] / share_as_high(rank, labels, kSureScore));
    // The least of many estimates is too low, and the first few are the noisiest.
    if (3 * rank < labels && at + 1 < as_high.size()) continue;
    bounds.likely =
        std::min(bounds.likely, as_high[at] / share_as_high(rank, labels, kLikelyScore));
  }
  return bounds;
}

/// The negative log posterior of a model.
class RareLoss {
 public:
  RareLoss(const RareEvidence& evidence, const RareSigns::Values& prior)
      : evidence_(evidence), prior_(prior) {
    for (const auto& [signs, rows] : evidence.rows) rows_ += rows;
    // The signs may single out the class's labels better than the logits did.
    const auto score = [&](const RareSigns::Values& signs) {
      return std::inner_product(signs.begin(), signs.end(), prior.begin(), 0.0F);
    };
    std::vector<double> as_high;
    for (const RareSigns::Values& own : evidence.own) {
      double count = 1;
      for (const auto& [signs, rows] : evidence_.rows)
        count += score(signs) >= score(own) ? rows : 0;
      as_high.push_back(count / rows_);
    }
    const auto labels = static_cast<double>(as_high.size());
    likely_share_ = std::min(evidence.likely_share, bound_share(as_high, labels).likely);
  }

  [[nodiscard]] double share(const RareModel& model) const {
    double sum = 0;
    for (const auto& [signs, rows] : evidence_.rows) sum += rows * model.chance(signs);
    return std::min(sum / rows_, 0.999);
  }

  double operator()(const RareModel& model) const {
    /// The share of labels that are wrong, or not typical of their class.
    constexpr double kStray = 0.05;
    /// The ridge penalties on leaving the prior weights, and on the log of the likely share.
    constexpr std::array kRidges{0.5, 1.0, 0.2};
    constexpr double kShareRidge = 10;
    const double mean = share(model);
    double loss = kShareRidge / 2 * std::pow(std::log(mean / likely_share_), 2);
    for (int sign = 0; sign < RareSigns::kCount; ++sign) {
      loss += kRidges[sign] / 2 * std::pow(model.weights[sign] - prior_[sign], 2);
    }
    for (const RareSigns::Values& signs : evidence_.own) {
      loss -= std::log(kStray + (1 - kStray) * model.chance(signs) / mean);
    }
    for (const RareSigns::Values& signs : evidence_.others) {
      loss -= std::log(kStray + (1 - kStray) * (1 - model.chance(signs)) / (1 - mean));
    }
    return loss;
  }

  /// The model with the prior weights and the likely share, by bisection.
  [[nodiscard]] RareModel first_guess() const {
    RareModel model{prior_, 0};
    for (int halvings = 0; halvings < 14; ++halvings) {
      model.intercept += std::ldexp(share(model) > likely_share_ ? -64.0F : 64.0F, -halvings);
    }
    return model;
  }

  /// The mean signs of the class's labels, about which a change of weight leaves the share alone.
  [[nodiscard]] RareSigns::Values pivot() const {
    RareSigns::Values mean{};
    for (const RareSigns::Values& signs : evidence_.own) {
      for (int sign = 0; sign < RareSigns::kCount; ++sign) {
        mean[sign] += signs[sign] / static_cast<float>(evidence_.own.size());
      }
    }
    return mean;
  }

 private:
  const RareEvidence& evidence_;
  RareSigns::Values prior_;
  double rows_ = 0;
  double likely_share_ = 1;
};

}  // namespace

std::vector<ShareBounds> bound_shares(std::span<const HeldOutLabel> labels,
                                      std::span<const Offset> margins, int lanes, Node main) {
  std::vector<Ranking> rankings;
  double rows = 0;
  for (Offset lane = 0; lane < lanes; ++lane) {
    rows += rankings.emplace_back(margins.subspan(lane * LogBins::kCount, LogBins::kCount)).total();
  }
  std::vector<std::vector<double>> as_high(lanes);
  std::vector<double> counts(lanes);
  for (const HeldOutLabel& label : labels) {
    if (label.component != main) continue;
    ++counts[label.lane];
    const Choice verdict = label.verdict({});
    if (verdict.lane != label.lane) continue;
    const Ranking& own = rankings[label.lane];
    as_high[label.lane].push_back((own.total() - own.count_under(kDiscount * verdict.score) + 1) /
                                  rows);
  }
  std::vector<ShareBounds> bounds;
  double room = 0;
  for (int lane = 0; lane < lanes; ++lane) {
    bounds.push_back(bound_share(std::move(as_high[lane]), counts[lane]));
    if (rankings[lane].total() > 0) room += bounds.back().likely;
  }
  // If the classes cannot fill the graph, then the labels of all are easier than typical nodes.
  if (room == 0 || room >= 1) return bounds;
  for (ShareBounds& bound : bounds) bound = {bound.most / room, bound.likely / room};
  return bounds;
}

/// A compass search, since four numbers and a few thousand cells make the loss cheap.
RareFit fit_rare_class(const RareEvidence& evidence, const RareSigns::Values& prior) {
  constexpr int kHalvings = 6;
  constexpr int kMostSweeps = 40;
  const RareLoss loss(evidence, prior);
  const RareSigns::Values pivot = loss.pivot();
  RareModel best = loss.first_guess();
  double least = loss(best);
  for (int sweep = 0, halvings = 0; sweep < kMostSweeps && halvings < kHalvings; ++sweep) {
    const double before = least;
    for (int move = 0; move < 2 * (RareSigns::kCount + 1); ++move) {
      const float step = std::ldexp(move % 2 == 0 ? 0.5F : -0.5F, -halvings);
      const int sign = move / 2;
      RareModel trial = best;
      if (sign < RareSigns::kCount) trial.weights[sign] += step;
      trial.intercept += sign < RareSigns::kCount ? -step * pivot[sign] : step;
      const double value = loss(trial);
      if (value >= least) continue;
      least = value;
      best = trial;
    }
    if (least == before) ++halvings;
  }
  return {best, loss.share(best)};
}

}  // namespace tgc
