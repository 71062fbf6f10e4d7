// A graph laid out in slices on a device, and the way between its rows and the graph's nodes.
//
// Short rows are in the format SELL-C-sigma, with C = kSliceWidth and sigma = kSortWindow:
// Kreutzer, Hager, Wellein, Fehske and Bishop, "A unified sparse matrix data format for efficient
// general sparse matrix-vector multiplication on modern processors with wide SIMD units", SIAM
// Journal on Scientific Computing, 2014. Long rows would need too much padding, and are cut into
// segments.
#pragma once

#include <span>
#include <vector>

#include "kernels/device/buffer.hpp"
#include "src/base/footprint.hpp"
#include "src/base/graph/device_rows.hpp"
#include "src/base/graph/weight_scale.hpp"
#include "tgc/graph.hpp"

namespace tgc {

class DeviceGraph {
 public:
  /// `order` is empty, or the nodes in an order that keeps neighbours close.
  DeviceGraph(Device& device, Graph graph, std::span<const Node> order);

  /// The most that a layout takes, with its order and while it is built.
  [[nodiscard]] static Footprint footprint(const GraphSize& size);
  /// The most that `rows().count`, `entries()` and `rows().segments()` can be.
  [[nodiscard]] static double most_rows(const GraphSize& size);
  [[nodiscard]] static double most_entries(const GraphSize& size);
  [[nodiscard]] static double most_segments(const GraphSize& size);

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] DeviceRows view() const { return {device_, rows_, degree_}; }
  [[nodiscard]] Offset entries() const { return slice_start_.back(); }
  [[nodiscard]] std::int64_t host_bytes() const;

  /// A stored weight times this power of two is at most the true weight, and within float rounding
  /// of it. Weights under 1e-30 of the largest are stored as 0.
  [[nodiscard]] double weight_scale() const { return weight_scale_; }
  [[nodiscard]] float stored_weight(Offset graph_entry) const;

  /// The graph's own weight at each entry. Empty when all are 1.
  [[nodiscard]] Buffer<double> exact_weights() const;
  /// The stored weights, with those under `knee` squeezed in their order into [knee / span, knee].
  /// By default that is where floats can work with them. Empty when none is so faint.
  [[nodiscard]] Buffer<float> squeezed_weights(double knee = kFaintWeight, double span = 1e6) const;

  /// Sums of stored weights, for each row.
  [[nodiscard]] View<const float> degree() const { return degree_; }
  [[nodiscard]] View<const float> inverse_degree() const { return inverse_degree_; }

  /// Where a node's entries are, in the graph's order: `first + k * stride`.
  struct Placement {
    Offset first;
    int stride;
  };
  [[nodiscard]] Placement place(Node node) const;
  [[nodiscard]] Node row_of(Node node) const { return row_of_node_[node]; }

  /// Sets an array of `lanes` values a row to `value(node, lane)`, and the rest to `padding`.
  template <class T, class Value>
  void write_nodes(Buffer<T>& target, int lanes, Value value, T padding = {}) const {
    target.write([&](std::span<T> host) {
#pragma omp parallel for if (target.size() > kParallelValues)
      for (Offset row = 0; row < rows_.count; ++row) {
        const Node node = node_of_row_[row];
        for (int lane = 0; lane < lanes; ++lane) {
          host[row * lanes + lane] = node < 0 ? padding : static_cast<T>(value(node, lane));
        }
      }
    });
  }

  /// Calls `use(node, values)` for each node, in parallel, with the values of all its lanes.
  template <class T, class Use>
  void read_nodes(const Buffer<T>& source, int lanes, Use use) const {
    source.read([&](std::span<const T> host) {
#pragma omp parallel for if (source.size() > kParallelValues)
      for (Node node = 0; node < graph_.nodes(); ++node) {
        use(node, host.subspan(Offset{row_of_node_[node]} * lanes, lanes));
      }
    });
  }

 private:
  static constexpr Offset kParallelValues = 50'000;

  [[nodiscard]] Offset length_of_row(Offset row) const;
  void assign_rows(std::span<const Node> order);
  void cut_slices();
  template <class T, class Source, class Value, class Padding>
  Buffer<T> write_entries(const Source* source, Value value, Padding padding) const;
  void upload_weights();

  Device* device_;
  Graph graph_;
  double weight_scale_ = 1;
  std::vector<Node> node_of_row_;  ///< -1 for padding.
  std::vector<Node> row_of_node_;
  std::vector<Offset> slice_start_;
  std::vector<Node> first_segment_;

  Buffer<Offset> device_slice_start_;
  Buffer<Node> device_first_segment_;
  Buffer<Node> segment_row_;
  Buffer<Node> neighbours_;
  Buffer<float> weights_;
  Buffer<float> degree_;
  Buffer<float> inverse_degree_;
  Rows rows_;
};

}  // namespace tgc
