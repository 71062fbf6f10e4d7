// The exact solver of the two-class cut:
//
//   primal   min over q in {-1, 1}^n   -c'q + mu * sum over edges of w_ij |q_i - q_j|
//   dual     max over |f_ij| <= mu * w_ij   -sum over nodes of |c_i - net flow out of i|
//
// A node's *excess* is its cost less its net flow out, and a negative one is a *deficit*. Any flow
// in the box is a valid state, so a solve can start from the first-order method's flow, pause at
// any time, and hand its flow back. eibfs.hpp has the algorithm.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/base/run/host_cache.hpp"
#include "src/solvers/flow/eibfs.hpp"
#include "src/solvers/flow/scaling.hpp"
#include "tgc/graph.hpp"

namespace tgc {

/// Solves any number of problems on one graph, one at a time. Inputs and outputs use the graph's
/// own numbering, and flows are in edge order, from the lower node to the higher.
class MaxFlow final : public HostCache {
 public:
  /// `order` is empty, or a permutation of the nodes in which to lay out the arcs.
  MaxFlow(Graph graph, std::span<const Node> order);

  /// Starts a problem, which the other calls need. There is a finite cost for each node, and mu is
  /// finite and at least 0. `flows` is empty or any warm start; it is clipped into the box.
  void start(std::span<const double> costs, double mu, std::span<const double> flows = {});

  /// Continues for about `work` arc visits; true when optimal. Pauses do not change the result.
  bool run(std::int64_t work);

  /// +1 or -1 for each node. When optimal, the smallest optimal positive set, whatever the order
  /// and the warm start. Before that, the side whose search holds the node.
  [[nodiscard]] std::vector<std::int8_t> labels() const;

  /// At any time |f| <= mu * w holds exactly in double.
  [[nodiscard]] std::vector<double> flows() const;

  /// The bound that `flows()` proves, to rounding. One pass over the nodes.
  [[nodiscard]] double lower_bound() const;

  /// Arc visits since `start`.
  [[nodiscard]] std::int64_t work() const { return forests_.work(); }

  /// The memory held, the graph aside.
  [[nodiscard]] std::int64_t bytes() const override { return forests_.bytes(); }

  /// What any problem takes, results aside. Without `reordered` it must be given no order.
  [[nodiscard]] static Footprints footprints(const GraphSize& size, bool reordered = true);

 private:
  flow::Forests forests_;
  flow::Scaling scaling_;
  double clamped_cost_ = 0;  ///< Overflow that no flow can remove, and that the excesses omit.
};

}  // namespace tgc
