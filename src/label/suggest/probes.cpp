// Smoothing random vectors is a step of randomised subspace iteration, and their distances estimate
// the diffusion distance of Coifman and Lafon (2006). On a long graph the probes start on a coarse
// level, and are handed down as in cascadic multigrid.
#include "src/label/suggest/probes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/base/random.hpp"
#include "src/label/features/tall.hpp"
#include "src/label/suggest/parameters.hpp"
#include "src/label/suggest/sample.hpp"
#include "src/label/suggest/vectors.hpp"

namespace tgc::suggesting {
namespace {

bool is_within_reach(const DeviceRows& graph, Buffer<Node> roots, const Watch& watch) {
  run_each(*graph.device, graph.count(), SeedRoots{roots}, 1);
  return BreadthFirstSearch(graph, roots).spread(kProbeReach, watch);
}

/// The coarser levels, down to the one on which the probes start.
Hierarchy levels_for(const DeviceRows& graph, Buffer<Node> roots, const Watch& watch) {
  if (is_within_reach(graph, std::move(roots), watch)) return {};
  Hierarchy levels = make_hierarchy(graph, watch);
  const auto start = std::ranges::find_if(levels, [&](const CoarseLevel& level) {
    return is_within_reach(level.graph.view(), component_roots(level.graph.view()), watch);
  });
  if (start != levels.end()) levels.erase(start + 1, levels.end());
  return levels;
}

/// The components that hold a listed row. No probe is read in the others.
class ListedComponents {
 public:
  ListedComponents(const DeviceRows& graph, Buffer<Node> roots, View<const Node> listed)
      : device_(*graph.device), of_row_(std::move(roots)), weights_(device_, graph.count()) {
    Buffer<Offset> marks = zeros<Offset>(device_, graph.count() + 1);
    run_each(device_, listed.size, MarkListedRoots{listed, of_row_, marks}, 2);
    count_ = scan(device_, marks);
    Buffer<Offset> peaks = zeros<Offset>(device_, count_);
    run_all(device_,
            {each(graph.count(), NumberContested{marks, of_row_}, 2),
             each(graph.count(), PeakGroups<float>{of_row_, 1, graph.degree, {peaks}}, 2),
             each(graph.count(), ScaleDegrees{of_row_, graph.degree, {peaks}, weights_}, 2)});
    volumes_ = sum_groups<float>(device_, count_, {.group = of_row_, .values = weights_});
  }

  [[nodiscard]] Node count() const { return static_cast<Node>(count_); }

  [[nodiscard]] std::vector<Node> of(const Buffer<Node>& listed) const {
    Buffer<Node> components = copy_of(device_, listed);
    run_each(device_, listed.size(), Renumber{of_row_, components}, 1);
    return components.download();
  }

  void centre(View<float> probes) const {
    const Buffer<double> sums = sum_groups<float>(
        device_, count_,
        {.group = of_row_, .lanes = kGroupLanes, .values = probes, .weights = weights_});
    run_each(device_, of_row_.size(), CentreProbes{of_row_, sums, volumes_, probes});
  }

 private:
  Device& device_;
  Offset count_ = 0;
  Buffer<Node> of_row_;
  Buffer<float> weights_;
  Buffer<double> volumes_;
};

/// One group of probes on one level at a time. A step is Jacobi's for the system L x = 0.
class Walker {
 public:
  Walker(Device& device, Offset most_rows, const Watch& watch)
      : device_(device),
        watch_(watch),
        zeros_(zeros<float>(device, most_rows * kGroupLanes)),
        probes_(device, zeros_.size()),
        spare_(device, zeros_.size()) {}

  [[nodiscard]] View<float> probes() { return of_level(probes_); }

