// Random columns for the eigensolver, drawn where they are used.
#pragma once

#include "kernels/body/mix.hpp"

namespace tgc {

/// Sets some lanes of an array to uniform numbers around 0. They depend on the node and not on its
/// row, and a row without a node gets zeros. An item is one lane of one row.
struct DrawColumns {
  View<const Node> node_of_row;
  std::uint64_t key;
  int lanes;
  unsigned chosen;  ///< A bit for each lane to set.
  View<double> target;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const auto lane = static_cast<unsigned>(item % lanes);
    if ((chosen >> lane & 1U) == 0) return;
    const Node node = m.load(node_of_row, item / lanes);
    const std::uint64_t place = static_cast<std::uint64_t>(node) * lanes + lane;
    const auto bits = static_cast<std::int64_t>(mixed(key + place * kGoldenStep));
    m.store(target, item, node < 0 ? 0 : static_cast<double>(bits) * 0x1p-64);
  }
};

}  // namespace tgc
