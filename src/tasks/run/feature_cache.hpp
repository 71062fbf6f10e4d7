// The file of features that a batch read last, for the jobs that name it again.
#pragma once

#include <exception>
#include <filesystem>
#include <optional>

#include "tgc/match_features.hpp"
#include "tgc/prepared_graph.hpp"

namespace tgc::tasks {

/// One file is enough, because a batch runs the jobs that share one in a row.
class FeatureCache {
 public:
  struct Entry {
    MatchedFeatures matched;
    Readings log;
    std::optional<PreparedGraph> extended = {};  ///< Set if the features add nodes.
  };

  [[nodiscard]] bool holds(const std::filesystem::path& path) const;

  /// Reads the file unless it is held, and throws again what its reading threw. The graph and the
  /// device must be the same each time.
  const Entry& read(const std::filesystem::path& path, const NamedGraph& graph, DeviceKind device);

 private:
  std::filesystem::path path_;
  Entry entry_;
  std::exception_ptr fault_;
};

}  // namespace tgc::tasks
