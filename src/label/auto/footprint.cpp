// The memory of the default labelling.
#include <algorithm>

#include "src/label/auto/diffusion.hpp"
#include "src/label/auto/stages.hpp"
#include "src/label/methods.hpp"
#include "src/label/trust/reliability.hpp"

namespace tgc {

Footprints default_method_footprints(const GraphSize& size, const LabelShape& shape, bool /*gpu*/) {
  const double rows = DeviceGraph::most_rows(size);
  const double entries = DeviceGraph::most_entries(size);
  const double given = std::min(shape.given, size.nodes);
  const int lanes = std::min(shape.classes, AutoState::kMostLanes);
  const double listed = 8.0 * std::min(shape.top, lanes);  // A node's likeliest classes.
  // The labels, the confidence and the statuses; a holdout has its own, and a list of the labels.
  // A rerun lists the nodes that flip.
  const Footprint result =
      on_host(size, (shape.holdout ? 22 : 9) + listed + (shape.restarts ? 8 : 0)) +
      Footprint{(shape.holdout ? 32 : 0) * given};
  const Footprint least = on_host(size, 9);
  if (shape.given == size.nodes && !shape.holdout) return {least, result};

  const double scores = 4 * rows * lanes;
  const double components = std::min<double>({given / 2, size.nodes / 3.0, 1.0 * shape.components});
  const double slots = components * lanes;
  const HierarchySize coarse =
      shape.may_be_long ? HierarchySize::most_for(rows, entries, size.weighted) : HierarchySize();
  const auto diffusion = [&](int columns) {
    return 12 * rows +
           ConjugateGradients::bytes(rows, Diffusion::width_for(lanes, columns), coarse);
  };

  const bool squeezes = size.weighted && shape.may_be_faint;
  // Most of a slot's bytes are the sums of its regression or its boundary.
  const double state = 28 * rows + 12 * given + 270 * components + 72 * slots + coarse.bytes() +
                       (squeezes ? 4 * (rows + entries) : 0) + (shape.classes > lanes ? scores : 0);
  const AutoParameters parameters;
  const int folds = folds_for(parameters, shape.most_given);
  const double samples = std::min<double>(given, kMostSamples) * (8 + 16 * lanes);
  const double stages = std::max({
      12 * rows + 12 * given + coarse.building_bytes(),  // The components and the nearest labels.
      (keeps_disagreement(parameters, folds) ? 3 : 2) * scores + samples +
          std::max(diffusion(folds), scores),
      3 * scores + diffusion(1),                                  // MBO.
      2 * scores + 64 * rows + 16 * band_entries(rows, entries),  // The cut.
      scores + (8 + listed) * rows,                               // The probabilities.
      // A rare class's walks, or a rerun's.
      2 * scores + 28 * rows + 8.0 * SignCells::kCount +
          ConjugateGradients::bytes(rows, Diffusion::width_for(lanes + 1, 1), coarse),
  });
  // Partial sums are at most a double for each lane of each segment and tile.
  const double sums =
      8 * ConjugateGradients::kWidest * (rows / kTileRows + DeviceGraph::most_segments(size));
  // The held-out labels, the bins that are counted, and the grid of curves.
  const double bins = 8.0 * LogBins::kCount * (lanes + 1);
  const double calibrating = 2 * samples + 3 * bins + Reliability::kMostBytes;
  const Footprint own{coarse.plan_bytes() + 64.0 * shape.classes + calibrating,
                      state + stages + 2 * sums + bins + 32.0 * shape.classes,
                      std::max(4.0, listed / 2) * rows};
  const double stored = (size.weighted ? 16.0 : 8.0) * static_cast<double>(size.edges);
  return {least + Footprint{0, stored + 16.0 * size.nodes},
          DeviceGraph::footprint(size) + result + own};
}

}  // namespace tgc
