// The smallest eigenpairs of a graph's Laplacian. See docs/methods/eigensolver.md.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "tgc/prepared_graph.hpp"
#include "tgc/run.hpp"

namespace tgc {

enum class Laplacian {
  kNormalized,     ///< I - D^-1/2 W D^-1/2, with a zero row for an isolated node.
  kCombinatorial,  ///< D - W
};

enum class Eigensolver {
  kAuto,     ///< One of the others, chosen from counts.
  kLanczos,  ///< Thick-restart block Lanczos on a Chebyshev polynomial of the Laplacian.
  kLobpcg,   ///< LOBPCG with multigrid, the faster for a few pairs or tiny eigenvalues.
};

struct SpectrumOptions {
  Laplacian laplacian = Laplacian::kNormalized;
  /// Each residual must be under this share of the largest wanted eigenvalue, and of the operator's
  /// norm, down to a floor set by rounding.
  double tol = 1e-6;
  /// For the normalized Laplacian: this many mean degrees are added to each entry of D. An
  /// isolated node then has the eigenvalue 1.
  double regularisation = 0;
  std::int64_t max_iterations = std::numeric_limits<std::int64_t>::max();
  std::uint64_t seed = 0;
  Control control{};
  Eigensolver solver = Eigensolver::kAuto;
};

struct SpectrumResult {
  Status status = Status::kOptimal;  ///< kOptimal when every residual met the tolerance.
  std::vector<double> values;        ///< Ascending, with every repeat.
  std::vector<double> residuals;     ///< |A v - value v|, recomputed from the graph's own weights.
  /// Orthonormal columns: entry (node, index) is at `node * values.size() + index`. In each, the
  /// first entry within 1% of the largest magnitude is positive.
  std::vector<double> vectors;
  /// The graph's exact zero eigenvalues: one for each component, or none with regularisation. Their
  /// vectors come first, that of the largest component leading.
  Node nullity = 0;
  std::int64_t iterations = 0;
  std::vector<std::string> warnings;
  DeviceInfo device;
  std::int64_t workspace_bytes = 0;
  Seconds seconds;
  /// What ran: "lanczos", "lobpcg", "dense" for a tiny graph, or "none" if the null space sufficed.
  std::string solver = "none";
};

/// The `count` smallest eigenpairs. Before any work it throws InputError when `count` is above the
/// number of nodes, and ResourceError when the basis cannot fit in memory.
SpectrumResult spectrum(const PreparedGraph& graph, int count, const SpectrumOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
SpectrumResult spectrum(const Graph& graph, int count, const SpectrumOptions& options = {});

}  // namespace tgc
