// What the held-out labels and the counts of the rows' margins say, once they are on the host.
#pragma once

#include <span>
#include <vector>

#include "kernels/items/probabilities.hpp"

namespace tgc {

/// A given label, with the logits that the other labels give its row.
struct HeldOutLabel {
  Offset place;  ///< In the list of given rows.
  int lane;
  Node component;
  std::vector<float> logits;  ///< kNoScore in a lane that has no class there.

  /// The best lane but `except` and the rare ones.
  [[nodiscard]] Choice best(const RareLanes& rare, int except = -1) const;
  /// The best lane, and how far it leads.
  [[nodiscard]] Choice verdict(const RareLanes& rare) const;
};

/// The distribution of numbers that were counted in LogBins.
class Ranking {
 public:
  /// `counts` is one or more sets of bins, which are added up.
  explicit Ranking(std::span<const Offset> counts);

  [[nodiscard]] double total() const { return before_.back(); }
  [[nodiscard]] double count_under(float value) const;
  /// The value of a standard normal variable that has the same rank.
  [[nodiscard]] double normal_score(float value) const;

 private:
  std::vector<double> before_;
};

/// The share of a standard normal distribution that lies under `z`.
double normal_share(double z);

}  // namespace tgc
