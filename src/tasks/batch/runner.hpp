// Runs the jobs of a batch that fall to this process, and puts their files in place.
#pragma once

#include <deque>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/tasks/batch/jobs.hpp"
#include "src/tasks/batch/plan.hpp"
#include "src/tasks/batch/warm_start.hpp"
#include "src/tasks/run/call.hpp"
#include "tgc/batch.hpp"

namespace tgc::tasks {

/// Where a job stands.
struct JobState {
  std::string status = "pending";      ///< Or "failed", or the status in its report.
  ExitCode code = ExitCode::kStopped;  ///< kDone once the job is finished.
  bool kept = false;                   ///< An earlier run finished it.
  std::string error = {};

  [[nodiscard]] bool pending() const { return status == "pending"; }
};

/// Says the cause, and touches no file.
JobState announce_failure(const BatchJob& job, const Failure& failure, Listener& listener);

/// Says the cause, sets the job's earlier files aside, and leaves a report of the failure.
JobState fail_job(const BatchJob& job, const Failure& failure, Listener& listener);

class BatchRunner {
 public:
  /// `states` has an entry for each job, and `run` updates those of the jobs that it runs.
  BatchRunner(Call& batch, SharedGraph graph, std::filesystem::path starts,
              std::deque<BatchJob>& jobs, const BatchPlan& plan, std::vector<JobState>& states);

  /// Queues the sweep's unfinished jobs. Where a warm start is lost, the finished jobs that lead to
  /// it are solved again, unwritten, so that the results are those of an uninterrupted run.
  void add(std::span<const std::size_t> sweep);

  /// The lanes that the queued jobs would get.
  [[nodiscard]] int width(int asked) const { return batch_width(graph_.prepared, queue_, {asked}); }

  BatchResult run(const BatchOptions& options);

  /// Gives each pending job a dry run in place of that, and marks those that would fail. Returns
  /// the memory of them all, with `width` lanes.
  MemoryEstimate rehearse(int width);

  /// The memory of a job on the device that would run it.
  [[nodiscard]] MemoryEstimate estimate(const JobShape& job) const;

 private:
  struct Step {
    std::size_t job = 0;
    std::optional<WarmStartFile> before = {};  ///< Of the job before it in its sweep.
    std::optional<WarmStartFile> after = {};   ///< Its own, if a queued job starts from it.
    std::unique_ptr<Call> call = {};           ///< While it runs.
    std::exception_ptr unwritable = {};        ///< Why it is solved for its successor alone.
    Outcome outcome = {};
  };

  Call& begin(Step& step, const Control& control = {});
  Job make_job(Step& step, std::optional<std::size_t> start_from);
  void deliver(Step& step, JobOutcome& outcome);
  void conclude(Step& step);

  Call* batch_;
  SharedGraph graph_;
  std::filesystem::path starts_;
  std::deque<BatchJob>* jobs_;
  const BatchPlan* plan_;
  std::vector<JobState>* states_;
  std::deque<Step> steps_;  ///< One for each of `queue_`, whose callbacks point to them.
  std::vector<Job> queue_;
};

}  // namespace tgc::tasks
