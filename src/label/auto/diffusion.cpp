#include "src/label/auto/diffusion.hpp"

#include <algorithm>
#include <bit>

namespace tgc {

Diffusion::Diffusion(AutoState& state, const Walks& walks)
    : state_(state),
      folds_(walks.folds),
      patience_(walks.patience),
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
                  width_for(state.lanes, folds_));
}

bool Diffusion::solve(const ConjugateGradients::Lane& goal,
                      const std::function<void(const LaneBatch&, View<float>)>& load,
                      const std::function<void(const LaneBatch&, View<const float>)>& use) {
  const int at_once = ConjugateGradients::kWidest / folds_;
  LinearOutcome outcome;
  for (int first = 0; first < state_.lanes; first += at_once) {
    if (state_.watch.stopped()) return false;
    const int count = std::min(at_once, state_.lanes - first);
    const Stage stage = Stage::of_items(state_.watch, first, state_.lanes, count);
    const LaneBatch batch{first, count, folds_, width_for(count, folds_), scales_};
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

}  // namespace tgc
