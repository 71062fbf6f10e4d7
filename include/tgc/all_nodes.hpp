// Clusters from a one-class cut around every node, merged by agreement. See
// docs/methods/clustering.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tgc/cluster.hpp"
#include "tgc/ranks.hpp"

namespace tgc {

/// How the set around a seed is found. Each way but kLiteral gives the same sets on every device.
enum class SeedCuts {
  /// The seeds are the pieces of a contracted graph, so the nodes of a piece share one solve. With
  /// `all_seeds` it is kWhole on a small graph, and otherwise kLocal.
  kAuto,
  kLocal,    ///< Diffusion and cuts on the CPU, at a cost that follows the set's volume.
  kWhole,    ///< Diffusions over the whole graph, as lanes on its device, and then local cuts.
  kLanes,    ///< The cuts too are over the whole graph, as lanes of the first-order method.
  kLiteral,  ///< The paper's balance-constrained cut with one label. It tends to give trivial sets.
  kNone,     ///< kAuto with its cuts left out, to show what they add. Each piece is a cluster.
};

struct AllNodesOptions {
  /// B, from 0 to 1: a seed's set has at most (1 - B) n nodes. For kAuto the default is 0, and the
  /// sets then choose their own sizes. Where single nodes are the seeds, the default leaves room
  /// for the largest community of a quick clustering by modularity.
  std::optional<double> balance{};
  SeedCuts cuts = SeedCuts::kAuto;
  /// Solves from every node, even those that an agreed set holds. kLiteral always does.
  bool all_seeds = false;
  std::uint64_t seed = 0;  ///< For the order of the seeds and of the moves.
  /// A file to resume from and to save to; empty for none. One that is damaged, or is of another
  /// graph or other options, is replaced with a warning. Remove it once the result is safe.
  std::filesystem::path checkpoint{};
  /// The least time between saves. The end of a run, stopped or not, is always saved.
  double checkpoint_seconds = 5;
  /// All ranks pass the same graph and options, and get the same result. They share the seeds where
  /// those are single nodes. Otherwise rank 0 does the work. Only rank 0 uses the checkpoint.
  Ranks* ranks = nullptr;
  /// Progress has the stage "seeds", the seeds solved as its iterations, and as its gap the share
  /// of them that is thought to be left.
  Control control{};
  bool levels = false;  ///< Whether to find coarser and finer clusterings too.
  bool sets = true;     ///< Whether to list the sets, which can hold every node many times over.
};

/// What one or more seeds found.
struct SeedSet {
  std::vector<Node> nodes;  ///< Ascending.
  Node votes = 0;           ///< The seeds that found it, or very nearly it.
  Node support = 0;         ///< The seeds whose sets coincide with it, its own among them.
  double normalized_cut = 0;
};

struct AllNodesResult {
  Status status = Status::kDone;
  /// For each node. They are numbered from 0 by falling size, and then by their lowest nodes. Each
  /// is connected.
  std::vector<std::int32_t> clusters;
  /// For each node: the mean Jaccard index between its cluster and the seeds' sets that hold it.
  /// It is 0 if none does, and 1 for an isolated node.
  std::vector<float> agreement;
  std::vector<Node> sizes;    ///< None is 0.
  std::vector<SeedSet> sets;  ///< They overlap. The most convincing is first.
  CutCriteria criteria;
  double balance = 0;               ///< In force.
  Node cap = 0;                     ///< The most nodes in a set. A cluster may gain more.
  SeedCuts cuts = SeedCuts::kAuto;  ///< What ran.
  Node seeds = 0;                   ///< Solved.
  Node resumed = 0;                 ///< Those of them that came from the checkpoint.
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
  std::int64_t distinct_sets = 0;  ///< Their number, even if `sets` was not asked for.
  /// If they were asked for: nested clusterings, the coarsest first, each numbered as `clusters`
  /// is.
  /// A stopped run has only `clusters` here.
  std::vector<std::vector<std::int32_t>> levels;
  std::int32_t level = 0;  ///< The one that equals `clusters`.
};

/// The clusters do not depend on the threads, the ranks, or where a run was resumed. A stopped run
/// gives the best clusters that it has. Throws UsageError for a balance out of range, `all_seeds`
/// with kNone, or a checkpoint that is a stream or ends in .gz; InputError for a balance that
/// leaves room for no node, or a file that is no checkpoint; and ResourceError when the checkpoint
/// cannot be written.
AllNodesResult all_nodes_cluster(const PreparedGraph& graph, const AllNodesOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
AllNodesResult all_nodes_cluster(const Graph& graph, const AllNodesOptions& options = {});

}  // namespace tgc
