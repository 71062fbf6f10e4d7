// The whole matrix at once, for a graph that is not much larger than an iterative basis would be.
#include "src/solvers/spectral/small_matrix.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

/// The null vectors are lifted above the spectrum, where no tiny eigenvalue can mix with them.
SmallMatrix lifted_matrix(const LaplacianMatrix& matrix, Pacer& pacer) {
  const Node nodes = matrix.graph().nodes();
  const std::vector<double>& null = matrix.null_entries();
  const std::vector<Node>& component = matrix.components().of_node;
  SmallMatrix lifted(nodes, nodes);
  for (Node j = 0; j < nodes; ++j) {
    pacer.spend(Pacer::kVisit * nodes);
    lifted.col(j).setZero();
    matrix.add_column(j, 1, std::span(&lifted(0, j), nodes));
    for (Node i = 0; i < std::ssize(null); ++i) {
      if (component[i] == component[j])
        lifted(i, j) += 1.5 * matrix.norm_bound() * null[i] * null[j];
    }
  }
  return lifted;
}

}  // namespace

void solve_densely(const EigenTask& task, SpectrumResult& result) {
  const LaplacianMatrix& matrix = task.matrix;
  const Node nodes = matrix.graph().nodes();
  const SmallEigenpairs pairs = diagonalise(lifted_matrix(matrix, task.pacer),
                                            task.state.device().panel_algebra().get(), task.pacer);
  for (int index = 0; index < task.wanted; ++index) {
    task.pacer.spend(Pacer::kVisit * (nodes + matrix.graph().edges()));
    Eigen::VectorXd residual = -pairs.values[index] * pairs.vectors.col(index);
    for (Node node = 0; node < nodes; ++node) {
      matrix.add_column(node, pairs.vectors(node, index), std::span(residual.data(), nodes));
    }
    const Offset place = matrix.nullity() + index;
    result.values[place] = pairs.values[index];
    result.residuals[place] = residual.norm();
    if (result.residuals[place] > task.tolerance(pairs.values[task.wanted - 1])) {
      result.status = Status::kLimit;
    }
  }
  // The result holds the vectors by rows.
  Eigen::Map<SmallMatrix>(result.vectors.data(), std::ssize(result.values), nodes)
      .bottomRows(task.wanted) = pairs.vectors.leftCols(task.wanted).transpose();
}

Footprints dense_footprints(const GraphSize& size, bool gpu) {
  const double square = 8.0 * size.nodes * size.nodes;
  // cuSOLVER asks for room of about four times its matrix.
  return {{square}, Footprint{2 * square, gpu ? 5 * square : 0, square} + on_host(size, 64)};
}

}  // namespace tgc
