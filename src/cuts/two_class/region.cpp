#include "src/cuts/two_class/region.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "src/base/graph/parts.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

/// A node of the region is worth this many times its share of the region's cut. Above 1, the
/// region as a whole is worth keeping.
constexpr double kRegionWorth = 1.2;
/// The least charge for a node outside, against the reward for one inside. FlowImprove charges by
/// the ratio of the two volumes, which lets a small region grow almost for free.
constexpr double kLeastOutsideCharge = 0.5;
/// A set over the cap is cut again with this many times the charge, at most so often.
constexpr double kTightening = 4;
constexpr int kMostTightenings = 4;
/// It bounds the work where the cut keeps falling slowly.
constexpr int kMostRefinements = 20;
/// A refinement that lowers the normalized cut by less than this share is the last.
constexpr double kLeastGain = 0.02;

}  // namespace

std::vector<Node> positive_nodes(std::vector<std::int8_t> labels, std::span<const Node> seeds) {
  for (const Node node : seeds) labels[node] = 1;
  std::vector<Node> positive;
  for (Node node = 0; node < std::ssize(labels); ++node) {
    if (labels[node] > 0) positive.push_back(node);
  }
  return positive;
}

Node balance_cap(Node nodes, double balance) {
  if (!(balance >= 0 && balance <= 1)) {
    throw UsageError(fmt::format("the balance must be from 0 to 1, not {}", balance));
  }
  // 0.9 of 1,000 nodes is 900, whichever way the product rounds.
  return nodes - static_cast<Node>(std::ceil(balance * nodes * (1 - 1e-14)));
}

RegionSearch::RegionSearch(const PreparedGraph& graph, std::span<const double> degrees, Node cap,
                           double leak)
    : prepared_(graph),
      degrees_(degrees),
      cap_(cap),
      leak_(leak),
      total_volume_(std::accumulate(degrees.begin(), degrees.end(), 0.0)),
      inside_(degrees.size()) {
  if (total_volume_ > 0) unit_ = std::ranges::max(degrees);
}

Footprint RegionSearch::footprint(const GraphSize& size) {
  // A cut's costs, the region, and the positive nodes as their list grows.
  return on_host(size, 24) + search_cut_footprints(size).most;
}

/// A region with all of the volume splits nothing, so any other is better.
double RegionSearch::normalized_cut(double cut, double volume, Offset nodes) const {
  const double rest = total_volume_ - volume;
  if (volume == 0) return 0;
  if (nodes == std::ssize(degrees_) || rest <= 1e-12 * total_volume_) {
    return std::numeric_limits<double>::infinity();
  }
  const auto inside = static_cast<double>(nodes);
  const auto outside = static_cast<double>(std::ssize(degrees_) - nodes);
  return (cut + leak_ * inside) / volume + (cut + leak_ * outside) / rest;
}

Region RegionSearch::measure(std::vector<Node> nodes) {
  Region region{std::move(nodes)};
  std::ranges::sort(region.nodes);
  region.cut = cut_around(prepared_.graph(), region.nodes, inside_);
  for (const Node node : region.nodes) region.volume += degrees_[node];
  region.normalized_cut = normalized_cut(region.cut, region.volume, std::ssize(region.nodes));
  return region;
}

Region RegionSearch::sweep(std::span<const Node> order, Node seeds) {
  const Graph& graph = prepared_.graph();
  order = order.first(std::min<std::size_t>(order.size(), cap_));
  double cut = 0;
  double volume = 0;
  Offset leaving = 0;  // The edges in the cut: its weight drifts by rounding, but not their count.
  double least = std::numeric_limits<double>::infinity();
  Node best_size = seeds;
  for (Node size = 1; size <= std::ssize(order); ++size) {
    const Node node = order[size - 1];
    inside_[node] = true;
    volume += degrees_[node];
    for (const auto [other, weight] : graph.neighbours(node)) {
      const int sign = inside_[other] ? -1 : 1;
      cut += sign * weight;
      leaving += sign;
    }
    cut = leaving == 0 ? 0 : std::max(cut, 1e-15 * volume);
    if (const double value = normalized_cut(cut, volume, size); size >= seeds && value < least) {
      least = value;
      best_size = size;
    }
  }
  for (const Node node : order) inside_[node] = false;
  return measure({order.begin(), order.begin() + best_size});
}

Region RegionSearch::sweep_by_key(std::span<const Node> seeds,
                                  std::vector<std::pair<double, Node>> others) {
  const Offset room = std::min<Offset>(cap_ - std::ssize(seeds), std::ssize(others));
  std::nth_element(others.begin(), others.begin() + room, others.end());
  others.resize(room);
  std::sort(others.begin(), others.end());
  std::vector<Node> order(seeds.begin(), seeds.end());
  order.reserve(seeds.size() + others.size());
  for (const auto& [key, node] : others) order.push_back(node);
  return sweep(order, std::max(static_cast<Node>(seeds.size()), 1));
}

Refining RegionSearch::begin(Region region, int rounds) const {
  Refining state{.region = std::move(region), .rounds = rounds};
  const Region& from = state.region;
  state.done = rounds == kMostRefinements || from.cut <= 0 || !std::isfinite(from.normalized_cut);
  if (state.done) return state;
  state.worth = kRegionWorth * from.cut / from.volume;
  state.outside = std::max(kLeastOutsideCharge, from.volume / (total_volume_ - from.volume));
  return state;
}

CutProblem RegionSearch::problem(const Refining& state, std::span<const Node> seeds) const {
  CutProblem posed{std::vector<double>(degrees_.size()), 1 / unit_};
  for (std::size_t node = 0; node < degrees_.size(); ++node) {
    posed.costs[node] = -state.outside * state.worth * (degrees_[node] / unit_);
  }
  for (const Node node : state.region.nodes) {
    posed.costs[node] = state.worth * (degrees_[node] / unit_);
  }
  for (const Node node : seeds) posed.costs[node] = 2 * (degrees_[node] / unit_);
  return posed;
}

void RegionSearch::advance(Refining& state, std::vector<Node> positive) {
  if (std::ssize(positive) > cap_) {
    // A higher charge gives a subset, which may fit the cap.
    state.outside *= kTightening;
    state.done = ++state.tightenings > kMostTightenings;
    return;
  }
  Region next = measure(std::move(positive));
  const double before = state.region.normalized_cut;
  const bool slight = !(next.normalized_cut <= (1 - kLeastGain) * before);
  if (next.normalized_cut < before) state = begin(std::move(next), state.rounds + 1);
  state.done = state.done || slight;
}

Region RegionSearch::refine(Region region, std::span<const Node> seeds, const Watch& watch) {
  Refining state = begin(std::move(region));
  while (!state.done && !watch.stopped()) {
    const Stage stage = Stage::of_round(watch, state.rounds);
    CutOptions options;
    options.tol = 0;  // Exact, so that ties do not depend on the solver.
    options.control = watch.remaining();
    advance(state, positive_nodes(cut(prepared_, problem(state, seeds), options).labels, seeds));
  }
  return std::move(state.region);
}

}  // namespace tgc
