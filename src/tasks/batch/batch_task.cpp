// batch: many jobs on one loaded graph, in a folder that a later run can resume.
#include <fmt/format.h>

#include <algorithm>

#include "src/tasks/batch/folder.hpp"
#include "src/tasks/batch/plan.hpp"
#include "src/tasks/batch/ranks.hpp"
#include "src/tasks/batch/runner.hpp"
#include "src/tasks/run/admission.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

/// Keeps a finished result. A stopped one stays until its job is redone, and any other goes aside.
/// A dry run only looks.
JobState survey_job(const BatchJob& job, const std::string& fingerprint, bool dry_run,
                    Listener& listener) {
  if (!job.fault.empty()) {
    return (dry_run ? announce_failure : fail_job)(job, {ExitCode::kInput, job.fault}, listener);
  }
  const std::optional<std::string> status = sealed_status(job, fingerprint);
  if (status && (*status == to_string(Status::kOptimal) || *status == to_string(Status::kDone))) {
    if (!dry_run) discard_stale(job);
    return {*status, ExitCode::kDone, true};
  }
  try {
    if (!status && !dry_run) set_aside(job);
  } catch (const ResourceError& error) {
    return announce_failure(job, {ExitCode::kResource, error.what()}, listener);
  }
  return {};
}

class BatchTask final : public DeviceTask {
  [[nodiscard]] About about() const override {
    return {"batch", "Run many jobs on one loaded graph, and resume where an earlier run stopped",
            "tgc batch edges.csv --jobs jobs.jsonl -o results"};
  }

  [[nodiscard]] bool spreads() const override { return true; }

  void declare_own() override {
    options
        .input("--jobs", jobs_file_,
               R"(A job on each line, as in {"name": "a", "command": "cut", "labels": "a.csv"})")
        .require();
    options.output("-o,--output", folder_, "Where NAME.csv and NAME.json go").require().kind =
        Option::Kind::kFolder;
    options.add("--width", &width_,
                "The most cuts that share a pass over the graph; 0 chooses from free memory");
  }

