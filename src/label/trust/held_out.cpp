#include "src/label/trust/held_out.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace tgc {

Choice HeldOutLabel::best(const RareLanes& rare, int except) const {
  Choice top;
  for (int other = 0; other < std::ssize(logits); ++other) {
    if (other == except || (component == rare.main && rare.has(other))) continue;
    if (logits[other] > top.score) top = {other, logits[other]};
  }
  return top;
}

Choice HeldOutLabel::verdict(const RareLanes& rare) const {
  const Choice top = best(rare);
  return {top.lane, top.score - best(rare, top.lane).score};
}

Ranking::Ranking(std::span<const Offset> counts) : before_(LogBins::kCount + 1) {
  for (std::size_t at = 0; at < counts.size(); ++at) {
    before_[at % LogBins::kCount + 1] += static_cast<double>(counts[at]);
  }
  std::partial_sum(before_.begin(), before_.end(), before_.begin());
}

double Ranking::count_under(float value) const {
  const LogBins place = LogBins::of(value);
  return std::lerp(before_[place.bin], before_[place.bin + 1], place.within);
}

double Ranking::normal_score(float value) const {
  // Tukey's lambda distribution with these constants is within 0.02 of the normal up to 2.5.
  constexpr double kLambda = 0.14;
  constexpr double kScale = 4.91;
  const double share = (count_under(value) + 0.5) / (total() + 1);
  return kScale * (std::pow(share, kLambda) - std::pow(1 - share, kLambda));
}

double normal_share(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

}  // namespace tgc
