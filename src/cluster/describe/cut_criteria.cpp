// The figures that every clustering method reports of its result.
#include <fmt/format.h>

#include <algorithm>

#include "src/cluster/describe/measured_parts.hpp"
#include "tgc/cluster.hpp"
#include "tgc/error.hpp"

namespace tgc {

CutCriteria cut_criteria(const Graph& graph, std::span<const std::int32_t> parts) {
  const MeasuredParts measured(graph, parts);
  if (measured.parts() > measured.clusters()) {
    throw InputError(fmt::format("node {} is in part -1, but parts are numbered from 0",
                                 std::ranges::find(parts, -1) - parts.begin()));
  }
  CutCriteria criteria{.modularity = measured.modularity()};
  for (const PartSums& part : measured.sums) {
    if (part.cut == 0) continue;
    criteria.cut += part.cut / 2 * measured.unit;
    criteria.ratio_cut += part.cut / part.nodes * measured.unit;
    criteria.normalized_cut += part.cut / part.volume;
  }
  return criteria;
}

}  // namespace tgc
