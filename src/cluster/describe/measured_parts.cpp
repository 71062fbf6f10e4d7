#include "src/cluster/describe/measured_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tgc/error.hpp"

namespace tgc {

MeasuredParts::MeasuredParts(const Graph& graph, std::span<const std::int32_t> given)
    : of_node(given.size()) {
  if (std::ssize(given) != graph.nodes()) {
    throw InputError(fmt::format("the partition has {} nodes, but the graph has {}", given.size(),
                                 graph.nodes()));
  }
  if (given.empty()) return;
  number_clusters(given);
  std::int32_t count = clusters();
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (given[node] < 0) of_node[node] = count++;
  }
  measure(graph, count);
  if (std::isfinite(volume_)) return;
  // Every degree is finite, and there are fewer nodes than this.
  unit = 0x1p32;
  measure(graph, count);
}

void MeasuredParts::number_clusters(std::span<const std::int32_t> given) {
  const auto [least, most] = std::ranges::minmax(given);
  if (least < -1) {
    throw InputError(fmt::format("node {} is in part {}, but parts are numbered from 0",
                                 std::ranges::find(given, least) - given.begin(), least));
  }
  if (most >= std::ssize(given)) {
    numbers.assign(given.begin(), given.end());
    std::erase(numbers, -1);
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    std::ranges::transform(given, of_node.begin(), [&](std::int32_t number) {
      return static_cast<std::int32_t>(std::ranges::lower_bound(numbers, number) - numbers.begin());
    });
    return;
  }
  // By number + 1: first whether it is used, and then its place.
  std::vector<std::int32_t> places(most + 2);
  for (const std::int32_t number : given) places[number + 1] = 1;
  for (std::int32_t number = 0; number <= most; ++number) {
    if (places[number + 1] == 0) continue;
    places[number + 1] = clusters();
    numbers.push_back(number);
  }
  std::ranges::transform(given, of_node.begin(),
                         [&](std::int32_t number) { return places[number + 1]; });
}

void MeasuredParts::measure(const Graph& graph, std::int32_t count) {
  sums = part_sums(graph, of_node, count, unit);
  heaviest_ = static_cast<std::int32_t>(std::ranges::max_element(sums, {}, &PartSums::volume) -
                                        sums.begin());
  beside_heaviest_ = 0;
  for (std::int32_t part = 0; part < count; ++part) {
    if (part != heaviest_) beside_heaviest_ += sums[part].volume;
  }
  volume_ = sums[heaviest_].volume + beside_heaviest_;
}

double MeasuredParts::conductance(std::int32_t part) const {
  const PartSums& own = sums[part];
  if (own.cut == 0) return 0;
  const double lesser = part == heaviest_ ? std::min(own.volume, beside_heaviest_) : own.volume;
  // The two sides add the cut's weights in different orders.
  return std::min(own.cut / lesser, 1.0);
}

double MeasuredParts::modularity() const {
  if (volume_ == 0) return 0;
  double sum = 0;
  for (const PartSums& part : sums) {
    const double share = part.volume / volume_;
    sum += (part.volume - part.cut) / volume_ - share * share;
  }
  return sum;
}

}  // namespace tgc
