// Places nodes by 64 *probes*: random fields that steps of a lazy walk have smoothed. Two nodes get
// similar values if walks from them end in the same places.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/device/buffer.hpp"
#include "src/base/graph/device_rows.hpp"
#include "src/base/run/watch.hpp"

namespace tgc::suggesting {

/// Of some listed rows.
struct Probes {
  Node components = 0;          ///< Those that hold such a row.
  std::vector<Node> component;  ///< Of each.
  /// 64 for each, of which those that were not needed are 0. Weighted by degree, a probe has a mean
  /// of 0 over each whole component.
  std::vector<float> values;
};

/// `roots` is from `component_roots`. Throws Stopped.
Probes smooth_probes(const DeviceRows& graph, Buffer<Node> roots, const Buffer<Node>& listed,
                     std::uint64_t seed, const Watch& watch);

}  // namespace tgc::suggesting
