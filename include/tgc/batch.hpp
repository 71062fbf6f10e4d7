// Many jobs on one graph, which is loaded and uploaded once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "tgc/cut.hpp"
#include "tgc/prepared_graph.hpp"
#include "tgc/run.hpp"

namespace tgc {

/// What a cut job holds only while it runs.
struct CutInput {
  CutProblem problem;
  /// A warm start. Each that is not empty replaces the one in the job's options.
  std::vector<float> start_values = {};
  std::vector<double> start_flows = {};
};

/// Its result has the bits that `cut` gives from the same start, whatever the width and the other
/// jobs. Only times and `workspace_bytes`, which include its neighbours', differ.
struct CutJob {
  /// Called at most once, when the job's turn comes.
  std::function<CutInput()> input;
  /// Its `control` holds for this job alone, from the job's start.
  CutOptions options = {};
  /// An earlier cut job. This one waits for it, and starts from its values and flows in place of
  /// any other start. If that job fails, this one runs as if it had named none.
  std::optional<std::size_t> start_from = {};
};

/// Any other work, such as `label` or `expand`. It keeps its own result, and must heed the control,
/// which is the batch's with the time that is left.
using CallJob = std::function<void(const PreparedGraph&, const Control&)>;

using Job = std::variant<CutJob, CallJob>;

/// How one job ended.
struct JobOutcome {
  std::size_t job = 0;           ///< Its place in the list.
  std::optional<CutResult> cut;  ///< Of a cut job that did not fail.
  std::exception_ptr error;      ///< What the job threw, if it failed.
  /// The batch's control cut a cut job short. `cut` holds its best labelling and bound so far.
  bool stopped = false;
};

struct BatchOptions {
  /// The most cuts that share a pass over the graph. 0 chooses from the device and its free memory.
  int width = 0;
  /// Stops the whole batch: started jobs are handed over as they stand, and no other starts.
  /// `progress` hears every job's checks, with the share of the whole batch.
  Control control = {};
};

struct BatchResult {
  /// kDone, or the control's reason when it stopped a job or kept one from starting.
  Status status = Status::kDone;
  std::size_t finished = 0;  ///< Jobs that returned, and were not `stopped`.
  std::size_t failed = 0;
  std::size_t stopped = 0;  ///< The jobs in none of these three counts never started.
  int width = 0;            ///< The most lanes in use; 0 when no job needed one.
  std::int64_t passes = 0;  ///< Steps of the first-order method, each of which serves all lanes.
  std::int64_t iterations = 0;  ///< Summed over the cut jobs.
  Seconds seconds;
};

/// Runs the jobs, and hands each outcome to `deliver` as the job ends, which may be out of order.
/// Unconstrained cuts share passes over the graph while they use the first-order method. Call jobs
/// run after the cuts, in order. All callbacks run on the calling thread, and may use `graph`.
///
/// What a job throws fails that job alone. What `deliver` throws ends the batch, and is passed on.
/// Throws UsageError, before any job runs, for a negative width or a bad `start_from`.
BatchResult run_batch(const PreparedGraph& graph, std::span<const Job> jobs,
                      const std::function<void(JobOutcome)>& deliver,
                      const BatchOptions& options = {});

/// How many lanes `run_batch` would open for these jobs with the memory that is free now: at
/// least 1.
int batch_width(const PreparedGraph& graph, std::span<const Job> jobs,
                const BatchOptions& options = {});

/// The order in which to solve one problem for several values of mu, each started from the one
/// before: places in `mus`. Throws UsageError for a value that is not finite.
std::vector<std::size_t> sweep_order(std::span<const double> mus);

}  // namespace tgc
