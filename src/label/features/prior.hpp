// Hears the three witnesses of each row's class, and blends what they say into logits.
#pragma once

#include "src/label/auto/state.hpp"
#include "src/label/features/embedding.hpp"
#include "src/label/features/weighing.hpp"

namespace tgc::features {

struct Prior {
  ScoreMatrix logits;
  Buffer<Node> lane_class;  ///< As in StateView.
  Weighing weighing;
  std::vector<HeldOutLabel> trials;  ///< With the blend's logits, all in the component 0.
  float price = 0;                   ///< Of cutting all of a row's edges, beside the logits.
};

/// `state` holds the graph's own labelling, and `scores` its scores, which this scales. Throws
/// Stopped, after which both are still fit to conclude from.
Prior blend_witnesses(AutoState& state, ScoreMatrix& scores, const Embeddings& embeddings);

}  // namespace tgc::features
