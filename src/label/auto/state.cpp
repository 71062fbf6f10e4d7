#include "src/label/auto/state.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "src/base/coarsen/breadth_first.hpp"
#include "src/label/enclosed.hpp"
#include "tgc/error.hpp"

namespace tgc {

static_assert(kMaxClasses <= 1 << Arrival::kLabelBits);
static_assert(kMostListedClasses == AutoState::kMostLanes);

AutoState::AutoState(const LabelRequest& request)
    : parameters(request.parameters),
      watch(request.watch),
      classes(request.classes),
      lanes(std::min(classes, kMostLanes)),
      graph(request.prepared.state().layout().view()) {
  const DeviceGraph& layout = request.prepared.state().layout();
  const std::vector<Node> given_counts = count_classes(request.given, classes);
  most_given = std::ranges::max(given_counts);
  list_given(layout, request.given, given_counts);
  find_components(layout, request);
  const std::vector<Offset> counts = count_labels(labels);
  reached = static_cast<Node>(std::accumulate(counts.begin(), counts.end(), Offset{0}));
  result.sizes = request.sizes_for({reached, given_counts});
  if (components == 0) return;
  measure_components(layout);
  fill_slots();
  follow_nearest();
}

/// Uploads the given rows by class, and then by node.
void AutoState::list_given(const DeviceGraph& layout, std::span<const std::int32_t> of_node,
                           std::span<const Node> counts) {
  std::vector<Node> next(classes);
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), 0);
  given_rows = Buffer<Node>(device(), next.back() + counts.back());
  given_rows.write([&](std::span<Node> list) {
    for (Node node = 0; node < std::ssize(of_node); ++node) {
      if (of_node[node] != kUnlabelled) list[next[of_node[node]]++] = layout.row_of(node);
    }
  });
}

void AutoState::find_components(const DeviceGraph& layout, const LabelRequest& request) {
  EnclosedRows found(layout, request.given);
  given = std::move(found.given);
  fixed = std::move(found.enclosed);
  component = std::move(found.component);
  // Sizes may need any row that is not given.
  if (request.sized) fixed.copy_from(given);
  labels = Buffer<Node>(device(), rows());
  Buffer<Node> lowest = zeros<Node>(device(), rows());
  Buffer<Node> highest = zeros<Node>(device(), rows());
  Buffer<Offset> marks = zeros<Offset>(device(), rows() + 1);
  backing = Buffer<Node>(device(), rows());
  // The marks first serve as the counts.
  run_all(device(), {each(rows(), SpanComponents{given, component, {lowest, highest}}, 1),
                     each(given_rows.size(), CountGiven{given_rows, component, marks}, 2),
                     each(rows(), FindBacking{component, {lowest, highest}, marks, backing}, 4)});
  marks.zero();
  run_each(device(), rows(), MarkContested{component, {lowest, highest}, fixed, labels, marks}, 4);
  components = scan(device(), marks);
  if (slots() > std::numeric_limits<Node>::max()) {
    throw ResourceError("too many components hold labels of several classes; label them in parts");
  }
  run_each(device(), rows(), NumberContested{marks, component}, 2);
}

void AutoState::measure_components(const DeviceGraph& layout) {
  squeezed_weights_ = layout.squeezed_weights();
  if (squeezed_weights_.size() > 0) {
    graph.rows.weights = squeezed_weights_;
    squeezed_degree_ = Buffer<float>(device(), rows());
    run_all(device(), {{SumWeights{squeezed_degree_}, graph.rows}});
    graph.degree = squeezed_degree_;
  }
  Buffer<Offset> top_degree = zeros<Offset>(device(), components);
  run_each(device(), rows(), PeakGroups<float>{component, 1, graph.degree, {top_degree}}, 2);
  nodes = sum_groups<float>(device(), components, {component});
  const Buffer<double> volume = sum_groups<float>(
      device(), components, {.group = component, .values = graph.degree, .unit = {top_degree}});
  mean_degree = Buffer<double>(device(), components);
  units = Buffer<float>(device(), components);
  mass = Buffer<float>(device(), rows());
  run_all(device(), {each(components, SetUnits{nodes, volume, {top_degree}, mean_degree, units}),
                     each(rows(), WeighRows{component, units, graph.degree, mass}, 2)});
}

void AutoState::fill_slots() {
  const Offset count = given_rows.size();
  slot_class = progression(device(), slots(), -1, 0);
  Buffer<std::uint32_t> keys(device(), count);
  run_each(device(), count, KeySlots{given_rows, given, component, lanes, keys, slot_class});
  device().sort_by_key(keys, given_rows);
  given_rank = Buffer<Node>(device(), count);
  given_peers = Buffer<Node>(device(), count);
  slot_classes = zeros<Offset>(device(), slots());
  run_each(device(), count,
           RankGiven{given_rows, given, keys, given_rank, given_peers, slot_classes});
}

void AutoState::follow_nearest() {
  BreadthFirstSearch search(graph, given);
  if (!search.spread(BreadthFirstSearch::kShortHops, watch)) {
    hierarchy = make_hierarchy(graph, watch);
    search.finish(hierarchy, watch);
  }
  remotest = zeros<Offset>(device(), components);
  run_each(device(), rows(), FollowNearest{view(), search.arrivals(), labels, {remotest}}, 4);
}

void AutoState::merge_components(const DeviceGraph& layout) {
  run_each(device(), rows(), MergeComponents{labels, component}, 2);
  components = 1;
  fixed.copy_from(given);
  slot_class = progression(device(), lanes, 0, 1);
  measure_components(layout);
}

bool AutoState::sizes_are_tight() const {
  double least = 0;
  for (const SizeBounds& size : result.sizes) least += size.low + 1;
  return !result.sizes.empty() && least >= parameters.tight_share * reached;
}

Buffer<float> AutoState::inverse_spread(const ScoreMatrix& scores) {
  const Buffer<double> squares =
      sum_groups<float>(device(), components,
                        {.group = component, .lanes = lanes, .values = scores, .squared = true});
  Buffer<float> inverse(device(), components);
  run_each(device(), components, InvertSpread{view(), nodes, squares, inverse});
  return inverse;
}

std::vector<Offset> AutoState::count_labels(View<const Node> of_rows) const {
  Buffer<Offset> counts = zeros<Offset>(device(), classes);
  run_each(device(), rows() / CountGroups::kRun, CountGroups{of_rows, counts});
  return counts.download();
}

}  // namespace tgc
