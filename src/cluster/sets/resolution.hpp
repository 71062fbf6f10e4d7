// The resolution of modularity that suits a partition.
#pragma once

#include <cmath>

namespace tgc::all_nodes {

/// The shares of the volume that leave the parts, and that would stay inside them by chance.
struct Mixing {
  double leaving = 0;
  double by_chance = 1;
};

/// The resolution at which modularity is the likelihood of a planted partition like this one, or 0
/// if there is none. From Newman, 2016, "Equivalence between modularity optimization and maximum
/// likelihood methods for community detection".
inline double fitted_resolution(const Mixing& mixing) {
  if (mixing.leaving <= 0 || mixing.by_chance >= 1) return 0;
  const double within = (1 - mixing.leaving) / mixing.by_chance;
  const double between = mixing.leaving / (1 - mixing.by_chance);
  return within > between ? (within - between) / std::log(within / between) : 0;
}

}  // namespace tgc::all_nodes
