#include "src/cuts/batch/lanes.hpp"

#include <unistd.h>

#include <algorithm>
#include <limits>
#include <new>

#include "src/cuts/batch/job_queue.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/solvers/lp/pdhg.hpp"
#include "src/solvers/shrink/shrinking.hpp"
#include "tgc/error.hpp"
#include "tgc/memory.hpp"

namespace tgc {
namespace {

/// The most jobs that can want a lane from their start at one time: one for each chain.
int jobs_abreast(const PreparedGraph::State& state, std::span<const Job> jobs) {
  const batch::JobQueue queue(jobs);
  int chains = 0;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const auto* job = std::get_if<CutJob>(&jobs[index]);
    if (job == nullptr || queue.is_awaited(index)) continue;
    if (CutStrategy::always_iterates(state, job->options)) ++chains;
  }
  return chains;
}

/// Whether lanes would push out of the CPU's last cache what a single solve keeps there.
bool lanes_spoil_cache(const Graph& graph) {
  const Offset entries = 2 * graph.edges();
  const auto fits = [&](int lanes) {
    return 8 * entries + Pdhg::bytes(graph.nodes(), entries, lanes) <=
           sysconf(_SC_LEVEL3_CACHE_SIZE);
  };
  return fits(1) && !fits(8);
}

/// A GPU gains from any number of lanes up to a warp. A CPU fills its registers with the rows of a
/// single lane too, so only whole registers of lanes do better.
int paying_width(const PreparedGraph::State& state, int at_most) {
  if (!state.on_cpu()) return std::clamp(at_most, 1, widest_batch(true));
  if (lanes_spoil_cache(state.graph())) return 1;
  if (at_most >= widest_batch(false) && state.info().name == "avx512") return widest_batch(false);
  return at_most >= 8 ? 8 : 1;
}

}  // namespace

int widest_batch(bool gpu) { return gpu ? kSliceWidth : 16; }

int batch_width(const PreparedGraph& graph, std::span<const Job> jobs,
                const BatchOptions& options) {
  const int abreast = jobs_abreast(graph.state(), jobs);
  if (options.width > 0) return std::clamp(abreast, 1, options.width);
  int width = paying_width(graph.state(), abreast);
  if (width == 1) return 1;
  const DeviceKind kind = kind_of(graph.device());
  const AvailableMemory available = available_memory(kind);
  const GraphSize size = GraphSize::of(graph.graph());
  while (width > 1 && !available.holds(estimate_memory(size, BatchShape{width}, kind).most)) {
    width = paying_width(graph.state(), width - 1);
  }
  return width;
}

std::unique_ptr<Pdhg> make_lanes(const PreparedGraph& graph, std::span<const Job> jobs,
                                 const BatchOptions& options) {
  int width = batch_width(graph, jobs, options);
  const DeviceGraph& layout = graph.state().layout();
  if (layout.entries() > std::numeric_limits<Node>::max()) width = 1;
  // Another process may have taken the memory since.
  for (; width > 1 && options.width == 0; width = paying_width(graph.state(), width / 2)) {
    try {
      return std::make_unique<Pdhg>(layout, width);
    } catch (const ResourceError&) {
      continue;
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
  return std::make_unique<Pdhg>(layout, width);
}

Footprints batch_footprints(const GraphSize& size, int width) {
  const Footprints lanes = Pdhg::footprints(size, width);
  // Each lane's job holds its costs and a warm start, and so may the one that max-flow is given.
  const Footprint inputs = on_host(size, 12 * (width + 1.0), 8 * (width + 1.0));
  const Footprint shrinking = Pdhg::iterate_footprint(size) + Shrinking::footprint(size);
  return {lanes.least, lanes.most + inputs + shrinking + held_by_cuts(size) +
                           CutSearch::footprint(size, true, true)};
}

}  // namespace tgc
