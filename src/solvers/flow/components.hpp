// Max-flow on a network that is already in whole units, with its components in parallel.
#pragma once

#include "kernels/device/host_array.hpp"
#include "src/base/run/watch.hpp"
#include "src/solvers/flow/scaling.hpp"

namespace tgc::flow {

/// Compressed rows, in which each edge is two arcs whose flows are exact negatives.
struct WholeProblem {
  HostArray<Offset> starts;
  HostArray<Node> keys;  ///< Each row is sorted by the keys of its heads.
  HostArray<Node> heads;
  HostArray<Amount> capacities;
  HostArray<Amount> flows;
  HostArray<Amount> excesses;
  HostArray<Node> sides;  ///< The sign counts. Every arc from side 1 to side -1 is full.
};

/// The most memory that a problem and its solve take, for each node or arc.
inline constexpr double kComponentBytes = 160;

/// Makes the flow maximal, with side 1 the smallest optimal positive set. Returns false if the
/// watch stopped it, and unfinished components are then as they were.
bool solve_components(WholeProblem& problem, const Watch& watch);

}  // namespace tgc::flow
