// A screen that leaves blocks of inner products to a BLAS, and what a GPU thread does with them.
#pragma once

#include <algorithm>
#include <utility>

#include "kernels/device/buffer.hpp"
#include "kernels/device/screen.hpp"

namespace tgc::grid {

/// One block. Its products are by columns, one for each point, so a warp of queries reads in step.
struct Selection {
  PointTile queries;
  PointTile points;
  View<float> products;
  View<Candidate> lists;
  Offset width;  ///< Of one list.
};

/// The work of one thread.
template <class Memory>
TGC_PORTABLE void select_candidates(const Selection& block, Offset query) {
  // Loads in flight at once: a branch after each would leave the memory system idle.
  constexpr int kAhead = 8;
  if (query >= block.queries.count) return;
  const View<const float> products = block.products;
  const View<Candidate> list = block.lists.part(query * block.width, block.width);
  const float norm = Memory::load(block.queries.norms, query);
  const Node last = block.points.count - 1;
  Candidate greatest = Memory::load(list, 0);
  for (Node first = 0; first <= last; first += kAhead) {
    float bounds[kAhead];
    TGC_UNROLL(8)
    for (int step = 0; step < kAhead; ++step) {
      const Offset point = first + step < last ? first + step : last;
      bounds[step] = norm + Memory::load(block.points.norms, point) -
                     2 * Memory::load(products, point * block.queries.count + query);
    }
    TGC_UNROLL(8)
    for (int step = 0; step < kAhead; ++step) {
      const Candidate candidate = make_candidate(bounds[step], block.points.first + first + step);
      if (first + step <= last && candidate < greatest) {
        greatest = replace_greatest<Memory>(list, candidate);
      }
    }
  }
}

/// `Backend` has `multiply(queries, points, products)`; `select(block)`, which runs
/// `select_candidates` for every query; and `scan(work, first, last)`, which runs a ScanBlock for
/// each task. The last two are done on return.
template <class Backend>
class ProductScreen final : public Screen {
 public:
  ProductScreen(Device& device, Backend backend, Offset scratch_bytes)
      : device_(device),
        backend_(std::move(backend)),
        most_products_(std::max<Offset>(scratch_bytes / Offset{sizeof(float)}, kLeastColumns)) {}

  [[nodiscard]] int group() const override { return 1; }

  void offer(const PointTile& queries, const PointTile& points, View<Candidate> lists,
             const std::function<void(double)>& pause) override {
    const Offset rows =
        std::min({Offset{queries.count}, kMostRows, most_products_ / kLeastColumns});
    const Offset columns = std::min<Offset>(points.count, most_products_ / rows);
    products_.resize(device_, rows * columns);
    const Offset width = lists.size / queries.count;
    for (Offset row = 0; row < queries.count; row += rows) {
      for (Offset column = 0; column < points.count; column += columns) {
        const PointTile down = part(queries, row, rows);
        const PointTile across = part(points, column, columns);
        const View<float> products = products_.view().part(0, Offset{down.count} * across.count);
        backend_.multiply(down, across, products);
        backend_.select(
            {down, across, products, lists.part(row * width, down.count * width), width});
        const double of_rows = static_cast<double>(column + across.count) / points.count;
        pause((static_cast<double>(row) + of_rows * down.count) / queries.count);
      }
    }
  }

  void scan(const BucketScan& work, Offset first, Offset last) override {
    backend_.scan(work, first, last);
  }

 private:
  /// Blocks are tall, since each row is a thread. This many fill the largest card.
  static constexpr Offset kMostRows = Offset{1} << 18;
  static constexpr Offset kLeastColumns = 64;

  static PointTile part(const PointTile& tile, Offset first, Offset most) {
    const Offset count = std::min(most, tile.count - first);
    return {tile.coordinates.part(first * tile.dimensions, count * tile.dimensions),
            tile.norms.part(first, count), tile.dimensions, static_cast<Node>(tile.first + first),
            static_cast<Node>(count)};
  }

  Device& device_;
  Backend backend_;
  Offset most_products_;
  Buffer<float> products_;
};

}  // namespace tgc::grid
