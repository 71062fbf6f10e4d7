// A step of a lazy random walk, for one lane.
#pragma once

#include "kernels/ops/conjugate.hpp"

namespace tgc {

/// target = source - step * L * source / degree. The degrees may exceed those of the matrix.
struct WalkStep : LaplacianTerms {
  static constexpr bool kOnBatches = false;

  float step;
  View<const float> inverse_degree;
  View<float> target;

  template <class Cell, class Float, class Total>
  TGC_PORTABLE void finish(const Cell& cell, const Float& own, const Total& sum) const {
    cell.set_own(target, own - step * sum[0] * cell.own(inverse_degree));
  }
};

}  // namespace tgc
