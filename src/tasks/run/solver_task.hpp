// The course of every task that runs a solver on a graph.
#pragma once

#include "src/tasks/run/call.hpp"
#include "src/tasks/run/graph_input.hpp"
#include "tgc/batch.hpp"

namespace tgc::tasks {

/// What every solver's result has.
struct Solved {
  Status status = Status::kDone;
  DeviceInfo device;
  Seconds seconds;
  std::vector<std::string> warnings;

  template <class Result>
  static Solved of(const Result& result) {
    return {result.status, result.device, result.seconds, result.warnings};
  }
};

/// A task on a graph, with the options that say where its work runs and when it stops.
class DeviceTask : public Definition {
 public:
  void declare() final;
  void check() final;

 protected:
  virtual void declare_own() = 0;
  virtual void check_own() {}

  void read_graph(Call& call) { graph_.read(call, device_); }
  void keep_released_search() { graph_.keep_released_search(); }
  [[nodiscard]] DeviceKind device_kind() const { return device_; }
  /// Binds the graph to its device, and says which `auto` chose and why.
  [[nodiscard]] virtual PreparedGraph prepare(Call& call) const;

  std::optional<double> time_limit_;
  std::uint64_t seed_ = 0;
  bool dry_run_ = false;

 private:
  GraphInput graph_;
  DeviceKind device_ = DeviceKind::kAuto;
};

/// Reads, checks the memory, solves, and then reports and writes.
class SolverTask : public DeviceTask {
 public:
  Outcome run(Call& call) final;

 protected:
  /// Reads the inputs other than the graph.
  virtual void read(Call& /*call*/) {}
  [[nodiscard]] virtual JobShape shape(const Graph& graph) const = 0;
  virtual Solved solve(Call& call, const PreparedGraph& graph) = 0;
  /// Writes the outputs other than the columns.
  virtual void write_more(Call& /*call*/) {}
  /// The result in a line, after its status.
  [[nodiscard]] virtual std::string summary(const Call& call) const = 0;

  /// The steps of `run` before and after the solve.
  void read_all(Call& call);
  Outcome conclude(Call& call, const Solved& solved);
};

/// The task `cut` without its solve, which a batch does for many cuts at once.
class CutSteps {
 public:
  virtual ~CutSteps() = default;

  /// From the options alone, so with no warm start.
  [[nodiscard]] virtual CutOptions cut_options() const = 0;
  /// Checks the options, reads the inputs and checks the memory.
  virtual CutInput pose(Call& call) = 0;
  virtual Outcome conclude(Call& call, CutResult result) = 0;
};

/// Puts where a solve ran, and how long it took, in the report.
void report_solve(Call& call, const DeviceInfo& device, const Seconds& seconds);

/// An input that is rows of `node,label`, or in memory a record of `classes` and `codes`.
/// The flags for labels apply to the option "labels", and not to a result.
Labels read_labels(Call& call, const File& input, std::string_view key = "labels");

/// What messages call an input: its path, or in memory `key`.
inline std::string name_of(const File& input, const char* key) {
  return input.supply ? key : input.path;
}

}  // namespace tgc::tasks
