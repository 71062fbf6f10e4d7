// One call's view of its Control: limits, progress and time.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "src/base/run/prepared_state.hpp"
#include "src/base/run/stopwatch.hpp"
#include "tgc/error.hpp"

namespace tgc {

/// Any thread may ask for the limits, but only the solving thread may tell of progress. A share
/// that it tells is of the innermost Stage, or with none of the whole call.
class Watch {
 public:
  /// For a call that has no graph, and so no `seconds`.
  explicit Watch(const Control& control);
  Watch(const Control& control, const PreparedGraph::State& state);

  /// Why the call must stop now, if it must.
  [[nodiscard]] std::optional<Status> stopped() const {
    if (control_.stop != nullptr && control_.stop->load()) return Status::kInterrupted;
    if (clock_.seconds() >= control_.time_limit) return Status::kLimit;
    return std::nullopt;
  }

  /// Stamps the time and the whole call's share on a solver's check, and hands it to the callback.
  Progress report(Progress check) const;  // NOLINT(modernize-use-nodiscard)

  /// Says that this share is done, by a mark. A call that has been stopped gets no further.
  void reach(double share) const;

  /// Passes on what a call within this one has said.
  void relay(Progress progress) const;

  /// For a solve that is one step of this call: the same control, with the time that is left. Its
  /// progress is relayed, so it must not outlive this watch.
  [[nodiscard]] Control remaining() const;

  [[nodiscard]] Seconds seconds() const;

 private:
  friend class Stage;

  /// A range of the whole call's share, and the name of its work.
  struct Part {
    double from = 0, to = 1;
    std::string_view name;

    [[nodiscard]] double at(double share) const;
  };

  /// Returns the whole call's share, which never falls.
  double advance(double share) const;  // NOLINT(modernize-use-nodiscard)
  /// Over all calls on this graph.
  [[nodiscard]] Seconds totals() const;

  const Control& control_;
  const PreparedGraph::State* state_ = nullptr;
  Seconds before_;
  Stopwatch clock_;
  mutable Part part_;
  mutable Progress told_;  ///< The figures of the last check, with the last stage and share.
};

/// While it lives, all that is done is the part `from` to `to` of the stage around it:
///
///     Stage stage(watch, "diffusion", 0, 0.6);
///     ...
///     stage.next("cut", 1);
///
/// Of nested stages, the outermost that has a name gives it to the marks. A name must live as long
/// as the program. The shares are rough ones of the time, and affect only what the callback hears.
class Stage {
 public:
  Stage(const Watch& watch, std::string_view name, double from, double to);
  Stage(const Watch& watch, double from, double to) : Stage(watch, {}, from, to) {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  /// For a loop over `total` items: `count` of them, from `first` on.
  template <class First, class Total, class Count = int>
  static Stage of_items(const Watch& watch, First first, Total total, Count count = 1) {
    const auto all = static_cast<double>(total);
    return {watch, static_cast<double>(first) / all, static_cast<double>(first + count) / all};
  }

  /// For a loop that cannot know its length: each round, from 0, takes half of what is left.
  static Stage of_round(const Watch& watch, int round);

  /// Ends this stage, and begins one that goes on from there.
  void next(std::string_view name, double to);
  void next(double to) { next({}, to); }

 private:
  void begin(std::string_view name, double from, double to);

  const Watch& watch_;
  Watch::Part outer_;
  double to_ = 0;
};

/// The share done of an iteration whose error falls geometrically from 1 to `goal`.
double share_toward(double error, double goal);

}  // namespace tgc
