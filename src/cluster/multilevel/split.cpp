#include "src/cluster/multilevel/split.hpp"

#include <utility>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {

Buffer<Node> find_structured(const Run& run, const Level& graph, Parts& parts) {
  // The rows of a coarser level, with their padding, may have served as the numbers.
  const Offset count = compact(graph.device(), graph.count() + Offset{2} * kSliceWidth, parts);
  return measure_firmness(run, graph, parts, count).structured;
}

Pyramid split_parts(const Run& run, const Level& graph, const Parts& parts, Buffer<Node> structured,
                    double resolution) {
  Device& device = graph.device();
  Parts start = graph.alone();
  if (structured.size() > 0) {
    const Parts last_rows = graph.restricted(parts, start);
    run_each(device, graph.count(), BreakUpParts{parts, structured, last_rows, start}, 4);
  }
  return {run, graph, std::move(start), resolution,
          Fences{copy_of(device, parts), graph.sum_by_part(parts, graph.volume),
                 std::move(structured)}};
}

}  // namespace tgc::all_nodes
