// The Laplacian on a device, in an order that suits hundreds of products. Both iterative solvers
// and the choice between them work on one.
#pragma once

#include <span>
#include <vector>

#include "src/solvers/spectral/aggregation.hpp"
#include "src/solvers/spectral/exact_operator.hpp"

namespace tgc {

struct LaidOutMatrix {
  /// With `nested` the rows are in the order of the aggregates, which takes as long to find as
  /// about fifty products and speeds each one by about a fifth. Otherwise they are in
  /// `local_order`.
  LaidOutMatrix(Device& device, const LaplacianMatrix& matrix, std::span<const Node> local_order,
                bool nested, Pacer& pacer)
      : coarser(nested ? coarsen(matrix.graph(), local_order, pacer) : std::vector<Aggregation>()),
        layout(device, matrix.graph(),
               nested ? nested_order(matrix.graph().nodes(), coarser) : local_order),
        exact(layout, matrix, pacer) {}
  LaidOutMatrix(const LaidOutMatrix&) = delete;
  LaidOutMatrix& operator=(const LaidOutMatrix&) = delete;

  /// Without the coarser graphs.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, double nullity) {
    return DeviceGraph::footprint(size) + ExactOperator::footprint(size, nullity);
  }

  std::vector<Aggregation> coarser;  ///< A solver clears them once it has no more use for them.
  DeviceGraph layout;
  ExactOperator exact;
};

}  // namespace tgc
