// Personalised PageRank: averages over random walks that stop at some rate. They solve
// (L + rate * D) x = b, by conjugate gradients on a batch of lanes at a time.
#pragma once

#include <functional>
#include <optional>

#include "src/label/auto/state.hpp"
#include "src/solvers/linear/conjugate_gradients.hpp"

namespace tgc {

class Diffusion {
 public:
  struct Walks {
    double rate;
    bool by_root = false;  ///< Whether a row's shift follows the root of its degree.
    int folds = 1;         ///< The systems of each lane.
    int patience = 0;      ///< If not 0, the most iterations that the first batch may take.
    int first_lane = 0;
    int lanes = 0;  ///< How many are solved; by default all the state's.
  };

  Diffusion(AutoState& state, const Walks& walks);

  /// The width of the batches for so many lanes and folds.
  static int width_for(int lanes, int folds) {
    return ConjugateGradients::width_for(lanes * folds);
  }

  using Use = std::function<void(const LaneBatch&, View<const float>)>;

  /// For each batch, `load` writes the right-hand sides, and `use` takes the solutions. Returns
  /// false if the watch stopped it, or its patience ran out.
  bool solve(const ConjugateGradients::Lane& goal,
             const std::function<void(const LaneBatch&, View<float>)>& load, const Use& use);
  /// The same for the folds of the given labels. A solution is their diffusion less its mean of 1,
  /// to about `error`.
  bool solve_labels(double error, const Use& use);

  /// Of each row: its shift, and the same over its component's rate and mean degree.
  [[nodiscard]] View<const float> shift() const { return shift_; }
  [[nodiscard]] View<const float> stopping() const { return stopping_; }

 private:
  AutoState& state_;
  int folds_;
  int patience_;
  int first_lane_, lanes_;
  Buffer<double> scales_;
  Buffer<float> stopping_, degree_, shift_;
  std::optional<ConjugateGradients> solver_;
};

}  // namespace tgc
