#include "src/tasks/run/feature_cache.hpp"

#include "src/tasks/run/outputs.hpp"

namespace tgc::tasks {

bool FeatureCache::holds(const std::filesystem::path& path) const {
  return resolved_path(path) == path_;
}

const FeatureCache::Entry& FeatureCache::read(const std::filesystem::path& path,
                                              const NamedGraph& graph, DeviceKind device) {
  if (!holds(path)) {
    *this = {};
    path_ = resolved_path(path);
    try {
      entry_.matched = read_features(path, graph, &entry_.log);
      if (entry_.matched.added_nodes > 0)
        entry_.extended.emplace(entry_.matched.input.graph, device);
    } catch (...) {
      fault_ = std::current_exception();
    }
  }
  if (fault_) std::rethrow_exception(fault_);
  return entry_;
}

}  // namespace tgc::tasks
