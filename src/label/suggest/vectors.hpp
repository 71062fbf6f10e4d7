// Small dense steps on the host, for vectors of 64 floats that are stored one after another.
#pragma once

#include <span>
#include <vector>

#include "kernels/items/embedding.hpp"
#include "src/solvers/spectral/dense.hpp"

namespace tgc::suggesting {

inline constexpr Offset kWidth = kEmbeddingWidth;

inline std::span<float> vector_of(std::span<float> vectors, Offset index) {
  return vectors.subspan(index * kWidth, kWidth);
}

double squared_length(std::span<const float> vector);
void stretch(std::span<float> vector, double factor);

/// Gives each vector the length 1, unless it is 0.
void normalise_each(std::span<float> vectors);

struct PrincipalAxes {
  PrincipalAxes(std::span<const float> vectors, const Watch& watch);

  DenseMatrix axes;               ///< As columns.
  std::vector<double> variances;  ///< The sums of squares along them, ascending.
};

}  // namespace tgc::suggesting
