// Chooses a device, and moves a job to the CPU when the GPU that `auto` chose cannot serve it.
#pragma once

#include <cmath>
#include <memory>
#include <string>

#include "src/base/run/prepared_state.hpp"
#include "src/base/run/stopwatch.hpp"
#include "tgc/error.hpp"

namespace tgc {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  std::string reason;
};

/// kAuto takes a GPU if one is usable and the `work`, a word such as "graph", is `large`.
ChosenDevice choose_device(DeviceKind kind, bool large, const std::string& work);

/// The CPU, for a job that has left its GPU.
ChosenDevice cpu_instead(const std::string& cause);

/// The same graph for one job on the CPU. `graph` keeps its GPU for the jobs that follow.
PreparedGraph on_cpu_instead(const PreparedGraph& graph, const std::string& cause);

/// Keeps a job on trial while it lives.
class GpuTrial {
 public:
  explicit GpuTrial(PreparedGraph::State& state) : state_(state) {
    state_.set_fallback(Fallback::kOnTrial);
  }
  GpuTrial(const GpuTrial&) = delete;
  GpuTrial& operator=(const GpuTrial&) = delete;
  ~GpuTrial() { state_.set_fallback(Fallback::kAllowed); }

 private:
  using Fallback = PreparedGraph::State::Fallback;
  PreparedGraph::State& state_;
};

/// Calls `solve(graph, options)`, and after a ResourceError calls it again on the CPU, with the
/// time that is left. A public solve hands itself over when `graph.state().may_fall_back()`.
template <class Options, class Solve>
auto with_fallback(const PreparedGraph& graph, Options options, const Solve& solve) {
  const Stopwatch clock;
  double share = 0;  // The second try keeps the share that the first reached.
  if (options.control.progress) {
    options.control.progress = [&share, hear = options.control.progress](Progress progress) {
      share = progress.share = std::fmax(share, progress.share);
      hear(progress);
    };
  }
  std::string cause;
  try {
    const GpuTrial trial(graph.state());
    return solve(graph, options);
  } catch (const ResourceError& error) {
    cause = error.what();
  }
  const double lost = clock.seconds();
  options.control.time_limit = std::fmax(options.control.time_limit - lost, 0.0);
  auto result = solve(on_cpu_instead(graph, cause), options);
  result.seconds.prepare += lost;
  return result;
}

}  // namespace tgc
