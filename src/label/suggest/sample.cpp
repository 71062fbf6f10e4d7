#include "src/label/suggest/sample.hpp"

#include <algorithm>
#include <bit>

#include "src/base/graph/device_arrays.hpp"
#include "src/base/random.hpp"
#include "src/label/suggest/parameters.hpp"

namespace tgc::suggesting {
namespace {

template <class T>
std::vector<T> download_start(Device& device, View<T> values, Offset count) {
  std::vector<T> start(count);
  device.read(values.data, count * sizeof(T), [&](const void* host) {
    std::copy_n(static_cast<const T*>(host), count, start.begin());
  });
  return start;
}

/// The unlabelled rows in a random order, in which a row comes earlier the greater its weight.
class Draw {
 public:
  Draw(Device& device, View<const Node> node_of_row, View<const float> weights, std::uint64_t salt)
      : device_(device),
        node_of_row_(node_of_row),
        weights_(weights),
        keys_(device, weights.size),
        order_(device, weights.size) {
    run_each(device, weights.size, KeyDraw{node_of_row, weights, salt, keys_, order_}, 4);
    device.sort_by_key(keys_, order_);
  }

  /// For each of the first `count` of `all` rows, its weight over its chance of being among them.
  std::vector<float> shares(Node count, Node all) {
    Buffer<float> gathered(device_, count);
    run_each(device_, count, GatherValues{weights_, order_, gathered}, 1);
    std::vector<float> shares = gathered.download();
    if (count == all) return shares;
    const auto next =
        std::bit_cast<float>(download_start(device_, keys_.view().part(count, 1), 1)[0]);
    for (float& share : shares) share = std::max(share, 1 / next);
    return shares;
  }

  /// The first nodes. It ends the draw.
  std::vector<Node> take(Node count) {
    run_each(device_, count, Renumber{node_of_row_, order_}, 1);
    return download_start(device_, order_.view(), count);
  }

 private:
  Device& device_;
  View<const Node> node_of_row_;
  View<const float> weights_;
  Buffer<std::uint32_t> keys_;
  Buffer<Node> order_;
};

/// The labelled nodes, or an evenly spaced part of them, by class.
std::vector<Node> heard_nodes(std::span<const std::int32_t> labels, Node given) {
  const Offset most = std::min(given, kMostHeard);
  std::vector<Node> nodes;
  Offset seen = 0;
  for (Node node = 0; node < std::ssize(labels); ++node) {
    if (labels[node] != kUnlabelled && seen++ * most % given < most) nodes.push_back(node);
  }
  std::ranges::stable_sort(nodes, {}, [&](Node node) { return labels[node]; });
  return nodes;
}

}  // namespace

Buffer<Node> component_roots(const DeviceRows& graph) {
  Device& device = *graph.device;
  Buffer<Node> parent = progression(device, graph.count(), 0, 1);
  Buffer<Node> roots = progression(device, graph.count(), -1, 0);  // At first, no row's label.
  run_all(device, {each(strips_of(graph.rows), JoinUnlabelled{graph.rows, roots, {parent}}),
                   each(graph.count(), FindRoots{{parent}, roots}, 2)});
  return roots;
}

Sample::Sample(const DeviceGraph& layout, View<const Node> roots, const SuggestProblem& problem,
               Node given, std::uint64_t seed) {
  Device& device = layout.device();
  const Offset count = layout.rows().count;
  const Node unlabelled = layout.graph().nodes() - given;
  Buffer<Node> node_of_row(device, count);
  layout.write_nodes(
      node_of_row, 1,
      [&](Node node, int /*lane*/) {
        return given == 0 || problem.labels[node] == kUnlabelled ? node : -1;
      },
      -1);

  // A label says nothing of other components, unless features carry it there. So the nodes of a
  // large component matter more.
  Buffer<Offset> sizes;
  if (problem.features.empty()) {
    sizes = zeros<Offset>(device, count);
    run_each(device, count / CountGroups::kRun, CountGroups{roots, sizes});
  }
  Buffer<float> importance(device, count);
  Buffer<float> neighbours(device, count);
  run_each(device, count, WeighDraws{layout.rows(), roots, sizes, importance, neighbours}, 4);
  sizes = {};

  Draws salts(seed, Stream::kSuggestion, 0);
  targets = {0, std::min(unlabelled, kMostTargets)};
  {
    Draw draw(device, node_of_row, importance, salts.bits());
    weights = draw.shares(targets.count, unlabelled);
    nodes = draw.take(targets.count);
  }
  const std::vector<Node> labelled = heard_nodes(problem.labels, given);
  heard = {targets.end(), static_cast<Node>(labelled.size())};
  nodes.insert(nodes.end(), labelled.begin(), labelled.end());
  candidates = {heard.end(), std::min(unlabelled, kMostCandidates)};
  queue = Draw(device, node_of_row, neighbours, salts.bits())
              .take(std::max(candidates.count, problem.count));
  nodes.insert(nodes.end(), queue.begin(), queue.begin() + candidates.count);

  rows = Buffer<Node>(device, std::ssize(nodes));
  rows.write([&](std::span<Node> host) {
    std::ranges::transform(nodes, host.begin(), [&](Node node) { return layout.row_of(node); });
  });
}

}  // namespace tgc::suggesting
