// A graph on the device whose rows stand for groups of nodes, and partitions of its rows.
#pragma once

#include <optional>

#include "kernels/items/parts.hpp"
#include "src/base/coarsen/contraction.hpp"
#include "src/base/graph/device_graph.hpp"
#include "src/base/graph/parts.hpp"
#include "src/cluster/sets/resolution.hpp"

namespace tgc::all_nodes {

/// For each row of a level, a number below the count of rows. A padding row has -1.
using Parts = Buffer<Node>;

/// A SpreadSum with its memory.
class Total {
 public:
  explicit Total(Device& device);

  [[nodiscard]] SpreadSum sum() { return {lines_}; }
  /// Returns it, and sets it back to 0.
  Offset take();

 private:
  Buffer<Offset> lines_;
};

class Level {
 public:
  /// The finest, with a row for each node. The layout must outlive it.
  explicit Level(const DeviceGraph& layout);
  /// A row for each part of a finer level. `coarse_row` is set for each of that level's rows.
  Level(const Level& finer, Parts parts, Buffer<Node>& coarse_row);

  [[nodiscard]] Device& device() const { return *graph.device; }
  [[nodiscard]] Offset count() const { return graph.count(); }
  /// About the array elements that a walk over one strip visits.
  [[nodiscard]] Offset strip_effort() const;

  /// Each row in a part of its own.
  [[nodiscard]] Parts alone() const;
  [[nodiscard]] Buffer<Offset> sum_by_part(View<const Node> parts, View<const Offset> values) const;
  /// The same for parts whose numbers are below `bound`.
  [[nodiscard]] Buffer<Offset> sum_by_part(View<const Node> parts, View<const Offset> values,
                                           Offset bound) const;
  /// The weight that leaves each part, in the unit of the volumes.
  [[nodiscard]] Buffer<Offset> cut_by_part(View<const Node> parts) const;
  [[nodiscard]] Mixing mixing(View<const Node> parts) const;
  /// The same from the parts' cuts and volumes.
  [[nodiscard]] Mixing mixing(View<const Offset> cuts, View<const Offset> volumes) const;
  /// The connected components of the parts, which may here have any numbers.
  [[nodiscard]] Parts components(View<const Node> parts) const;
  /// From the parts of the finer level's rows, which must agree within each row of this one.
  [[nodiscard]] Parts restricted(View<const Node> coarse_row, View<const Node> finer_parts) const;

  DeviceRows graph;
  Buffer<Offset> volume;  ///< Of each row: the degrees of its nodes.
  Buffer<Offset> nodes;
  VolumeUnit unit{1};
  Offset total_volume = 0;
  Offset linked = 0;  ///< The rows that have an edge.

 private:
  void count_linked();

  std::optional<DerivedGraph> contracted_;
  Buffer<float> squeezed_weights_, squeezed_degree_;
};

/// A level's graph without the edges between parts.
struct InnerGraph {
  InnerGraph(const Level& level, View<const Node> parts);

  Buffer<float> weights, degree;
  DeviceRows graph;
};

/// Closes the gaps between the parts' numbers, which are below `bound`. Returns how many there are.
Offset compact(Device& device, Offset bound, Parts& parts);

/// For each row of a finer level, the part of its coarser row.
Parts prolonged(Device& device, const Buffer<Node>& coarse_row, View<const Node> parts);

/// The way between the finest level's rows and the nodes.
Parts upload_parts(const DeviceGraph& layout, const Partition& parts);
Partition download_parts(const DeviceGraph& layout, const Parts& parts);

}  // namespace tgc::all_nodes
