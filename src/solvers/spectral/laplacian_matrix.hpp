// The matrix whose eigenpairs are wanted, on the host, in double and from the graph's own weights.
#pragma once

#include <span>
#include <vector>

#include "src/base/footprint.hpp"
#include "tgc/spectrum.hpp"

namespace tgc {

/// M^-1/2 (L + added I) M^-1/2 / unit, where the *mass* M is D + added I, or I.
class LaplacianMatrix {
 public:
  /// The graph must outlive the matrix.
  LaplacianMatrix(const Graph& graph, Laplacian kind, double regularisation);

  /// With the search for its components, of which each node may be one.
  [[nodiscard]] static Footprint footprint(const GraphSize& size) { return on_host(size, 60); }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] bool normalized() const { return normalized_; }

  /// A power of two that keeps the matrix's norm near 1, whatever the weights.
  [[nodiscard]] double unit() const { return unit_; }
  /// At least the norm, and at most twice it.
  [[nodiscard]] double norm_bound() const { return norm_bound_; }
  /// At least the norm too, but often nearer to it. Filters damp the values up to here.
  [[nodiscard]] double top() const { return top_; }
  [[nodiscard]] double added_degree() const { return added_; }
  [[nodiscard]] double degree(Node node) const { return degrees_[node]; }

  [[nodiscard]] double diagonal(Node node) const {
    if (!normalized_) return degrees_[node] / unit_;
    return inverse_root_[node] > 0 ? 1 : 0;
  }
  [[nodiscard]] double off_diagonal(Node node, Neighbour other) const {
    if (!normalized_) return -other.weight / unit_;
    return -other.weight * inverse_root_[node] * inverse_root_[other.node];
  }

  /// Adds `factor` times the node's column to `sums`, which has an entry for each node.
  void add_column(Node node, double factor, std::span<double> sums) const;

  /// The dimension of the null space: the number of components, or 0 with regularisation.
  [[nodiscard]] Node nullity() const { return static_cast<Node>(components_.sizes.size()); }
  /// Numbered by falling size. Empty with regularisation, like `null_entries`.
  [[nodiscard]] const Components& components() const { return components_; }
  /// Each node's entry in the unit null vector of its own component.
  [[nodiscard]] const std::vector<double>& null_entries() const { return null_entries_; }
  /// For each component, the length of the matrix times its null vector.
  [[nodiscard]] std::vector<double> null_residuals() const;

 private:
  [[nodiscard]] double merris_bound() const;
  void find_null_space();

  const Graph& graph_;
  bool normalized_;
  double unit_ = 1;
  double norm_bound_ = 2;
  double top_ = 2;
  double added_ = 0;
  std::vector<double> degrees_;
  std::vector<double> inverse_root_;  ///< Of the mass; 0 where that is 0.
  Components components_;
  std::vector<double> null_entries_;
};

}  // namespace tgc
