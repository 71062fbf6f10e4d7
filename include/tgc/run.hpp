// What every solve shares: where it runs, how it is watched and stopped, and how it ended.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace tgc {

/// The library's version, such as "0.1.0".
std::string_view version();

/// Sets the number of CPU threads for later calls from this thread. 0 restores the default: all
/// cores, or OMP_NUM_THREADS. Results never depend on it.
void set_threads(int threads);

/// The number of CPU threads that a call from this thread uses.
int threads();

/// kAuto takes a usable GPU when the graph is large enough to gain from it. kCuda never falls back.
enum class DeviceKind { kAuto, kCpu, kCuda };

struct DeviceInfo {
  std::string kind;  ///< "cpu" or "cuda".
  std::string name;  ///< The card, or the CPU's SIMD level.
  bool available = true;
  std::string reason;       ///< Why it was chosen, or why it is unavailable.
  std::int64_t memory = 0;  ///< Bytes in all.
};

/// The CPU, then the GPU or the reason that there is none.
std::vector<DeviceInfo> list_devices();

enum class Status { kOptimal, kDone, kLimit, kInfeasible, kInterrupted };

/// "optimal", "done", "limit", "infeasible" or "interrupted".
std::string_view to_string(Status status);

/// The state of a solve at one of its checks, or a *mark*, which says only how far a call has come.
struct Progress {
  std::string_view stage;  ///< Such as "pdlp" or "flow". The text lives as long as the program.
  std::int64_t iterations = 0;
  double seconds = 0;
  double objective = 0;  ///< Of the best labelling so far.
  double lower_bound = 0;
  double gap = 1;
  /// A mark has its own stage, such as "diffusion", and repeats the figures of the last check.
  bool mark = false;
  double share = 0;  ///< Roughly how much of the whole call is done, from 0 to 1. It never falls.
};

/// Watches and stops a solve. A stopped solve returns its best result so far.
struct Control {
  double time_limit = std::numeric_limits<double>::infinity();  ///< Seconds.
  const std::atomic<bool>* stop = nullptr;        ///< Set it, from any thread, to interrupt.
  std::function<void(const Progress&)> progress;  ///< Called on the solving thread.
  bool marks = false;  ///< Whether `progress` hears marks too. A cut and a spectrum make none.
};

/// What a call cost.
struct Seconds {
  double prepare = 0;  ///< Reordering and upload.
  double solve = 0;
  double device = 0;  ///< The part of `solve` that the device, CPU or GPU, spent in its plans.
  /// What the call wrote to the device and read from it, the graph's upload included. The CPU
  /// counts the same arrays as a GPU, though it uses them in place.
  std::int64_t transferred_bytes = 0;
};

}  // namespace tgc
