// Fresh random columns for the eigensolvers, drawn on the device.
#pragma once

#include <cstdint>

#include "kernels/device/panels.hpp"
#include "src/base/graph/device_graph.hpp"

namespace tgc {

class RandomColumns {
 public:
  static constexpr unsigned kEveryLane = (1U << kPanelWidth) - 1;

  /// The layout must outlive it.
  RandomColumns(const DeviceGraph& layout, std::uint64_t seed);

  [[nodiscard]] static Footprint footprint(const GraphSize& size) {
    return {0, 4 * DeviceGraph::most_rows(size)};
  }

  /// Overwrites the lanes whose bits are set, each time with other numbers.
  void draw(View<double> panel, unsigned lanes = kEveryLane);

 private:
  Device& device_;
  Buffer<Node> node_of_row_;
  std::uint64_t seed_;
  std::uint64_t drawn_ = 0;
};

}  // namespace tgc
