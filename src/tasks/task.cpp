// The list of tasks, and the ways in which a front end runs one.
#include "tgc/task.hpp"

#include <fmt/format.h>

#include <array>

#include "src/tasks/run/call.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

constexpr std::array kMakers{
    make_label_task,  make_suggest_task, make_audit_task,    make_explain_task,  make_cluster_task,
    make_cut_task,    make_expand_task,  make_spectrum_task, make_bound_task,    make_batch_task,
    make_verify_task, make_score_task,   make_graph_task,    make_generate_task, make_info_task};

Value help_of(const Entries& entries) {
  Value help = Record();
  for (const Entry& entry : entries) help[entry.name] = entry.help;
  return help;
}

}  // namespace

std::vector<std::string> Task::names() {
  std::vector<std::string> names;
  for (const auto make : kMakers) names.push_back(make()->about().name);
  return names;
}

Task::Task(std::string_view name, Medium medium) {
  for (const auto make : kMakers) {
    definition_ = make();
    if (definition_->about().name != name) continue;
    definition_->options = Options(medium);
    definition_->declare();
    if (medium != Medium::kFiles) return;
    Options& options = definition_->options;
    const Option* labels = options.find("labels");
    if (labels != nullptr ? labels->kind == Option::Kind::kInput
                          : options.find("jobs") != nullptr) {
      definition_->label_flags.declare(options);
    }
    definition_->common.declare(options);
    return;
  }
  throw UsageError(fmt::format("there is no task '{}'", name));
}

Task::Task(Task&& other) noexcept = default;
Task& Task::operator=(Task&& other) noexcept = default;
Task::~Task() = default;

About Task::about() const { return definition_->about(); }
Options& Task::options() const { return definition_->options; }
bool Task::spreads() const { return definition_->spreads(); }

Value Task::describe() const {
  Entries columns;
  Entries figures;
  definition_->columns(columns);
  definition_->figures(figures);
  return Record{{"columns", help_of(columns)},
                {"figures", help_of(figures)},
                {"shared_figures", help_of(Call::shared_figures())}};
}

ExitCode Task::run(Listener& listener, Ranks* ranks) {
  Call call(*definition_, listener, ranks);
  return call.finish(call.run());
}

Value Task::run(Listener& listener, const LoadedGraph* graph) {
  Call call(*definition_, listener);
  if (graph != nullptr) call.use(SharedGraph::of(*graph));
  return call.answer(call.run());
}

void run_cuts(std::vector<BatchedCut>& cuts, int width, double time_limit, Listener& listener,
              const LoadedGraph& graph) {
  SharedGraph shared = SharedGraph::of(graph);
  shared.available = available_memory(kind_of(graph.prepared.device()));
  std::vector<std::unique_ptr<Call>> calls(cuts.size());
  const auto steps = [&](std::size_t cut) -> CutSteps& {
    return dynamic_cast<CutSteps&>(cuts[cut].task->definition());
  };
  std::vector<Job> jobs;
  for (std::size_t cut = 0; cut < cuts.size(); ++cut) {
    const auto pose = [&, cut] {
      calls[cut] = std::make_unique<Call>(cuts[cut].task->definition(), listener);
      calls[cut]->use(shared);
      return steps(cut).pose(*calls[cut]);
    };
    jobs.emplace_back(CutJob{pose, steps(cut).cut_options(), cuts[cut].start_from});
  }
  const auto deliver = [&](JobOutcome outcome) {
    const std::unique_ptr<Call> call = std::move(calls[outcome.job]);
    cuts[outcome.job].error = outcome.error;
    if (outcome.cut) {
      cuts[outcome.job].answer =
          call->answer(steps(outcome.job).conclude(*call, std::move(*outcome.cut)));
    }
    cuts[outcome.job].task.reset();
  };
  BatchOptions options{width, listener.control()};
  options.control.time_limit = time_limit;
  run_batch(graph.prepared, jobs, deliver, options);
}

}  // namespace tgc::tasks
