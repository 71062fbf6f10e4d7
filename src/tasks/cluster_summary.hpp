// The option `summary`: a table with a row for each cluster.
#pragma once

#include <span>

#include "src/tasks/run/call.hpp"

namespace tgc::tasks {

class ClusterSummary {
 public:
  void declare(Options& options);
  [[nodiscard]] bool wanted() const { return wanted_ || file_.given(); }

  /// If it is wanted, writes the table of these clusters of the call's graph, or keeps its columns.
  /// A file has the clusters' `names`, if there are any, in place of their numbers.
  void write(Call& call, std::span<const std::int32_t> clusters,
             const std::vector<std::string>& names = {}) const;

 private:
  File file_;
  bool wanted_ = false;
};

}  // namespace tgc::tasks
