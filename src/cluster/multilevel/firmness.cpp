// Random values diffuse within all parts at once. The slowest way in which a part mixes soon
// dominates its values, so their Rayleigh quotient falls toward its eigenvalue.
#include "src/cluster/multilevel/firmness.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {

Firmness measure_firmness(const Run& run, const Level& level, View<const Node> parts,
                          Offset count) {
  // The eigenvalues lie from 0 to 2, and this step damps all from 2/3 on to a half or less.
  constexpr float kStep = 0.75F;
  // After so few steps the estimate is too high by at least this much.
  constexpr float kMargin = 0.03F;
  Device& device = level.device();
  const InnerGraph inner(level, parts);
  Buffer<float> values(device, level.count());
  Buffer<float> stepped(device, level.count());
  Buffer<float> shares(device, level.count());
  Buffer<float> inverse_degree(device, level.count());
  run_all(device, {{Invert{inner.degree, inverse_degree}, level.graph.rows}});
  {
    Buffer<Offset> volume(device, level.count());
    Total unused(device);
    run_each(device, level.count(), MeasureVolumes{inner.degree, level.unit, volume, unused.sum()},
             4);
    run_each(device, level.count(),
             StartMixing{parts, volume, level.sum_by_part(parts, volume, count), run.salt(0),
                         stepped, shares},
             4);
  }
  for (int step = 0; step <= run.recipe.mixing_steps; ++step) {
    std::swap(values, stepped);
    run_all(device, {{WalkStep{{values}, kStep, inverse_degree, stepped}, inner.graph.rows}});
    if (run.watch.stopped()) break;
  }
  const Buffer<double> means = sum_groups<float>(device, count, {parts, 1, values, shares});
  Buffer<float> terms(device, WeighMixing::kLanes * level.count());
  run_each(device, level.count(),
           WeighMixing{level.graph.rows, parts, level.graph.degree, inner.degree, means, values,
                       stepped, terms},
           8);
  Firmness firmness{{device, count}, {device, count}};
  run_each(
      device, count,
      JudgeMixing{sum_groups<float>(device, count, {parts, WeighMixing::kLanes, terms, shares}),
                  kStep, kMargin, firmness.value, firmness.structured},
      4);
  return firmness;
}

}  // namespace tgc::all_nodes
