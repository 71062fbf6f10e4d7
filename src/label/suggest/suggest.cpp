// The public `suggest`: checks the request, and runs the stages.
#include "tgc/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/base/run/fallback.hpp"
#include "src/label/request.hpp"
#include "src/label/suggest/choice.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace suggesting {
namespace {

/// Returns the number of labels.
Node check_problem(Node nodes, const SuggestProblem& problem) {
  if (problem.count < 1) {
    throw UsageError(fmt::format("the count must be at least 1, not {}", problem.count));
  }
  if (!problem.labels.empty() && std::ssize(problem.labels) != nodes) {
    throw InputError(fmt::format("there are {} labels, but the graph has {} nodes",
                                 problem.labels.size(), nodes));
  }
  check_features(problem.features, nodes);
  Node given = 0;
  for (Node node = 0; node < std::ssize(problem.labels); ++node) {
    const std::int32_t label = problem.labels[node];
    if (label == kUnlabelled) continue;
    if (label < 0) {
      throw InputError(
          fmt::format("node {} has the label {}, but classes count from 0", node, label));
    }
    ++given;
  }
  if (problem.count > nodes - given) {
    throw InputError(fmt::format("cannot suggest {}: only {} of the {} nodes are unlabelled",
                                 problem.count, nodes - given, nodes));
  }
  return given;
}

/// Null if there are no features, or they say nothing. Throws Stopped.
const features::Embeddings* embed(PreparedGraph::State& graph, const Features& features,
                                  const Watch& watch, SuggestResult& result) {
  if (features.empty()) return nullptr;
  const features::Embeddings& made = features::Embeddings::of(graph, features, watch);
  if (made.dimensions > 0) return &made;
  result.warnings.emplace_back("the features were not used: no column tells two nodes apart");
  return nullptr;
}

/// Brings the result to `count` nodes, with the first of the queue that it lacks.
void fill_from(std::span<const Node> queue, Node count, SuggestResult& result) {
  std::vector<Node> chosen = result.nodes;
  std::ranges::sort(chosen);
  result.drawn = count - static_cast<Node>(chosen.size());
  for (std::size_t place = 0; std::ssize(result.nodes) < count; ++place) {
    if (!std::ranges::binary_search(chosen, queue[place])) result.nodes.push_back(queue[place]);
  }
  result.scores.resize(count);
}

}  // namespace
}  // namespace suggesting

SuggestResult suggest(const PreparedGraph& graph, const SuggestProblem& problem,
                      const SuggestOptions& options) {
  using namespace suggesting;  // NOLINT(google-build-using-namespace)
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return suggest(on, problem, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  SuggestResult result;
  result.given = check_problem(graph.graph().nodes(), problem);

  Stage stage(watch, "sampling", 0, 0.1);
  const DeviceGraph& layout = graph.state().layout();
  Buffer<Node> roots = component_roots(layout.view());
  const Sample sample(layout, roots, problem, result.given, options.seed);
  try {
    if (!problem.features.empty()) stage.next("embedding", 0.5);
    const features::Embeddings* embeddings = embed(graph.state(), problem.features, watch, result);
    stage.next("probes", 0.9);
    Probes probes =
        smooth_probes(layout.view(), std::move(roots), sample.rows, options.seed, watch);
    stage.next("choice", 1);
    const Similarity similarity(layout.device(), sample, std::move(probes), embeddings, watch);
    choose_nodes(graph.graph(), problem, sample, similarity, watch, result);
    watch.reach(1);
  } catch (const Stopped& stopped) {
    result.status = stopped.status;
  }
  fill_from(sample.queue, problem.count, result);
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

SuggestResult suggest(const Graph& graph, const SuggestProblem& problem,
                      const SuggestOptions& options) {
  return suggest(PreparedGraph(graph), problem, options);
}

}  // namespace tgc
