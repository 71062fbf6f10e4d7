// The levels of aggregation multigrid: ever coarser copies of a graph, made on its device.
#pragma once

#include <algorithm>
#include <vector>

#include "src/base/coarsen/contraction.hpp"
#include "src/base/run/watch.hpp"

namespace tgc {

using Hierarchy = std::vector<CoarseLevel>;

/// Levels down to one with no edges. It is empty where merging rows leaves most of the edges, as it
/// does on an expander, and when the watch stops it.
Hierarchy make_hierarchy(const DeviceRows& graph, const Watch& watch);

/// What the levels may hold together. A graph that would need more gets none.
struct HierarchySize {
  double rows = 0;
  double entries = 0;
  double slots = 0;  ///< Of the tables in which one level is gathered.
  double finest_rows = 0;

  static HierarchySize most_for(double graph_rows, double graph_entries, bool weighted);

  [[nodiscard]] double bytes() const { return 8 * finest_rows + 21 * rows + 8 * entries; }
  /// Beside those, while it is built or searched.
  [[nodiscard]] double building_bytes() const { return 24 * finest_rows + 24 * rows + 8 * slots; }
  /// A multigrid cycle visits its coarsest levels at most this often. Each visit is some dozens of
  /// tiny launches in a row, and more of those would keep a GPU waiting.
  [[nodiscard]] double most_visits() const { return std::min(1 + rows / 1000, 64.0); }
  /// The host's lists of those.
  [[nodiscard]] double plan_bytes() const { return rows > 0 ? 7e4 * most_visits() : 0; }
};

}  // namespace tgc
