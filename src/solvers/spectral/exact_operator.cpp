#include "src/solvers/spectral/exact_operator.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/device/launch.hpp"

namespace tgc {
namespace {

Offset padded_for_maps(Offset values) {
  constexpr Offset kUnit = ExactOperator::kPaddedValues;
  return (values + kUnit - 1) / kUnit * kUnit;
}

}  // namespace

ExactOperator::ExactOperator(const DeviceGraph& layout, const LaplacianMatrix& matrix, Pacer& pacer)
    : layout_(layout),
      pacer_(pacer),
      entries_(layout.device(), padded_for_maps(layout.entries())),
      diagonal_(layout.device(), padded_for_maps(layout.rows().count)) {
  const Graph& graph = layout.graph();
  entries_.write([&](std::span<double> host) {
    std::ranges::fill(host, 0.0);
#pragma omp parallel for schedule(dynamic, 1024) if (graph.edges() > 50'000)
    for (Node node = 0; node < graph.nodes(); ++node) {
      auto [place, stride] = layout.place(node);
      for (const Neighbour other : graph.neighbours(node)) {
        host[place] = matrix.off_diagonal(node, other);
        place += stride;
      }
    }
  });
  diagonal_.write([&](std::span<double> host) {
    std::ranges::fill(host, 0.0);
    for (Node node = 0; node < graph.nodes(); ++node) {
      host[layout.row_of(node)] = matrix.diagonal(node);
    }
  });
  if (matrix.nullity() == 0) return;

  std::vector<Node> component(layout.rows().count, -1);
  std::vector<double> null_entry(layout.rows().count);
  for (Node node = 0; node < graph.nodes(); ++node) {
    component[layout.row_of(node)] = matrix.components().of_node[node];
    null_entry[layout.row_of(node)] = matrix.null_entries()[node];
  }
  const Node groups = (matrix.nullity() + kSliceWidth - 1) / kSliceWidth * kSliceWidth;
  const Grouping<double> components{component, null_entry, groups};
  onto_null_ = components.gather(layout.device(), true);
  for (double& entry : null_entry) entry = -entry;
  minus_null_ = components.spread(layout.device());
  null_parts_ = Buffer<double>(layout.device(), Offset{groups} * kPanelWidth);
}

Footprint ExactOperator::footprint(const GraphSize& size, double nullity) {
  const double rows = DeviceGraph::most_rows(size);
  const double entries = DeviceGraph::most_entries(size);
  // Each component is padded to a slice. The host's copies are gone before the basis is made.
  const double deflation = 24 * rows + 16 * kSliceWidth * nullity;
  return {0, with_plans(8 * entries) + 8 * (rows + 2 * kPaddedValues) + deflation,
          8 * (entries + kPaddedValues)};
}

Buffer<float> ExactOperator::in_floats(const Buffer<double>& values) const {
  Buffer<float> floats(layout_.device(), values.size());
  Rows rows;
  rows.count = static_cast<Node>(values.size() / kPanelWidth);
  run({{Narrow<float>{{}, {}, values, floats}, rows, kPanelWidth}});
  return floats;
}

void ExactOperator::run(const std::vector<Launch>& launches) const {
  const double work = Pacer::kVisit * (layout_.entries() + layout_.rows().count);
  // A plan of this work makes its own cost small, and still ends within a fraction of a second.
  constexpr double kPlanWork = 10 * Pacer::kStride;
  const auto together = static_cast<Offset>(kPlanWork / work) + 1;
  for (auto first = launches.begin(); first != launches.end();) {
    const auto last = first + std::min<Offset>(together, launches.end() - first);
    pacer_.spend(work * (last - first));
    layout_.device().plan({first, last})->run();
    first = last;
  }
}

void ExactOperator::multiply(Panels sources, Panels targets) {
  std::vector<Launch> launches;
  for (std::size_t panel = 0; panel < sources.size(); ++panel) {
    launches.push_back({ExactProduct{entries_, sources[panel], targets[panel], diagonal_},
                        layout_.rows(), kPanelWidth});
  }
  run(launches);
}

std::vector<double> ExactOperator::residuals(Panels sources, std::span<const double> values,
                                             Panels targets) {
  shifts_.resize(layout_.device(), std::ssize(values)).upload(values);
  Buffer<double>& squares = squares_.resize(layout_.device(), std::ssize(sources) * kPanelWidth);
  std::vector<Launch> launches;
  for (Offset panel = 0; panel < std::ssize(sources); ++panel) {
    const View<double> shift = shifts_.view().part(panel * kPanelWidth, kPanelWidth);
    launches.push_back({ExactProduct{entries_, sources[panel], targets[panel], diagonal_, shift},
                        layout_.rows(), kPanelWidth});
    launches.push_back({SumSquares{targets[panel]}, layout_.rows(), kPanelWidth,
                        squares.view().part(panel * kPanelWidth, kPanelWidth)});
  }
  run(launches);
  std::vector<double> lengths = squares.download();
  for (double& length : lengths) length = std::sqrt(length);
  return lengths;
}

void ExactOperator::deflate(Panels panels) {
  if (null_parts_.size() == 0) return;
  std::vector<Launch> launches;
  for (const View<double>& panel : panels) {
    launches.push_back(
        {ExactProduct{onto_null_.entries, panel, null_parts_}, onto_null_.rows, kPanelWidth});
    launches.push_back({ExactProduct{minus_null_.entries, null_parts_, panel, {}, {}, true},
                        minus_null_.rows, kPanelWidth});
  }
  run(launches);
}

}  // namespace tgc
