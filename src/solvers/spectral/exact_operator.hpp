// A Laplacian on a device in double, and the projection that deflates its null space.
#pragma once

#include <span>
#include <vector>

#include "kernels/device/panels.hpp"
#include "src/base/graph/device_graph.hpp"
#include "src/base/run/pacer.hpp"
#include "src/solvers/spectral/grouping.hpp"
#include "src/solvers/spectral/laplacian_matrix.hpp"

namespace tgc {

class ExactOperator {
 public:
  /// `entries` and `diagonal` are padded to a multiple of this, so that a map can walk them.
  static constexpr Offset kPaddedValues = Offset{kSliceWidth} * kPanelWidth;

  /// The layout and the pacer must outlive the operator.
  ExactOperator(const DeviceGraph& layout, const LaplacianMatrix& matrix, Pacer& pacer);

  [[nodiscard]] static Footprint footprint(const GraphSize& size, double nullity);

  [[nodiscard]] const DeviceGraph& layout() const { return layout_; }
  /// Off the diagonal, in the layout's order.
  [[nodiscard]] const Buffer<double>& entries() const { return entries_; }
  [[nodiscard]] const Buffer<double>& diagonal() const { return diagonal_; }
  /// A copy of one of those two.
  [[nodiscard]] Buffer<float> in_floats(const Buffer<double>& values) const;

  /// Runs launches on panels of the layout, in plans between which the pacer can stop them.
  void run(const std::vector<Launch>& launches) const;

  void multiply(Panels sources, Panels targets);

  /// targets = A * sources - sources * diag(values). Returns the lengths of those columns.
  std::vector<double> residuals(Panels sources, std::span<const double> values, Panels targets);

  /// Removes every null vector. They share no node, so any number of them cost two passes.
  void deflate(Panels panels);

 private:
  const DeviceGraph& layout_;
  Pacer& pacer_;
  Buffer<double> entries_;
  Buffer<double> diagonal_;
  SlicedMatrix<double> onto_null_;
  SlicedMatrix<double> minus_null_;
  Buffer<double> null_parts_;  ///< A panel with a row for each component.
  Buffer<double> shifts_;
  Buffer<double> squares_;
};

}  // namespace tgc
