#include "src/cluster/multilevel/level.hpp"

#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {

Total::Total(Device& device) : lines_(zeros<Offset>(device, SpreadSum::kSize)) {}

Offset Total::take() {
  const std::vector<Offset> lines = lines_.download();
  lines_.zero();
  return std::reduce(lines.begin(), lines.end());
}

Level::Level(const DeviceGraph& layout)
    : graph(layout.view()),
      volume(device(), count()),
      nodes(device(), count()),
      // A stored weight is under 2, so all volumes together stay under 2^61.
      unit{std::ldexp(1.0, 60 - static_cast<int>(std::bit_width<std::uint64_t>(graph.entries())))} {
  // The faintest weight then comes to 16 units of volume, so that rounding does not decide a move.
  constexpr double kKneeInUnits = 256;
  constexpr double kSpan = 16;
  squeezed_weights_ = layout.squeezed_weights(kKneeInUnits / unit.per_weight, kSpan);
  if (squeezed_weights_.size() > 0) {
    graph.rows.weights = squeezed_weights_;
    squeezed_degree_ = Buffer<float>(device(), count());
    run_all(device(), {{SumWeights{squeezed_degree_}, graph.rows}});
    graph.degree = squeezed_degree_;
  }
  layout.write_nodes(nodes, 1, [](Node /*node*/, int /*lane*/) { return 1; });
  Total total(device());
  run_each(device(), count(), MeasureVolumes{graph.degree, unit, volume, total.sum()}, 4);
  total_volume = total.take();
  count_linked();
}

Level::Level(const Level& finer, Parts parts, Buffer<Node>& coarse_row)
    : graph{}, unit(finer.unit), total_volume(finer.total_volume) {
  Quotient quotient = contract_parts(finer.graph, std::move(parts));
  graph = contracted_.emplace(std::move(quotient.graph)).view();
  coarse_row = std::move(quotient.coarse_row);
  volume = sum_by_part(coarse_row, finer.volume);
  nodes = sum_by_part(coarse_row, finer.nodes);
  count_linked();
}

void Level::count_linked() {
  Total total(device());
  run_each(device(), count() / CountLinked::kRun, CountLinked{graph.degree, total.sum()});
  linked = total.take();
}

Offset Level::strip_effort() const { return 4 + 2 * graph.entries() / (strips_of(graph.rows) + 1); }

Parts Level::alone() const {
  Parts parts(device(), count());
  run_each(device(), count(), StartAlone{nodes, parts}, 2);
  return parts;
}

Buffer<Offset> Level::sum_by_part(View<const Node> parts, View<const Offset> values) const {
  return sum_by_part(parts, values, count());
}

Buffer<Offset> Level::sum_by_part(View<const Node> parts, View<const Offset> values,
                                  Offset bound) const {
  Buffer<Offset> sums = zeros<Offset>(device(), bound);
  run_each(device(), parts.size / SumByPart::kRun, SumByPart{parts, values, sums},
           4 * SumByPart::kRun);
  return sums;
}

Buffer<Offset> Level::cut_by_part(View<const Node> parts) const {
  Buffer<Offset> cuts = zeros<Offset>(device(), count());
  run_each(device(), strips_of(graph.rows), SumPartCuts{graph.rows, parts, unit, cuts},
           strip_effort());
  return cuts;
}

Mixing Level::mixing(View<const Node> parts) const {
  return mixing(cut_by_part(parts), sum_by_part(parts, volume));
}

Mixing Level::mixing(View<const Offset> cuts, View<const Offset> volumes) const {
  if (total_volume == 0) return {};
  const auto all = static_cast<double>(total_volume);
  Total cut(device());
  Total by_chance(device());
  run_each(device(), count(), SumPartTotals{cuts, volumes, all, cut.sum(), by_chance.sum()}, 4);
  return {static_cast<double>(cut.take()) / all, static_cast<double>(by_chance.take()) / all};
}

Parts Level::components(View<const Node> parts) const {
  Buffer<Node> parent = progression(device(), count(), 0, 1);
  Parts found(device(), count());
  run_all(device(), {each(strips_of(graph.rows), JoinWithinParts{graph.rows, parts, {parent}},
                          strip_effort()),
                     each(count(), NameComponents{{parent}, parts, found}, 4)});
  return found;
}

Parts Level::restricted(View<const Node> coarse_row, View<const Node> finer_parts) const {
  Parts parts = progression(device(), count(), -1, 0);
  run_each(device(), coarse_row.size, RestrictParts{coarse_row, finer_parts, parts}, 4);
  return parts;
}

InnerGraph::InnerGraph(const Level& level, View<const Node> parts)
    : weights(level.device(), level.graph.entries()),
      degree(level.device(), level.count()),
      graph(level.graph) {
  graph.rows.weights = weights;
  graph.degree = degree;
  run_all(level.device(),
          {each(strips_of(graph.rows), MaskEntries{level.graph.rows, parts, weights},
                level.strip_effort()),
           {SumWeights{degree}, graph.rows}});
}

Offset compact(Device& device, Offset bound, Parts& parts) {
  Buffer<Offset> used = zeros<Offset>(device, bound);
  run_each(device, parts.size(), MarkAggregates{parts, used}, 2);
  const Offset count = scan(device, used);
  Buffer<std::uint32_t> keys(device, parts.size());
  run_each(device, parts.size(), NumberAggregates{used, parts, keys}, 2);
  return count;
}

Parts prolonged(Device& device, const Buffer<Node>& coarse_row, View<const Node> parts) {
  Parts finer = copy_of(device, coarse_row);
  run_each(device, finer.size(), Renumber{parts, finer}, 2);
  return finer;
}

Parts upload_parts(const DeviceGraph& layout, const Partition& parts) {
  Parts rows(layout.device(), layout.rows().count);
  layout.write_nodes(
      rows, 1, [&](Node node, int /*lane*/) { return parts[node]; }, -1);
  return rows;
}

Partition download_parts(const DeviceGraph& layout, const Parts& parts) {
  Partition found(layout.graph().nodes());
  layout.read_nodes(parts, 1,
                    [&](Node node, std::span<const Node> part) { found[node] = part[0]; });
  return found;
}

}  // namespace tgc::all_nodes
