// Spectral clustering (Shi and Malik, 2000, "Normalized cuts and image segmentation"). Where the
// least cut says little of the graph, degrees are regularised (Qin and Rohe, 2013, "Regularized
// spectral clustering under the degree-corrected stochastic blockmodel").
//
// This file checks the request, picks the regularisation, and bounds the cut.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <queue>
#include <utility>

#include "src/base/run/fallback.hpp"
#include "src/cluster/footprint.hpp"
#include "src/cluster/spectral/embedding.hpp"
#include "src/cluster/spectral/improve.hpp"
#include "src/cuts/multiclass/search.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/solvers/spectral/memory.hpp"
#include "tgc/error.hpp"
#include "tgc/spectrum.hpp"

namespace tgc {
namespace {

/// The mean degree is the usual choice, but it drowns the light nodes of a graph of uneven degrees.
constexpr std::array kTriedRegularisations{0.1, 1.0};
/// The eigensolver's tolerance. The embedding needs fewer digits than the lower bound.
constexpr double kEmbeddingTol = 1e-4;
constexpr double kBoundTol = 1e-5;
constexpr double kMostRegularisation = 1e6;
/// A part with under this share of the parts' mean volume is more likely a dangling tree than a
/// cluster.
constexpr double kTinyPart = 0.05;

void check_cluster_request(const Graph& graph, std::int32_t parts,
                           const SpectralClusterOptions& options) {
  if (parts < 1) throw UsageError(fmt::format("k must be at least 1, not {}", parts));
  const double regularisation = options.regularisation.value_or(0);
  if (!(regularisation >= 0 && regularisation <= kMostRegularisation)) {
    throw UsageError(fmt::format("the regularisation must be from 0 to {}, not {}",
                                 kMostRegularisation, regularisation));
  }
  if (regularisation > 0 && options.criterion == Criterion::kRatioCut) {
    throw UsageError("regularisation applies only to the normalized cut");
  }
  if (parts > graph.nodes()) {
    throw InputError(fmt::format("k is {}, but the graph has only {} nodes", parts, graph.nodes()));
  }
  const double degree = graph.max_degree();
  if (degree > 1e250 || (degree > 0 && degree < 1e-250)) {
    throw InputError(
        fmt::format("the largest degree must be from 1e-250 to 1e250, not {}", degree));
  }
}

bool has_tiny_part(std::span<const PartSums> parts) {
  double mean = 0;
  for (const PartSums& part : parts) mean += part.volume / static_cast<double>(parts.size());
  return std::ranges::min(parts, {}, &PartSums::volume).volume < kTinyPart * mean;
}

/// Deals whole components, the largest first, to the part with the fewest nodes. There must be at
/// least as many as parts.
Partition deal_components(const Components& components, std::int32_t parts) {
  std::vector<Node> order = every_node(static_cast<Node>(components.sizes.size()));
  std::ranges::stable_sort(order, std::greater(), [&](Node one) { return components.sizes[one]; });
  using Load = std::pair<Node, std::int32_t>;  // Nodes and part.
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::int32_t part = 0; part < parts; ++part) loads.emplace(0, part);
  std::vector<std::int32_t> part_of(order.size());
  for (const Node component : order) {
    const auto [nodes, part] = loads.top();
    loads.pop();
    part_of[component] = part;
    loads.emplace(nodes + components.sizes[component], part);
  }
  Partition partition = components.of_node;
  for (std::int32_t& part : partition) part = part_of[part];
  return partition;
}

/// Clusters one graph at any regularisation, and books the work and the bound in a result.
class SpectralSearch {
 public:
  SpectralSearch(const PreparedGraph& graph, std::int32_t parts,
                 const SpectralClusterOptions& options, const Watch& watch, ClusterResult& result)
      : prepared_(graph),
        graph_(graph.graph()),
        components_(connected_components(graph_)),
        parts_(parts),
        options_(options),
        watch_(watch),
        result_(result) {
    if (needs_no_cut()) result_.lower_bound = 0;
  }

  /// Whether whole components can make up the parts.
  [[nodiscard]] bool needs_no_cut() const { return std::ssize(components_.sizes) >= parts_; }

  [[nodiscard]] std::vector<PartSums> sums(const Partition& partition) const {
    return part_sums(graph_, partition, parts_);
  }

  /// Whether the least normalized cut says little of the graph: it cuts off a tiny part, or gathers
  /// components that have nothing to do with each other.
  [[nodiscard]] bool degenerate(const Partition& plain) const {
    return parts_ > 1 && (std::ssize(components_.sizes) > parts_ || has_tiny_part(sums(plain)));
  }

  Partition run(double regularisation, Goal goal) {
    const PartCost cost(graph_, options_.criterion, regularisation);
    if (parts_ == 1 || (needs_no_cut() && cost.leak() == 0)) {
      return deal_components(components_, parts_);
    }
    Stage stage(watch_, "eigenvectors", 0, 0.6);
    SpectrumResult pairs = eigenpairs(regularisation, embedding_width(parts_, graph_.nodes()));
    stage.next("k-means", 0.75);
    Partition best = partition_embedding(prepared_, components_, pairs, cost, goal, parts_, watch_);
    pairs = {};
    stage.next("improvement", 1);
    const auto offer = [&](Partition other) {
      if (shortfall(sums(other), cost, goal) <= shortfall(sums(best), cost, goal)) {
        best = std::move(other);
      }
    };
    if (!watch_.stopped()) offer(improve_partition(prepared_, cost, best, parts_, watch_));
    if (needs_no_cut()) offer(deal_components(components_, parts_));
    return best;
  }

