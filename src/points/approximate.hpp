// Approximate neighbours on any device, whose recall is measured against the exact search on a
// sample.
#pragma once

#include <optional>

#include "kernels/device/device.hpp"
#include "src/points/request.hpp"

namespace tgc::knn {

/// Whether the exact search would take seconds on that kind of device, and the approximate one
/// should be several times as fast. It goes by counts alone.
bool approximation_pays(const Device& device, const Request& request, double recall);

struct Approximation {
  NeighbourLists lists;
  double recall = 0;
};

/// Searches with more effort until the sample's recall is at least `recall`, which is under 1. It
/// returns nothing if no effort reaches that, or if the exact search would be faster and it need
/// not `persist`. It takes about `memory` bytes of the device at most, or what training the centres
/// needs if that is more. The result depends on neither the memory nor the device.
std::optional<Approximation> approximate_neighbours(Device& device, Offset memory,
                                                    const Request& request, double recall,
                                                    bool persist);

}  // namespace tgc::knn
