// Preconditioned conjugate gradients (Hestenes and Stiefel, "Methods of conjugate gradients for
// solving linear systems", 1952), in float on a device, with one system in each lane.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include "src/solvers/linear/multigrid.hpp"

namespace tgc {

/// Solves (L + factor * diag(shift)) x = b in the units of the stored weights. A lane's result does
/// not depend on the other lanes.
class ConjugateGradients {
 public:
  static constexpr int kWidest = 16;
  /// Where every row's shift is above this share of its degree, Jacobi's preconditioner is faster
  /// than a multigrid cycle.
  static constexpr double kLeastJacobiRate = 0.03;

  /// The *energy* of a residual is its product with its preconditioned self.
  struct Lane {
    double factor = 1;
    double reduction = 1;  ///< It stops when the root of the energy has fallen to this share,
    double enough = std::numeric_limits<double>::infinity();  ///< and to this value.
    std::int64_t iterations = 0;  ///< Those spent so far; `solve` adds its own.
  };

  /// The width of a batch that holds so many systems.
  static int width_for(int systems) { return systems <= 4 ? 4 : systems <= 8 ? 8 : kWidest; }

  /// The most that it takes on the device, with a cycle over coarse levels of this size if any.
  static double bytes(double rows, int width, const HierarchySize& coarse) {
    return 16 * width * rows +
           (coarse.rows > 0 ? 4 * width * rows + Multigrid::bytes(coarse.rows, width) : 0);
  }

  /// A row whose degree and shift are both 0 is held at 0. With an empty hierarchy the
  /// preconditioner is Jacobi's. The hierarchy and the views must outlive the solver.
  ConjugateGradients(const DeviceRows& graph, View<const float> degree, View<const float> shift,
                     const Hierarchy& hierarchy, int widest);

  /// The caller writes the right-hand sides here before each solve, with 0 at the held rows. A
  /// batch uses the start of each array.
  [[nodiscard]] View<float> residual() { return residual_; }
  [[nodiscard]] View<const float> solution() const { return solution_; }

  /// Iterates from 0 on a batch as wide as `lanes`, until each lane has met its goal or has spent
  /// `most` iterations, or `watch` stops. Returns whether all met their goals. The solve is all
  /// of the watch's present stage.
  bool solve(std::span<Lane> lanes, std::int64_t most, const Watch& watch);

  /// A cap that only a graph too long for its preconditioner meets.
  [[nodiscard]] std::int64_t most_iterations() const;

 private:
  void make_plans(int width);

  DeviceRows graph_;
  Buffer<float> factor_, length_, keep_;
  CgDiagonal diagonal_;
  Buffer<double> scalars_;
  Buffer<float> solution_, residual_, direction_, product_, preconditioned_;
  std::optional<Multigrid> multigrid_;
  int planned_width_ = 0;
  /// With a cycle, a step is `steps_`, then the cycle, then `turn_`.
  std::unique_ptr<Plan> start_, steps_, cycle_, turn_;
};

}  // namespace tgc
