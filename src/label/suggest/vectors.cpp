#include "src/label/suggest/vectors.hpp"

#include <cmath>

namespace tgc::suggesting {

double squared_length(std::span<const float> vector) {
  double sum = 0;
  for (const double value : vector) sum += value * value;
  return sum;
}

void stretch(std::span<float> vector, double factor) {
  for (float& value : vector) value = static_cast<float>(factor * value);
}

void normalise_each(std::span<float> vectors) {
  for (Offset index = 0; index < std::ssize(vectors) / kWidth; ++index) {
    const std::span<float> vector = vector_of(vectors, index);
    const double square = squared_length(vector);
    if (square > 0) stretch(vector, 1 / std::sqrt(square));
  }
}

PrincipalAxes::PrincipalAxes(std::span<const float> vectors, const Watch& watch)
    : axes(kWidth, kWidth), variances(kWidth) {
  for (Offset first = 0; first < std::ssize(vectors); first += kWidth) {
    for (Offset column = 0; column < kWidth; ++column) {
      const double factor = vectors[first + column];
      for (Offset row = column; row < kWidth; ++row) {
        axes(row, column) += factor * vectors[first + row];
      }
    }
  }
  Pacer pacer(watch);
  symmetric_qr(axes.entries(), variances, pacer);
}

}  // namespace tgc::suggesting
