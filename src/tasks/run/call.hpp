// One run of one task: its graph, its outputs, its report and its clock.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "src/base/run/stopwatch.hpp"
#include "src/io/write/table_writer.hpp"
#include "src/tasks/run/definition.hpp"
#include "src/tasks/run/feature_cache.hpp"
#include "src/tasks/run/outputs.hpp"
#include "tgc/memory.hpp"

namespace tgc::tasks {

inline constexpr double kForever = std::numeric_limits<double>::infinity();

/// A limit came before there was any result to write.
class StoppedEarly : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A graph that was loaded before the run: by a batch for all its jobs, or by a caller in memory.
struct SharedGraph {
  NamedGraph input;
  PreparedGraph prepared;
  /// From before a batch's first job, since each job's estimate counts what the graph keeps for
  /// all.
  std::optional<AvailableMemory> available = {};
  std::function<NodeNames()> names = {};  ///< If set, it stands in for those of `input`.
  std::shared_ptr<FeatureCache> features = std::make_shared<FeatureCache>();  ///< Copies share it.
  Value readings = {};  ///< The report's `input/read`, if a batch read the graph.

  static SharedGraph of(const LoadedGraph& graph);
};

class Call {
 public:
  /// With files it sets the thread count, and tries the outputs unless `writes` is false. Of
  /// several ranks, only the first writes.
  Call(Definition& task, Listener& listener, Ranks* ranks = nullptr, bool writes = true);

  /// What any report may hold beside its task's own figures.
  static Entries shared_figures();

  /// Makes the task use this graph, and end within the time limit of its `batch`, which also hears
  /// its progress if it has a callback.
  void use(SharedGraph graph, Control batch = {});
  /// Puts another graph in the place of that one, for this run alone.
  void replace_shared(NamedGraph graph, PreparedGraph prepared);

  void check();
  /// Checks the options, and runs the task.
  Outcome run();

  [[nodiscard]] const Options& options() const { return task_->options; }
  [[nodiscard]] LabelReadOptions label_options() const { return task_->label_flags.options(); }
  [[nodiscard]] bool with_files() const { return options().with_files(); }
  /// The processes that share this run; null when there is only this one.
  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  [[nodiscard]] const std::optional<SharedGraph>& shared() const { return shared_; }
  [[nodiscard]] Listener& listener() const { return *listener_; }

  /// The graph, once GraphInput has read it.
  NamedGraph input;
  [[nodiscard]] NodeNames names() const;

  /// What the memory check was asked about, once it has been.
  std::optional<JobShape> shape;

  /// Seconds since the start.
  [[nodiscard]] double elapsed() const { return clock_.seconds(); }
  /// Books the time since the last call, or the start, as the report's `seconds/PHASE`. Returns it.
  double end_phase(std::string_view phase);
  /// Of this run's time limits. It is negative once one has passed.
  [[nodiscard]] double seconds_left() const;
  /// The listener's control, with that time.
  [[nodiscard]] Control control() const;

  Value report;
  void report_figures(Entries figures);
  /// The same for the task's own figures.
  void report_figures();

  /// Whether `tell` says how each input was read. A task that prints that itself turns it off.
  bool says_readings = true;

  void note(std::string_view text) const { listener_->say(Listener::Level::kNote, text); }
  /// Says it now, and lists it in the report.
  void warn(std::string_view text);

  // In memory, the functions that write do nothing, and `write_columns` keeps the columns.

  /// Writes the task's columns to the main output.
  void write_columns();
  /// Writes text to the main output.
  void print(std::string_view text);
  /// Writes to standard output, unless the report goes there. The main output is left as it is.
  void print_aside(std::string_view text);

  // These do nothing for an output that was not given.

  /// By the ending: Parquet, or else CSV.
  void write_rows(const File& output, const io::TableRows& rows);
  /// In `format`, whatever the ending. An empty one is CSV.
  void write_graph(const File& output, const NamedGraph& graph, std::string_view format);
  /// A row of `values` for each node. By the ending: .npy, .npz, Parquet, or else the `usual` "npy"
  /// or "csv".
  void write_matrix(const File& output, std::span<const double> values, const NodeNames& names,
                    std::span<const std::string> titles, std::string_view usual);
  void write_file(const File& output, const std::function<void(OutputFile&)>& fill);
  /// Hands a caller in memory what has no place in the columns or the report.
  void keep(std::string_view key, Value value);

  /// Names a file of saved progress, which is needed until the outputs are in place.
  void remove_after_commit(const std::string& path) { spent_file_ = path; }

  /// Ends a run on files: completes the report, commits every output and says the summary. With
  /// `seal` the report is committed last, and `seal` may add to it once the others are in place.
  ExitCode finish(const Outcome& outcome, const std::function<void(Value&)>& seal = {});
  /// Ends a run in memory.
  Value answer(const Outcome& outcome);

 private:
  void write_csv(const File& output, const io::TableRows& rows, char separator = ',');
  void complete_report(const Outcome& outcome);

  Stopwatch clock_;
  Definition* task_;
  Listener* listener_;
  Ranks* ranks_;
  bool writes_;
  Outputs outputs_;
  std::optional<SharedGraph> shared_;
  Control batch_;
  Value answer_;
  std::string spent_file_;
  double phase_start_ = 0;
  double write_seconds_ = 0;
  bool formula_seen_ = false;
};

}  // namespace tgc::tasks
