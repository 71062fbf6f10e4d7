#include "src/cluster/spectral/criteria.hpp"

#include <limits>
#include <numeric>

namespace tgc {

PartCost::PartCost(const Graph& graph, Criterion criterion, double regularisation)
    : by_volume_(criterion == Criterion::kNormalizedCut), masses_(node_degrees(graph)) {
  mean_degree_ = std::accumulate(masses_.begin(), masses_.end(), 0.0) / graph.nodes();
  leak_ = regularisation * mean_degree_;
  for (double& node_mass : masses_) node_mass = mass({1, 0, node_mass});
}

double PartCost::total(std::span<const PartSums> parts) const {
  double sum = 0;
  for (const PartSums& part : parts) {
    if (part.nodes == 0) return std::numeric_limits<double>::infinity();
    sum += (*this)(part);
  }
  return sum;
}

double shortfall(std::span<const PartSums> parts, const PartCost& cost, Goal goal) {
  return goal == Goal::kLeastCost ? cost.total(parts) : -BlockFit(parts).value();
}

}  // namespace tgc
