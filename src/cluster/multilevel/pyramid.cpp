#include "src/cluster/multilevel/pyramid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {

Pyramid::Pyramid(const Run& run, const Level& base, Parts start, double resolution, Fences fences)
    : watch_(run.watch), base_(base) {
  const Moving how{resolution, run.recipe.sweeps, false,
                   fences.of_row.size() > 0 ? &fences : nullptr};
  for (Parts parts = std::move(start);; parts = top().alone()) {
    const Stage stage = Stage::of_round(watch_, static_cast<int>(steps_.size()));
    const Offset before = top().linked;
    const Offset moves = move_rows(run, top(), how, parts);
    if (moves == 0 && (!steps_.empty() || watch_.stopped())) return;
    Step step(top(), std::move(parts));
    if (how.fences != nullptr)
      fences.of_row = step.level.restricted(step.coarse_row, fences.of_row);
    steps_.push_back(std::move(step));
    keep_within_budget();
    watch_.reach(1);
    const auto joined = static_cast<double>(before - top().linked);
    if (joined <= run.recipe.least_moved * static_cast<double>(before) || watch_.stopped()) return;
  }
}

/// Where contraction leaves most edges, as on an expander, the levels would soon outweigh the
/// graph. The one below the top is then left out.
void Pyramid::keep_within_budget() {
  if (steps_.size() < 2) return;
  Offset held = 0;
  for (const Step& step : steps_) held += step.level.graph.entries() + step.level.count();
  held -= top().graph.entries() + top().count();
  if (static_cast<double>(held) <= budget(static_cast<double>(base_.graph.entries()))) return;
  Step& skipped = steps_[steps_.size() - 2];
  run_each(base_.device(), skipped.coarse_row.size(),
           Renumber{steps_.back().coarse_row, skipped.coarse_row}, 2);
  skipped.level = std::move(steps_.back().level);
  steps_.pop_back();
}

Parts Pyramid::top_rows() const {
  Parts rows = base_.alone();
  for (const Step& step : steps_) {
    run_each(base_.device(), rows.size(), Renumber{step.coarse_row, rows}, 2);
  }
  return rows;
}

Parts Pyramid::descend(Parts parts, const std::function<void(const Level&, Parts&)>& refine) {
  // With its padding, the top may have more rows than a level below.
  compact(base_.device(), top().count(), parts);
  while (!steps_.empty()) {
    parts = prolonged(base_.device(), steps_.back().coarse_row, parts);
    steps_.pop_back();
    // Each level has about half of the work that is left below it.
    const double share = std::ldexp(1.0, -static_cast<int>(steps_.size()));
    const Stage stage(watch_, share / 2, share);
    if (!watch_.stopped()) refine(top(), parts);
    watch_.reach(1);
  }
  return parts;
}

}  // namespace tgc::all_nodes
