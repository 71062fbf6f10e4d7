// Sparse points without their unused columns and, if asked, without their empty rows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tgc/points.hpp"

namespace tgc::knn {

/// Once trimmed, sparse points have sparse queries, and no more columns than the two have values.
/// An array as long as a row is then affordable. Dense points stay as they are.
class Trimming {
 public:
  /// `queries` is null when they are the points. Throws InputError for a coordinate that is not
  /// finite, while its row and column still have their own numbers.
  Trimming(const Points& points, const Points* queries, bool drop_empty_rows);

  [[nodiscard]] const Points& points() const { return points_.kept; }
  [[nodiscard]] const Points* queries() const { return queries_ ? &queries_->kept : nullptr; }

  /// The original number of one of `points()`, and how many there were.
  [[nodiscard]] Node origin(Node point) const {
    return points_.dropped > 0 ? points_.origins[point] : point;
  }
  [[nodiscard]] Node all_points() const { return points_.kept.size() + points_.dropped; }

  /// They count the rows that were dropped.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// Lists under the original numbers, with kNoNeighbour throughout that of a dropped row.
  [[nodiscard]] NeighbourLists restored(NeighbourLists lists) const;

 private:
  struct Side {
    Points kept;
    std::vector<Node> origins{};  ///< The number of each kept row, if any was dropped.
    Node dropped = 0;
  };

  static Side side_of(SparseRows rows, bool drop_empty_rows);

  Side points_;
  std::optional<Side> queries_;
};

}  // namespace tgc::knn
