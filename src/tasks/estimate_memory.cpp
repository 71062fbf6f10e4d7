// Puts each job's estimate together from what its solvers state. Tests hold it to the heap.
#include <fmt/format.h>

#include <algorithm>

#include "src/cluster/footprint.hpp"
#include "src/cuts/batch/lanes.hpp"
#include "src/cuts/bounds/error_bounds.hpp"
#include "src/cuts/constrained/constrained_cut.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/label/footprint.hpp"
#include "src/label/suggest/footprint.hpp"
#include "src/solvers/linear/laplacian_solver.hpp"
#include "src/solvers/spectral/memory.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

void check_counts(std::initializer_list<Offset> counts) {
  if (const Offset least = std::min(counts); least < 0) {
    throw UsageError(fmt::format("a count must be at least 0, not {}", least));
  }
}

class MemoryModel {
 public:
  MemoryModel(const GraphSize& graph, bool gpu) : graph_(graph), gpu_(gpu) {
    check_counts({graph.nodes, graph.edges, graph.most_neighbours, graph.hubs});
  }

  Footprints operator()(const CutShape& job) const {
    check_counts({job.row_entries, job.rows});
    return job.constrained ? constrained_cut_footprints(graph_, job, gpu_)
                           : search_cut_footprints(graph_, job.solver, job.flows, gpu_);
  }

  Footprints operator()(const LabelShape& job) const {
    check_counts({job.classes, job.eigenvectors, job.components, job.given, job.most_given});
    return label_footprints(graph_, job, gpu_);
  }

  Footprints operator()(const ExpandShape& /*job*/) const { return expand_footprints(graph_); }

  Footprints operator()(const ExplainShape& job) const {
    if (!job.labelling) return explain_footprints(graph_, {}, false);
    return explain_footprints(graph_, (*this)(*job.labelling), job.labelling->feature_columns > 0);
  }

  Footprints operator()(const SuggestShape& job) const {
    check_counts({job.count, job.given, job.feature_columns, job.feature_numbers});
    return suggest_footprints(graph_, job);
  }

  Footprints operator()(const SpectrumShape& job) const {
    check_counts({job.count, job.components});
    const int count = std::min(job.count, graph_.nodes);
    const int wanted = std::max(count - job.components, 0);
    return spectrum_footprints(graph_, count, wanted, solves_densely(graph_.nodes, wanted), gpu_);
  }

  Footprints operator()(const ClusterShape& job) const {
    check_counts({job.clusters, job.components});
    return cluster_footprints(graph_, job, gpu_);
  }

  Footprints operator()(const AllNodesShape& job) const {
    check_counts({job.threads});
    const Footprint diffusion =
        LaplacianSolver::footprint_with_columns(graph_, LaplacianSolver::kWidestBatch);
    return all_nodes_footprints(graph_, job, diffusion, gpu_);
  }

  Footprints operator()(const BoundShape& job) const {
    check_counts({job.max_eigenvalues, job.labelled});
    return job.capacity ? capacity_footprints(graph_) : bound_footprints(graph_, job, gpu_);
  }

  Footprints operator()(const BatchShape& job) const {
    check_counts({job.width});
    return batch_footprints(graph_, job.width);
  }

 private:
  GraphSize graph_;
  bool gpu_;
};

}  // namespace

MemoryEstimate place(const Footprints& job, bool gpu) {
  constexpr double kSmallArrays = 0x1p18;
  const auto on_machine = [&](const Footprint& bytes) {
    return gpu ? Bytes{bytes.host + bytes.staged, bytes.device} : Bytes{bytes.joint(), 0};
  };
  // The host buffers through which every transfer to a GPU goes.
  constexpr double kPinned = 0x1p25;
  const Footprint fixed{kSmallArrays + (gpu ? kPinned : 0), kSmallArrays};
  return {on_machine(job.least), on_machine(job.most + fixed)};
}

MemoryEstimate estimate_memory(const GraphSize& graph, const JobShape& job, DeviceKind device) {
  if (device == DeviceKind::kAuto) throw UsageError("an estimate is for the CPU or for CUDA");
  const bool gpu = device == DeviceKind::kCuda;
  return place(std::visit(MemoryModel(graph, gpu), job), gpu);
}

GraphSize GraphSize::of(const Graph& graph) {
  GraphSize size{graph.nodes(), graph.edges(), !graph.weights().empty(), 0, 0};
  for (Node node = 0; node < graph.nodes(); ++node) {
    const Node neighbours = graph.neighbours(node).size();
    size.most_neighbours = std::max(size.most_neighbours, neighbours);
    size.hubs += neighbours > kLongestShortRow ? 1 : 0;
  }
  return size;
}

CutShape CutShape::of(const CutProblem& problem, const CutOptions& options) {
  const Constraints& constraints = problem.constraints;
  CutShape shape{options.solver, constraints.any(),
                 constraints.margin || !constraints.rows.empty()};
  shape.rows = std::ssize(constraints.rows);
  shape.flows = options.flows;
  shape.limits_edges = constraints.limit_edges();
  for (const LinearRow& row : constraints.rows) shape.row_entries += std::ssize(row.nodes);
  return shape;
}

}  // namespace tgc
