#include "src/base/run/watch.hpp"

#include <algorithm>
#include <cmath>

namespace tgc {

Watch::Watch(const Control& control) : control_(control) {
  if (!(control.time_limit >= 0)) throw UsageError("the time limit must be at least 0");
  // The bounds that a mark repeats must hold before the first check too.
  told_.objective = HUGE_VAL;
  told_.lower_bound = -HUGE_VAL;
}

Watch::Watch(const Control& control, const PreparedGraph::State& state) : Watch(control) {
  state_ = &state;
  before_ = totals();
}

double Watch::Part::at(double share) const {
  return share > 0 ? std::lerp(from, to, std::min(share, 1.0)) : from;
}

double Watch::advance(double share) const {
  return told_.share = std::max(told_.share, part_.at(share));
}

Progress Watch::report(Progress check) const {
  check.seconds = clock_.seconds();
  relay(check);
  return told_;
}

void Watch::reach(double share) const {
  relay({.stage = told_.stage, .mark = true, .share = share});
}

void Watch::relay(Progress progress) const {
  if (!progress.mark) {
    progress.share = advance(progress.share);
    told_ = progress;
    if (control_.progress) control_.progress(progress);
    return;
  }
  if (stopped()) return;
  advance(progress.share);
  told_.stage = part_.name.empty() ? progress.stage : part_.name;
  if (!control_.marks || !control_.progress || told_.stage.empty()) return;
  told_.seconds = clock_.seconds();
  told_.mark = true;
  control_.progress(told_);
}

Control Watch::remaining() const {
  Control control{
      std::fmax(control_.time_limit - clock_.seconds(), 0.0), control_.stop, {}, control_.marks};
  if (control_.progress) control.progress = [this](const Progress& inner) { relay(inner); };
  return control;
}

Seconds Watch::seconds() const {
  const Seconds now = totals();
  const double prepare = now.prepare - before_.prepare;
  const double solve = clock_.seconds() - prepare;
  // A GPU's clock is not the host's, and the end of an upload can run into the solve.
  const double device = std::fmax(std::fmin(now.device - before_.device, solve), 0.0);
  return {prepare, solve, device, now.transferred_bytes - before_.transferred_bytes};
}

Seconds Watch::totals() const {
  return {state_->prepare_seconds(), 0, state_->device_seconds(),
          state_->device().transferred_bytes()};
}

Stage::Stage(const Watch& watch, std::string_view name, double from, double to)
    : watch_(watch), outer_(watch.part_) {
  begin(name, from, to);
}

Stage::~Stage() { watch_.part_ = outer_; }

Stage Stage::of_round(const Watch& watch, int round) {
  const double left = std::ldexp(1.0, -round);
  return {watch, 1 - left, 1 - left / 2};
}

void Stage::next(std::string_view name, double to) { begin(name, to_, to); }

void Stage::begin(std::string_view name, double from, double to) {
  to_ = to;
  watch_.part_ = {outer_.at(from), outer_.at(to), outer_.name.empty() ? name : outer_.name};
  // A stage without a name leaves the first word to those within it.
  if (!watch_.part_.name.empty()) watch_.reach(0);
}

double share_toward(double error, double goal) {
  // An exact solve, whose goal is 0, meets this much rounding.
  constexpr double kLeastGoal = 1e-14;
  if (error <= goal) return 1;
  if (!(error < 1)) return 0;
  return std::min(std::log(error) / std::log(std::max(goal, kLeastGoal)), 1.0);
}

}  // namespace tgc
