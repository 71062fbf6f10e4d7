#include "src/base/coarsen/hierarchy.hpp"

#include <optional>
#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc {
namespace {

/// For each row the root of its aggregate, and in `leads` a 1 for each root.
Buffer<Node> choose_roots(const DeviceRows& graph, Buffer<Offset>& leads) {
  Device& device = *graph.device;
  Buffer<Node> state = zeros<Node>(device, graph.count());
  Signal pending(device);
  const auto choose =
      device.plan({each(graph.count(), ChooseRoots{graph.rows, state, pending.view()})});
  do {
    choose->run();
  } while (pending.take() != 0);
  Buffer<Node> root(device, graph.count());
  Buffer<Offset> followed = zeros<Offset>(device, graph.count());
  run_all(device,
          {each(graph.count(), JoinRoots{graph.rows, state, root, followed}),
           each(graph.count(), JoinLoneRoots{graph.rows, root, followed, state, leads}, 4)});
  return state;
}

Aggregates aggregate_rows(const DeviceRows& graph) {
  Buffer<Offset> leads(*graph.device, graph.count());
  Buffer<Node> roots = choose_roots(graph, leads);
  return {*graph.device, std::move(roots), std::move(leads)};
}

}  // namespace

HierarchySize HierarchySize::most_for(double graph_rows, double graph_entries, bool weighted) {
  // A path coarsens slowest, to a little under this share of its rows and of its entries.
  constexpr double kPathShare = 0.75;
  // Every level has some padding, which matters only to a small graph.
  constexpr double kPadding = 512;
  // Meshes and neighbour graphs of a few dimensions stay under these sums, and expanders do not.
  const double entries =
      std::min(kPathShare * graph_entries, 4 * graph_rows + 0.15 * graph_entries);
  const double slots = std::min(graph_entries + graph_entries / SizeTables::kSpareOneIn,
                                8 * graph_rows + 0.25 * graph_entries);
  // Denser graphs make larger aggregates, unless only a few of their edges are strong.
  const double rows = graph_rows * std::min(kPathShare, (weighted ? 0.35 : 0.1) +
                                                            2.5 * graph_rows / (graph_entries + 1));
  return {rows + kPadding, entries + 8 * kPadding, slots + 8 * kPadding, graph_rows};
}

Hierarchy make_hierarchy(const DeviceRows& graph, const Watch& watch) {
  HierarchySize left =
      HierarchySize::most_for(graph.count(), graph.entries(), graph.rows.weights.size > 0);
  Hierarchy levels;
  for (DeviceRows fine = graph; fine.entries() > 0; fine = levels.back().graph.view()) {
    if (watch.stopped()) return {};
    Aggregates aggregates = aggregate_rows(fine);
    if (aggregates.count == 0) break;
    std::optional<CoarseLevel> level = contract_if_sparse(fine, std::move(aggregates), left.slots);
    if (!level) return {};
    left.rows -= static_cast<double>(level->graph.view().count());
    left.entries -= static_cast<double>(level->graph.view().entries());
    if (left.rows < 0 || left.entries < 0) return {};
    levels.push_back(std::move(*level));
  }
  return levels;
}

}  // namespace tgc
