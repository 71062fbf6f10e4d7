#include "bench/unfused/problem.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

#include "tgc/error.hpp"

namespace tgc::unfused {
namespace {

/// The graph's rows in the layout's order, each ascending. It has no values.
HostMatrix renumbered_rows(const DeviceGraph& layout) {
  const Graph& graph = layout.graph();
  const auto offsets = graph.offsets();
  HostMatrix rows{std::vector<std::int32_t>(layout.rows().count + 1),
                  std::vector<std::int32_t>(2 * graph.edges()),
                  {}};
  for (Node node = 0; node < graph.nodes(); ++node) {
    rows.starts[layout.row_of(node) + 1] = static_cast<Node>(offsets[node + 1] - offsets[node]);
  }
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
#pragma omp parallel for schedule(dynamic, 4096)
  for (Node node = 0; node < graph.nodes(); ++node) {
    const auto others =
        graph.neighbours().subspan(offsets[node], offsets[node + 1] - offsets[node]);
    const auto first = rows.columns.begin() + rows.starts[layout.row_of(node)];
    std::sort(first, std::transform(others.begin(), others.end(), first,
                                    [&](Node other) { return layout.row_of(other); }));
  }
  return rows;
}

void build_matrices(const HostMatrix& rows, HostMatrix& incidence, HostMatrix& transpose) {
  const auto count = static_cast<Node>(rows.starts.size() - 1);
  const auto entries = rows.columns.size();
  const auto entries_beyond = [&](Node row, Node other) {
    const auto end = rows.columns.begin() + rows.starts[row + 1];
    return static_cast<Node>(end -
                             std::upper_bound(rows.columns.begin() + rows.starts[row], end, other));
  };
  std::vector<Node> edges_through(count);
  for (Node row = 0, edges = 0; row < count; ++row) {
    edges += entries_beyond(row, row);
    edges_through[row] = edges;
  }

  incidence = {std::vector<Node>(entries / 2 + 1), std::vector<Node>(entries),
               std::vector<float>(entries)};
  transpose = {rows.starts, std::vector<Node>(entries), std::vector<float>(entries)};
#pragma omp parallel for schedule(dynamic, 4096)
  for (Node row = 0; row < count; ++row) {
    for (Node entry = rows.starts[row]; entry < rows.starts[row + 1]; ++entry) {
      const Node other = rows.columns[entry];
      const Node low = std::min(row, other);
      const Node edge = edges_through[low] - 1 - entries_beyond(low, std::max(row, other));
      const Node place = 2 * edge + (row == low ? 0 : 1);
      transpose.columns[entry] = edge;
      incidence.columns[place] = row;
      transpose.values[entry] = incidence.values[place] = row == low ? 1 : -1;
      if (row == low) incidence.starts[edge + 1] = place + 2;
    }
  }
}

}  // namespace

Problem::Problem(const DeviceGraph& layout, const LaneProblem& cut)
    : pull(layout.rows().count), inverse_degree(pull.size()), start(pull.size()) {
  const Graph& graph = layout.graph();
  if (2 * graph.edges() > std::numeric_limits<std::int32_t>::max()) {
    throw UsageError("the peer's 32-bit offsets cannot count so many edges");
  }
  build_matrices(renumbered_rows(layout), incidence, transpose);
#pragma omp parallel for
  for (Node node = 0; node < graph.nodes(); ++node) {
    const Node row = layout.row_of(node);
    const double degree = graph.degree(node);
    // A labelled node with no edge takes its side at once.
    pull[row] = static_cast<float>(cut.costs[node] / (degree > 0 ? cut.mu * degree : 1e-6));
    inverse_degree[row] = degree > 0 ? static_cast<float>(1 / degree) : 0;
    start[row] = cut.values[node];
  }
}

Iterates reference_iterates(const Problem& problem, int steps) {
  std::vector<double> values(problem.start.begin(), problem.start.end());
  std::vector<double> fills(problem.edges());
  std::vector<double> stepped(values.size());
  std::vector<double> outflow(values.size());
  std::vector<double> reflected(values.size());
  for (int age = 0; age < steps; ++age) {
    const double keep = (age + 1.0) / (age + 2.0);
#pragma omp parallel for
    for (Offset node = 0; node < problem.nodes(); ++node) {
      const double slope = problem.pull[node] - outflow[node] * problem.inverse_degree[node];
      stepped[node] = std::clamp(values[node] + problem.primal_step * slope, -1.0, 1.0);
      reflected[node] = 2 * stepped[node] - values[node];
      values[node] = keep * reflected[node] + (1 - keep) * problem.start[node];
      outflow[node] = 0;
    }
#pragma omp parallel for
    for (Offset edge = 0; edge < problem.edges(); ++edge) {
      const Node low = problem.incidence.columns[2 * edge];
      const Node high = problem.incidence.columns[2 * edge + 1];
      const double moved = fills[edge] + problem.dual_step * (reflected[low] - reflected[high]);
      fills[edge] = keep * (2 * std::clamp(moved, -1.0, 1.0) - fills[edge]);
#pragma omp atomic
      outflow[low] += fills[edge];
#pragma omp atomic
      outflow[high] -= fills[edge];
    }
  }
  return {std::move(values), std::move(fills), std::move(stepped)};
}

}  // namespace tgc::unfused
