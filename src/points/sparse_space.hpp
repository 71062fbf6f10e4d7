// Sparse points under a metric, and the distance in doubles that defines who is a neighbour.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tgc/points.hpp"

namespace tgc::knn {

struct SparseRow {
  std::span<const std::int32_t> columns;  ///< Ascending.
  std::span<const double> values;
  double square = 0;  ///< The squared length, which may have overflowed or underflowed.
};

class SparseSpace {
 public:
  /// The rows must be checked already, and outlive it. Under kCosine they get length 1.
  SparseSpace(const SparseRows& rows, Metric metric);

  /// A view of some of the rows of a whole space. `chosen` is not empty, and must outlive it.
  SparseSpace(const SparseSpace& whole, std::span<const Node> chosen);

  [[nodiscard]] Node size() const { return static_cast<Node>(squares_.size()); }
  [[nodiscard]] Offset dimensions() const { return rows_.width; }
  [[nodiscard]] Offset entries() const { return entries_; }

  [[nodiscard]] SparseRow row(Node point) const {
    const Node stored = chosen_.empty() ? point : chosen_[point];
    const Offset first = rows_.starts[stored];
    const Offset count = rows_.starts[stored + 1] - first;
    return {std::span(rows_.columns).subspan(first, count), values_.subspan(first, count),
            squares_[point]};
  }

  /// For each column, the number of rows that have a value in it.
  [[nodiscard]] std::vector<Node> column_counts() const;

 private:
  const SparseRows& rows_;
  std::span<const Node> chosen_;  ///< Empty for all.
  Offset entries_ = 0;
  std::shared_ptr<std::vector<double>> scaled_;
  std::span<const double> values_;  ///< The rows' own, or the scaled ones.
  std::vector<double> squares_;
};

/// Whether sums of a few such squares keep their precision.
inline bool is_safe_square(double square) { return square > 1e-250 && square < 1e300; }

bool share_a_column(const SparseRow& a, const SparseRow& b);

/// One thread's room for the distances from one row, which it spreads over all the columns.
class Probe {
 public:
  explicit Probe(Offset dimensions) : spread_(dimensions) {}

  void start(const SparseRow& row);

  /// It is the same from either end. Rows of length 1 that share no column are exactly sqrt(2)
  /// apart, so they tie.
  double distance_to(const SparseRow& other);

 private:
  double distance_by_steps(const SparseRow& other);

  SparseRow own_;
  std::vector<double> spread_;
  std::vector<double> steps_;
};

/// As `for_all_distances`.
template <class Visit>
void for_all_sparse_distances(const SparseSpace& points, const SparseSpace& queries,
                              std::span<const Node> chosen, Visit visit) {
#pragma omp parallel if (std::ssize(chosen) * points.entries() > 100'000)
  {
    Probe probe(points.dimensions());
#pragma omp for schedule(dynamic)
    for (Offset place = 0; place < std::ssize(chosen); ++place) {
      probe.start(queries.row(chosen[place]));
      for (Node point = 0; point < points.size(); ++point) {
        visit(place, point, probe.distance_to(points.row(point)));
      }
    }
  }
}

}  // namespace tgc::knn
