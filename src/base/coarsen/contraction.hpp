// Contraction on a device: a coarser graph, with a row for each aggregate of rows.
#pragma once

#include <optional>

#include "kernels/ops/multigrid.hpp"
#include "src/base/graph/derived_graph.hpp"

namespace tgc {

struct Aggregates {
  /// `root` has a number below the count of rows for each row, or -1 to leave the row out. `leads`
  /// has a 1 at each number that is in use.
  Aggregates(Device& device, Buffer<Node> root, Buffer<Offset> leads);

  [[nodiscard]] Members members() const {
    const View<const Node> all = starts;
    return {all.part(0, count), all.part(1, count), rows};
  }

  Offset count = 0;
  Buffer<Node> of_row;
  Buffer<Node> starts;  ///< Of each aggregate in `rows`, and one past the last.
  Buffer<Node> rows;
};

/// A graph whose rows are aggregates of the rows of the one before it, and whose weights are sums.
struct CoarseLevel {
  DerivedGraph graph;
  Buffer<Node> coarse_row;  ///< For each finer row; -1 for one that is left out.
  Buffer<Node> first_member, members_end, member_rows;

  [[nodiscard]] Members members() const { return {first_member, members_end, member_rows}; }

  /// For each row, the sum of its members' values. With no values, their number.
  [[nodiscard]] Buffer<float> sum(View<const float> values) const;
};

/// For small aggregates with few neighbours. Nothing if their tables would need more than
/// `most_slots`.
std::optional<CoarseLevel> contract_if_sparse(const DeviceRows& graph, Aggregates aggregates,
                                              double most_slots);

struct Quotient {
  DerivedGraph graph;
  Buffer<Node> coarse_row;  ///< For each finer row; -1 for one that is left out.
};

/// For parts of any size, numbered as the roots of Aggregates are. Threads share a large part in
/// runs of at least `least_run` entries.
Quotient contract_parts(const DeviceRows& graph, Buffer<Node> parts, Offset least_run = 1 << 15);

}  // namespace tgc
