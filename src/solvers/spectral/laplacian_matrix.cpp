#include "src/solvers/spectral/laplacian_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "src/base/graph/parallel_sum.hpp"
#include "src/base/graph/parts.hpp"
#include "tgc/error.hpp"

namespace tgc {

LaplacianMatrix::LaplacianMatrix(const Graph& graph, Laplacian kind, double regularisation)
    : graph_(graph), normalized_(kind == Laplacian::kNormalized), degrees_(node_degrees(graph)) {
  const Node nodes = graph.nodes();
  const double largest = std::ranges::max(degrees_);
  if (normalized_) {
    added_ =
        regularisation * parallel_sum(nodes, [&](Node node) { return degrees_[node] / nodes; });
    if (!std::isfinite(largest + added_)) {
      throw InputError("the regularised degrees overflow; scale the weights down");
    }
    inverse_root_.resize(nodes);
    for (Node node = 0; node < nodes; ++node) {
      const double mass = degrees_[node] + added_;
      inverse_root_[node] = mass > 0 ? 1 / std::sqrt(mass) : 0;
    }
    if (added_ > 0) norm_bound_ = 1 + largest / (largest + added_);
  } else if (largest > 0) {
    if (!std::isfinite(2 * largest)) {
      throw InputError("the Laplacian's eigenvalues may overflow; scale the weights down");
    }
    unit_ = std::ldexp(1.0, std::ilogb(largest));
    norm_bound_ = 2 * (largest / unit_);
  }
  top_ = normalized_ || largest == 0 ? norm_bound_ : merris_bound();
  if (added_ == 0) find_null_space();
}

/// The largest sum of a node's degree and its neighbours' mean degree (Merris, 1998, "A note on
/// Laplacian graph eigenvalues").
double LaplacianMatrix::merris_bound() const {
  double bound = 0;
#pragma omp parallel for schedule(dynamic, 1024) reduction(max : bound) if (graph_.nodes() > 20'000)
  for (Node node = 0; node < graph_.nodes(); ++node) {
    double sum = diagonal(node);
    for (const Neighbour other : graph_.neighbours(node)) {
      sum += other.weight / degrees_[node] * diagonal(other.node);
    }
    bound = std::max(bound, sum);
  }
  return bound;
}

void LaplacianMatrix::find_null_space() {
  components_ = connected_components(graph_);
  components_.sizes = number_by_size(components_.of_node, nullity());
  const auto mass = [&](Node node) {
    return normalized_ && degrees_[node] > 0 ? degrees_[node] : 1.0L;
  };
  // A volume may be beyond a double's range, and a million terms would blur its last digits.
  std::vector<long double> volumes(nullity());
  for (Node node = 0; node < graph_.nodes(); ++node) {
    volumes[components_.of_node[node]] += mass(node);
  }
  null_entries_.resize(graph_.nodes());
  for (Node node = 0; node < graph_.nodes(); ++node) {
    null_entries_[node] =
        static_cast<double>(std::sqrt(mass(node) / volumes[components_.of_node[node]]));
  }
}

void LaplacianMatrix::add_column(Node node, double factor, std::span<double> sums) const {
  sums[node] += factor * diagonal(node);
  for (const Neighbour other : graph_.neighbours(node)) {
    sums[other.node] += factor * off_diagonal(node, other);
  }
}

std::vector<double> LaplacianMatrix::null_residuals() const {
  std::vector<double> residuals(nullity());
  if (residuals.empty()) return residuals;
  std::vector<double> products(graph_.nodes());
#pragma omp parallel for schedule(dynamic, 1024) if (graph_.nodes() > 20'000)
  for (Node node = 0; node < graph_.nodes(); ++node) {
    long double sum = diagonal(node) * null_entries_[node];
    for (const Neighbour other : graph_.neighbours(node)) {
      sum += off_diagonal(node, other) * null_entries_[other.node];
    }
    products[node] = static_cast<double>(sum);
  }
  for (Node node = 0; node < graph_.nodes(); ++node) {
    residuals[components_.of_node[node]] += products[node] * products[node];
  }
  for (double& residual : residuals) residual = std::sqrt(residual);
  return residuals;
}

}  // namespace tgc
