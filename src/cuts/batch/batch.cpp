// Runs a batch: keeps the lanes full, and hands over each job as it ends.
#include "tgc/batch.hpp"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <utility>

#include "src/base/run/fallback.hpp"
#include "src/cuts/batch/job_queue.hpp"
#include "src/cuts/batch/lanes.hpp"
#include "src/cuts/request.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/solvers/lp/pdhg.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace batch {
namespace {

/// What `work` threw, if anything.
template <class Work>
std::exception_ptr attempt(Work work) {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

/// A cut job between its input and its result: `cut`, taken apart so that searches can share lanes.
/// It owns all that its search refers to, so it never moves.
class RunningCut {
 public:
  /// `batch` is the batch's control with the time that is left. `options` are the job's.
  RunningCut(const PreparedGraph& graph, CutInput input, const CutOptions& options,
             const Control& batch)
      : graph_(graph),
        input_(std::move(input)),
        options_(options),
        watch_(options_.control, graph.state()) {
    options_.control = joined(options.control, batch);
    if (!input_.start_values.empty()) options_.start_values = input_.start_values;
    if (!input_.start_flows.empty()) options_.start_flows = input_.start_flows;
  }
  RunningCut(const RunningCut&) = delete;
  RunningCut& operator=(const RunningCut&) = delete;

  /// Does what needs no lane. Returns whether the rest needs one, and only then is there a
  /// `search`.
  [[nodiscard]] bool begin() {
    const CutProblem& problem = input_.problem;
    if (problem.constraints.any()) return false;
    const double mu = checked_mu(graph_.graph(), problem, options_);
    return search_.emplace(graph_.state(), problem.costs, mu, options_, watch_).begin();
  }

  [[nodiscard]] CutSearch& search() { return *search_; }

  [[nodiscard]] CutResult finish() {
    if (!search_) return cut(graph_, input_.problem, options_);
    CutResult result = std::move(*search_).finish();
    describe_cut(graph_, input_.problem, watch_, result);
    return result;
  }

  /// Solves on the CPU if `error` is a shortage on a GPU that `auto` chose, and else throws it.
  CutResult recover(const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const ResourceError& shortage) {
      if (!search_ || !graph_.state().may_fall_back()) throw;
      search_.reset();
      CutOptions rest = options_;
      rest.control = watch_.remaining();
      return cut(on_cpu_instead(graph_, shortage.what()), input_.problem, rest);
    }
  }

 private:
  /// A control has one flag. Where there are two, each report of progress looks at both.
  Control joined(const Control& own, const Control& batch) {
    const bool two_flags = own.stop != nullptr && batch.stop != nullptr;
    Control control;
    control.time_limit = std::min(own.time_limit, batch.time_limit);
    control.stop = two_flags ? &either_stop_ : own.stop != nullptr ? own.stop : batch.stop;
    either_stop_ = two_flags && (*own.stop || *batch.stop);
    control.progress = [this, own, batch, two_flags](const Progress& progress) {
      if (own.progress) own.progress(progress);
      if (batch.progress) batch.progress(progress);
      either_stop_ = two_flags && (*own.stop || *batch.stop);
    };
    return control;
  }

  const PreparedGraph& graph_;
  CutInput input_;
  CutOptions options_;
  std::atomic<bool> either_stop_ = false;
  Watch watch_;
  std::optional<CutSearch> search_;
};

class Runner {
 public:
  Runner(const PreparedGraph& graph, std::span<const Job> jobs,
         const std::function<void(JobOutcome)>& deliver, const BatchOptions& options)
      : graph_(graph),
        jobs_(jobs),
        deliver_(deliver),
        options_(options),
        watch_(options.control, graph.state()),
        queue_(jobs),
        shares_(jobs.size()) {}

  BatchResult run() && {
    graph_.state().device().reset_peak();
    for (refill(); busy_ > 0; refill()) advance();
    pdhg_.reset();
    for (std::size_t job = 0; job < jobs_.size() && !watch_.stopped(); ++job) {
      const auto* call = std::get_if<CallJob>(&jobs_[job]);
      if (call == nullptr) continue;
      const auto error = attempt([&] { (*call)(graph_, control_of(job)); });
      // Only the call knows whether the stop reached it.
      result_.status = watch_.stopped().value_or(result_.status);
      hand_over({job, std::nullopt, error});
    }
    if (result_.finished + result_.failed < jobs_.size()) {
      result_.status = watch_.stopped().value_or(Status::kInterrupted);
    }
    result_.seconds = watch_.seconds();
    return result_;
  }

 private:
  struct Started {
    std::size_t job = 0;
    std::shared_ptr<const WarmStart> start;
    std::unique_ptr<RunningCut> cut;  ///< Null in a free lane.
  };

