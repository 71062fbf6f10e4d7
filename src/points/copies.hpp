// Which points are copies of one another.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "src/points/request.hpp"

namespace tgc::knn {

/// Groups the points that are equal under their metric. The groups are numbered in the order of
/// their first points.
class Copies {
 public:
  /// Among the request's points.
  explicit Copies(const Request& request);

  [[nodiscard]] bool any() const { return !members_.empty(); }

  /// The points beyond the first of each group.
  [[nodiscard]] Node surplus() const { return points() - groups(); }

  // Without any copies, there are no groups and no points here.

  [[nodiscard]] Node points() const { return static_cast<Node>(members_.size()); }
  [[nodiscard]] Node groups() const { return static_cast<Node>(firsts_.size()); }
  [[nodiscard]] std::span<const Node> firsts() const { return firsts_; }

  /// Ascending.
  [[nodiscard]] std::span<const Node> members(Node group) const {
    return std::span(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

  /// How many disjoint pairs the members of two groups make.
  [[nodiscard]] double pairs(Node group, Node other) const {
    return static_cast<double>(std::min(members(group).size(), members(other).size()));
  }

 private:
  std::vector<Node> firsts_;
  std::vector<Node> starts_;
  std::vector<Node> members_;
};

}  // namespace tgc::knn
