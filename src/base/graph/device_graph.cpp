#include "src/base/graph/device_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/device/launch.hpp"
#include "src/base/graph/locality.hpp"
#include "src/base/graph/weight_scale.hpp"

namespace tgc {
namespace {

/// Rounds toward zero by clearing the bits that a float lacks.
float truncate_weight(double weight) {
  constexpr std::uint64_t kLostBits = (std::uint64_t{1} << 29U) - 1;
  constexpr double kLeastWeight = 1e-30;  // Products of lighter ones would be subnormal, and slow.
  if (weight < kLeastWeight) return 0;
  return static_cast<float>(
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(weight) & ~kLostBits));
}

double most_long_rows(const GraphSize& size) {
  const double filled = 2 * static_cast<double>(size.edges) / (kLongestShortRow + 1);
  return std::min<double>(std::min(size.hubs, size.nodes), filled);
}

}  // namespace

double DeviceGraph::most_rows(const GraphSize& size) { return size.nodes + 2.0 * kSliceWidth; }

double DeviceGraph::most_segments(const GraphSize& size) {
  const double entries = most_entries(size);
  return std::min<double>(size.hubs, entries / kLongestShortRow) + entries / kSegmentEntries;
}

double DeviceGraph::most_entries(const GraphSize& size) {
  const double entries = 2 * static_cast<double>(size.edges);
  // The padding of a window's sorted slices adds up to that of one slice, and one more slice may
  // lie across two windows.
  const double uneven_slices = 2 * std::ceil(1.0 * size.nodes / kSortWindow);
  const double padded_columns =
      uneven_slices * std::min(size.most_neighbours, kLongestShortRow) + most_long_rows(size);
  return entries + (kSliceWidth - 1) * std::min(padded_columns, entries);
}

Footprint DeviceGraph::footprint(const GraphSize& size) {
  const double rows = most_rows(size);
  const double entries = most_entries(size);
  const double segments = most_long_rows(size) + entries / kSegmentEntries;
  const double slices = 8 * rows / kSliceWidth + 16 * segments;
  const double sorting = 16 * rows;
  // The host has the order and the two maps between rows and nodes, and its slices grow by
  // doubling.
  return {12 * rows + 3 * slices,
          std::max((size.weighted ? 8 : 4) * entries + 8 * rows + slices, sorting),
          4 * std::max(entries, rows)};
}

DeviceGraph::DeviceGraph(Device& device, Graph graph, std::span<const Node> order)
    : device_(&device), graph_(std::move(graph)) {
  assign_rows(order);
  cut_slices();
  const Node* neighbours = graph_.neighbours().data();
  neighbours_ = write_entries<Node>(
      neighbours, [&](Offset entry) { return row_of_node_[neighbours[entry]]; },
      [](Offset row) { return static_cast<Node>(row); });
  rows_.neighbours = neighbours_;
  rows_.far_neighbours = has_far_neighbours(graph_, row_of_node_);
  upload_weights();
}

float DeviceGraph::stored_weight(Offset graph_entry) const {
  return truncate_weight(graph_.weight(graph_entry) / weight_scale_);
}

DeviceGraph::Placement DeviceGraph::place(Node node) const {
  const Node row = row_of_node_[node];
  if (row < rows_.short_count) {
    return {slice_start_[row / kSliceWidth] + row % kSliceWidth, kSliceWidth};
  }
  return {slice_start_[rows_.short_slices() + first_segment_[row - rows_.short_count]], 1};
}

std::int64_t DeviceGraph::host_bytes() const {
  return static_cast<std::int64_t>(
      (node_of_row_.size() + row_of_node_.size() + first_segment_.size()) * sizeof(Node) +
      slice_start_.size() * sizeof(Offset));
}

Offset DeviceGraph::length_of_row(Offset row) const {
  const Node node = node_of_row_[row];
  return node < 0 ? 0 : graph_.neighbours(node).size();
}

void DeviceGraph::assign_rows(std::span<const Node> order) {
  const Node nodes = graph_.nodes();
  const auto node_at = [&](Node rank) { return order.empty() ? rank : order[rank]; };
  Buffer<std::uint32_t> keys(*device_, nodes);
  Buffer<Node> sorted(*device_, nodes);
  // With no locality to keep, one window puts the most visited nodes together in the cache.
  const Node window = order.empty() && is_scattered(graph_) ? nodes : kSortWindow;
  Node shorts = 0;
  keys.write([&](std::span<std::uint32_t> key) {
#pragma omp parallel for reduction(+ : shorts) if (nodes > kParallelValues)
    for (Node rank = 0; rank < nodes; ++rank) {
      const Offset spare = kLongestShortRow - graph_.neighbours(node_at(rank)).size();
      key[rank] = spare < 0 ? ~0U : Offset{rank / window} * (kLongestShortRow + 1) + spare;
      shorts += spare < 0 ? 0 : 1;
    }
  });
  sorted.write([&](std::span<Node> node) {
#pragma omp parallel for if (nodes > kParallelValues)
    for (Node rank = 0; rank < nodes; ++rank) node[rank] = node_at(rank);
  });
  device_->sort_by_key(keys, sorted);

  rows_.short_count = static_cast<Node>(whole_slices(shorts));
  rows_.count = static_cast<Node>(rows_.short_count + whole_slices(nodes - shorts));
  node_of_row_.assign(rows_.count, -1);
  row_of_node_.resize(nodes);
  sorted.read([&](std::span<const Node> node) {
#pragma omp parallel for if (nodes > kParallelValues)
    for (Node rank = 0; rank < nodes; ++rank) {
      const Node row = rank < shorts ? rank : rank - shorts + rows_.short_count;
      node_of_row_[row] = node[rank];
      row_of_node_[node[rank]] = row;
    }
  });
}

