// Ever coarser levels of a graph, made by moves and contraction, and the way back down.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>

#include "src/cluster/multilevel/moves.hpp"

namespace tgc::all_nodes {

class Pyramid {
 public:
  /// Contracts until no rows join at this resolution, or the watch stops. The first moves begin
  /// from `start`. `base` must outlive it.
  Pyramid(const Run& run, const Level& base, Parts start, double resolution, Fences fences = {});

  /// The entries and rows that the levels between the base and the top may have together.
  [[nodiscard]] static double budget(double base_entries) {
    constexpr double kAlwaysAffordable = 1 << 22;
    return std::max(kAlwaysAffordable, base_entries / 2);
  }

  [[nodiscard]] const Level& top() const { return steps_.empty() ? base_ : steps_.back().level; }

  /// For each row of the base, its row at the top.
  [[nodiscard]] Parts top_rows() const;

  /// Hands parts of the top down to the base, and calls `refine(level, parts)` on each level below
  /// the top until the watch stops. It gives up the levels as it goes.
  Parts descend(Parts parts, const std::function<void(const Level&, Parts&)>& refine);

 private:
  struct Step {
    Step(const Level& finer, Parts parts) : level(finer, std::move(parts), coarse_row) {}

    Buffer<Node> coarse_row;  ///< For each row of the level before.
    Level level;
  };

  void keep_within_budget();

  const Watch& watch_;
  const Level& base_;
  std::deque<Step> steps_;
};

}  // namespace tgc::all_nodes
