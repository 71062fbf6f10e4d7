// All-nodes clustering (Pelckmans, Shawe-Taylor, Suykens and De Moor, 2007, "Margin based
// transductive graph cuts using linear programming", section 3.3): a one-class cut around every
// node, and a cluster for each group of cuts that coincide.
//
// By default the nodes of a piece share one cut. The other ways solve one for each node.
#include "tgc/all_nodes.hpp"

#include <fmt/format.h>

#include "src/base/run/fallback.hpp"
#include "src/cluster/all_nodes/staged_run.hpp"
#include "src/cluster/footprint.hpp"
#include "src/cluster/multilevel/footprint.hpp"
#include "src/cluster/multilevel/nesting.hpp"
#include "src/cluster/per_node/per_node.hpp"
#include "src/cluster/sets/collective.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc {
namespace {

void check_request(const Graph& graph, const AllNodesOptions& options) {
  if (!(options.checkpoint_seconds >= 0)) {
    throw UsageError("the time between saves must be at least 0");
  }
  if (options.all_seeds && options.cuts == SeedCuts::kNone) {
    throw UsageError("with no cuts there are no seeds to solve");
  }
  if (options.balance && balance_cap(graph.nodes(), *options.balance) == 0 && graph.nodes() > 0) {
    throw InputError(fmt::format("a balance of {} leaves room for none of the {} nodes",
                                 *options.balance, graph.nodes()));
  }
}

}  // namespace

AllNodesResult all_nodes_cluster(const PreparedGraph& graph, const AllNodesOptions& options) {
  // One rank cannot start again without the others.
  if (graph.state().may_fall_back() && options.ranks == nullptr) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return all_nodes_cluster(on, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  check_request(graph.graph(), options);
  Stage stage(watch, 0, options.levels ? 0.6 : 1);
  AllNodesResult result = all_nodes::seeds_are_pieces(options.cuts, options.all_seeds)
                              ? all_nodes::cluster_in_stages(graph, options, watch)
                              : all_nodes::cluster_per_node(graph, options, watch);
  if (options.levels) {
    stage.next("levels", 1);
    if (result.status == Status::kDone) {
      all_nodes::on_all_ranks(options.ranks, [&] {
        all_nodes::nest_clusters({{}, watch, options.seed}, graph.state().layout(), result);
        return std::string();
      });
      result.status = all_nodes::first_stop(options.ranks, watch.stopped());
    }
    if (result.status != Status::kDone) {
      result.levels = {result.clusters};
      result.level = 0;
    }
  }
  result.criteria = cut_criteria(graph.graph(), result.clusters);
  watch.reach(1);
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

AllNodesResult all_nodes_cluster(const Graph& graph, const AllNodesOptions& options) {
  return all_nodes_cluster(PreparedGraph(graph), options);
}

Footprints all_nodes_footprints(const GraphSize& size, const AllNodesShape& shape,
                                const Footprint& diffusion, bool gpu) {
  const Footprints by_levels = all_nodes::multilevel_footprints(size, shape);
  if (all_nodes::seeds_are_pieces(shape.cuts, shape.all_seeds)) return by_levels;
  Footprints per_node = all_nodes::per_node_footprints(size, shape, diffusion, gpu);
  if (shape.levels) per_node.most = per_node.most + by_levels.most;
  return per_node;
}

}  // namespace tgc
