#include "src/label/auto/diffusion.hpp"

#include <algorithm>
#include <bit>

namespace tgc {

Diffusion::Diffusion(AutoState& state, const Walks& walks)
    : state_(state),
      folds_(walks.folds),
      patience_(walks.patience),
      first_lane_(walks.first_lane),
      lanes_(walks.lanes > 0 ? walks.lanes : state.lanes),
      scales_(state.device(), state.components) {
  Device& device = state.device();
  for (auto* array : {&stopping_, &degree_, &shift_}) *array = Buffer<float>(device, state.rows());
  Buffer<double> rates(device, state.components);
  Signal slowest(device);
  run_all(device, {each(state.components,
                        SetRates{state.nodes, state.mean_degree, Maxima{state.remotest}, walks.rate,
                                 state.parameters.reach, rates, scales_, Maxima{slowest.view()}}),
                   each(state.rows(),
                        SetShifts{state.component, state.mean_degree, rates, state.graph.degree,
                                  state.mass, walks.by_root, stopping_, degree_, shift_},
                        4)});
  const bool cycles =
      1 / std::bit_cast<double>(slowest.take()) < ConjugateGradients::kLeastJacobiRate;
  const Hierarchy none;
  solver_.emplace(state.graph, degree_, shift_, cycles ? state.hierarchy : none,
                  width_for(lanes_, folds_));
}

bool Diffusion::solve(const ConjugateGradients::Lane& goal,
                      const std::function<void(const LaneBatch&, View<float>)>& load,
                      const Use& use) {
  const int at_once = ConjugateGradients::kWidest / folds_;
  LinearOutcome outcome;
  for (int first = 0; first < lanes_; first += at_once) {
    if (state_.watch.stopped()) return false;
    const int count = std::min(at_once, lanes_ - first);
    const Stage stage = Stage::of_items(state_.watch, first, lanes_, count);
    const LaneBatch batch{first_lane_ + first, count, folds_, width_for(count, folds_), scales_};
    load(batch, solver_->residual());
    std::vector<ConjugateGradients::Lane> lanes(batch.width, goal);
    const bool on_trial = first == 0 && patience_ > 0;
    const bool met =
        solver_->solve(lanes, on_trial ? patience_ : solver_->most_iterations(), state_.watch);
    if (state_.watch.stopped() || (on_trial && !met)) return false;
    if (!met) outcome.status = Status::kDone;
    for (const auto& lane : lanes) {
      outcome.iterations = std::max(outcome.iterations, lane.iterations);
    }
    use(batch, solver_->solution());
  }
  note_solve(outcome, state_.result);
  return true;
}

bool Diffusion::solve_labels(double error, const Use& use) {
  const auto load = [&](const LaneBatch& batch, View<float> target) {
    run_all(state_.device(),
            {each(state_.rows(), LoadSinks{state_.component, state_.lanes, batch,
                                           state_.slot_classes, shift_, target}),
             each(state_.given_rows.size(),
                  LoadSources{state_.view(), batch, state_.given_view(), target})});
  };
  return solve({.reduction = state_.parameters.diffusion_reduction, .enough = error}, load, use);
}

}  // namespace tgc
