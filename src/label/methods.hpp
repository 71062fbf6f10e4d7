// The labelling methods. To add one, write methods/NAME.cpp with a function from a LabelContext to
// scores, declare that here, and list it in kLabelMethods with its memory.
#pragma once

#include <array>
#include <string_view>

#include "src/label/request.hpp"

namespace tgc {

LabelResult label_by_default(const LabelRequest& request);
/// The default method, when the request has features.
LabelResult label_with_features(const LabelRequest& request);
/// The same when its options have a start. It calls `solve` if an update does not do.
LabelResult label_from_start(const LabelRequest& fresh, LabelResult (*solve)(const LabelRequest&));
LabelResult label_by_cut(const LabelRequest& request);

class LabelContext;

/// Gives a finite score for each node and class. They are read as logits: sizes are met by shifting
/// the columns, and the confidence is the softmax. A node whose scores are equal follows its
/// nearest neighbours. Scores need not respect the given labels, the components or the sizes.
using ScoreFunction = std::vector<float>(LabelContext& context);
ScoreFunction harmonic_scores, spreading_scores, eigenmap_scores, sgt_scores, poisson_scores;

/// Runs such a method, and applies the rules that all share.
LabelResult label_by_scores(const LabelRequest& request, ScoreFunction* score);

template <ScoreFunction* kScore>
LabelResult scored_by(const LabelRequest& request) {
  return label_by_scores(request, kScore);
}

/// The memory of a whole labelling, with the layout and the result.
using MethodFootprints = Footprints(const GraphSize& size, const LabelShape& shape, bool gpu);
MethodFootprints default_method_footprints, cut_method_footprints, linear_method_footprints,
    eigenbasis_method_footprints;

/// The default method's memory with features, from that without.
Footprints with_features(const Footprints& without, const GraphSize& size, const LabelShape& shape);

/// How many eigenvectors each takes, for a component with these classes and labels.
Offset eigenmap_eigenvectors(const LabelOptions& options, Offset classes, Offset labels);
Offset sgt_eigenvectors(const LabelOptions& options);

struct LabelMethod {
  std::string_view name;
  LabelResult (*run)(const LabelRequest&);
  MethodFootprints* footprints;
};

inline constexpr auto kLabelMethods = std::to_array<LabelMethod>({
    {"auto", label_by_default, default_method_footprints},
    {"cut", label_by_cut, cut_method_footprints},
    {"harmonic", scored_by<harmonic_scores>, linear_method_footprints},
    {"spreading", scored_by<spreading_scores>, linear_method_footprints},
    {"eigenmap", scored_by<eigenmap_scores>, eigenbasis_method_footprints},
    {"sgt", scored_by<sgt_scores>, eigenbasis_method_footprints},
    {"poisson", scored_by<poisson_scores>, linear_method_footprints},
});

}  // namespace tgc
