#include "src/tasks/score_on_graph.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/absent_nodes.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {

void ScoreOnGraph::declare(Options& options) {
  graph_.declare(options, /*required=*/false, "--graph");
  if (options.with_files()) {
    options["graph"].help = "The result's graph, in any format, on which to judge its clusters";
  }
  summary_.declare(options);
}

bool ScoreOnGraph::read(Call& call, bool has_truth) {
  const bool in_batch = call.with_files() && call.shared();
  if (in_batch && has_truth && !summary_.wanted()) return false;
  if (graph_.given() || call.shared()) {
    graph_.read(call);
    return true;
  }
  const char* dashes = call.with_files() ? "--" : "";
  if (summary_.wanted()) throw UsageError(fmt::format("{0}summary needs {0}graph", dashes));
  if (has_truth) return false;
  throw UsageError(
      fmt::format("{0}truth is required, or else {0}graph to judge clusters without it", dashes));
}

void ScoreOnGraph::judge(Call& call, const Labels& result, std::span<const Node> places,
                         std::string_view title) {
  const Graph& graph = call.input.graph;
  if (const auto warning =
          io::check_absent_nodes(title, std::ranges::count(places, -1), std::ssize(places))) {
    call.warn(*warning);
  }
  std::vector<std::int32_t> clusters(graph.nodes(), kUnlabelled);
  for (std::size_t node = 0; node < places.size(); ++node) {
    if (places[node] >= 0) clusters.at(places[node]) = result.of_node.at(node);
  }
  if (std::ranges::count(clusters, kUnlabelled) == graph.nodes()) {
    throw InputError(fmt::format("{}: no node of the graph has a cluster", title));
  }
  quality_ = score_clusters(graph, clusters);
  summary_.write(call, clusters, result.classes);
}

void ScoreOnGraph::figures(Entries& report) const {
  const ClusterQuality found = quality_.value_or(ClusterQuality());
  const auto add = [&](std::string_view name, Value value, std::string_view help) {
    report.add(name, std::move(value), help).when(quality_.has_value());
  };
  add("modularity", found.modularity,
      "With a graph: the share of the weight that is inside clusters, less what chance would put "
      "there");
  add("mean_conductance", found.mean_conductance,
      "The mean of the clusters' conductances, weighted by their volumes");
  add("median_conductance", found.median_conductance,
      "The median conductance of the clusters whose nodes have any edge");
  add("worst_conductance", found.worst_conductance, "The highest conductance");
  add("clusters", found.clusters, "The number of clusters");
  add("disconnected", found.disconnected, "How many of them are not connected");
  add("unclustered", found.unclustered, "The number of the graph's nodes that are in no cluster");
}

}  // namespace tgc::tasks
