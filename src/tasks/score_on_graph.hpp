// The part of `score` that needs no truth: it judges a result's clusters on their graph.
#pragma once

#include "src/tasks/cluster_summary.hpp"
#include "src/tasks/run/graph_input.hpp"
#include "tgc/describe.hpp"

namespace tgc::tasks {

class ScoreOnGraph {
 public:
  void declare(Options& options);
  void check(Options& options) { graph_.check(options); }

  /// Reads the graph if it is to be used, and says whether it is. A batch has one for every job,
  /// so there a job with a truth uses it only for a summary.
  bool read(Call& call, bool has_truth);

  /// `places` has the graph's node for each node of `result`, or -1. Messages call that `title`.
  void judge(Call& call, const Labels& result, std::span<const Node> places,
             std::string_view title);

  [[nodiscard]] const std::optional<ClusterQuality>& quality() const { return quality_; }
  void figures(Entries& report) const;

 private:
  GraphInput graph_;
  ClusterSummary summary_;
  std::optional<ClusterQuality> quality_;
};

}  // namespace tgc::tasks
