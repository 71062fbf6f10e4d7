#include "src/label/auto/banded_cut.hpp"

#include <algorithm>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/solvers/lp/pdhg.hpp"

namespace tgc {
namespace {

/// A row of the solver takes as many bytes as this many entries.
constexpr Offset kRowInEntries = 8;

Fidelity fidelity_of(const CutLevel& level, const Boundary& boundary,
                     const AutoParameters::Cut& cut) {
  return {{boundary.cut, boundary.volume},
          cut.base,
          cut.growth,
          cut.ceiling,
          level.logits,
          level.price};
}

/// How many of the ranks fit into the band.
Node affordable_ranks(const DeviceRows& graph, const Buffer<Node>& rank, int hops) {
  Buffer<Offset> entries = zeros<Offset>(*graph.device, RankBand::kBoundaryRanks + hops);
  run_each(*graph.device, graph.count() / CountGroups::kRun,
           CountGroups{rank, entries, kRowInEntries, graph.rows}, 4 * CountGroups::kRun);
  double left = band_entries(graph.count(), graph.entries());
  Node ranks = 0;
  for (const Offset more : entries.download()) {
    left -= static_cast<double>(more);
    ranks += left >= 0 ? 1 : 0;
  }
  return ranks;
}

/// Lays out the rows that can move, and sets their rivals, which start as the seeds.
DerivedGraph lay_out_band(const CutLevel& level, const Boundary& boundary, const Fidelity& fidelity,
                          int hops, Buffer<Node>& rival, const Watch& watch) {
  const DeviceRows& graph = level.graph;
  Device& device = *graph.device;
  Buffer<Node> rank(device, graph.count());
  {
    BreadthFirstSearch search(graph, rival);
    search.spread(hops, watch);
    run_each(device, graph.count(),
             RankBand{level.view, fidelity, level.labels, boundary.leaving, search.arrivals(),
                      rival, rank},
             4);
  }
  Buffer<Node> lengths(device, graph.count());
  run_each(device, graph.count(),
           MeasureBandRows{graph.rows, rank, affordable_ranks(graph, rank, hops), lengths});
  rank = {};
  return {device, lengths};
}

}  // namespace

Boundary::Boundary(const AutoState& state, const CutLevel& level)
    : leaving(state.device(), level.graph.count()), rival(state.device(), level.graph.count()) {
  Device& device = state.device();
  const View<const Node> component = level.view.component;
  const Rows& rows = level.graph.rows;
  Buffer<Node> leaders(device, rows.segments());
  Buffer<float> weights(device, 3 * rows.segments());
  run_all(device, {each(rows.segments(), SumForeignSegments{rows, level.labels, leaders, weights},
                        kUsualSegmentEffort),
                   each(rows.count, MeasureBoundary{rows, component, level.labels, leaders, weights,
                                                    leaving, rival})});
  cut = sum_groups<float>(device, level.components,
                          {component, state.lanes, leaving, level.surface, level.labels});
  volume = sum_groups<float>(device, level.components,
                             {component, state.lanes, {}, level.mass, level.labels});
}

double band_entries(double rows, double entries) {
  // A small graph is taken whole. On a large one, a hundred steps on a band cost less than the
  // diffusion did.
  constexpr double kAlwaysAffordable = 1 << 19;
  constexpr double kShare = 0.125;
  const double whole = entries + kRowInEntries * rows;
  return std::max(kShare * whole, std::min(whole, kAlwaysAffordable));
}

bool seed_band(const CutLevel& level, const Boundary& boundary, const AutoParameters::Cut& cut,
               View<Node> seeds) {
  Signal found(*level.graph.device);
  run_each(*level.graph.device, level.graph.count(),
           SeedBand{level.view, fidelity_of(level, boundary, cut), level.labels, boundary.rival,
                    seeds, found.view()},
           4);
  return found.take() != 0;
}

BandCut cut_band(AutoState& state, const CutLevel& level, const Boundary& boundary,
                 const AutoParameters::Cut& cut) {
  Device& device = state.device();
  const Fidelity fidelity = fidelity_of(level, boundary, cut);
  Buffer<Node> rival(device, level.graph.count());
  if (!seed_band(level, boundary, cut, rival)) return {};
  DerivedGraph layout = lay_out_band(level, boundary, fidelity, cut.hops, rival, state.watch);
  const DeviceRows band = layout.view();
  if (band.count() == 0) return {};

  Buffer<double> costs(device, band.count());
  Buffer<float> values(device, band.count());
  Buffer<float> inverse_degree(device, band.count());
  run_all(device,
          {each(band.count(), WriteBand{level.view, level.graph.rows, layout.sink(), fidelity,
                                        level.mass, state.units, layout.item_of_row(),
                                        layout.row_of_item(), level.labels, rival, costs, values}),
           {Invert{band.degree, inverse_degree}, band.rows}});
  Pdhg solver(band, inverse_degree);
  solver.start(costs, values);
  const Bounds& bounds = solver.bounds(0);
  while (bounds.gap() > cut.gap && solver.iterations(0) < cut.iterations &&
         !state.watch.stopped()) {
    solver.advance(&state.watch);
    state.watch.report({"pdlp", solver.iterations(0), 0, bounds.objective, bounds.lower_bound,
                        bounds.gap(), false, share_toward(bounds.gap(), cut.gap)});
  }
  Signal any(device);
  state.result.iterations += solver.iterations(0);
  run_each(device, band.count(),
           ReadBand{layout.item_of_row(), solver.best_values(), solver.threshold(0), rival,
                    level.labels, any.view()},
           4);
  return {bounds.gap(), any.take() != 0};
}

}  // namespace tgc
