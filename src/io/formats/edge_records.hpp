// What the readers of lists of edges share: the way from ids to a checked graph.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "src/io/id_coder.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

/// The rows of one chunk, some of whose ids have no code yet.
struct EdgePart {
  EdgeList edges;
  WaitingIds sources;
  WaitingIds targets;
};

class EdgeRecords {
 public:
  explicit EdgeRecords(const ReadOptions& options) : options_(&options) {}

  /// The provisional codes of ids. Both are safe to call from many threads.
  Node source(std::string_view id) { return sources_.code(id); }
  Node target(std::string_view id) { return coder_of_targets().code(id); }
  /// The same for all that wait.
  void code_waiting(EdgePart& part) {
    sources_.code_waiting(part.sources, part.edges.sources);
    coder_of_targets().code_waiting(part.targets, part.edges.targets);
  }

  /// Numbers the nodes, builds the graph, and checks its ids and weights. The reading goes to
  /// `log`, and its warnings to the graph. With `may_mirror` it learns whether the records are
  /// symmetric.
  NamedGraph finish(Reading reading, Readings* log, bool may_mirror = false) &&;

  EdgeList edges;  ///< With those codes.
  /// Those of nodes that need have no edge.
  std::vector<Node> lone_sources;
  std::vector<Node> lone_targets;

 private:
  IdCoder& coder_of_targets() { return options_->bipartite ? targets_ : sources_; }
  NodeNames number();

  const ReadOptions* options_;
  IdCoder sources_;
  IdCoder targets_;
};

/// The nodes of a table whose first column names them.
NodeNames read_node_list(const std::filesystem::path& path, bool bipartite, Readings* log,
                         std::vector<std::string>& warnings);

/// Adds those of `listed` that the graph lacks.
void add_listed_nodes(NamedGraph& named, const NodeNames& listed);

}  // namespace tgc::io
