// What a class's labels say of its size, however many of them there are. If they are typical of the
// class, and half of them score as high as only 1% of the rows do, then it has at most 2%.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernels/items/rare_classes.hpp"
#include "src/label/trust/held_out.hpp"

namespace tgc {

/// Of a class, in the main component.
struct ShareBounds {
  double most = 1;    ///< It is very unlikely to have more.
  double likely = 1;  ///< A rough estimate.
};

/// For each lane. `margins` is as from CountMargins.
std::vector<ShareBounds> bound_shares(std::span<const HeldOutLabel> labels,
                                      std::span<const Offset> margins, int lanes, Node main);

struct RareEvidence {
  std::vector<RareSigns::Values> own, others;  ///< Of the held-out labels.
  /// The signs in the middle of each of SignCells that has rows, and how many it has.
  std::vector<std::pair<RareSigns::Values, double>> rows;
  double likely_share;
};

struct RareFit {
  RareModel model;
  double share;  ///< The rows' mean probability.
};

/// Labels are drawn by class, so this fits the density of each class's signs relative to all rows',
/// as in presence-only models (Ward, Hastie, Barry, Elith and Leathwick, "Presence-only data and
/// the EM algorithm", 2009).
RareFit fit_rare_class(const RareEvidence& evidence, const RareSigns::Values& prior);

}  // namespace tgc
