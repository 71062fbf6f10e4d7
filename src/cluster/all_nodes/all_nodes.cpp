// All-nodes clustering (Pelckmans, Shawe-Taylor, Suykens and De Moor, 2007, "Margin based
// transductive graph cuts using linear programming", section 3.3): a one-class cut around every
// node, and a cluster for each group of cuts that coincide.
//
// The paper's cut tends to give trivial sets, so by default a seed's set comes from a diffusion, a
// sweep cut and minimum cuts. This file chooses the settings, has the seeds solved in rounds, and
// merges their sets.
#include "tgc/all_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/base/run/fallback.hpp"
#include "src/cluster/all_nodes/collective.hpp"
#include "src/cluster/all_nodes/consensus.hpp"
#include "src/cluster/all_nodes/louvain.hpp"
#include "src/cluster/all_nodes/parameters.hpp"
#include "src/cluster/all_nodes/rounds.hpp"
#include "src/cluster/footprint.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc {
namespace all_nodes {
namespace {

/// The same graph with its largest degree near 1, if sums or quotients of its own could overflow.
PreparedGraph within_range(const PreparedGraph& prepared) {
  const Graph& graph = prepared.graph();
  const int exponent = graph.edges() > 0 ? std::ilogb(graph.max_degree()) : 0;
  if (std::abs(exponent) < 100) return prepared;
  EdgeList edges;
  graph.for_each_edge([&](Node low, Node high, double weight) {
    edges.sources.push_back(low);
    edges.targets.push_back(high);
    edges.weights.push_back(std::ldexp(weight, -exponent));
  });
  // The device is borrowed, for no longer than this call of all_nodes_cluster.
  const std::shared_ptr<Device> device(std::shared_ptr<void>(), &prepared.state().device());
  return PreparedGraph(std::make_shared<PreparedGraph::State>(
      Graph::from_edges(graph.nodes(), std::move(edges)), device, prepared.device().reason));
}

double default_balance(const Graph& graph, std::span<const double> degrees, Pacer& pacer) {
  const double nodes = std::max(graph.nodes(), 1);
  const double room = std::floor(kDefaultRoom * largest_community(graph, degrees, pacer));
  // Half a node more, so that rounding cannot lower the cap.
  return std::max(0.0, 1 - (room + 0.5) / nodes);
}

Settings choose_settings(const PreparedGraph& prepared, std::span<const double> degrees,
                         const AllNodesOptions& options, Pacer& pacer) {
  const Graph& graph = prepared.graph();
  Settings settings{options.cuts};
  settings.balance = options.balance ? *options.balance : default_balance(graph, degrees, pacer);
  settings.cap = balance_cap(graph.nodes(), settings.balance);
  if (settings.cap == 0 && graph.nodes() > 0) {
    throw InputError(fmt::format("a balance of {} leaves room for none of the {} nodes",
                                 settings.balance, graph.nodes()));
  }
  const std::vector<std::string> devices =
      on_all_ranks(options.ranks, [&] { return prepared.device().kind; });
  const bool on_gpus = std::ranges::count(devices, "cpu") == 0;
  const bool small = graph.edges() <= kMostEdgesSolvedWhole &&
                     graph.nodes() <= kMostCapsSolvedWhole * settings.cap;
  if (settings.cuts == SeedCuts::kAuto && small) {
    settings.cuts = on_gpus ? SeedCuts::kLanes : SeedCuts::kWhole;
  }
  settings.cuts_as_lanes =
      settings.cuts == SeedCuts::kLanes || (settings.cuts == SeedCuts::kAuto && on_gpus);
  if (!options.all_seeds && settings.cuts != SeedCuts::kLiteral) {
    settings.quorum = small && settings.cuts != SeedCuts::kLocal ? kSmallGraphQuorum : kQuorum;
  }
  return settings;
}

void warn_of_trivial_sets(AllNodesResult& result) {
  Node trivial = 0;
  for (const SeedSet& set : result.sets) trivial += set.nodes.size() == 1 ? set.votes : 0;
  if (trivial <= result.seeds / 2) return;
  result.warnings.push_back(fmt::format(
      "{} of the {} seeds found only themselves: {}", trivial, result.seeds,
      result.cuts == SeedCuts::kLiteral ? "the literal cut has collapsed"
                                        : "the balance is too high, or there are no clusters"));
}

}  // namespace
}  // namespace all_nodes

AllNodesResult all_nodes_cluster(const PreparedGraph& graph, const AllNodesOptions& options) {
  // One rank cannot start again without the others.
  if (graph.state().may_fall_back() && options.ranks == nullptr) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return all_nodes_cluster(on, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  if (!(options.checkpoint_seconds >= 0)) {
    throw UsageError("the time between saves must be at least 0");
  }
  const PreparedGraph prepared = all_nodes::within_range(graph);
  const Graph& scaled = prepared.graph();
  const std::vector<double> degrees = node_degrees(scaled);

  Stage stage(watch, "balance", 0, 0.05);
  Pacer choosing(watch, Pacer::kGrace);
  const all_nodes::Settings settings =
      all_nodes::choose_settings(prepared, degrees, options, choosing);
  AllNodesResult result;
  result.balance = settings.balance;
  result.cap = settings.cap;
  result.cuts = settings.cuts;
  // A balance that was cut short is not this graph's, so no checkpoint may be judged by it.
  result.status = all_nodes::first_stop(options.ranks, choosing.stopped());
  stage.next("seeds", 0.9);
  if (result.status == Status::kDone) {
    all_nodes::run_rounds(prepared, degrees, settings, options, watch, result);
  }
  stage.next("merging", 1);
  Pacer merging(watch, Pacer::kGrace);
  all_nodes::merge_sets(scaled, degrees, result.cuts == SeedCuts::kLiteral, merging, result);
  if (result.status == Status::kDone) {
    result.status = all_nodes::first_stop(options.ranks, merging.stopped());
  }
  all_nodes::warn_of_trivial_sets(result);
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
  const double cap = std::clamp(1 - shape.balance, 0.0, 1.0) * size.nodes;
  const bool literal = shape.cuts == SeedCuts::kLiteral;
  const Footprint seeds = all_nodes::SeedSolver::footprint(size, shape, cap, diffusion, gpu);
  const Footprint kept = shape.cuts == SeedCuts::kLocal ? Footprint() : held_by_cuts(size);
  const Footprint sets = all_nodes::sets_footprint(size, cap, !literal && !shape.all_seeds);
  return {on_host(size, 48), sets + in_turn(seeds, kept + all_nodes::louvain_footprint(size))};
}

}  // namespace tgc
