// The screen on the host, which selects while the products are still in the first cache.
#include <omp.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "kernels/body/buckets.hpp"
#include "kernels/body/memory.hpp"
#include "kernels/cpu/parts.hpp"
#include "kernels/device/host_array.hpp"
#include "kernels/device/screen.hpp"

namespace tgc::cpu {
namespace {

constexpr float kWantsNothing = -std::numeric_limits<float>::infinity();

/// One call of Screen::offer.
class TilePair {
 public:
  TilePair(PointLoops loops, const PointTile& queries, const PointTile& points,
           View<Candidate> lists)
      : loops_(loops),
        queries_(queries),
        points_(points),
        mutual_(queries.coordinates.data == points.coordinates.data),
        lists_(lists),
        width_(lists.size / queries.count),
        limits_(queries.norms.size + kPointGroup, kWantsNothing) {
    for (Offset query = 0; query < queries.count; ++query) {
      limits_[query] = bound_of(lists.data[query * width_]);
    }
  }

  /// Groups are taken in blocks, two of which fit the second cache. In a round no two tasks share a
  /// block of lists. A tile against itself takes each pair of blocks once, for the lists of both.
  void run(const std::function<void(double)>& pause) {
    const Offset query_groups = queries_.norms.size / kPointGroup;
    const Offset point_groups = points_.norms.size / kPointGroup;
    const Offset cached = std::clamp<Offset>(2048 / queries_.dimensions, 4, 32);
    const Offset down =
        std::clamp<Offset>(query_groups / (Offset{16} * omp_get_max_threads()), 1, cached);
    const Offset across = mutual_ ? down : 8 * cached;
    const Offset blocks = (query_groups + down - 1) / down;
    for (Offset round = 0; round * across < point_groups; ++round) {
#pragma omp parallel for schedule(dynamic) if (query_groups > 4)
      for (Offset block = 0; block < blocks; ++block) {
        const Offset other = mutual_ ? (round + blocks - block) % blocks : round;
        if (mutual_ && other < block) continue;
        GroupBounds room;
        for (Offset j = other * across; j < std::min((other + 1) * across, point_groups); ++j) {
          for (Offset i = block * down; i < std::min((block + 1) * down, query_groups); ++i) {
            if (!mutual_ || i <= j) offer_group(i * kPointGroup, j * kPointGroup, room);
          }
        }
      }
      pause(static_cast<double>((round + 1) * across) / static_cast<double>(point_groups));
    }
  }

 private:
  void offer_group(Offset query, Offset point, GroupBounds& room) {
    const bool both_ways = mutual_ && query != point;
    const auto group = [&](const PointTile& tile, Offset first, Offset limits) {
      return PointGroup{tile.coordinates.data + first * tile.dimensions, tile.norms.data + first,
                        &limits_[limits]};
    };
    loops_.bound_groups(group(queries_, query, query),
                        group(points_, point, both_ways ? point : queries_.norms.size),
                        queries_.dimensions, room);

    const Offset rows = std::min(kPointGroup, queries_.count - query);
    const auto real = (std::uint64_t{1} << std::min(kPointGroup, points_.count - point)) - 1;
    std::uint64_t busy = 0;
    for (Offset row = 0; row < rows; ++row) busy |= std::uint64_t{room.wanted[row] != 0} << row;
    for (; busy != 0; busy &= busy - 1) {
      const int row = std::countr_zero(busy);
      for (std::uint64_t bits = room.wanted[row] & real; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        offer_one(query + row, room.bounds[row][column], point + column);
        if (both_ways) offer_one(point + column, room.bounds[row][column], query + row);
      }
    }
  }

  void offer_one(Offset query, float bound, Offset point) {
    if (bound > limits_[query]) return;
    const View<Candidate> list = lists_.part(query * width_, width_);
    const Candidate candidate = make_candidate(bound, static_cast<Node>(points_.first + point));
    if (candidate > list.data[0]) return;
    limits_[query] = bound_of(replace_greatest<PlainMemory>(list, candidate));
  }

  PointLoops loops_;
  PointTile queries_;
  PointTile points_;
  bool mutual_;
  View<Candidate> lists_;
  Offset width_;
  std::vector<float> limits_;  ///< The queries', and then a group for points that have no lists.
};

class CpuScreen final : public Screen {
 public:
  explicit CpuScreen(PointLoops loops) : loops_(loops) {}

  [[nodiscard]] int group() const override { return kPointGroup; }

  void offer(const PointTile& queries, const PointTile& points, View<Candidate> lists,
             const std::function<void(double)>& pause) override {
    TilePair(loops_, queries, points, lists).run(pause);
  }

  void scan(const BucketScan& work, Offset first, Offset last) override {
#pragma omp parallel if (last - first > 1)
    {
      HostArray<std::int16_t> room(kTaskVisitors * work.queries.width);
#pragma omp for schedule(dynamic)
      for (Offset task = first; task < last; ++task) loops_.scan_task(work, task, room.data());
    }
  }

 private:
  PointLoops loops_;
};

}  // namespace

std::unique_ptr<Screen> make_screen(PointLoops loops) { return std::make_unique<CpuScreen>(loops); }

}  // namespace tgc::cpu