  void figures(Entries& report) const override {
    List rows;
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const JobState& state = states_[job];
      Value& row = rows.emplace_back(
          Record{{"name", jobs_[job].name}, {"status", state.status}, {"kept", state.kept}});
      if (!state.error.empty()) row["error"] = state.error;
    }
    report.add("width", result_.width, "The most cuts that shared a pass, on the first rank");
    report.add("passes", result_.passes, "The number of such passes").when(!dry_run_);
    report.add("iterations", result_.iterations, "The sum of those cuts' iterations")
        .when(!dry_run_);
    report.add("finished", count(ExitCode::kDone), "The number of jobs that are finished");
    report.add("kept", kept(), "How many of those an earlier run had finished");
    report.add("failed", failed(), "The number that failed");
    report.add("unfinished", count(ExitCode::kStopped),
               "The number that were stopped or never began");
    report.add("jobs", std::move(rows),
               "Each job's `name`, `status`, whether it was `kept`, and any `error`");
  }

  Outcome run(Call& call) override {
    Ranks* const ranks = call.ranks();
    const bool leads = ranks == nullptr || ranks->rank() == 0;
    if (dry_run_ && !leads) return {};
    jobs_ = read_jobs(jobs_file_.path, folder_.path, options);
    std::optional<FolderLock> lock;
    if (leads && !dry_run_) lock.emplace(folder_.path, call);
    if (predates_recall(folder_.path)) keep_released_search();
    read_graph(call);
    const BatchPlan plan = plan_batch(jobs_, call.input);
    if (!dry_run_) require_same_plan(ranks, plan);

    states_.resize(jobs_.size());
    for (std::size_t job = 0; leads && job < jobs_.size(); ++job) {
      states_[job] = survey_job(jobs_[job], plan.fingerprints[job], dry_run_, call.listener());
    }
    if (!dry_run_) share_states(ranks, states_);
    call.end_phase("read");

    const PreparedGraph prepared = prepare(call);
    SharedGraph graph{call.input, prepared, available_memory(kind_of(prepared.device()))};
    graph.readings = call.report["input/read"];
    BatchRunner runner(call, graph, state_folder(folder_.path), jobs_, plan, states_);
    for (const std::size_t sweep : own_sweeps(ranks, plan, states_)) runner.add(plan.sweeps[sweep]);
    if (dry_run_) return rehearse(call, graph, runner);

    const Status own = solve(call, graph, runner);
    share_states(ranks, states_);
    const bool interrupted = on_any_rank(ranks, own == Status::kInterrupted);
    const bool out_of_time = on_any_rank(ranks, own == Status::kLimit);
    Outcome outcome = summarise(call, interrupted   ? Status::kInterrupted
                                      : out_of_time ? Status::kLimit
                                                    : Status::kDone);
    if (leads && outcome.status == Status::kDone && !outcome.failed) {
      remove_matching(state_folder(folder_.path), "", WarmStartFile::kEnding);
    }
    return outcome;
  }

  Outcome rehearse(Call& call, const SharedGraph& graph, BatchRunner& runner) {
    result_.width = runner.width(width_);
    const MemoryEstimate need = runner.rehearse(result_.width);
    Outcome outcome = summarise(call, Status::kDone);
    call.print_aside(fmt::format("width: {}\n", result_.width));
    check_memory(call, need, graph.prepared.device(), true);
    return outcome;
  }

  /// Runs this rank's share. Returns kDone, or why the batch was stopped.
  Status solve(Call& call, const SharedGraph& graph, BatchRunner& runner) {
    // A width that is chosen fits, and each job checks the memory for one lane.
    if (width_ > 1 && runner.width(width_) > 1) {
      require_memory(runner.estimate(BatchShape{runner.width(width_)}), *graph.available);
    }
    const double opening_seconds = call.end_phase("prepare");
    result_ = runner.run({width_, call.control()});
    result_.seconds.prepare += opening_seconds;
    report_solve(call, graph.prepared.device(), result_.seconds);

    // The library does not see how a job that is not a cut ended.
    const bool cut_short = std::ranges::any_of(states_, [](const JobState& state) {
      return state.code == ExitCode::kStopped && !state.pending();
    });
    if (result_.status != Status::kDone || !cut_short) return result_.status;
    const std::atomic<bool>* stop = call.control().stop;
    if (stop != nullptr && *stop) return Status::kInterrupted;
    return call.seconds_left() <= 0 ? Status::kLimit : Status::kDone;
  }

  /// A batch that was stopped says so first, since running it again will do more.
  Outcome summarise(Call& call, Status status) const {
    call.report_figures();
    const std::int64_t unfinished = count(ExitCode::kStopped);
    Outcome outcome{
        unfinished > 0 ? status : Status::kDone,
        fmt::format(
            "{} of {} jobs finished ({} kept from before), {} failed, {} unfinished; {:.2f} s",
            count(ExitCode::kDone), jobs_.size(), kept(), failed(), unfinished, call.elapsed())};
    if (outcome.status != Status::kDone) {
      outcome.summary += "; the same command resumes";
      return outcome;
    }
    if (dry_run_) {
      outcome.summary = fmt::format("of {} jobs, {} would run, {} be kept and {} fail",
                                    jobs_.size(), unfinished, kept(), failed());
    } else if (unfinished > 0) {
      outcome.status = Status::kLimit;
    }
    for (const ExitCode code : {ExitCode::kInput, ExitCode::kResource, ExitCode::kFailed}) {
      if (count(code) == 0) continue;
      outcome.failed = true;
      outcome.failure = code;
    }
    return outcome;
  }

  [[nodiscard]] std::int64_t count(ExitCode code) const {
    return std::ranges::count(states_, code, &JobState::code);
  }
  [[nodiscard]] std::int64_t kept() const {
    return std::ranges::count(states_, true, &JobState::kept);
  }
  [[nodiscard]] std::int64_t failed() const {
    return std::ssize(states_) - count(ExitCode::kDone) - count(ExitCode::kStopped);
  }

  File jobs_file_;
  File folder_;
  std::int32_t width_ = 0;
  std::deque<BatchJob> jobs_;
  std::vector<JobState> states_;
  BatchResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_batch_task() { return std::make_unique<BatchTask>(); }

}  // namespace tgc::tasks
