#include "src/tasks/run/solver_task.hpp"

#include <fmt/format.h>

#include "src/tasks/run/admission.hpp"

namespace tgc::tasks {

void DeviceTask::declare() {
  graph_.declare(options);
  declare_own();
  if (options.with_files()) declare_device(options, device_);
  options
      .add("--time-limit", &time_limit_,
           "Seconds from the start, after which the best result so far is kept")
      .at_most(kForever);
  options.add("--seed", &seed_, "For methods that make random choices");
  if (!options.with_files()) return;
  options.add("--dry-run", &dry_run_,
              "Read the inputs, print the memory that the job needs, and stop");
}

void DeviceTask::check() {
  check_own();
  graph_.check(options);
}

PreparedGraph DeviceTask::prepare(Call& call) const {
  if (call.shared()) return call.shared()->prepared;
  PreparedGraph prepared(call.input.graph, device_);
  if (device_ == DeviceKind::kAuto) announce_device(call, prepared.device());
  return prepared;
}

void SolverTask::read_all(Call& call) {
  read_graph(call);
  read(call);
  call.end_phase("read");
}

Outcome SolverTask::run(Call& call) {
  read_all(call);
  const PreparedGraph graph = admit(call, prepare(call), shape(call.input.graph), dry_run_);
  if (dry_run_) return {};
  const double opening_seconds = call.end_phase("prepare");
  Solved solved = solve(call, graph);
  solved.seconds.prepare += opening_seconds;
  return conclude(call, solved);
}

Outcome SolverTask::conclude(Call& call, const Solved& solved) {
  report_solve(call, solved.device, solved.seconds);
  call.report_figures();
  if (solved.status == Status::kInfeasible) {
    return {solved.status, "infeasible: " + summary(call), true, ExitCode::kInput};
  }
  call.write_columns();
  write_more(call);
  for (const std::string& warning : solved.warnings) call.warn(warning);
  return {solved.status, fmt::format("{}: {}", to_string(solved.status), summary(call))};
}

void report_solve(Call& call, const DeviceInfo& device, const Seconds& seconds) {
  report_device(call, device);
  call.report["seconds/prepare"] = seconds.prepare;
  call.report["seconds/solve"] = seconds.solve;
  call.report["seconds/device"] = seconds.device;
  call.report["transferred_bytes"] = seconds.transferred_bytes;
}

Labels read_labels(Call& call, const File& input, std::string_view key) {
  if (!input.supply) {
    const bool given = key == "labels";
    Readings log;
    Labels read = tgc::read_labels(input.path, call.names(),
                                   given ? call.label_options() : LabelReadOptions(), &log);
    if (!given) log[0].warnings.clear();  // A result is held against the labels instead.
    tell(call, key, log);
    return read;
  }
  Value given = input.supply();
  Labels labels{{}, given["codes"].take_numbers<std::int32_t>()};
  for (const Value& name : given["classes"].list()) labels.classes.push_back(name.text());
  return labels;
}

}  // namespace tgc::tasks
