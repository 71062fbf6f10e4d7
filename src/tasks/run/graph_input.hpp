// The GRAPH argument, and the options that say how to read it or to build it from points.
#pragma once

#include "src/tasks/run/call.hpp"

namespace tgc::tasks {

class GraphInput {
 public:
  /// In memory the caller has the graph already, so there is nothing to declare or check.
  void declare(Options& options, bool required = true, const char* flags = "GRAPH");
  void check(Options& options);

  [[nodiscard]] bool given() const { return graph_.given(); }

  [[nodiscard]] const Readings& log() const { return log_; }

  /// Unless a recall is given, points get the graph that release be8d429 gave them.
  void keep_released_search() { released_search_ = true; }

  /// Sets `call.input`, passes on its warnings and puts its counts in the report. A search for
  /// neighbours runs on `device`. Throws ResourceError at once if that is a GPU and there is none.
  void read(Call& call, DeviceKind device = DeviceKind::kAuto);

 private:
  NamedGraph load(Call& call);
  NamedGraph from_edges(Call& call);
  NamedGraph from_points(Call& call, const NamedPoints& input);

  File graph_;
  File nodes_;
  File distances_;
  TableFlags table_;
  ReadOptions reading_;
  bool points_guessed_ = false;  ///< From nothing but the ending `.npy`.
  bool released_search_ = false;
  Readings log_;
  PointOptions points_;
};

}  // namespace tgc::tasks
