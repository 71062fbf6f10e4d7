// The tasks, such as `label` and `cut`, as the front ends see them. A task describes its options,
// its result's columns and its report once, and then runs on files or on values in memory.
//
// These headers serve the command line and the Python package, and may change with them. Other
// programs call the functions of tgc.hpp.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"
#include "tgc/prepared_graph.hpp"
#include "tgc/ranks.hpp"
#include "tgc/task_options.hpp"

namespace tgc::tasks {

/// Scripts depend on these numbers.
enum class ExitCode : std::uint8_t {
  kDone = 0,
  kFailed = 1,  ///< An internal error, or a certificate that does not hold.
  kUsage = 2,
  kInput = 3,     ///< Bad input or an infeasible problem.
  kResource = 4,  ///< No such device, too little memory, or output that cannot be written.
  kStopped = 5,   ///< By a limit or a signal.
};

struct Failure {
  ExitCode code = ExitCode::kFailed;
  std::string message;
};

/// What an exception means to the user.
Failure failure_of(const std::exception_ptr& thrown);

/// Hears what a run says, and may stop it. This one hears nothing and never stops it.
class Listener {
 public:
  enum class Level : std::uint8_t { kNote, kWarning, kError };

  virtual ~Listener() = default;
  virtual void say(Level /*level*/, std::string_view /*text*/) {}
  /// Hears the steps before the solve, such as reading. Each has a share of its own.
  virtual void hear(const Progress& /*progress*/) {}
  /// Called as a solve begins, from when there is a result worth keeping. The run sets the
  /// time limit.
  virtual Control control() { return {}; }
  /// Called before output is written. A file, unlike a stream, must then not be left half written.
  virtual void begin_output(bool /*to_file*/) {}

  /// The batch job that messages concern, or empty.
  std::string subject;
};

/// The graph of a task that runs in memory. Few runs need `names`, so it may be slow.
struct LoadedGraph {
  PreparedGraph prepared;
  std::function<NodeNames()> names;
};

/// As reports have them.
Value describe(const DeviceInfo& device);
Value describe(const Progress& check);

struct About {
  std::string name;
  std::string summary;
  std::string example;
};

class Definition;

/// One run of a task: set its options, and then run it once.
class Task {
 public:
  /// In the order of the manual.
  static std::vector<std::string> names();

  /// Throws UsageError for a name that is not among those.
  Task(std::string_view name, Medium medium);
  Task(Task&& other) noexcept;
  Task& operator=(Task&& other) noexcept;
  ~Task();

  [[nodiscard]] About about() const;
  [[nodiscard]] Options& options() const;
  /// Whether, with its options as set, it shares its work among ranks.
  [[nodiscard]] bool spreads() const;

  /// A record of `columns`, `figures` and `shared_figures`. Each maps the names of the result's
  /// columns, or the keys of the report, to their help.
  [[nodiscard]] Value describe() const;

  /// Reads the inputs, and writes the outputs whole or not at all. Of several ranks, only the first
  /// writes. Bad options and inputs throw.
  ExitCode run(Listener& listener, Ranks* ranks);

  /// Runs in memory, and returns a record of the `report`, the result's `columns`, the `words` that
  /// the codes of some columns stand for, and the `extras` that have no place in those.
  Value run(Listener& listener, const LoadedGraph* graph);

  /// The library's own view.
  [[nodiscard]] Definition& definition() const { return *definition_; }

 private:
  std::unique_ptr<Definition> definition_;
};

/// The task `cut` in memory, as one of several that share passes over the graph.
struct BatchedCut {
  std::optional<Task> task;  ///< It is reset once it has ended, to give its memory back.
  std::optional<std::size_t> start_from;  ///< As in CutJob.
  Value answer = {};                      ///< As from Task::run. Null if it failed or never began.
  std::exception_ptr error = {};
};

void run_cuts(std::vector<BatchedCut>& cuts, int width, double time_limit, Listener& listener,
              const LoadedGraph& graph);

}  // namespace tgc::tasks