void DeviceGraph::cut_slices() {
  slice_start_.assign(rows_.short_slices() + 1, 0);
#pragma omp parallel for if (rows_.short_count > kParallelValues)
  for (Offset slice = 0; slice < rows_.short_slices(); ++slice) {
    Offset depth = 0;
    for (int column = 0; column < kSliceWidth; ++column) {
      depth = std::max(depth, length_of_row(slice * kSliceWidth + column));
    }
    slice_start_[slice + 1] = depth * kSliceWidth;
  }
  std::partial_sum(slice_start_.begin(), slice_start_.end(), slice_start_.begin());

  std::vector<Node> segment_row;
  first_segment_.assign(1, 0);
  for (Node row = rows_.short_count; row < rows_.count; ++row) {
    for (Offset left = whole_slices(length_of_row(row)); left > 0; left -= kSegmentEntries) {
      slice_start_.push_back(slice_start_.back() + std::min<Offset>(left, kSegmentEntries));
      segment_row.push_back(row);
    }
    first_segment_.push_back(static_cast<Node>(segment_row.size()));
  }
  device_slice_start_ = Buffer<Offset>(*device_, slice_start_);
  device_first_segment_ = Buffer<Node>(*device_, first_segment_);
  segment_row_ = Buffer<Node>(*device_, segment_row);
  rows_.slice_start = device_slice_start_;
  rows_.first_segment = device_first_segment_;
  rows_.segment_row = segment_row_;
}

/// An array with `value(graph entry)` at each entry, and `padding(row)` elsewhere. `source` is the
/// graph's array that `value` reads: rows are met out of order, so they are fetched ahead.
template <class T, class Source, class Value, class Padding>
Buffer<T> DeviceGraph::write_entries(const Source* source, Value value, Padding padding) const {
  const Offset* offsets = graph_.offsets().data();
  const auto node_ahead = [&](Offset row) {
    return std::max(node_of_row_[std::min<Offset>(row, rows_.count - 1)], 0);
  };
  Buffer<T> buffer(*device_, entries());
  buffer.write([&](std::span<T> host) {
    const auto fill_row = [&](Offset row, Offset place, Offset end, int stride) {
      if (const Node node = node_of_row_[row]; node >= 0) {
        for (Offset entry = offsets[node], last = offsets[node + 1]; entry < last; ++entry) {
          host[place] = value(entry);
          place += stride;
        }
      }
      for (; place < end; place += stride) host[place] = padding(row);
    };
#pragma omp parallel if (entries() > kParallelValues)
    {
#pragma omp for schedule(dynamic, kSortWindow) nowait
      for (Offset row = 0; row < rows_.short_count; ++row) {
        __builtin_prefetch(offsets + node_ahead(row + 16));
        __builtin_prefetch(source + offsets[node_ahead(row + 8)]);
        __builtin_prefetch(source + offsets[node_ahead(row + 8) + 1]);
        const Offset* start = &slice_start_[row / kSliceWidth];
        fill_row(row, start[0] + row % kSliceWidth, start[1], kSliceWidth);
      }
#pragma omp for schedule(dynamic, 16)
      for (Offset row = rows_.short_count; row < rows_.count; ++row) {
        const Offset* start = &slice_start_[rows_.short_slices()];
        const Node* segment = &first_segment_[row - rows_.short_count];
        fill_row(row, start[segment[0]], start[segment[1]], 1);
      }
    }
  });
  return buffer;
}

Buffer<double> DeviceGraph::exact_weights() const {
  const auto weights = graph_.weights();
  if (weights.empty()) return {};
  return write_entries<double>(
      weights.data(), [&](Offset entry) { return weights[entry]; },
      [](Offset /*row*/) { return 0.0; });
}

Buffer<float> DeviceGraph::squeezed_weights(double knee, double span) const {
  if (!has_faint_weights(graph_, knee)) return {};
  const double depth = std::log(span);
  const auto weights = graph_.weights();
  const auto squeezed = [&](Offset entry) {
    if (weights[entry] >= knee * weight_scale_) return stored_weight(entry);
    const double below = std::log(knee) + std::log(weight_scale_) - std::log(weights[entry]);
    return static_cast<float>(knee * std::exp(-depth * below / (below + depth)));
  };
  return write_entries<float>(weights.data(), squeezed, [](Offset /*row*/) { return 0.0F; });
}

void DeviceGraph::upload_weights() {
  const auto weights = graph_.weights();
  if (!weights.empty()) {
    weight_scale_ = weight_scale_of(graph_);
    weights_ = write_entries<float>(
        weights.data(), [&](Offset entry) { return stored_weight(entry); },
        [](Offset /*row*/) { return 0.0F; });
    rows_.weights = weights_;
  }
  degree_ = Buffer<float>(*device_, rows_.count);
  inverse_degree_ = Buffer<float>(*device_, rows_.count);
  if (weights.empty()) {
    write_nodes(degree_, 1, [&](Node node, int /*lane*/) { return graph_.degree(node); });
  } else {
    device_->plan({{SumWeights{degree_}, rows_}})->run();
  }
  device_->plan({{Invert{degree_, inverse_degree_}, rows_}})->run();
}

}  // namespace tgc