  /// `coarser` is the level on which the probes are now, or null for new ones.
  void enter(const DeviceRows& level, const CoarseLevel* coarser, std::uint64_t salt) {
    StartProbes start{level.rows, salt, spare_};
    if (coarser != nullptr) {
      start.coarse_row = coarser->coarse_row;
      start.coarse_degree = coarser->graph.view().degree;
      start.coarse_probes = probes();
    }
    run_each(device_, level.count(), start);
    std::swap(probes_, spare_);
    level_ = level;
  }

  /// Takes steps in pairs, and at least that many.
  void walk(int steps) {
    const View<const float> none = of_level(zeros_);
    const CgDiagonal diagonal{level_.degree, level_.degree, none.part(0, kGroupLanes)};
    const auto step = [&](View<float> source, View<float> target) -> Launch {
      return {JacobiStep{{source}, diagonal, kStepShare, none, target}, level_.rows, kGroupLanes};
    };
    const auto pair =
        device_.plan({step(probes(), of_level(spare_)), step(of_level(spare_), probes())});
    for (int done = 0; done < steps; done += 2) {
      features::heed(watch_);
      pair->run();
      watch_.reach((done + 2.0) / steps);
    }
  }

 private:
  View<float> of_level(Buffer<float>& array) const {
    return array.view().part(0, level_.count() * kGroupLanes);
  }

  Device& device_;
  const Watch& watch_;
  DeviceRows level_{};
  Buffer<float> zeros_, probes_, spare_;
};

/// Whether `count` probes span all the directions that the listed rows take, with some to spare.
bool has_spare_probes(std::vector<float> values, int count, const Watch& watch) {
  normalise_each(values);
  const std::vector<double> variances = PrincipalAxes(values, watch).variances;
  const auto least = variances.end() - count;
  return std::accumulate(least, least + kSpareProbes, 0.0) <=
         kSpareVariance * std::accumulate(least, variances.end(), 0.0);
}

}  // namespace

Probes smooth_probes(const DeviceRows& graph, Buffer<Node> roots, const Buffer<Node>& listed,
                     std::uint64_t seed, const Watch& watch) {
  Device& device = *graph.device;
  const ListedComponents components(graph, copy_of(device, roots), listed);
  const Hierarchy levels = levels_for(graph, std::move(roots), watch);
  Offset most_rows = graph.count();  // Padding can make a small graph's coarse level the longer.
  for (const CoarseLevel& level : levels)
    most_rows = std::max(most_rows, level.graph.view().count());

  Walker walker(device, most_rows, watch);
  Buffer<float> gathered = zeros<float>(device, listed.size() * kWidth);
  Draws salts(seed, Stream::kSuggestion, 1);
  for (int group = 0; group < kMostGroups; ++group) {
    const Stage stage = Stage::of_items(watch, group, kMostGroups);
    for (Offset depth = std::ssize(levels); depth >= 0; --depth) {
      const DeviceRows level = depth == 0 ? graph : levels[depth - 1].graph.view();
      const bool is_first = depth == std::ssize(levels);
      walker.enter(level, is_first ? nullptr : &levels[depth], salts.bits());
      const auto steps =
          static_cast<int>(std::clamp<Offset>(kCheapStepEntries / (level.entries() + 1),
                                              is_first ? kProbeSteps : kFewestSteps, kProbeSteps));
      // The mean never decays, and would leave no digits for what decays fast.
      for (int half = 0; half < 2; ++half) {
        // The finest level takes most of the time.
        const Stage of_half = Stage::of_items(watch, depth == 0 ? half : 0, 2, depth == 0 ? 1 : 0);
        walker.walk(steps / 2);
        if (depth == 0) components.centre(walker.probes());
      }
    }
    run_each(device, listed.size(), GatherProbes{walker.probes(), listed, group, gathered});
    if (graph.entries() > kCheapStepEntries / kProbeSteps &&
        has_spare_probes(gathered.download(), (group + 1) * kGroupLanes, watch))
      break;
  }
  return {components.count(), components.of(listed), gathered.download()};
}

}  // namespace tgc::suggesting
