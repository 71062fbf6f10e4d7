#include "src/tasks/run/feature_input.hpp"

#include <fmt/format.h>

#include "src/tasks/run/feature_cache.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {

Option& FeatureInput::declare(Options& options) {
  return options.input("--features", file_,
                       "A row of numbers for each node: .npy, a sparse .npz, or a table with ids");
}

Features FeatureInput::read(Call& call, DeviceKind device) {
  if (!file_.given()) return {};
  Features features;
  if (file_.supply) {
    const Value given = file_.supply();
    const auto* matched = given.find("features").get_if<Features>();
    if (matched == nullptr) throw UsageError("the features must be matched with the graph first");
    features = *matched;
    added_nodes_ = static_cast<Node>(given.find("added_nodes").number());
    nodes_without_ = static_cast<Node>(given.find("nodes_without").number());
  } else {
    features = read_file(call, device);
  }
  call.report["input/nodes"] = call.input.graph.nodes();
  call.report["input/features"] = Record{{"rows", features.rows().size()},
                                         {"columns", features.rows().dimensions()},
                                         {"sparse", features.rows().sparse() != nullptr},
                                         {"added_nodes", added_nodes_},
                                         {"nodes_without", nodes_without_}};
  return features;
}

Features FeatureInput::read_file(Call& call, DeviceKind device) {
  const auto adopt = [&](const MatchedFeatures& matched, bool said_before) {
    call.input = matched.input;
    added_nodes_ = matched.added_nodes;
    nodes_without_ = matched.nodes_without;
    for (const std::string& warning : matched.warnings) {
      said_before ? call.report["warnings"].append(warning) : call.warn(warning);
    }
    return matched.features;
  };
  if (!call.shared()) {
    const auto read = [&](Readings* log) { return read_features(file_.path, call.input, log); };
    return adopt(told(call, "features", read), false);
  }

  call.input.names = call.names();
  FeatureCache& cache = *call.shared()->features;
  const bool held = cache.holds(file_.path);
  const FeatureCache::Entry& entry = cache.read(file_.path, call.input, device);
  if (entry.extended) call.replace_shared(entry.matched.input, *entry.extended);
  tell(call, "features", entry.log, held);
  return adopt(entry.matched, held);
}

std::string FeatureInput::remarks() const {
  std::string text;
  if (added_nodes_ > 0) text += fmt::format(", {} of the nodes added by them", added_nodes_);
  if (nodes_without_ > 0) text += fmt::format(", {} of the nodes without any", nodes_without_);
  return text;
}

}  // namespace tgc::tasks
