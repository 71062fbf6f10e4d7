// The basis of LOBPCG: a block of Ritz vectors, the way they last moved, and new directions.
//
// It is kept orthonormal, as Hetmaniuk and Lehoucq advise (2006, "Basis selection in LOBPCG"), by
// SVQB (Stathopoulos and Wu, 2002, "A block orthogonalization procedure with constant
// synchronization requirements").
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "src/solvers/spectral/exact_operator.hpp"
#include "src/solvers/spectral/small_matrix.hpp"

namespace tgc {

/// The block and the moves are orthonormal, and clear of the null space. Where the whole space is
/// too small to fill them, the columns left over are 0.
class RitzBasis {
 public:
  /// It holds this many panels for each panel of the block.
  static constexpr int kPanelsHeld = 4;

  /// The operator and the pacer must outlive the basis.
  RitzBasis(ExactOperator& exact, int block_panels, Pacer& pacer);

  [[nodiscard]] static Footprints footprints(const GraphSize& size, double columns, bool gpu);

  /// Where the caller puts new directions.
  [[nodiscard]] Panels directions() const { return part(2 * width_, width_); }

  /// Adds the first `panels` of directions, and restarts with the lowest Ritz vectors of the whole.
  /// The block is rotated so that the Ritz vector `first` is in its first column.
  void extend(int panels, int first);

  /// Recomputes what `extend` only updates, and so clears the rounding that has gathered.
  void refresh(bool keep_moves, int first);

  /// Subtracts from each column of the block its direction times its length, and then refreshes
  /// without the moves.
  void correct(std::span<const double> lengths, int first);

  /// An estimate of how far the columns have come from orthonormal.
  [[nodiscard]] double drift() const { return drift_.diagonal().maxCoeff(); }

  /// Once the pacer has stopped one of those three, none may be called again. This tells
  /// whether the block and its values are still those from before that call.
  [[nodiscard]] bool intact() const { return intact_; }

  [[nodiscard]] Panels block() const { return part(0, width_); }
  [[nodiscard]] const Buffer<double>& block_panel(int panel) const { return buffers_[panel]; }
  /// Ascending. Fewer than the block's columns if the space is smaller.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  /// Which Ritz vector a column of the block holds.
  [[nodiscard]] int index_at(int column) const {
    return (column + first_) % (width_ * kPanelWidth);
  }

 private:
  using Index = Eigen::Index;

  /// Ritz vectors, as coefficients of an orthonormal basis and of the panels that it came from.
  struct Projection {
    SmallEigenpairs pairs;
    SmallMatrix coefficients;
  };

  [[nodiscard]] Panels part(int first, int count) const {
    return Panels(panels_).subspan(first, count);
  }
  SmallMatrix orthonormalise(Panels all, Panels added);
  void start_afresh(Panels all, Panels products, int first);
  Projection project(Panels all, Panels added, Panels products);
  void restart(Panels all, const Projection& projection, const SmallMatrix& moves, int first);

  ExactOperator& exact_;
  Pacer& pacer_;
  std::unique_ptr<PanelAlgebra> algebra_;
  int width_;  ///< Of the block, in panels.
  /// `width_` each for the block, the moves, the directions, and their products.
  std::vector<Buffer<double>> buffers_;
  std::vector<View<double>> panels_;

  int kept_ = 0;             ///< The panels of the block and the moves that are in use.
  std::vector<Index> live_;  ///< Their columns that are not 0, ascending.
  SmallMatrix projected_;    ///< The matrix, projected on all their columns.
  SmallMatrix drift_;        ///< A model of the error in their inner products.
  std::vector<double> values_;
  int first_ = 0;
  bool intact_ = false;
};

}  // namespace tgc
