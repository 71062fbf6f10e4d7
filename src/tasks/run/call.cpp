#include "src/tasks/run/call.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "src/io/formats/formats.hpp"
#include "src/io/write/graph_tables.hpp"
#include "src/tasks/run/json.hpp"
#include "src/tasks/run/write_table.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::tasks {
namespace {

/// Above this, starting the threads is likelier to abort the process than to help.
constexpr int kMaxThreads = 1024;

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

ExitCode exit_code_of(const Outcome& outcome) {
  if (outcome.failed) return outcome.failure;
  if (outcome.status == Status::kInfeasible) return ExitCode::kInput;
  const bool stopped = outcome.status == Status::kLimit || outcome.status == Status::kInterrupted;
  return stopped ? ExitCode::kStopped : ExitCode::kDone;
}

}  // namespace

Entry& Entries::add(std::string_view name, Value value, std::string_view help) {
  return emplace_back(Entry{std::string(name), std::move(value), std::string(help)});
}

void CommonOptions::declare(Options& options) {
  if (options.find("output") == nullptr) {
    options.output("-o,--output", output, "Where the result goes; - is standard output");
  }
  options.output("--report", report, "Write a JSON report of the run");
  options.add("--threads", &threads, "CPU threads; 0 takes all. Results do not depend on it")
      .at_most(kMaxThreads);
  options.add("--spreadsheet-safe", &spreadsheet_safe,
              "Escape names that a spreadsheet would run as formulas");
  options.add("-q,--quiet", &quiet, "Say only warnings and errors");
}

SharedGraph SharedGraph::of(const LoadedGraph& graph) {
  const Graph& rows = graph.prepared.graph();
  return {{rows, NodeNames(rows.nodes()), {.records = rows.edges()}, {}},
          graph.prepared,
          {},
          graph.names};
}

Entries Call::shared_figures() {
  Entries shared;
  for (const auto& [key, help] : std::initializer_list<std::pair<const char*, const char*>>{
           {"version", "The version of tgc"},
           {"command", "The task"},
           {"status", "optimal, done, limit, infeasible or interrupted"},
           {"device", "cpu or cuda: the device that finished the job"},
           {"device_name", "The card, or the CPU's SIMD level"},
           {"device_reason", "Why that device was chosen"},
           {"ranks", "The number of MPI ranks, if several shared the run"},
           {"warnings", "The warnings that were printed"},
           {"seconds",
            "The time to `read`, to `prepare` the device, to `solve` and to `write`, and the "
            "`total`. `device` is the part of `solve` that the CPU or GPU spent in device plans"},
           {"transferred_bytes",
            "What the solve wrote to its device and read from it. The CPU counts the same arrays "
            "as a GPU, though it uses them in place"},
           {"input",
            "Counts of the graph's nodes, edges and rows, and of the labels. `read` says how each "
            "file was read: its `format`, any `header`, the `columns` taken and those `ignored`, "
            "and for labels the `classes` with their counts. For points, `points` "
            "describes the search, gives its `recall` and counts the `distinct` ones. "
            "`features` gives their `rows` and "
            "`columns`, whether they are `sparse`, the `added_nodes` and the `nodes_without` any"},
           {"memory",
            "Whether the job `fits`, with the least, the most and the free bytes of the `host` and "
            "the `gpu`"},
           {"options", "Each option's value in force, or null if it has none"},
           {"peak_memory_bytes", "The most resident memory that the process has had"},
           {"batch", "For a job of a batch, the checksums by which a later run knows it"}}) {
    shared.add(key, {}, help);
  }
  return shared;
}

Call::Call(Definition& task, Listener& listener, Ranks* ranks, bool writes)
    : task_(&task),
      listener_(&listener),
      ranks_(ranks),
      writes_(writes && with_files() && (ranks == nullptr || ranks->rank() == 0)),
      outputs_(listener) {
  if (writes_) outputs_.try_all(task);
  if (with_files()) {
    set_threads(task.common.threads);
    task.common.threads = threads();
  }
  report = Record{
      {"version", version()}, {"command", task.about().name}, {"status", {}}, {"device", "cpu"}};
  if (ranks != nullptr) report["ranks"] = ranks->size();
  report["warnings"] = List();
  for (const char* phase : {"read", "prepare", "solve", "device", "write", "total"}) {
    report["seconds"][phase] = 0.0;
  }
  report["transferred_bytes"] = 0;
}

void Call::use(SharedGraph graph, Control batch) {
  shared_ = std::move(graph);
  batch_ = std::move(batch);
}

void Call::replace_shared(NamedGraph graph, PreparedGraph prepared) {
  shared_->input = std::move(graph);
  shared_->prepared = std::move(prepared);
  shared_->names = {};
}

void Call::check() {
  task_->check();
  task_->options.check();
}

Outcome Call::run() {
  check();
  return task_->run(*this);
}

NodeNames Call::names() const { return shared_ && shared_->names ? shared_->names() : input.names; }

double Call::end_phase(std::string_view phase) {
  const double seconds = elapsed() - phase_start_;
  report["seconds"][phase] = seconds;
  phase_start_ += seconds;
  return seconds;
}

double Call::seconds_left() const {
  const Option* own = options().find("time_limit");
  const bool limited = own != nullptr && own->is_given();
  return std::min(limited ? own->value().number() : kForever, batch_.time_limit) - elapsed();
}

