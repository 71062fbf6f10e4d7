// Where the first-order method stands, on its device.
#pragma once

#include "kernels/device/buffer.hpp"

namespace tgc {

struct CutIterate {
  /// Each entry's flow over its capacity, which may lie outside [-1, 1]. Empty for no flow.
  Buffer<float> fills;
  Buffer<float> values;  ///< The best labelling is the rows whose value is above the threshold.
  float threshold = 0;
  double gap = 1;  ///< At the last check.
};

}  // namespace tgc
