// The one-class cuts around seeds: personalised PageRank from the seed, the best sweep cut under
// the cap, and minimum cuts that improve it.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "src/cluster/per_node/local_cut.hpp"
#include "src/cluster/per_node/pagerank_push.hpp"
#include "src/solvers/linear/laplacian_solver.hpp"
#include "tgc/all_nodes.hpp"

namespace tgc::all_nodes {

/// What the options and the graph have decided.
struct Settings {
  SeedCuts cuts;  ///< Never kAuto or kNone.
  double balance = 0;
  Node cap = 0;        ///< At least 1 if there is a seed.
  Node quorum = 0;     ///< The support at which a set's other nodes are skipped; 0 for never.
  bool small = false;  ///< See kMostEdgesSolvedWhole.
};

/// A seed's region does not depend on the other seeds, the device or the number of threads.
class SeedSolver {
 public:
  /// All must outlive it.
  SeedSolver(const PreparedGraph& graph, std::span<const double> degrees, const Settings& settings,
             const Watch& watch);

  /// The most that it takes beside the regions. `diffusion` is the linear solver's part.
  [[nodiscard]] static Footprint footprint(const GraphSize& size, const AllNodesShape& shape,
                                           double cap, const Footprint& diffusion, bool gpu);

  /// A region for each seed, which must have an edge. They mean nothing if the watch has stopped.
  std::vector<Region> solve(std::span<const Node> seeds);

 private:
  /// What one thread needs.
  struct Worker {
    RegionSearch search;
    std::optional<LocalCut> cut{};
    std::optional<PageRankPush> push{};
  };

  /// Calls `job` with each index below `count`, over all threads, until the watch stops.
  void in_parallel(std::size_t count, const std::function<void(Worker&, std::size_t)>& job);
  Worker& worker(int thread);
  [[nodiscard]] Control silent_control() const;

  Region sweep_locally(Worker& with, Node seed) const;
  void sweep_as_lanes(std::span<const Node> seeds, std::span<Region> regions);
  void refine_locally(Worker& with, Node seed, Region& region) const;
  void refine_as_lanes(std::span<const Node> seeds, std::span<Region> regions);
  std::vector<Region> solve_whole(std::span<const Node> seeds);
  Region cut_literally(Node seed);

  const PreparedGraph& prepared_;
  std::span<const double> degrees_;
  const Settings& settings_;
  const Watch& watch_;
  Components components_;
  std::optional<LaplacianSolver> diffusion_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace tgc::all_nodes
