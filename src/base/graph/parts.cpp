#include "src/base/graph/parts.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace tgc {
namespace {

/// Fewer are read in less time than it takes to wake a thread.
constexpr Offset kEntriesWorthThreads = 30'000;

struct NodeSums {
  double cut = 0;
  double degree = 0;
};

/// Without a branch or a store in the loops, the reads of the neighbours' parts overlap.
NodeSums node_sums(const Graph& graph, std::span<const std::int32_t> partition, Node node) {
  const std::int32_t own = partition[node];
  const Neighbours neighbours = graph.neighbours(node);
  if (graph.weights().empty()) {
    Node crossing = 0;
    for (const Node other : neighbours.nodes()) crossing += partition[other] != own ? 1 : 0;
    return {static_cast<double>(crossing), static_cast<double>(neighbours.size())};
  }
  NodeSums sums;
  for (const auto [other, weight] : neighbours) {
    const int crosses = partition[other] != own ? 1 : 0;
    sums.degree += weight;
    sums.cut += crosses * weight;
  }
  return sums;
}

}  // namespace

std::vector<double> node_degrees(const Graph& graph) {
  std::vector<double> degrees(graph.nodes());
#pragma omp parallel for if (graph.edges() > 50'000)
  for (Node node = 0; node < graph.nodes(); ++node) degrees[node] = graph.degree(node);
  return degrees;
}

std::vector<PartSums> part_sums(const Graph& graph, std::span<const std::int32_t> partition,
                                std::int32_t parts, double unit) {
  // The threads measure this many nodes between two turns of adding, and their sums stay in cache.
  constexpr Node kBatch = 8192;
  std::vector<PartSums> sums(parts);
  std::vector<NodeSums> batch(std::min(kBatch, graph.nodes()));
  for (Node first = 0; first < graph.nodes(); first += kBatch) {
    const Node count = std::min(kBatch, graph.nodes() - first);
    const Offset entries = graph.offsets()[first + count] - graph.offsets()[first];
#pragma omp parallel for schedule(dynamic, 64) if (entries > kEntriesWorthThreads)
    for (Node place = 0; place < count; ++place) {
      batch[place] = node_sums(graph, partition, first + place);
    }
    for (Node place = 0; place < count; ++place) {
      PartSums& part = sums[partition[first + place]];
      ++part.nodes;
      part.cut += batch[place].cut / unit;
      part.volume += batch[place].degree / unit;
    }
  }
  return sums;
}

double cut_around(const Graph& graph, std::span<const Node> nodes, std::vector<bool>& marks) {
  double cut = 0;
  for (const Node node : nodes) marks[node] = true;
  for (const Node node : nodes) {
    for (const auto [other, weight] : graph.neighbours(node)) {
      if (!marks[other]) cut += weight;
    }
  }
  for (const Node node : nodes) marks[node] = false;
  return cut;
}

std::vector<double> sum_by_part(std::span<const double> values,
                                std::span<const std::int32_t> partition, std::int32_t parts) {
  std::vector<double> sums(parts);
  for (std::size_t node = 0; node < partition.size(); ++node) {
    if (partition[node] >= 0) sums[partition[node]] += values[node];
  }
  return sums;
}

PartMembers::PartMembers(std::span<const std::int32_t> partition, std::int32_t parts)
    : starts_(Offset{parts} + 1) {
  for (const std::int32_t part : partition) {
    if (part >= 0) ++starts_[part];
  }
  // Each start is first its part's end, and falls as the part is filled from the back.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  nodes_.resize(starts_.back());
  for (auto node = static_cast<Node>(partition.size()) - 1; node >= 0; --node) {
    if (partition[node] >= 0) nodes_[--starts_[partition[node]]] = node;
  }
}

std::vector<Node> every_node(Node nodes) {
  std::vector<Node> all(nodes);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::int32_t compact_parts(Partition& partition) {
  std::vector<std::int32_t> numbers(partition.empty() ? 1 : std::ranges::max(partition) + 2);
  for (const std::int32_t part : partition) numbers[part + 1] = 1;
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  for (std::int32_t& part : partition) part = numbers[part];
  return numbers.back();
}

std::vector<Node> number_by_size(Partition& partition, std::int32_t parts) {
  std::vector<Node> sizes(parts);
  std::vector<std::int32_t> order;
  for (const std::int32_t part : partition) {
    if (sizes[part]++ == 0) order.push_back(part);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::int32_t part) { return sizes[part]; });
  std::vector<std::int32_t> number(parts);
  for (std::int32_t rank = 0; rank < std::ssize(order); ++rank) number[order[rank]] = rank;
  for (std::int32_t& part : partition) part = number[part];
  std::ranges::sort(sizes, std::greater());
  return sizes;
}

}  // namespace tgc
