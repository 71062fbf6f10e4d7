// What a job will need, from counts alone, and whether the machine has it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "tgc/all_nodes.hpp"
#include "tgc/cluster.hpp"
#include "tgc/cut.hpp"
#include "tgc/graph.hpp"
#include "tgc/label.hpp"
#include "tgc/run.hpp"
#include "tgc/suggest.hpp"

namespace tgc {

struct GraphSize {
  Node nodes = 0;
  Offset edges = 0;
  bool weighted = false;  ///< Whether any weight is not 1.
  /// These two only narrow an estimate, and may be too high.
  Node most_neighbours = kMaxNodes;
  Node hubs = kMaxNodes;  ///< The nodes with more than 64 neighbours.

  static GraphSize of(const Graph& graph);
};

struct CutShape {
  Solver solver = Solver::kAuto;
  bool constrained = false;
  bool iterative = false;  ///< Whether it has a node margin or rows, which max-flow cannot serve.
  Offset row_entries = 0;
  Offset rows = 0;
  bool flows = true;         ///< Whether the result holds them.
  bool limits_edges = true;  ///< Whether a budget or a margin is among the constraints.

  static CutShape of(const CutProblem& problem, const CutOptions& options);
};

struct LabelShape {
  std::string method = "auto";
  std::int32_t classes = 2;
  bool sized = false;
  std::int32_t eigenvectors = 0;  ///< The most that "eigenmap" or "sgt" computes.
  Node components = 1;
  /// The rest only narrow the estimate of "auto", and may be too high.
  Node given = kMaxNodes;
  Node most_given = kMaxNodes;  ///< Of one class.
  bool holdout = true;
  bool may_be_long = true;   ///< Whether some node is dozens of hops from every label.
  bool may_be_faint = true;  ///< Whether some weight is under 1e-12 of the largest.
  /// Of the features, if there are any: their columns, and the numbers that a row stores on
  /// average. The features themselves are not counted.
  Offset feature_columns = 0;
  Offset feature_numbers = 0;
  std::int32_t top = 0;   ///< As in LabelOptions.
  bool restarts = false;  ///< Whether it starts from an earlier result, which is not counted.

  static LabelShape of(const Graph& graph, const LabelProblem& problem,
                       const LabelOptions& options);
  /// The same after a few passes over the graph, which give "auto" its narrowest range.
  static LabelShape surveyed(const Graph& graph, const LabelProblem& problem,
                             const LabelOptions& options);
};

struct ExpandShape {};

struct ExplainShape {
  std::optional<LabelShape> labelling;  ///< Unless an existing result is explained.
};

struct SuggestShape {
  Node count = 1;
  Node given = kMaxNodes;
  Offset feature_columns = 0;  ///< These two are as in LabelShape.
  Offset feature_numbers = 0;

  static SuggestShape of(const SuggestProblem& problem);
};

struct SpectrumShape {
  std::int32_t count = 1;
  Node components = 1;  ///< Each gives an eigenpair that needs no solve. 0 with regularisation.
};

struct ClusterShape {
  std::int32_t clusters = 2;
  Node components = 1;
  bool may_regularise = true;  ///< Otherwise enough components make the clusters with no solve.

  static ClusterShape of(const Graph& graph, std::int32_t clusters,
                         const SpectralClusterOptions& options);
};

struct AllNodesShape {
  SeedCuts cuts = SeedCuts::kAuto;
  double balance = 0;  ///< 0 too when it is left to the graph.
  bool all_seeds = false;
  int threads = 1;
  bool levels = false;
  bool sets = true;

  /// With this thread's count of threads.
  static AllNodesShape of(const AllNodesOptions& options) {
    return {options.cuts,      options.balance.value_or(0),
            options.all_seeds, tgc::threads(),
            options.levels,    options.sets};
  }
};

struct BoundShape {
  std::int32_t max_eigenvalues = 128;
  Node labelled = kMaxNodes;  ///< Few labels make a bound vacuous before it needs many eigenvalues.
  bool capacity = false;      ///< Whether it is `capacity_bound`, to which the others mean nothing.
};

/// Unconstrained cuts that share passes over the graph.
struct BatchShape {
  int width = 1;
};

using JobShape = std::variant<CutShape, LabelShape, ExpandShape, SpectrumShape, ClusterShape,
                              AllNodesShape, BoundShape, BatchShape, ExplainShape, SuggestShape>;

/// Doubles, since a product of counts can be beyond any integer. Without a GPU `gpu` is 0.
struct Bytes {
  double host = 0;
  double gpu = 0;
};

/// A job's peak, beyond its graph and its problem. Which solvers run depends on the data, so it is
/// a range.
struct MemoryEstimate {
  Bytes least;
  Bytes most;
};

inline DeviceKind kind_of(const DeviceInfo& device) {
  return device.kind == "cuda" ? DeviceKind::kCuda : DeviceKind::kCpu;
}

/// Throws UsageError for a negative count, an unknown method, or DeviceKind::kAuto.
MemoryEstimate estimate_memory(const GraphSize& graph, const JobShape& job, DeviceKind device);

struct AvailableMemory {
  Bytes free;           ///< What this process may still take.
  std::string limit;    ///< What limits the host's: "this machine", "the cgroup" or "ulimit -v".
  double resident = 0;  ///< The host memory that it holds already.
  double peak_resident = 0;  ///< The most that it has held so far.

  [[nodiscard]] bool holds(const Bytes& bytes) const {
    return bytes.host <= free.host && bytes.gpu <= free.gpu;
  }
};

/// With DeviceKind::kCuda also asks this process's GPU, and throws ResourceError if there is none.
AvailableMemory available_memory(DeviceKind device = DeviceKind::kCpu);

/// The figures in words, when the job's most exceeds what is free.
std::optional<std::string> memory_shortage(const MemoryEstimate& job,
                                           const AvailableMemory& available);

/// Throws ResourceError, with the figures, when even the job's least exceeds what is free.
void require_memory(const MemoryEstimate& job, const AvailableMemory& available);

/// Such as "1.25 GB" or "40 MB", in powers of ten.
std::string format_bytes(double bytes);

}  // namespace tgc
