// A cut's residual network on a device. kernels/items/residual.hpp explains its arrays and terms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/device/buffer.hpp"
#include "src/base/graph/device_graph.hpp"
#include "src/solvers/flow/components.hpp"
#include "src/solvers/flow/scaling.hpp"
#include "src/solvers/lp/cut_iterate.hpp"

namespace tgc {

struct Residual;
struct ItemShares;

class ResidualNetwork {
 public:
  /// A node for each row of the layout. It needs a `load` before anything else.
  ResidualNetwork(const DeviceGraph& layout, const flow::Scaling& scaling,
                  std::span<const double> costs);

  /// What one of a whole graph takes.
  [[nodiscard]] static Footprint footprint(const GraphSize& size);

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] Offset nodes() const { return level_.size(); }
  [[nodiscard]] Offset arcs() const { return flow_.size(); }
  /// The work of one visit to every node and arc.
  [[nodiscard]] Offset size() const { return nodes() + arcs(); }
  [[nodiscard]] Residual view();
  [[nodiscard]] ItemShares shares() const;

  /// Takes its sides and flows from an iterate over `rows`, whose entries are this network's arcs.
  /// `node_of_row` is empty if the rows are the nodes.
  void load(const Rows& rows, View<const Node> node_of_row, const CutIterate& iterate);

  /// Puts every open node on one side.
  void turn_open_nodes(int side);

  /// The network of the open nodes, and the way back for its sides and flows.
  [[nodiscard]] ResidualNetwork remainder();
  void lift(ResidualNetwork& remainder);

  /// A copy for the host's max-flow, and the way back for its result.
  [[nodiscard]] flow::WholeProblem download() const;
  void upload(const flow::WholeProblem& solved);

  /// For one that was made from a layout: the sides by node, and the flows in edge order.
  [[nodiscard]] std::vector<std::int8_t> labels(const DeviceGraph& layout) const;
  [[nodiscard]] std::vector<double> flows(const DeviceGraph& layout,
                                          const flow::Scaling& scaling) const;

 private:
  ResidualNetwork(Device& device, Offset nodes, Offset arcs, Offset capacities);

  Device* device_;
  bool on_cpu_;
  Buffer<Offset> start_;
  Buffer<Node> key_, head_, level_;
  Buffer<Amount> capacity_, flow_, cost_, excess_;
  Buffer<std::uint8_t> tight_;
  Buffer<Node> origin_;  ///< For a remainder's nodes, their numbers in the network before it.
};

}  // namespace tgc
