// Sweeps of single rows to their neighbours' parts; see kernels/items/local_moves.hpp.
#pragma once

#include "kernels/body/mix.hpp"
#include "src/base/run/watch.hpp"
#include "src/cluster/multilevel/level.hpp"
#include "src/cluster/multilevel/recipe.hpp"

namespace tgc::all_nodes {

/// What all steps of a run share.
struct Run {
  Recipe recipe;
  const Watch& watch;
  std::uint64_t seed;

  /// Random bits, which differ with the seed and the index.
  [[nodiscard]] std::uint32_t salt(int index) const {
    return static_cast<std::uint32_t>(mixed(seed * kGoldenStep + index + 1));
  }
};

/// Groups of rows that no part may cross.
struct Fences {
  Parts of_row;
  Buffer<Offset> volume;
  Buffer<Node> open{};  ///< If it is given, rows move only in the fences that have a 1.
};

struct Moving {
  double resolution;  ///< Of modularity. With fences, each counts as the whole graph.
  int sweeps;
  bool anchored = false;  ///< See MoveRule.
  /// If it is given, each part must have the number of a row in its fence.
  const Fences* fences = nullptr;
};

/// Returns the moves that it made. It ends early when few rows move, or the watch stops.
Offset move_rows(const Run& run, const Level& level, const Moving& how, Parts& parts);

}  // namespace tgc::all_nodes
