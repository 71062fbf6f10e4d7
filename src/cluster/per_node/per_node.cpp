// The paper's cut tends to give trivial sets, so a seed's set usually comes from a diffusion, a
// sweep cut and minimum cuts. This file chooses the settings, has the seeds solved in rounds, and
// merges their sets.
#include "src/cluster/per_node/per_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/cluster/per_node/consensus.hpp"
#include "src/cluster/per_node/louvain.hpp"
#include "src/cluster/per_node/parameters.hpp"
#include "src/cluster/per_node/rounds.hpp"
#include "src/cluster/per_node/set_pool.hpp"
#include "src/cluster/sets/collective.hpp"
#include "src/cluster/sets/finish.hpp"
#include "src/cluster/sets/ranking.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc::all_nodes {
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

Settings choose_settings(const Graph& graph, std::span<const double> degrees,
                         const AllNodesOptions& options, Pacer& pacer) {
  Settings settings{options.cuts};
  settings.balance = options.balance ? *options.balance : default_balance(graph, degrees, pacer);
  settings.cap = balance_cap(graph.nodes(), settings.balance);
  settings.small = graph.edges() <= kMostEdgesSolvedWhole &&
                   graph.nodes() <= kMostCapsSolvedWhole * settings.cap;
  if (settings.cuts == SeedCuts::kAuto)
    settings.cuts = settings.small ? SeedCuts::kWhole : SeedCuts::kLocal;
  if (!options.all_seeds && settings.cuts != SeedCuts::kLiteral) {
    settings.quorum =
        settings.small && options.cuts != SeedCuts::kLocal ? kSmallGraphQuorum : kQuorum;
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

AllNodesResult cluster_per_node(const PreparedGraph& graph, const AllNodesOptions& options,
                                const Watch& watch) {
  const PreparedGraph prepared = within_range(graph);
  const Graph& scaled = prepared.graph();
  const std::vector<double> degrees = node_degrees(scaled);

  Stage stage(watch, "balance", 0, 0.05);
  Pacer choosing(watch, Pacer::kGrace);
  const Settings settings = choose_settings(scaled, degrees, options, choosing);
  AllNodesResult result;
  result.balance = settings.balance;
  result.cap = settings.cap;
  result.cuts = settings.cuts;
  // A balance that was cut short is not this graph's, so no checkpoint may be judged by it.
  result.status = first_stop(options.ranks, choosing.stopped());
  stage.next("seeds", 0.9);
  if (result.status == Status::kDone)
    run_rounds(prepared, degrees, settings, options, watch, result);
  stage.next("merging", 1);
  Pacer merging(watch, Pacer::kGrace);
  merge_sets(scaled, degrees, result.cuts == SeedCuts::kLiteral, merging, result);
  if (result.status == Status::kDone) result.status = first_stop(options.ranks, merging.stopped());
  warn_of_trivial_sets(result);
  finish_result(scaled, every_node(scaled.nodes()), options.sets, result);
  return result;
}

std::optional<std::vector<SeedSet>> inherit_sets(const PreparedGraph& graph,
                                                 const AllNodesOptions& options,
                                                 std::string_view bytes, const Watch& watch) {
  const PreparedGraph prepared = within_range(graph);
  const Graph& scaled = prepared.graph();
  Pacer pacer(watch, Pacer::kGrace);
  const Settings settings = choose_settings(scaled, node_degrees(scaled), options, pacer);
  std::optional<Saved> saved = decode_automatic(bytes, scaled, settings, options.seed);
  if (!saved || pacer.stopped()) return std::nullopt;
  SetPool pool(scaled, settings.quorum);
  for (SeedSet& set : saved->sets) {
    if (pacer.stops_at(Pacer::kVisit * pool.add(std::move(set)))) return std::nullopt;
  }
  std::vector<SeedSet> sets = pool.sets();
  rank_sets(sets);
  return sets;
}

Footprints per_node_footprints(const GraphSize& size, const AllNodesShape& shape,
                               const Footprint& diffusion, bool gpu) {
  const double cap = std::clamp(1 - shape.balance, 0.0, 1.0) * size.nodes;
  const bool literal = shape.cuts == SeedCuts::kLiteral;
  const Footprint seeds = SeedSolver::footprint(size, shape, cap, diffusion, gpu);
  const Footprint kept = shape.cuts == SeedCuts::kLocal ? Footprint() : held_by_cuts(size);
  const Footprint sets = sets_footprint(size, cap, !literal && !shape.all_seeds);
  return {on_host(size, 48), sets + in_turn(seeds, kept + louvain_footprint(size))};
}

}  // namespace tgc::all_nodes
