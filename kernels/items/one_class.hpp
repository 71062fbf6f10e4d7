// The one-class cuts of all clusters as one block-diagonal LP, on the edges within clusters.
#pragma once

#include "kernels/items/parts.hpp"

namespace tgc {

/// A row is rewarded for staying in its cluster by its volume times the cluster's conductance, and
/// pays for its edges to others.
struct PriceMembers {
  View<const Node> part;
  View<const Offset> volume;
  View<const Offset> part_volume;
  View<const Offset> part_cut;
  VolumeUnit unit;
  View<const float> degree;
  View<const float> inner_degree;
  View<double> costs;
  View<float> values;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(part, row);
    const Offset cut = own < 0 ? 0 : m.load(part_cut, own);
    m.store(values, row, 1);
    if (cut == 0) return m.store(costs, row, 0);
    const float conductance =
        static_cast<float>(cut) / static_cast<float>(m.load(part_volume, own));
    const float leaving = m.load(degree, row) - m.load(inner_degree, row);
    m.store(costs, row, conductance * unit.weight(m.load(volume, row)) - leaving);
  }
};

/// Gives the rows that a cluster's cut has left out a part of their own, -2 less the cluster.
struct MarkShed {
  View<const float> values;
  float threshold;
  View<Node> part;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(part, row);
    if (own >= 0 && m.load(values, row) <= threshold) m.store(part, row, -2 - own);
  }
};

}  // namespace tgc
