// Chooses the witnesses' weights: first from how the graph and the features agree, which needs no
// label, and then from labels that were held out.
#pragma once

#include <vector>

#include "kernels/items/witnesses.hpp"

namespace tgc::features {

/// What can be seen without any label held out. An *assortativity* is 1 for a labelling that cuts
/// no edge, and 0 for one that cuts as many as a random one with its class sizes.
struct Agreement {
  double likeness;     ///< As in Embeddings.
  double mean_degree;  ///< As in Embeddings.
  // The assortativity of each witness's labelling.
  double graph, smoothed, own;
};

/// A held-out label, with each witness's scores for its lanes; none if it knows nothing of the row.
struct Trial {
  int lane;
  std::vector<float> graph, smoothed, own;

  /// Sets `blended` to the scores' weighted sum.
  void blend(const Shares& shares, std::vector<float>& blended) const;
};

struct Weighing {
  Shares shares;
  float sharpness;  ///< Turns the blended scores into logits.
};

/// The weights that best explain the trials, at a price for leaving the likely ones.
Weighing best_weighing(const std::vector<Trial>& trials, const Shares& likely,
                       const std::vector<Shares>& others, double price_of_moving);

/// The same, with the weights that the agreement makes likely, and those that it allows.
Weighing weigh(const std::vector<Trial>& trials, const Agreement& seen);

}  // namespace tgc::features