Control Call::control() const {
  Control control = listener_->control();
  if (batch_.progress) control.progress = batch_.progress;
  control.time_limit = std::max(seconds_left(), std::numeric_limits<double>::min());
  return control;
}

void Call::report_figures(Entries figures) {
  for (Entry& figure : figures) {
    if (figure.present) report[figure.name] = std::move(figure.value);
  }
}

void Call::report_figures() {
  Entries figures;
  task_->figures(figures);
  report_figures(std::move(figures));
}

void Call::warn(std::string_view text) {
  listener_->say(Listener::Level::kWarning, text);
  report["warnings"].append(text);
}

void Call::write_columns() {
  Entries table;
  task_->columns(table);
  std::erase_if(table, [](const Entry& column) { return !column.present; });
  write_rows(task_->common.output,
             [&](io::TableWriter& out) { write_table(out, table, input.names); });
  if (with_files()) return;
  for (Entry& column : table) {
    answer_["columns"][column.name] = std::move(column.value);
    if (!column.words.empty()) answer_["words"][column.name] = column.words;
  }
}

void Call::print(std::string_view text) {
  if (writes_) outputs_[task_->common.output.path].write(text);
}

void Call::print_aside(std::string_view text) {
  if (writes_ && task_->common.report.path != "-") outputs_["-"].write(text);
}

void Call::write_rows(const File& output, const io::TableRows& rows) {
  if (format_by_ending(output.path) != "parquet") return write_csv(output, rows);
  write_file(output, [&](OutputFile& file) { io::write_parquet(file, output.path, rows); });
}

void Call::write_graph(const File& output, const NamedGraph& graph, std::string_view format) {
  const auto rows = [&](io::TableWriter& out) { io::write_graph(out, graph.graph, graph.names); };
  if (format.empty() || format == "csv") return write_csv(output, rows);
  if (format == "tsv") return write_csv(output, rows, '\t');
  write_file(output, [&](OutputFile& file) {
    if (format == "parquet") return io::write_parquet(file, output.path, rows);
    for (const std::string& warning : save_graph(file, graph, format)) warn(warning);
  });
}

void Call::write_matrix(const File& output, std::span<const double> values, const NodeNames& names,
                        std::span<const std::string> titles, std::string_view usual) {
  std::string format = format_by_ending(output.path);
  if (format.empty()) format = usual;
  if (format == "npy" || format == "npz") {
    return write_file(output, [&](OutputFile& file) {
      (format == "npy" ? write_npy : io::write_dense_npz)(file, values, std::ssize(titles));
    });
  }
  write_rows(output, [&](io::TableWriter& out) {
    std::vector<io::Heading> headings;
    for (const std::string& title : titles) headings.push_back({title, io::CellType::kDouble});
    io::NodeRows rows(out, names, std::move(headings));
    for (Node node = 0; node < names.size(); ++node) {
      rows.start_row(node);
      for (const double value : values.subspan(node * titles.size(), titles.size())) out.put(value);
      rows.end_row(node);
    }
  });
}

void Call::write_csv(const File& output, const io::TableRows& rows, char separator) {
  std::optional<std::string> formula;
  write_file(output, [&](OutputFile& file) {
    CsvWriter out(file, task_->common.spreadsheet_safe, separator);
    io::CsvTable table(out);
    rows(table);
    formula = out.first_formula();
  });
  if (!formula || std::exchange(formula_seen_, true)) return;
  warn(fmt::format(
      "a spreadsheet would run the name '{}' as a formula; --spreadsheet-safe escapes such names",
      *formula));
}

void Call::write_file(const File& output, const std::function<void(OutputFile&)>& fill) {
  if (output.path.empty() || !writes_) return;
  const double start = elapsed();
  fill(outputs_[output.path]);
  write_seconds_ += elapsed() - start;
}

void Call::keep(std::string_view key, Value value) {
  if (!with_files()) answer_["extras"][key] = std::move(value);
}

void Call::complete_report(const Outcome& outcome) {
  report["status"] = to_string(outcome.status);
  for (const Option& option : options()) report["options"][option.key] = option.value();
  report["peak_memory_bytes"] = peak_memory_bytes();
  report["seconds/write"] = write_seconds_;
  report["seconds/total"] = elapsed();
}

ExitCode Call::finish(const Outcome& outcome, const std::function<void(Value&)>& seal) {
  if (!writes_) return exit_code_of(outcome);
  if (seal) outputs_.commit();
  if (const File& file = task_->common.report; file.given()) {
    complete_report(outcome);
    if (seal) seal(report);
    outputs_[file.path].write(to_json(report));
  }
  outputs_.commit();
  std::error_code gone;
  if (std::filesystem::is_regular_file(spent_file_, gone)) {
    std::filesystem::remove(spent_file_, gone);
  }
  if (!outcome.summary.empty()) {
    using Level = Listener::Level;
    listener_->say(outcome.failed ? Level::kError : Level::kNote, outcome.summary);
  }
  return exit_code_of(outcome);
}

Value Call::answer(const Outcome& outcome) {
  complete_report(outcome);
  answer_["report"] = std::move(report);
  return std::move(answer_);
}

}  // namespace tgc::tasks
