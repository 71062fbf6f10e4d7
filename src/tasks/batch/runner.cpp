#include "src/tasks/batch/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/base/fingerprint.hpp"
#include "src/tasks/batch/folder.hpp"
#include "src/tasks/run/json.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"
#include "tgc/placement.hpp"

namespace tgc::tasks {
namespace {

/// While it lives, messages start with the name of a job.
class Subject {
 public:
  Subject(Listener& listener, const BatchJob& job) : listener_(&listener) {
    listener.subject = job.name;
  }
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject() { listener_->subject.clear(); }

 private:
  Listener* listener_;
};

CutSteps* cut_steps_of(const BatchJob& job) {
  return dynamic_cast<CutSteps*>(&job.task->definition());
}

Bytes greater_of(const Bytes& one, const Bytes& other) {
  return {std::max(one.host, other.host), std::max(one.gpu, other.gpu)};
}

void write_failure_report(const BatchJob& job, const JobState& state) {
  Value report;
  report["version"] = version();
  if (job.task) report["command"] = job.task->about().name;
  report["status"] = state.status;
  report["error"] = state.error;
  report["exit_code"] = static_cast<std::int32_t>(state.code);
  OutputFile file(job.report);
  file.write(to_json(report));
  file.commit();
}

}  // namespace

JobState announce_failure(const BatchJob& job, const Failure& failure, Listener& listener) {
  // A job's flags come from a file, so their wrong use is bad input.
  JobState state{"failed", failure.code == ExitCode::kUsage ? ExitCode::kInput : failure.code};
  state.error =
      fmt::format("{}: {}{}", job.place, job.owns_files ? fmt::format("job '{}': ", job.name) : "",
                  failure.message);
  listener.say(Listener::Level::kError, state.error);
  return state;
}

JobState fail_job(const BatchJob& job, const Failure& failure, Listener& listener) {
  JobState state = announce_failure(job, failure, listener);
  if (!job.owns_files) return state;
  try {
    set_aside(job);
    write_failure_report(job, state);
  } catch (const ResourceError& error) {
    if (error.what() != failure.message) listener.say(Listener::Level::kError, error.what());
  }
  return state;
}

BatchRunner::BatchRunner(Call& batch, SharedGraph graph, std::filesystem::path starts,
                         std::deque<BatchJob>& jobs, const BatchPlan& plan,
                         std::vector<JobState>& states)
    : batch_(&batch),
      graph_(std::move(graph)),
      starts_(std::move(starts)),
      jobs_(&jobs),
      plan_(&plan),
      states_(&states) {}

void BatchRunner::add(std::span<const std::size_t> sweep) {
  std::vector<WarmStartFile> starts;
  std::vector<bool> runs;
  Fingerprint history;
  for (const std::size_t job : sweep) {
    starts.emplace_back(starts_, history.add(plan_->fingerprints[job]).text());
    runs.push_back(!(*states_)[job].kept);
  }
  for (std::size_t place = sweep.size() - 1; place > 0; --place) {
    if (!runs[place] || runs[place - 1]) continue;
    CutInput trial;
    runs[place - 1] = !starts[place - 1].load(graph_.input.graph, trial);
  }
  for (std::size_t place = 0; place < sweep.size(); ++place) {
    if (!runs[place]) continue;
    Step& step = steps_.emplace_back(Step{sweep[place]});
    if (place > 0) step.before = starts[place - 1];
    if (place + 1 < sweep.size() && runs[place + 1]) step.after = starts[place];
    const bool follows = place > 0 && runs[place - 1];
    queue_.push_back(make_job(step, follows ? std::optional(queue_.size() - 1) : std::nullopt));
  }
}

BatchResult BatchRunner::run(const BatchOptions& options) {
  return run_batch(
      graph_.prepared, queue_,
      [this](JobOutcome outcome) { deliver(steps_[outcome.job], outcome); }, options);
}

MemoryEstimate BatchRunner::estimate(const JobShape& job) const {
  return estimate_memory(GraphSize::of(graph_.input.graph), job,
                         kind_of(place_job(graph_.prepared, job, *graph_.available).device()));
}

MemoryEstimate BatchRunner::rehearse(int width) {
  const MemoryEstimate lanes = estimate(BatchShape{width});
  MemoryEstimate need{width > 1 ? lanes.least : Bytes(), {}};
  for (const std::size_t index : running_order(*jobs_)) {
    BatchJob& job = (*jobs_)[index];
    if (!(*states_)[index].pending()) continue;
    Step step{index};
    try {
      const Subject subject(batch_->listener(), job);
      begin(step).run();
    } catch (...) {
      (*states_)[index] =
          announce_failure(job, failure_of(std::current_exception()), batch_->listener());
    }
    job.task.reset();
    if (!step.call || !step.call->shape) continue;  // It failed before its memory check.
    const MemoryEstimate own = estimate(*step.call->shape);
    need.least = greater_of(need.least, own.least);
    const auto* cut = std::get_if<CutShape>(&*step.call->shape);
    if (cut == nullptr || cut->constrained) need.most = greater_of(need.most, own.most);
  }
  // Any other job runs alone, but beside the lanes and what the graph keeps for its solvers.
  need.most = {need.most.host + lanes.most.host, need.most.gpu + lanes.most.gpu};
  return need;
}

Call& BatchRunner::begin(Step& step, const Control& control) {
  Definition& task = (*jobs_)[step.job].task->definition();
  try {
    step.call = std::make_unique<Call>(task, batch_->listener());
  } catch (const ResourceError&) {
    // Without this job's solution, the next of its sweep would not give its usual values.
    if (!step.after) throw;
    step.unwritable = std::current_exception();
    step.call = std::make_unique<Call>(task, batch_->listener(), nullptr, /*writes=*/false);
  }
  step.call->use(graph_, control);
  return *step.call;
}

Job BatchRunner::make_job(Step& step, std::optional<std::size_t> start_from) {
  const BatchJob& job = (*jobs_)[step.job];
  CutSteps* const cut = cut_steps_of(job);
  if (cut == nullptr) {
    return CallJob([this, &step, &job](const PreparedGraph& /*graph*/, const Control& control) {
      const Subject subject(batch_->listener(), job);
      step.outcome = begin(step, control).run();
    });
  }
  const auto input = [this, &step, &job, cut, resumes = step.before && !start_from] {
    const Subject subject(batch_->listener(), job);
    CutInput read = cut->pose(begin(step));
    if (resumes && step.before && !step.before->load(graph_.input.graph, read)) {
      throw ResourceError("its warm start was damaged while the batch ran; run the batch again");
    }
    return read;
  };
  CutJob made{input, cut->cut_options(), start_from};
  made.options.flows = made.options.flows || step.after;
  return made;
}

void BatchRunner::deliver(Step& step, JobOutcome& outcome) {
  BatchJob& job = (*jobs_)[step.job];
  JobState& state = (*states_)[step.job];
  try {
    if (outcome.error) std::rethrow_exception(outcome.error);
    const Subject subject(batch_->listener(), job);
    // Before the report, so that a job is never finished while its successor lacks a start.
    const bool solved = outcome.cut && outcome.cut->status == Status::kOptimal;
    try {
      if (outcome.cut && solved && step.after) step.after->save(*outcome.cut);
    } catch (const ResourceError& error) {
      batch_->warn(fmt::format("{}; resuming will solve this job again", error.what()));
    }
    if (step.unwritable) std::rethrow_exception(step.unwritable);
    if (!state.kept) {
      if (outcome.cut)
        step.outcome = cut_steps_of(job)->conclude(*step.call, std::move(*outcome.cut));
      conclude(step);
    }
    if (solved && step.before) step.before->remove();
  } catch (...) {
    step.call.reset();
    if (!state.kept)
      state = fail_job(job, failure_of(std::current_exception()), batch_->listener());
  }
  step.call.reset();
  job.task.reset();
}

void BatchRunner::conclude(Step& step) {
  const BatchJob& job = (*jobs_)[step.job];
  const ExitCode code = step.call->finish(step.outcome, [&](Value& report) {
    seal_report(report, job, plan_->fingerprints[step.job]);
  });
  (*states_)[step.job] = {std::string(to_string(step.outcome.status)), code};
  if (code == ExitCode::kDone) discard_stale(job);
}

}  // namespace tgc::tasks
