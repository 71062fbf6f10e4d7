// The default method with features. The graph's own labelling and two classifiers of the features
// are blended into a prior for every row, and a cut then weighs that prior against the edges.
#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/label/auto/stages.hpp"
#include "src/label/features/parameters.hpp"
#include "src/label/features/prior.hpp"
#include "src/label/methods.hpp"
#include "src/label/resolve_sizes.hpp"

namespace tgc {
namespace features {
namespace {

Node count_labelled(const AutoState& state, View<const Node> labels) {
  const std::vector<Offset> each_class = state.count_labels(labels);
  return static_cast<Node>(std::reduce(each_class.begin(), each_class.end()));
}

/// Lets the rows without a label follow their nearest labelled one, and counts all that have one.
Node fill_gaps(const AutoState& state, Node nodes, FillFromNearest fill) {
  if (count_labelled(state, fill.labels) == nodes) return nodes;
  BreadthFirstSearch search(state.graph, fill.labels);
  search.spread(kMostHopsFromFeatures, state.watch);
  fill.arrivals = search.arrivals();
  state.on_rows(fill);
  return count_labelled(state, fill.labels);
}

/// The nodes that a label or the features reach.
Node count_covered(const AutoState& state, const Embeddings& embeddings, Node nodes) {
  Buffer<Node> labels = copy_of(state.device(), state.labels);
  state.on_rows(CoverMarked{embeddings.smoothed, labels});
  return fill_gaps(state, nodes, {{}, labels});
}

/// Sets the state's labels from the prior alone, in one component.
void adopt_prior(AutoState& state, const Embeddings& embeddings, const DeviceGraph& layout,
                 Prior& prior) {
  state.lane_class = std::move(prior.lane_class);
  state.on_rows(CoverMarked{embeddings.smoothed, state.labels});
  state.merge_components(layout);
  state.on_rows(ChooseLabels{state.view(), prior.logits, state.labels});
  const Node witnessed = count_labelled(state, state.labels);
  state.reached = fill_gaps(state, layout.graph().nodes(),
                            {{}, state.labels, state.lanes, prior.logits, state.lane_class});
  if (state.reached > witnessed) state.merge_components(layout);
  state.evidence.labels = std::move(prior.trials);
  state.evidence.of_features = true;
}

/// Sets the state's labels, and `scores` to ones in which they lead.
void cut_with_prior(AutoState& state, Prior& prior, ScoreMatrix& scores) {
  shift_and_count(state, prior.logits);
  if (!state.result.sizes.empty()) {
    state.on_rows(ChooseLabels{state.view(), prior.logits, state.labels});
  }
  CutLevel level(state);
  level.logits = prior.logits;
  level.price = prior.price;
  // Otherwise the graph's labelling is a cut already, or its edges say nothing.
  if (level.price == 0) {
    scores.copy_from(prior.logits);
    return;
  }
  const Boundary boundary = make_final_cuts(state, level, Boundary(state, level));
  state.on_rows(SupportLabels{state.view(), state.labels, prior.logits, boundary.leaving,
                              state.mass, 0, level.price, scores});
}

double in_thousandths(float share) { return std::round(1000.0 * share) / 1000; }

/// Null if it was stopped, or the features say nothing.
const Embeddings* usable_embeddings(const LabelRequest& request) {
  try {
    const Embeddings& made =
        Embeddings::of(request.prepared.state(), request.features, request.watch);
    return made.dimensions > 0 ? &made : nullptr;
  } catch (const Stopped&) {
    return nullptr;
  }
}

}  // namespace
}  // namespace features

LabelResult label_with_features(const LabelRequest& request) {
  using namespace features;  // NOLINT(google-build-using-namespace)
  Stage stage(request.watch, "embedding", 0, 0.5);
  const Embeddings* embeddings = usable_embeddings(request);
  const DeviceGraph& layout = request.prepared.state().layout();
  const Graph& graph = layout.graph();

  // The sizes are those of all the nodes that will have a class, which the graph alone may not
  // reach.
  LabelRequest unsized = request;
  unsized.sizes_for = [](const LabelCounts& /*counts*/) { return std::vector<SizeBounds>(); };
  stage.next("components", 0.52);
  AutoState state(unsized);
  const std::vector<Node> given = count_classes(request.given, request.classes);
  const Node covered = request.sized && embeddings != nullptr
                           ? count_covered(state, *embeddings, graph.nodes())
                           : state.reached;
  LabelResult& result = state.result;
  std::vector<SizeBounds> sizes;
  try {
    sizes = request.sizes_for({covered, given});
  } catch (const InputError& error) {
    // They may have suited the nodes that the features would have reached.
    if (!request.watch.stopped()) throw;
    result.warnings.push_back(std::string("the stopped run ignored the sizes: ") + error.what());
  }
  result.sizes = shrink_sizes(sizes, covered, {state.reached, given});

  stage.next(0.7);
  Scored scored = score_components(state);
  ScoreMatrix& scores = scored.scores;
  result.features.emplace();
  try {
    heed(request.watch);
    if (embeddings == nullptr) {
      result.warnings.emplace_back("the features were not used: no column tells two nodes apart");
      return conclude(state, std::move(scored), request);
    }
    stage.next("classifiers", 0.95);
    scored.logits = {};
    Prior prior = blend_witnesses(state, scores, *embeddings);
    const Shares& shares = prior.weighing.shares;
    result.features = {in_thousandths(1 - shares.graph), in_thousandths(shares.smoothed),
                       static_cast<Node>(prior.trials.size()), embeddings->dimensions};
    adopt_prior(state, *embeddings, layout, prior);
    result.sizes = shrink_sizes(sizes, covered, {state.reached, given});
    stage.next("cut", 0.98);
    cut_with_prior(state, prior, scores);
    scored.logits = std::move(prior.logits);
  } catch (const Stopped&) {
    result.warnings.emplace_back("the run was stopped before the features could be used");
  }
  stage.next(1);
  return conclude(state, std::move(scored), request);
}

}  // namespace tgc
