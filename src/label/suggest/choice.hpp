// Chooses among a sample's candidates, so that the doubtful targets lie near a label.
#pragma once

#include "src/label/suggest/similarity.hpp"

namespace tgc::suggesting {

/// Appends to the result's nodes and scores, until it has the problem's count or no candidate gains
/// anything. Throws Stopped, and leaves what it has chosen by then.
void choose_nodes(const Graph& graph, const SuggestProblem& problem, const Sample& sample,
                  const Similarity& similarity, const Watch& watch, SuggestResult& result);

}  // namespace tgc::suggesting
