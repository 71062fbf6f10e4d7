// What a task provides. To add one, write src/tasks/NAME_task.cpp, declare its maker below, and
// list that in src/tasks/task.cpp.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "src/tasks/run/output_format.hpp"
#include "src/tasks/run/readings.hpp"
#include "tgc/task.hpp"

namespace tgc::tasks {

class Call;

/// A column of a result, or a figure of a report.
struct Entry {
  std::string name;
  Value value;  ///< A column holds an array or a list. The null column is that of the nodes' names.
  std::string help;
  bool present = true;
  std::vector<std::string> words = {};
  bool of_nodes = false;  ///< Whether the column's numbers are nodes, which a file has by name.
  bool titled = false;    ///< Whether those names also say the side in a bipartite graph.
  bool has_gaps = false;  ///< Whether -1 in the column stands for an empty field.

  /// An entry that is left out of this run is still part of the task's description.
  Entry& when(bool condition) {
    present = condition;
    return *this;
  }
  /// The column's numbers are places in `names`, or -1 for an empty field.
  Entry& coded(std::vector<std::string> names) {
    words = std::move(names);
    return *this;
  }
};

struct Entries : std::deque<Entry> {
  Entry& add(std::string_view name, Value value, std::string_view help);
  Entry& add_nodes() { return add("node", {}, "The node's id"); }
  /// For a table of only some nodes.
  void add_nodes(std::vector<Node> nodes) {
    add("node", std::move(nodes), "The node's id").of_nodes = true;
  }
};

struct Outcome {
  Status status = Status::kDone;
  std::string summary = {};  ///< One line to say once the outputs are in place.
  bool failed = false;       ///< Makes the summary an error, and the exit code `failure`.
  ExitCode failure = ExitCode::kFailed;
};

/// The options of every task that runs on files.
struct CommonOptions {
  File output{"-"};
  File report;
  std::int32_t threads = 0;
  bool spreadsheet_safe = false;
  bool quiet = false;

  void declare(Options& options);
};

class Definition {
 public:
  Definition() = default;
  /// The options point into the task, so it stays where it is.
  Definition(const Definition&) = delete;
  Definition& operator=(const Definition&) = delete;
  virtual ~Definition() = default;

  [[nodiscard]] virtual About about() const = 0;
  [[nodiscard]] virtual bool spreads() const { return false; }

  /// Adds the task's own options.
  virtual void declare() = 0;
  /// Fills in defaults that depend on other options, and throws UsageError for a contradiction.
  /// Options::check follows it.
  virtual void check() {}
  /// What the output option with this key holds. The report is not asked about.
  [[nodiscard]] virtual Content content_of(std::string_view /*key*/) const {
    return Content::kTable;
  }

  /// Does the work and writes the outputs, which the caller then commits.
  virtual Outcome run(Call& call) = 0;

  /// The result. Before a run these two give the description, so they must bear an empty result.
  virtual void columns(Entries& /*table*/) const {}
  virtual void figures(Entries& /*report*/) const {}

  Options options{Medium::kFiles};
  CommonOptions common;
  LabelFlags label_flags;  ///< Declared for every task that reads labels from files.
};

std::unique_ptr<Definition> make_label_task();
std::unique_ptr<Definition> make_suggest_task();
std::unique_ptr<Definition> make_audit_task();
std::unique_ptr<Definition> make_cluster_task();
std::unique_ptr<Definition> make_cut_task();
std::unique_ptr<Definition> make_expand_task();
std::unique_ptr<Definition> make_explain_task();
std::unique_ptr<Definition> make_spectrum_task();
std::unique_ptr<Definition> make_bound_task();
std::unique_ptr<Definition> make_batch_task();
std::unique_ptr<Definition> make_verify_task();
std::unique_ptr<Definition> make_score_task();
std::unique_ptr<Definition> make_graph_task();
std::unique_ptr<Definition> make_generate_task();
std::unique_ptr<Definition> make_info_task();

}  // namespace tgc::tasks
