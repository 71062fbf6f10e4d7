// The cuts that end the default labelling: a trial of the loose cut, whose fidelity to the present
// labels is weak, and then the final cuts, whose fidelity is strong.
#include <utility>

#include "src/label/auto/stages.hpp"

namespace tgc {
namespace {

/// Diffusion gives every class the same mass, so a small one spills out of its cluster, and few
/// labels can put a boundary far from a gap. The loose cut mends both, where it does not collapse.
/// On a long graph the best boundary may be far from the present one, so the cut is made on a
/// coarse level, where it is near.
void try_loose_cut(AutoState& state) {
  const AutoParameters& parameters = state.parameters;
  Device& device = state.device();
  CutLevel level(state);
  Buffer<Node> coarse_row = progression(device, state.rows(), 0, 1);
  Buffer<float> mass;
  for (const CoarseLevel& coarse : state.hierarchy) {
    if (level.graph.entries() <= parameters.coarse_entries) break;
    run_each(device, state.rows(), Renumber{coarse.coarse_row, coarse_row}, 2);
    mass = coarse.sum(level.mass);
    level.mass = mass;
    level.graph = coarse.graph.view();
  }
  const Offset rows = level.graph.count();
  Buffer<Node> component = progression(device, rows, -1, 0);
  Buffer<Node> fixed = copy_of(device, component);
  Buffer<Node> labels = copy_of(device, component);
  Buffer<float> surface(device, rows);
  run_all(
      device,
      {each(state.rows(),
            RestrictLabels{state.view(), state.labels, coarse_row, component, fixed, labels}, 4),
       each(rows, WeighRows{component, state.units, level.graph.degree, surface}, 2),
       each(rows, Overwrite{fixed, labels}, 2)});
  level.view = {component, fixed, state.slot_class, {}, state.lanes};
  level.surface = surface;
  level.labels = labels;

  const Buffer<Node> start = copy_of(device, labels);
  const Boundary before(state, level);
  if (!cut_band(state, level, before, parameters.loose_cut).moved) return;
  const Boundary after(state, level);
  const Buffer<double> fixed_volume =
      sum_groups<float>(device, state.components, {component, state.lanes, {}, level.mass, fixed});
  Buffer<Node> accepted(device, state.components);
  run_all(
      device,
      {each(state.components, JudgeLooseCut{level.view, state.nodes, before.cut,
                                            SlotBoundaries{after.cut, after.volume}, fixed_volume,
                                            parameters.loose_saving, parameters.loose_spread,
                                            parameters.loose_even_share, accepted}),
       each(state.rows(),
            ProlongLabels{state.view(), accepted, coarse_row, start, labels, state.labels}, 4)});
}

}  // namespace

Boundary cut_boundaries(AutoState& state) {
  const AutoParameters& parameters = state.parameters;
  const CutLevel level(state);
  Boundary boundary(state, level);
  Stage stage(state.watch, 0, 0.4);
  if (!state.sizes_are_tight() && !state.watch.stopped() &&
      seed_band(level, boundary, parameters.loose_cut)) {
    boundary = {};
    try_loose_cut(state);
    boundary = Boundary(state, level);
  }
  Signal moved(state.device());
  run_each(state.device(), state.rows(),
           MoveLightRows{state.view(), state.mass, parameters.light_mass, boundary.leaving,
                         boundary.rival, state.labels, moved.view()},
           2);
  if (moved.take() != 0) boundary = Boundary(state, level);
  stage.next(1);
  return make_final_cuts(state, level, std::move(boundary));
}

Boundary make_final_cuts(AutoState& state, const CutLevel& level, Boundary boundary) {
  const AutoParameters& parameters = state.parameters;
  BandCut last{1, true};
  for (int done = 0; done < parameters.cuts && last.moved && !state.watch.stopped(); ++done) {
    const Stage stage = Stage::of_items(state.watch, done, parameters.cuts);
    last = cut_band(state, level, boundary, parameters.final_cut);
    if (last.moved) boundary = Boundary(state, level);
  }
  state.result.gap = last.gap;
  return boundary;
}

}  // namespace tgc
