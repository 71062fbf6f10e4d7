// The kernels that choose nodes to label: they draw weighted samples of the rows, and prepare and
// read the *probes*, which are random fields that walks have smoothed. Probes come in groups of 16.
#pragma once

#include "kernels/body/mix.hpp"
#include "kernels/items/entries.hpp"
#include "kernels/items/numbers.hpp"
#include "kernels/ops/tall.hpp"

namespace tgc {

/// A row's neighbours. One without any counts as half, so that it keeps a chance in a draw.
template <class M>
TGC_PORTABLE float count_neighbours(M m, const Rows& rows, Offset row) {
  const EntryRange range = whole_row(m, rows, row);
  Offset count = range.length();
  while (count > 0 && m.load(rows.neighbours, range.first + (count - 1) * range.stride) == row) {
    --count;
  }
  return count > 0 ? static_cast<float>(count) : 0.5F;
}

/// Over rows: each one's weights in the two draws.
struct WeighDraws {
  Rows rows;
  View<const Node> root;     ///< Of each row's component.
  View<const Offset> sizes;  ///< At each root. Empty if all components count alike.
  View<float> importance;
  View<float> neighbours;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Offset size = sizes.size == 0 ? 1 : m.load(sizes, m.load(root, row));
    m.store(importance, row, std::sqrt(static_cast<float>(size)));
    m.store(neighbours, row, count_neighbours(m, rows, row));
  }
};

/// Over rows: a uniform number over the row's weight, as the bits of a float. The least keys are a
/// priority sample (Duffield, Lund and Thorup, 2007).
struct KeyDraw {
  View<const Node> node;  ///< Negative for a row that takes no part, and comes last.
  View<const float> weights;
  std::uint64_t salt;
  View<std::uint32_t> keys;
  View<Node> order;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(node, row);
    const std::uint64_t bits = mixed(salt + kGoldenStep * static_cast<std::uint64_t>(own));
    const float uniform = static_cast<float>((bits >> 11U) + 1) * 0x1p-53F;
    m.store(keys, row,
            own < 0 ? ~0U : std::bit_cast<std::uint32_t>(uniform / m.load(weights, row)));
    m.store(order, row, static_cast<Node>(row));
  }
};

/// target[item] = source[listed[item]]
struct GatherValues {
  View<const float> source;
  View<const Node> listed;
  View<float> target;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    m.store(target, item, m.load(source, m.load(listed, item)));
  }
};

/// Over the listed rows: marks the roots of their components.
struct MarkListedRoots {
  View<const Node> listed;
  View<const Node> root;
  View<Offset> marks;  ///< Starts at 0.

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    m.raise(marks, m.load(root, m.load(listed, item)), 1);
  }
};

/// Over rows: makes each component's root the seed of a search.
struct SeedRoots {
  View<Node> root;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    m.store(root, row, m.load(root, row) == row ? 0 : -1);
  }
};

/// Over rows: the degree over the greatest in its component, which keeps sums in their range.
struct ScaleDegrees {
  View<const Node> component;
  View<const float> degree;
  Maxima peaks;
  View<float> weights;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Node own = m.load(component, row);
    const double peak = own < 0 ? 0 : peaks.at(m, own);
    m.store(weights, row, peak > 0 ? static_cast<float>(m.load(degree, row) / peak) : 1.0F);
  }
};

/// Over the rows of a level: takes a group of probes from the next coarser level. Where that has
/// nothing to tell, they start as noise.
struct StartProbes {
  Rows rows;
  std::uint64_t salt;
  View<float> probes;
  View<const Node> coarse_row{};  ///< These three are empty on the first level.
  View<const float> coarse_degree{};
  View<const float> coarse_probes{};

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Offset above = coarse_row.size == 0 ? -1 : m.load(coarse_row, row);
    if (above >= 0 && m.load(coarse_degree, above) > 0) {
      for (int lane = 0; lane < kGroupLanes; ++lane) {
        m.store(probes, row * kGroupLanes + lane,
                m.load(coarse_probes, above * kGroupLanes + lane));
      }
      return;
    }
    const std::uint64_t signs = mixed(salt + kGoldenStep * static_cast<std::uint64_t>(row));
    const float size = 1 / std::sqrt(count_neighbours(m, rows, row));
    for (int lane = 0; lane < kGroupLanes; ++lane) {
      m.store(probes, row * kGroupLanes + lane,
              size * (static_cast<float>(signs >> lane & 1U) - 0.5F));
    }
  }
};

/// Over rows: takes its component's mean away from each probe.
struct CentreProbes {
  View<const Node> component;
  View<const double> sums;  ///< Of each component and lane.
  View<const double> volumes;
  View<float> probes;

  template <class M>
  TGC_PORTABLE void run(M m, Offset row) const {
    const Offset own = m.load(component, row);
    if (own < 0) return;
    const double inverse = 1 / m.load(volumes, own);
    for (int lane = 0; lane < kGroupLanes; ++lane) {
      const double mean = inverse * m.load(sums, own * kGroupLanes + lane);
      const Offset place = row * kGroupLanes + lane;
      m.store(probes, place, static_cast<float>(m.load(probes, place) - mean));
    }
  }
};

/// Over the listed rows: copies their probes into one group of a wider matrix.
struct GatherProbes {
  View<const float> probes;
  View<const Node> listed;
  int group;
  View<float> target;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset row = m.load(listed, item);
    for (int lane = 0; lane < kGroupLanes; ++lane) {
      m.store(target, (item * kMostGroups + group) * kGroupLanes + lane,
              m.load(probes, row * kGroupLanes + lane));
    }
  }
};

}  // namespace tgc
