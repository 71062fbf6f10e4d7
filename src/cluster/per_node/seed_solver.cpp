#include "src/cluster/per_node/seed_solver.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "src/cluster/per_node/parameters.hpp"
#include "src/cuts/batch/lanes.hpp"
#include "src/cuts/constrained/constrained_cut.hpp"
#include "tgc/batch.hpp"

namespace tgc::all_nodes {
namespace {

constexpr std::size_t kSeedsAtOnce = LaplacianSolver::kWidestBatch;

double entries_of(const Graph& graph, std::span<const Node> nodes) {
  Offset entries = 0;
  for (const Node node : nodes) entries += graph.neighbours(node).size();
  return static_cast<double>(entries);
}

}  // namespace

SeedSolver::SeedSolver(const PreparedGraph& graph, std::span<const double> degrees,
                       const Settings& settings, const Watch& watch)
    : prepared_(graph),
      degrees_(degrees),
      settings_(settings),
      watch_(watch),
      workers_(threads()) {}

Footprint SeedSolver::footprint(const GraphSize& size, const AllNodesShape& shape, double cap,
                                const Footprint& diffusion, bool gpu) {
  if (shape.cuts == SeedCuts::kLiteral) {
    return on_host(size, 24) +
           constrained_cut_footprints(size, {.constrained = true, .flows = false}, gpu).most;
  }
  GraphSize near = size;
  near.nodes = static_cast<Node>(std::min<double>(size.nodes, cap * (size.most_neighbours + 1.0)));
  near.edges = std::min(size.edges, Offset{near.nodes} * size.most_neighbours / 2);
  // A sweep sorts the reached nodes, in a list that grows by doubling.
  const Footprint sweep = on_host(size, 48);
  const bool pushes = shape.cuts == SeedCuts::kAuto || shape.cuts == SeedCuts::kLocal;
  const Footprint cut =
      shape.cuts == SeedCuts::kLanes ? Footprint() : LocalCut::footprint(size, near);
  const Footprint worker = (pushes ? PageRankPush::footprint(size, size.nodes) : Footprint()) +
                           in_turn(sweep + on_host(size, 12), cut);
  const Footprint workers{worker.host * std::min(shape.threads, size.nodes)};
  if (shape.cuts == SeedCuts::kLocal) return workers;
  const bool as_lanes = shape.cuts == SeedCuts::kLanes;
  return workers + diffusion +
         (as_lanes ? batch_footprints(size, widest_batch(gpu)).most : DeviceGraph::footprint(size));
}

SeedSolver::Worker& SeedSolver::worker(int thread) {
  if (!workers_[thread]) {
    workers_[thread] =
        std::make_unique<Worker>(Worker{RegionSearch(prepared_, degrees_, settings_.cap)});
  }
  return *workers_[thread];
}

Control SeedSolver::silent_control() const {
  Control control = watch_.remaining();
  control.progress = nullptr;
  return control;
}

void SeedSolver::in_parallel(std::size_t count,
                             const std::function<void(Worker&, std::size_t)>& job) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(workers_.size())
  for (std::size_t index = 0; index < count; ++index) {
    try {
      if (!watch_.stopped()) job(worker(omp_get_thread_num()), index);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Spreads further and further, until the best region lies well within reach or fills the cap.
Region SeedSolver::sweep_locally(Worker& with, Node seed) const {
  const Graph& graph = prepared_.graph();
  PageRankPush& push = with.push ? *with.push : with.push.emplace(graph, degrees_);
  push.start(seed, kLocalAlpha);
  Pacer pacer(watch_);
  for (double reach = kFirstReach * std::max(entries_of(graph, {&seed, 1}), kLeastSeedEntries);;
       reach *= kReachGrowth) {
    push.spread(reach, pacer);
    if (pacer.stopped()) return {};
    std::vector<std::pair<double, Node>> others;
    for (const Node node : push.reached().subspan(1)) others.emplace_back(-push.value(node), node);
    Region region = with.search.sweep_by_key({&seed, 1}, std::move(others));
    const double margin = reach / entries_of(graph, region.nodes);
    const bool clear = margin >= kClearMargin && region.normalized_cut < kClearCut;
    const bool full = std::ssize(push.reached()) >= kMostCapsReached * settings_.cap;
    const bool spent = reach >= kExhaustedReach * entries_of(graph, push.reached());
    if (clear || full || spent || region.cut == 0 || watch_.stopped()) return region;
  }
}

void SeedSolver::sweep_as_lanes(std::span<const Node> seeds, std::span<Region> regions) {
  const Node nodes = prepared_.graph().nodes();
  const auto lanes = static_cast<int>(seeds.size());
  std::vector<double> values(Offset{nodes} * lanes);
  std::vector<double> factors(lanes);
  for (int lane = 0; lane < lanes; ++lane) {
    values[Offset{seeds[lane]} * lanes + lane] = degrees_[seeds[lane]];
    factors[lane] = 1 / kWholeAlphas[seeds[lane] % kWholeAlphas.size()] - 1;
  }
  diffusion_->solve({.shift = degrees_, .factors = factors, .multigrid = false}, values, lanes,
                    {.norm = kDiffusionTol, .row = 1});
  in_parallel(lanes, [&](Worker& with, std::size_t lane) {
    std::vector<std::pair<double, Node>> others;
    for (Node node = 0; node < nodes; ++node) {
      const double value = values[Offset{node} * lanes + lane];
      if (value > 0 && node != seeds[lane]) others.emplace_back(-value, node);
    }
    regions[lane] = with.search.sweep_by_key(seeds.subspan(lane, 1), std::move(others));
  });
}

void SeedSolver::refine_locally(Worker& with, Node seed, Region& region) const {
  LocalCut& cut = with.cut ? *with.cut : with.cut.emplace(prepared_.graph(), degrees_);
  Refining state = with.search.begin(std::move(region));
  Pacer pacer(watch_);
  while (!state.done && !watch_.stopped()) {
    with.search.advance(state, cut.solve(state, seed, pacer));
  }
  region = std::move(state.region);
}

/// Each batch holds the next cut of every region that is still improving.
void SeedSolver::refine_as_lanes(std::span<const Node> seeds, std::span<Region> regions) {
  RegionSearch& search = worker(0).search;
  std::vector<Refining> states;
  for (Region& region : regions) states.push_back(search.begin(std::move(region)));
  CutOptions options;
  options.solver = Solver::kPdlp;
  options.tol = kLaneGap;
  while (!watch_.stopped()) {
    std::vector<Job> jobs;
    std::vector<std::size_t> state_of_job;
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (states[index].done) continue;
      const auto input = [&, index] {
        return CutInput{search.problem(states[index], seeds.subspan(index, 1))};
      };
      jobs.emplace_back(CutJob{input, options});
      state_of_job.push_back(index);
    }
    if (jobs.empty()) break;
    const auto take = [&](JobOutcome outcome) {
      if (!outcome.cut) std::rethrow_exception(outcome.error);
      const std::size_t index = state_of_job[outcome.job];
      search.advance(states[index],
                     positive_nodes(std::move(outcome.cut->labels), seeds.subspan(index, 1)));
    };
    run_batch(prepared_, jobs, take, {.control = silent_control()});
  }
  for (std::size_t index = 0; index < states.size(); ++index) {
    regions[index] = std::move(states[index].region);
  }
}

Region SeedSolver::cut_literally(Node seed) {
  CutProblem problem{std::vector<double>(degrees_.size()), std::nullopt};
  problem.costs[seed] = 1;
  problem.constraints.balance = settings_.balance;
  CutOptions options;
  options.control = silent_control();
  std::vector<Node> positive = positive_nodes(cut(prepared_, problem, options).labels, {});
  if (!std::ranges::binary_search(positive, seed)) positive = {seed};
  return worker(0).search.measure(std::move(positive));
}

std::vector<Region> SeedSolver::solve_whole(std::span<const Node> seeds) {
  if (!diffusion_) {
    components_ = connected_components(prepared_.graph());
    diffusion_.emplace(prepared_.state(), components_, watch_);
  }
  std::vector<Region> regions(seeds.size());
  for (std::size_t first = 0; first < seeds.size() && !watch_.stopped(); first += kSeedsAtOnce) {
    const std::size_t count = std::min(kSeedsAtOnce, seeds.size() - first);
    sweep_as_lanes(seeds.subspan(first, count), std::span(regions).subspan(first, count));
  }
  if (settings_.cuts == SeedCuts::kLanes) {
    refine_as_lanes(seeds, regions);
  } else {
    in_parallel(seeds.size(), [&](Worker& with, std::size_t index) {
      refine_locally(with, seeds[index], regions[index]);
    });
  }
  return regions;
}

std::vector<Region> SeedSolver::solve(std::span<const Node> seeds) {
  std::vector<Region> regions(seeds.size());
  if (settings_.cuts == SeedCuts::kLiteral) {
    for (std::size_t index = 0; index < seeds.size() && !watch_.stopped(); ++index) {
      regions[index] = cut_literally(seeds[index]);
    }
    return regions;
  }
  if (settings_.cuts != SeedCuts::kLocal) {
    return seeds.empty() || watch_.stopped() ? regions : solve_whole(seeds);
  }
  in_parallel(seeds.size(), [&](Worker& with, std::size_t index) {
    regions[index] = sweep_locally(with, seeds[index]);
    refine_locally(with, seeds[index], regions[index]);
  });
  return regions;
}

}  // namespace tgc::all_nodes
