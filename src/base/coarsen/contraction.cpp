#include "src/base/coarsen/contraction.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc {
namespace {

/// `most_neighbours` is that of SizeTables.
std::optional<CoarseLevel> gather_level(const DeviceRows& graph, Aggregates aggregates,
                                        double most_slots, Offset most_neighbours) {
  const Offset effort = std::max<Offset>(64, 4 * graph.entries() / (aggregates.count + 1));
  Device& device = *graph.device;
  Buffer<Offset> start(device, aggregates.count + 1);
  Buffer<Node> neighbour;
  Buffer<float> weight;
  Buffer<Node> lengths(device, aggregates.count);
  Signal overflowed(device);
  // A second try gives the aggregates that overflowed a slot for each of their entries.
  View<const Node> earlier;
  do {
    start.zero();
    run_each(device, aggregates.count,
             SizeTables{graph.rows, aggregates.members(), earlier, start, most_neighbours},
             effort / 16);
    const Offset slots = scan(device, start);
    if (slots > most_slots) return std::nullopt;
    neighbour = {};
    weight = {};
    neighbour = Buffer<Node>(device, slots);
    weight = Buffer<float>(device, slots);
    const NeighbourTables tables{start, neighbour, weight};
    run_each(device, aggregates.count,
             GatherNeighbours{graph.rows, aggregates.members(), aggregates.of_row, tables, lengths,
                              overflowed.view()},
             effort);
    earlier = lengths;
  } while (overflowed.take() != 0);

  DerivedGraph coarse(device, lengths);
  const Offset rows = coarse.view().count();
  Buffer<Node> first(device, rows);
  Buffer<Node> end(device, rows);
  const NeighbourTables tables{start, neighbour, weight};
  run_all(device, {each(rows,
                        WriteCoarseRows{coarse.sink(), coarse.item_of_row(), coarse.row_of_item(),
                                        tables, aggregates.starts, first, end},
                        effort),
                   each(graph.count(), Renumber{coarse.row_of_item(), aggregates.of_row}, 2)});
  coarse.forget_items();
  return CoarseLevel{std::move(coarse), std::move(aggregates.of_row), std::move(first),
                     std::move(end), std::move(aggregates.rows)};
}

Aggregates aggregates_of(Device& device, Buffer<Node> parts) {
  Buffer<Offset> leads = zeros<Offset>(device, parts.size());
  run_each(device, parts.size(), MarkAggregates{parts, leads}, 2);
  return {device, std::move(parts), std::move(leads)};
}

Quotient quotient_by(const DeviceRows& graph, Aggregates aggregates) {
  const Offset count = std::max<Offset>(aggregates.count, 1);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the slots have no limit.
  CoarseLevel level =
      *gather_level(graph, std::move(aggregates), std::numeric_limits<double>::infinity(), count);
  return {std::move(level.graph), std::move(level.coarse_row)};
}

/// Runs of about `run_entries` within the aggregates. Nothing if no aggregate has more than a few.
std::optional<Aggregates> runs_within(const DeviceRows& graph, const Aggregates& aggregates,
                                      Offset run_entries) {
  constexpr Offset kFewRuns = 4;
  Device& device = *graph.device;
  if (graph.entries() <= kFewRuns * run_entries) return std::nullopt;
  Buffer<Offset> before(device, graph.count());
  run_each(device, graph.count(), MeasureMembers{graph.rows, aggregates.rows, before}, 4);
  scan(device, before);
  Signal most(device);
  run_each(device, aggregates.count, PeakEntries{aggregates.members(), before, most.view()}, 4);
  if (most.take() <= kFewRuns * run_entries) return std::nullopt;
  Buffer<Node> roots(device, graph.count());
  run_each(device, graph.count(),
           SplitAggregates{aggregates.of_row, aggregates.members(), before, run_entries, roots});
  return aggregates_of(device, std::move(roots));
}

}  // namespace

Aggregates::Aggregates(Device& device, Buffer<Node> root, Buffer<Offset> leads)
    : count(scan(device, leads)), of_row(std::move(root)) {
  Buffer<std::uint32_t> keys(device, of_row.size());
  run_each(device, of_row.size(), NumberAggregates{leads, of_row, keys}, 2);
  leads = {};
  rows = progression(device, of_row.size(), 0, 1);
  device.sort_by_key(keys, rows);
  starts = Buffer<Node>(device, count + 1);
  run_each(device, count + 1, FindAggregateStarts{keys, starts});
}

Buffer<float> CoarseLevel::sum(View<const float> values) const {
  const DeviceRows coarse = graph.view();
  Buffer<float> sums(*coarse.device, coarse.count());
  run_each(*coarse.device, coarse.count(), SumMembers{members(), values, sums});
  return sums;
}

std::optional<CoarseLevel> contract_if_sparse(const DeviceRows& graph, Aggregates aggregates,
                                              double most_slots) {
  return gather_level(graph, std::move(aggregates), most_slots, 0);
}

// NOLINTNEXTLINE(misc-no-recursion): each call has fewer rows, and far fewer unless they are hubs.
Quotient contract_parts(const DeviceRows& graph, Buffer<Node> parts, Offset least_run) {
  // One thread gathers a part. Parts that would keep it long, and leave the others idle, are first
  // contracted in up to this many runs: enough for a GPU, and few enough to shrink the graph.
  constexpr Offset kMostRuns = 2048;
  Device& device = *graph.device;
  Aggregates aggregates = aggregates_of(device, std::move(parts));
  std::optional<Aggregates> runs =
      runs_within(graph, aggregates, std::max(least_run, graph.entries() / kMostRuns));
  // The runs must be fewer than the rows, whose count includes up to two slices of padding.
  if (!runs || runs->count + Offset{2} * kSliceWidth >= graph.count())
    return quotient_by(graph, std::move(aggregates));
  Quotient first = quotient_by(graph, std::move(*runs));
  const DeviceRows between = first.graph.view();
  Buffer<Node> rest = progression(device, between.count(), -1, 0);
  run_each(device, graph.count(), RestrictParts{first.coarse_row, aggregates.of_row, rest}, 2);
  Quotient second = contract_parts(between, std::move(rest), least_run);
  run_each(device, graph.count(), Renumber{second.coarse_row, first.coarse_row}, 2);
  return {std::move(second.graph), std::move(first.coarse_row)};
}

}  // namespace tgc