  [[nodiscard]] const CutJob& cut_job(std::size_t job) const {
    return std::get<CutJob>(jobs_[job]);
  }

  /// Every job counts the same toward the batch's share, which this returns.
  double note_share(std::size_t job, double share) {
    done_ += share - std::exchange(shares_[job], share);
    return done_ / static_cast<double>(jobs_.size());
  }

  Control control_of(std::size_t job) {
    Control control = watch_.remaining();
    if (!control.progress) return control;
    control.progress = [this, job](Progress progress) {
      progress.share = note_share(job, progress.share);
      watch_.relay(progress);
    };
    return control;
  }

  void refill() {
    while (queue_.has_ready() && (!pdhg_ || busy_ < pdhg_->width()) && !watch_.stopped()) {
      JobQueue::Turn turn = queue_.pop();
      Started started{turn.job, std::move(turn.start), nullptr};
      int lane = -1;
      bool stays = false;
      const auto error = attempt([&] {
        open(started);
        if (!started.cut->begin()) return;
        lane = free_lane();
        stays = started.cut->search().enter(*pdhg_, lane);
      });
      if (stays) {
        lanes_[lane] = std::move(started);
        ++busy_;
      } else {
        if (lane >= 0) pdhg_->finish(lane);
        close(std::move(started), error);
      }
    }
  }

  void open(Started& started) {
    const CutJob& job = cut_job(started.job);
    if (!job.input) throw UsageError("the job has no input");
    CutInput input = job.input();
    CutOptions options = job.options;
    options.flows = options.flows || queue_.is_awaited(started.job);
    if (started.start) {
      input = {std::move(input.problem)};
      options.start_values = started.start->values;
      options.start_flows = started.start->flows;
    }
    started.cut =
        std::make_unique<RunningCut>(graph_, std::move(input), options, control_of(started.job));
  }

  /// The lanes are made for the first job that needs one.
  int free_lane() {
    if (!pdhg_) {
      pdhg_ = make_lanes(graph_, jobs_, options_);
      lanes_.resize(pdhg_->width());
    }
    result_.width = std::max(result_.width, busy_ + 1);
    const auto free = std::ranges::find_if(lanes_, [](const Started& lane) { return !lane.cut; });
    return static_cast<int>(free - lanes_.begin());
  }

  void advance() {
    result_.passes += pdhg_->advance(&watch_);
    for (int lane = 0; lane < pdhg_->width(); ++lane) {
      if (!lanes_[lane].cut || !pdhg_->checked(lane)) continue;
      bool stays = false;
      const auto error =
          attempt([&] { stays = lanes_[lane].cut->search().take_check(*pdhg_, lane); });
      if (stays) continue;
      pdhg_->finish(lane);
      --busy_;
      close(std::exchange(lanes_[lane], {}), error);
    }
  }

  void close(Started started, const std::exception_ptr& error) {
    JobOutcome outcome{started.job, std::nullopt, error};
    if (!error) outcome.error = attempt([&] { outcome.cut = started.cut->finish(); });
    if (outcome.error && started.cut) {
      outcome.error = attempt([&] { outcome.cut = started.cut->recover(outcome.error); });
    }
    started = {};
    queue_.release(outcome.job, outcome.cut ? &*outcome.cut : nullptr);
    if (outcome.cut) {
      CutResult& cut = *outcome.cut;
      const CutOptions& options = cut_job(outcome.job).options;
      if (!options.flows) cut.flows = std::vector<double>();
      const bool cut_short =
          cut.status == Status::kInterrupted ||
          (cut.status == Status::kLimit && cut.iterations < options.max_iterations);
      outcome.stopped = cut_short && watch_.stopped();
      result_.iterations += cut.iterations;
    }
    hand_over(std::move(outcome));
  }

  void hand_over(JobOutcome outcome) {
    ++(outcome.error ? result_.failed : outcome.stopped ? result_.stopped : result_.finished);
    note_share(outcome.job, 1);
    deliver_(std::move(outcome));
  }

  const PreparedGraph& graph_;
  std::span<const Job> jobs_;
  const std::function<void(JobOutcome)>& deliver_;
  const BatchOptions& options_;
  Watch watch_;
  JobQueue queue_;
  std::vector<double> shares_;  ///< Of each job.
  double done_ = 0;             ///< Their sum.
  std::unique_ptr<Pdhg> pdhg_;
  std::vector<Started> lanes_;
  int busy_ = 0;
  BatchResult result_;
};

}  // namespace
}  // namespace batch

BatchResult run_batch(const PreparedGraph& graph, std::span<const Job> jobs,
                      const std::function<void(JobOutcome)>& deliver, const BatchOptions& options) {
  if (options.width < 0) throw UsageError("the width must be at least 0");
  return batch::Runner(graph, jobs, deliver, options).run();
}

}  // namespace tgc
