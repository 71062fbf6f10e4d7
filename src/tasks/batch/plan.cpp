#include "src/tasks/batch/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "src/base/fingerprint.hpp"
#include "src/io/bytes/folder.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

// Version 1 of the batch folder's format. Finished jobs are known by fingerprints of what follows,
// so none of it may change, whatever becomes of tgc's version, its options and their defaults.

constexpr std::string_view kFormat1Salt = "0.1.0";

/// The options that a fingerprint always lists, in order. After `=` stands the value of one that is
/// not given. Any later option follows these, and only when it is given.
std::string format1_options(const std::string& command) {
  static const std::map<std::string, std::string> own{
      {"cut",
       "labels positive budget average_margin margin balance constraints solver=auto tol=0.0001 "
       "max_iterations flows start_result start_flows"},
      {"label", "labels method=auto laplacian alpha eigenvectors class_sizes holdout=0 delta=0.05"},
      {"expand", "labels balance"},
      {"cluster",
       "method= k regularisation no_bound=false balance cuts=auto all_seeds=false sets save_every"},
      {"spectrum",
       "k laplacian=normalized tol=1e-06 regularisation=0 max_iterations vectors vector_nodes"},
      {"bound",
       "labels positive delta=0.05 steps margins= budgets= max_eigenvalues=128 capacity=false "
       "labelling"}};
  return fmt::format(
      "merge=max knn rbf metric search weights distances {} device=auto seed=0 output report "
      "spreadsheet_safe=false",
      own.contains(command) ? own.at(command) : "");
}

/// The graph and mu enter a fingerprint apart, and the rest cannot change a finished result.
bool describes_job(std::string_view key) {
  return key != "graph" && key != "nodes" && key != "format" && key != "columns" &&
         key != "header" && key != "bipartite" && key != "mu" && key != "threads" &&
         key != "quiet" && key != "time_limit" && key != "dry_run" && key != "checkpoint";
}

std::string given_text(const Option* option) {
  return option != nullptr && option->is_given() ? "=" + option->given().spelling() : "";
}

/// A folder's is that of all the files in it that may be read.
std::optional<std::string> fingerprint_of_input(const std::string& path) {
  if (std::error_code unknown; !std::filesystem::is_directory(path, unknown)) {
    return fingerprint_of_file(path);
  }
  std::vector<std::string> parts;
  for (const char* name : {"node-label", "node-feat"}) {
    if (const auto file = io::ogb_file(path, name)) parts.push_back(file->string());
  }
  try {
    if (parts.empty()) parts = io::table_parts(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
  Fingerprint print;
  for (const std::string& part : parts) {
    // The name of a folder such as `label=a` is part of the table.
    print.add(std::filesystem::path(part).parent_path().lexically_relative(path).string());
    print.add(fingerprint_of_file(part).value_or(""));
  }
  return print.text();
}

/// All that the result depends on but the graph and mu. Paths are left out, so files may move.
std::string describe_job(BatchJob& job, std::map<std::string, std::optional<std::string>>& files) {
  std::string text = job.task->about().name;
  std::vector<std::string> listed;
  const auto list = [&](const Option& option, std::string value) {
    if (option.kind == Option::Kind::kOutput && option.is_given()) value = "written";
    if (option.kind == Option::Kind::kInput && option.is_given()) {
      const std::string& path = option.file->path;
      const auto [file, is_new] = files.try_emplace(path);
      if (is_new) file->second = fingerprint_of_input(path);
      if (!file->second) job.fault = fmt::format("{}: not a file that can be read", path);
      value = file->second.value_or("");
    }
    text += fmt::format(" {} {} {}", option.key, value.size(), value);
    listed.push_back(option.key);
  };
  std::istringstream released(format1_options(text));
  for (std::string entry; released >> entry;) {
    const std::size_t equals = entry.find('=');
    const Option* found = job.options().find(entry.substr(0, equals));
    if (found == nullptr) continue;  // A score has no device or seed.
    const Option& option = *found;
    list(option, equals == std::string::npos ? given_text(&option)
                 : option.is_given()         ? option.given().spelling()
                                             : entry.substr(equals + 1));
  }
  for (const Option& option : job.options()) {
    if (option.is_given() && describes_job(option.key) &&
        std::ranges::count(listed, option.key) == 0) {
      list(option, given_text(&option));
    }
  }
  return text;
}

std::string graph_fingerprint(const NamedGraph& input) {
  Fingerprint print;
  print.add(input.graph);
  for (Node node = 0; node < input.names.size(); ++node) print.add(input.names[node]);
  if (input.names.bipartite()) {
    print.add(fmt::format("{} sources", input.names.of_side(NodeSide::kSource).size()));
  }
  return print.text();
}

bool may_join_sweep(const BatchJob& job) {
  Options& options = job.options();
  return dynamic_cast<const CutSteps*>(&job.task->definition()) != nullptr &&
         options["mu"].is_given() && !options["start_result"].is_given() &&
         !options["start_flows"].is_given();
}

}  // namespace

BatchPlan plan_batch(std::deque<BatchJob>& jobs, const NamedGraph& input) {
  const Fingerprint shared = Fingerprint().add(kFormat1Salt).add(graph_fingerprint(input));
  BatchPlan plan{std::vector<std::string>(jobs.size()), {}};
  std::map<std::string, std::optional<std::string>> files;
  std::map<std::string, std::size_t> sweep_of;
  for (const std::size_t index : running_order(jobs)) {
    BatchJob& job = jobs[index];
    if (!job.fault.empty()) continue;
    const std::string description = describe_job(job, files);
    if (!job.fault.empty()) continue;
    const std::string mu = given_text(job.options().find("mu"));
    plan.fingerprints[index] = Fingerprint(shared).add(description).add(mu).text();
    std::size_t sweep = plan.sweeps.size();
    if (may_join_sweep(job)) sweep = sweep_of.try_emplace(description, sweep).first->second;
    if (sweep == plan.sweeps.size()) plan.sweeps.emplace_back();
    plan.sweeps[sweep].push_back(index);
  }
  for (std::vector<std::size_t>& sweep : plan.sweeps) {
    if (sweep.size() == 1) continue;
    std::vector<double> mus;
    mus.reserve(sweep.size());
    for (const std::size_t job : sweep) mus.push_back(jobs[job].options()["mu"].given().number());
    std::vector<std::size_t> ordered = sweep_order(mus);
    for (std::size_t& place : ordered) place = sweep[place];
    sweep = std::move(ordered);
  }
  return plan;
}

}  // namespace tgc::tasks
