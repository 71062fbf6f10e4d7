// How the solvers share a cut. Every choice follows from counts, never from clocks or threads.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "tgc/cut.hpp"

namespace tgc {

struct CutStrategy {
  static constexpr std::int64_t kUnlimited = std::numeric_limits<std::int64_t>::max();

  std::int64_t flow_trial = 0;  ///< Arc visits for max-flow before the iteration takes over.
  /// The iteration hands over to shrinking after so many steps, or at this gap.
  std::int64_t handover_steps = kUnlimited;
  double handover_gap = 0;
  double shrink_gap = 0;      ///< What shrinking must reach; 0 is exact.
  bool host_finishes = true;  ///< Whether a small remainder goes to max-flow on the host.
  /// The run stands in for max-flow, so it heeds neither the tolerance nor the limit on iterations.
  bool always_exact = false;

  static CutStrategy choose(PreparedGraph::State& state, std::span<const double> costs, double mu,
                            const CutOptions& options);

  /// Whether these options start with the iteration whatever the costs.
  static bool always_iterates(const PreparedGraph::State& state, const CutOptions& options);
};

}  // namespace tgc
