// The basis of block Lanczos, with full reorthogonalisation, thick restarts and locking.
//
// Its panels are, in order: the *found* vectors, the blocks on which the operator has been
// projected, and the *frontier*, which is the block to multiply next. All are orthonormal and clear
// of the null space. Where the space is too small to fill a panel, the columns left over are 0.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "src/solvers/spectral/exact_operator.hpp"
#include "src/solvers/spectral/random_columns.hpp"
#include "src/solvers/spectral/small_matrix.hpp"

namespace tgc {

/// Ritz pairs of the filtered operator, by falling gain.
struct RitzPairs {
  Eigen::VectorXd gains;
  SmallMatrix vectors;  ///< As coefficients of the blocks' columns.
  SmallMatrix leaks;    ///< Their residuals, as coefficients of the frontier's.
};

/// Ritz pairs of the Laplacian itself, by ascending value.
struct FoundPairs {
  std::vector<double> values;
  std::vector<double> residuals;
};

class KrylovBasis {
 public:
  /// Sets its second panel to the operator times its first.
  using Operator = std::function<void(View<double>, View<double>)>;

  /// It holds up to `capacity` panels, each from its first use. If `survives_stops`, the pacer
  /// never stops it halfway through a rewrite, so after a stop it is as before the stopped call,
  /// or without a frontier. All three references must outlive it.
  KrylovBasis(ExactOperator& exact, RandomColumns& random, int capacity, bool survives_stops,
              Pacer& pacer);

  [[nodiscard]] static Footprint footprint(const GraphSize& size, double capacity, bool gpu);

  /// The columns that are not 0, among the found vectors and among the blocks.
  [[nodiscard]] int found() const { return static_cast<int>(found_.size()); }
  [[nodiscard]] int order() const { return static_cast<int>(live_.size()); }
  /// The columns that the blocks can have.
  [[nodiscard]] int room() const { return (capacity_ - found_panels_ - 2) * kPanelWidth; }
  [[nodiscard]] bool full() const { return found_panels_ + blocks_ + 2 > capacity_; }
  /// Whether the basis spans the whole space.
  [[nodiscard]] bool exhausted() const { return frontier_lanes_ == 0; }

  /// Keeps only the found vectors `locked`, and starts a Krylov space from random combinations of
  /// the found vectors `seeds`. With no seeds it starts from `prepare` times a random block, for
  /// which the two panels are one.
  void start(std::span<const int> locked, std::span<const int> seeds, const Operator& prepare);

  /// A Lanczos step. The basis must be neither full nor exhausted.
  void extend(const Operator& multiply);

  [[nodiscard]] RitzPairs ritz_pairs();

  /// Replaces the blocks with the first `count` Ritz vectors, and keeps the frontier.
  void restart(const RitzPairs& pairs, int count);

  /// Adds the first `count` Ritz vectors to those found, and ends the Krylov space.
  void harvest(const RitzPairs& pairs, int count);
  /// Adds random vectors until `count` are found.
  void pad(int count);

  /// Replaces the found vectors with the Laplacian's lowest Ritz vectors on their span, at most
  /// `count`. They are then the leading columns of the leading panels.
  FoundPairs settle(int count);

  [[nodiscard]] const Buffer<double>& panel(int index) const { return buffers_[index]; }

 private:
  using Index = Eigen::Index;

  /// A block as it was = the panel before it * `along_last` + the block as it is * `along_itself`,
  /// and parts along earlier panels.
  struct Orthonormalised {
    SmallMatrix along_last;
    SmallMatrix along_itself;
    unsigned lanes;  ///< A bit for each column that is not 0.
  };

  Panels panels(int first, int count);
  Orthonormalised orthonormalise(int index, int coupled);
  /// Replaces the leading panels from `first` on with `sources` of them times the coefficients.
  void rewrite(int first, int sources, const SmallMatrix& coefficients);

  ExactOperator& exact_;
  RandomColumns& random_;
  Pacer& pacer_;
  std::unique_ptr<PanelAlgebra> algebra_;
  int capacity_;
  bool survives_stops_;
  bool unstoppable_ = false;
  std::vector<Buffer<double>> buffers_;
  std::vector<View<double>> views_;

  int found_panels_ = 0;
  std::vector<Index> found_;  ///< Their columns that are not 0.
  int blocks_ = 0;
  std::vector<Index> live_;  ///< The same, counted from the first block.
  unsigned frontier_lanes_ = 0;
  int first_coupled_ = 0;  ///< The first block to which the operator joins the frontier.
  SmallMatrix projected_;  ///< The operator on the blocks and the frontier: its lower triangle.
};

}  // namespace tgc
