// Splits a graph into clusters, with no labels. See docs/methods/clustering.md.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tgc/prepared_graph.hpp"
#include "tgc/run.hpp"

namespace tgc {

/// With cut(S) for the weight that leaves a part S, and vol(S) for the sum of its degrees:
struct CutCriteria {
  double cut = 0;             ///< The weight between parts: half the sum of cut(S).
  double ratio_cut = 0;       ///< The sum of cut(S) / |S|.
  double normalized_cut = 0;  ///< The sum of cut(S) / vol(S), where a part with no edge adds 0.
  /// The sum of (vol(S) - cut(S)) / V - (vol(S) / V)^2, where V is the graph's volume; 0 if that
  /// is.
  double modularity = 0;
};

/// `parts` has a number from 0 for each node, and may skip numbers. Otherwise it throws InputError.
CutCriteria cut_criteria(const Graph& graph, std::span<const std::int32_t> parts);

enum class Criterion { kNormalizedCut, kRatioCut };

struct SpectralClusterOptions {
  Criterion criterion = Criterion::kNormalizedCut;
  /// For the normalized cut: each node counts as if it also had this many mean degrees of weight
  /// that leaves its part, which makes small dangling parts dear. The default is none, unless the
  /// least cut then takes a tiny part or stray components. Then 0.1 and 1 are tried too, and
  /// the clusters that best fit a block model are returned, though others have a lower cut.
  std::optional<double> regularisation{};
  /// False skips an eigenproblem that would serve only the lower bound.
  bool certify = true;
  std::uint64_t seed = 0;  ///< For the eigensolver's start.
  Control control{};
};

struct ClusterResult {
  Status status = Status::kDone;
  /// For each node. They are numbered from 0 by falling size, and then by their lowest nodes.
  std::vector<std::int32_t> clusters;
  std::vector<Node> sizes;  ///< None is 0.
  CutCriteria criteria;     ///< Of `clusters`, with no regularisation.
  /// No partition into as many parts has a lower value of the criterion, with no regularisation.
  /// Empty when it was skipped, or when its eigenvalues did not converge.
  std::optional<double> lower_bound;
  double regularisation = 0;    ///< What `clusters` was found with.
  std::int64_t iterations = 0;  ///< Of the eigensolver.
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
};

/// Exactly `parts` clusters, even when stopped. Throws InputError when `parts` is above the number
/// of nodes, UsageError for bad options, and ResourceError when the eigenvectors cannot fit.
ClusterResult spectral_cluster(const PreparedGraph& graph, std::int32_t parts,
                               const SpectralClusterOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
ClusterResult spectral_cluster(const Graph& graph, std::int32_t parts,
                               const SpectralClusterOptions& options = {});

}  // namespace tgc