  /// With no regularisation it also sets the lower bound.
  SpectrumResult eigenpairs(double regularisation, std::int32_t count) {
    SpectrumOptions wanted;
    if (options_.criterion == Criterion::kRatioCut) wanted.laplacian = Laplacian::kCombinatorial;
    wanted.regularisation = regularisation;
    wanted.tol = regularisation > 0 ? kEmbeddingTol : kBoundTol;
    wanted.seed = options_.seed;
    wanted.control = watch_.remaining();
    SpectrumResult pairs = spectrum(prepared_, count, wanted);
    result_.iterations += pairs.iterations;
    for (std::string& warning : pairs.warnings) result_.warnings.push_back(std::move(warning));
    // Before convergence a value is near some eigenvalue, which need not be among the smallest.
    if (regularisation > 0 || pairs.status != Status::kOptimal) return pairs;
    double bound = 0;
    for (std::int32_t index = 0; index < parts_; ++index) {
      bound += std::max(pairs.values[index] - pairs.residuals[index], 0.0);
    }
    result_.lower_bound = bound;
    return pairs;
  }

 private:
  const PreparedGraph& prepared_;
  const Graph& graph_;
  Components components_;
  std::int32_t parts_;
  const SpectralClusterOptions& options_;
  const Watch& watch_;
  ClusterResult& result_;
};

void search_clusters(const PreparedGraph& graph, std::int32_t parts,
                     const SpectralClusterOptions& options, const Watch& watch,
                     ClusterResult& result) {
  SpectralSearch search(graph, parts, options, watch, result);
  // Only the first partition shows whether other regularisations must be tried.
  const bool may_retry = !options.regularisation && options.criterion != Criterion::kRatioCut;
  Stage stage(watch, 0, may_retry || (result.regularisation > 0 && options.certify) ? 0.7 : 1);
  result.clusters = search.run(result.regularisation, Goal::kLeastCost);
  stage.next(1);
  if (result.regularisation > 0 && options.certify && !result.lower_bound && !watch.stopped()) {
    const Stage bound(watch, "lower bound", 0, 1);
    search.eigenpairs(0, parts);
  }
  if (!may_retry || watch.stopped() || !search.degenerate(result.clusters)) return;
  double best_fit = BlockFit(search.sums(result.clusters)).value();
  for (int tried = 0; const double regularisation : kTriedRegularisations) {
    if (watch.stopped()) return;
    const Stage retry = Stage::of_items(watch, tried++, std::size(kTriedRegularisations));
    Partition found = search.run(regularisation, Goal::kBestFit);
    const double fit = BlockFit(search.sums(found)).value();
    if (fit <= best_fit + kCostRounding) continue;
    best_fit = fit;
    result.clusters = std::move(found);
    result.regularisation = regularisation;
  }
}

}  // namespace

ClusterResult spectral_cluster(const PreparedGraph& graph, std::int32_t parts,
                               const SpectralClusterOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return spectral_cluster(on, parts, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  check_cluster_request(graph.graph(), parts, options);
  ClusterResult result;
  result.regularisation = options.regularisation.value_or(0);
  const bool forced = parts == graph.graph().nodes();
  if (forced) {
    result.clusters = every_node(parts);
  } else {
    search_clusters(graph, parts, options, watch, result);
  }
  result.sizes = number_by_size(result.clusters, parts);
  result.criteria = cut_criteria(graph.graph(), result.clusters);
  const double value = options.criterion == Criterion::kRatioCut ? result.criteria.ratio_cut
                                                                 : result.criteria.normalized_cut;
  // The only partition is its own bound, and rounding may put a tight bound a hair too high.
  if (forced || result.lower_bound > value) result.lower_bound = value;
  result.status = watch.stopped().value_or(Status::kDone);
  watch.reach(1);
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

ClusterResult spectral_cluster(const Graph& graph, std::int32_t parts,
                               const SpectralClusterOptions& options) {
  return spectral_cluster(PreparedGraph(graph), parts, options);
}

ClusterShape ClusterShape::of(const Graph& graph, std::int32_t clusters,
                              const SpectralClusterOptions& options) {
  return {clusters, static_cast<Node>(connected_components(graph).sizes.size()),
          options.criterion == Criterion::kNormalizedCut && options.regularisation != 0.0};
}

Footprints cluster_footprints(const GraphSize& size, const ClusterShape& shape, bool gpu) {
  // The components, the masses and a few partitions, and the sums of each part.
  const Node parts = std::min(shape.clusters, size.nodes);
  const Footprint own = on_host(size, 48) + Footprint{128.0 * parts};
  const bool dealt = shape.components >= parts;
  if (parts == 1 || parts == size.nodes || (dealt && !shape.may_regularise))
    return {on_host(size, 4), own};

  const std::int32_t width = embedding_width(parts, size.nodes);
  const int wanted = std::max(width - shape.components, 0);
  const Footprint least =
      dealt
          ? on_host(size, 4)
          : spectrum_footprints(size, width, wanted, solves_densely(size.nodes, wanted), gpu).least;
  // Only two parts are cut on the graph itself, which keeps that network during later
  // eigenproblems.
  const Footprint embedding =
      in_turn(any_spectrum_footprint(size, width, gpu), embedding_footprint(size, width)) +
      (parts == 2 ? held_by_cuts(size) : Footprint());
  return {least, own + in_turn(embedding, multiclass_footprint(size, parts, false))};
}

}  // namespace tgc
