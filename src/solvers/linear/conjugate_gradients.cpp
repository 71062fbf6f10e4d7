#include "src/solvers/linear/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc {

static_assert(ConjugateGradients::kWidest == CgScalars::kLanes);

ConjugateGradients::ConjugateGradients(const DeviceRows& graph, View<const float> degree,
                                       View<const float> shift, const Hierarchy& hierarchy,
                                       int widest)
    : graph_(graph),
      factor_(*graph.device, kWidest),
      length_(*graph.device, kWidest),
      keep_(*graph.device, kWidest),
      diagonal_{degree, shift, factor_},
      scalars_(*graph.device, Offset{CgScalars::kNames} * kWidest) {
  for (auto* array : {&solution_, &residual_, &direction_, &product_}) {
    *array = Buffer<float>(*graph.device, graph.count() * widest);
  }
  if (hierarchy.empty()) return;
  multigrid_.emplace(graph, diagonal_, hierarchy, widest);
  preconditioned_ = Buffer<float>(*graph.device, graph.count() * widest);
}

/// Without a cycle, meshes need a few times sqrt(n) iterations. A long path needs n, and gets them
/// only while that is cheap.
std::int64_t ConjugateGradients::most_iterations() const {
  // Visits to edges and rows that take a few seconds, and what a step's launches cost in those.
  constexpr Offset kCheapVisits = 500'000'000;
  constexpr Offset kVisitsPerStep = 10'000;
  const auto for_meshes = 1000 + static_cast<std::int64_t>(3 * std::sqrt(graph_.count()));
  const Offset cheap = kCheapVisits / (graph_.entries() / 2 + graph_.count() + kVisitsPerStep);
  return std::max(for_meshes, cheap);
}

void ConjugateGradients::make_plans(int width) {
  const CgScalars scalars{scalars_};
  const auto scalar = [&](CgScalars::Name which) {
    return scalars.values.part(CgScalars::index(which, 0), width);
  };
  std::vector<Launch> launches;
  const auto add = [&](const Kernel& kernel, View<double> totals = {}) {
    launches.push_back({kernel, graph_.rows, width, totals});
  };
  const auto add_direction = [&](bool first) {
    const bool cycles = multigrid_.has_value();
    const View<const float> source = cycles ? preconditioned_ : residual_;
    add(CgDirection{{}, diagonal_, length_, keep_, source, cycles, first, direction_, solution_});
  };
  const auto add_turn = [&] {
    launches.push_back(each(width, CgSetKeep{scalars, length_, keep_}));
    add_direction(false);
  };
  const auto add_advance = [&] {
    add(CgProduct{{direction_}, diagonal_, product_});
    add(CgInner{{}, direction_, product_}, scalar(CgScalars::kCurvature));
    launches.push_back(each(width, CgSetLength{scalars, length_}));
    add(CgResidual{{}, diagonal_, length_, product_, residual_}, scalar(CgScalars::kNextEnergy));
  };
  const auto take_plan = [&] { return graph_.device->plan(std::exchange(launches, {})); };

  planned_width_ = width;
  add_direction(true);
  add(CgInner{{}, residual_, direction_}, scalar(CgScalars::kNextEnergy));
  launches.push_back(each(width, CgSetGoal{scalars}));
  start_ = take_plan();
  if (multigrid_) {
    add_advance();
    steps_ = take_plan();
    cycle_ = nullptr;
    cycle_ = multigrid_->plan(width, residual_, preconditioned_, product_);
    add(CgInner{{}, residual_, preconditioned_}, scalar(CgScalars::kNextEnergy));
    add_turn();
    turn_ = take_plan();
    return;
  }
  // The host waits for each plan. Only a small one needs several steps to make that worth it.
  constexpr Offset kValuesWorthAWait = Offset{1} << 22;
  const Offset steps = std::clamp<Offset>(kValuesWorthAWait / (graph_.entries() * width + 1), 1, 4);
  for (Offset step = 0; step < steps; ++step) {
    add_advance();
    add_turn();
  }
  steps_ = take_plan();
}

bool ConjugateGradients::solve(std::span<Lane> lanes, std::int64_t most, const Watch& watch) {
  const auto width = static_cast<int>(lanes.size());
  if (width != planned_width_) make_plans(width);
  std::vector<float> factors(kWidest);
  std::vector<double> scalars(scalars_.size());
  const auto at = [&](CgScalars::Name name, int lane) -> double& {
    return scalars[CgScalars::index(name, lane)];
  };
  for (int lane = 0; lane < width; ++lane) {
    factors[lane] = static_cast<float>(lanes[lane].factor);
    at(CgScalars::kGoal, lane) = lanes[lane].enough * lanes[lane].enough;
    at(CgScalars::kReduction, lane) = lanes[lane].reduction * lanes[lane].reduction;
    at(CgScalars::kStepsLeft, lane) = static_cast<double>(most - lanes[lane].iterations);
  }
  factor_.upload(factors);
  scalars_.upload(scalars);
  if (cycle_) cycle_->run();
  start_->run();

  bool met = false;
  std::vector<double> first_energy(width);
  for (bool moving = true; moving && !watch.stopped();) {
    steps_->run();
    if (cycle_) {
      cycle_->run();
      turn_->run();
    }
    scalars = scalars_.download();
    met = true;
    moving = false;
    double share = 1;
    for (int lane = 0; lane < width; ++lane) {
      // A negative energy means that rounding has broken the preconditioner.
      const double energy = at(CgScalars::kEnergy, lane);
      if (energy >= 0 && energy <= at(CgScalars::kGoal, lane)) continue;
      met = false;
      double& first = first_energy[lane];
      if (first == 0) first = energy;
      share = std::min(share, share_toward(energy / first, at(CgScalars::kGoal, lane) / first));
      moving = moving || (energy > 0 && at(CgScalars::kStepsLeft, lane) > 0);
    }
    watch.reach(share);
  }
  for (int lane = 0; lane < width; ++lane) {
    lanes[lane].iterations = most - std::llround(at(CgScalars::kStepsLeft, lane));
  }
  return met;
}

}  // namespace tgc
