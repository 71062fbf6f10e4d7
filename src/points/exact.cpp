#include "src/points/exact.hpp"

#include <cmath>

#include "kernels/device/buffer.hpp"
#include "kernels/device/screen.hpp"
#include "src/base/graph/parts.hpp"
#include "src/points/narrowing.hpp"

namespace tgc::knn {
namespace {

// Larger tiles and scratch gain nothing, unless one tile can be all the points.
constexpr Offset kMostPointBytes = Offset{64} << 20;
constexpr Offset kMostQueryBytes = Offset{1} << 30;
constexpr Offset kMostScratchBytes = Offset{2} << 30;

// For progress: the first screen proves nearly all lists, and ranking is a small part of it.
constexpr double kFirstScreenShare = 0.98;
constexpr double kScreeningShare = 0.9;

/// Room on a device for a tile.
class TileStore {
 public:
  TileStore(Device& device, Offset group, Offset dimensions, Offset most)
      : group_(group),
        coordinates_(device, padded(most) * dimensions),
        norms_(device, padded(most)) {}

  /// Fills it with the points `number(0)` to `number(count - 1)`.
  template <class Number>
  PointTile fill(const Space& space, const Narrowing& narrowing, Offset count, Number number) {
    const Offset dimensions = space.dimensions();
    std::vector<float> norms(norms_.size());
    coordinates_.write([&](std::span<float> out) {
      std::ranges::fill(out.subspan(count / group_ * group_ * dimensions), 0);
#pragma omp parallel if (count * dimensions > 100'000)
      {
        std::vector<double> row(space.width());
        std::vector<float> narrow(row.size());
#pragma omp for
        for (Offset index = 0; index < count; ++index) {
          space.read(number(index), row);
          norms[index] = narrowing.apply(row, narrow.data());
          float* place = &out[index / group_ * group_ * dimensions + index % group_];
          for (Offset at = 0; at < dimensions; ++at) place[at * group_] = narrow[at];
        }
      }
    });
    norms_.upload(norms);
    return {coordinates_.view().part(0, padded(count) * dimensions),
            norms_.view().part(0, padded(count)), dimensions, number(0), static_cast<Node>(count)};
  }

 private:
  [[nodiscard]] Offset padded(Offset count) const { return (count + group_ - 1) / group_ * group_; }

  Offset group_;
  Buffer<float> coordinates_;
  Buffer<float> norms_;
};

class ExactSearch {
 public:
  ExactSearch(Device& device, Offset memory, const Request& request, std::span<const Node> chosen)
      : device_(device),
        memory_(memory),
        request_(request),
        chosen_(chosen),
        open_(every_node(static_cast<Node>(chosen.size()))),
        result_(request.empty_lists(std::ssize(chosen))) {}

  NeighbourLists run() && {
    const Offset points = request_.points.size();
    // A few spare candidates open a gap after the last neighbour, which proves most lists at once.
    Offset width = request_.k + request_.k / 8 + 6;
    if (width < points && !open_.empty()) {
      screen_ = device_.screen(std::min(memory_ / 4, kMostScratchBytes));
      screen_open(middle_of(request_.points), width, request_.part(0, kFirstScreenShare));
    }
    // Lists longer than this cost as much as all the distances.
    for (width *= 4; width < points / 32 && !open_.empty();) {
      std::vector<double> centre(request_.queries.width());
      request_.queries.read(chosen_[open_[0]], centre);
      const std::size_t before = open_.size();
      screen_open(std::move(centre), width, request_.part(kFirstScreenShare, kFirstScreenShare));
      // While each new centre proves the lists of a cluster, the lists are long enough.
      if (before - open_.size() <= before / 16 + 16) width *= 8;
    }
    compare_open_with_all();
    return std::move(result_);
  }

 private:
  /// Screens the open queries with lists of `width`, and closes those that this proves.
  void screen_open(std::vector<double> centre, Offset width, const Request& step) {
    const Narrowing narrowing(std::move(centre), request_.largest());
    const Space& space = request_.points;
    const Offset open = std::ssize(open_);
    const Offset point_bytes = (space.dimensions() + 1) * Offset{sizeof(float)};
    const Offset query_bytes = point_bytes + width * Offset{sizeof(Candidate)};
    const bool whole =
        request_.mutual() && open == space.size() && open * query_bytes <= memory_ / 4 * 3;
    const Offset rows =
        whole ? open
              : std::clamp<Offset>(std::min(memory_ / 2, kMostQueryBytes) / query_bytes, 1, open);
    const Offset columns =
        std::clamp<Offset>(std::min(memory_ / 4, kMostPointBytes) / point_bytes, 1, space.size());

    TileStore query_store(device_, screen_->group(), space.dimensions(), rows);
    TileStore point_store(device_, screen_->group(), space.dimensions(), whole ? 0 : columns);
    for (Offset row = 0; row < open; row += rows) {
      const std::span<Node> places = std::span(open_).subspan(row, std::min(rows, open - row));
      const PointTile queries = query_store.fill(request_.queries, narrowing, std::ssize(places),
                                                 [&](Offset at) { return chosen_[places[at]]; });
      Buffer<Candidate> lists(device_, queries.count * width);
      lists.write([](std::span<Candidate> all) { std::ranges::fill(all, kNoCandidate); });
      const Request of_rows = step.part(row, row + queries.count, open);
      const Request screening = of_rows.part(0, kScreeningShare);
      if (whole) screen_->offer(queries, queries, lists, screening.pause);
      for (Offset first = 0; !whole && first < space.size(); first += columns) {
        const PointTile tile =
            point_store.fill(space, narrowing, std::min(columns, space.size() - first),
                             [&](Offset at) { return static_cast<Node>(first + at); });
        screen_->offer(queries, tile, lists,
                       screening.part(first, first + tile.count, space.size()).pause);
      }
      lists.read([&](std::span<const Candidate> all) {
        const double work = width * (kRankingWork + space.dimensions());
        of_rows.part(kScreeningShare, 1)
            .in_runs(std::ssize(places), work, [&](Offset first, Offset last) {
              rank(all.subspan(first * width, (last - first) * width), narrowing.scale(),
                   places.subspan(first, last - first));
            });
      });
    }
    std::erase(open_, kClosed);
  }

  void rank(std::span<const Candidate> lists, double scale, std::span<Node> places) {
    const std::size_t width = lists.size() / places.size();
#pragma omp parallel if (lists.size() > 10'000)
    {
      Ranking ranking(request_);
#pragma omp for schedule(dynamic, 64)
      for (std::size_t index = 0; index < places.size(); ++index) {
        const auto list = lists.subspan(index * width, width);
        ranking.start(chosen_[places[index]]);
        for (const Candidate candidate : list) ranking.add(point_of(candidate));
        const std::span<const Ranked> ranked = ranking.sorted();
        const auto [reach, last] = ranked[request_.k - 1];
        // A copy of the query has the bound 0, so any that was left out has a higher number.
        const bool proved = (reach * scale) * (reach * scale) < bound_of(list[0]) ||
                            (reach == 0 && last <= point_of(list[0]));
        if (!proved) continue;
        set_list(result_, places[index], ranked);
        places[index] = kClosed;
      }
    }
  }

  void compare_open_with_all() {
    request_.part(screen_ ? kFirstScreenShare : 0, 1)
        .in_query_runs(std::ssize(open_), [&](Offset first, Offset count) {
          std::vector<Node> queries(count);
          for (Offset at = 0; at < count; ++at) queries[at] = chosen_[open_[first + at]];
          std::vector<std::vector<Ranked>> heaps(count,
                                                 std::vector(request_.k, Ranked(HUGE_VAL, 0)));
          for_all_distances(request_.points, request_.queries, queries,
                            [&](Offset at, Node point, double length) {
                              std::vector<Ranked>& heap = heaps[at];
                              if (length >= heap[0].first) return;
                              if (request_.mutual() && point == queries[at]) return;
                              std::ranges::pop_heap(heap);
                              heap.back() = {length, point};
                              std::ranges::push_heap(heap);
                            });
          for (Offset at = 0; at < count; ++at) {
            std::ranges::sort(heaps[at]);
            set_list(result_, open_[first + at], heaps[at]);
          }
        });
  }

  static constexpr Node kClosed = -1;

  Device& device_;
  Offset memory_;
  const Request& request_;
  std::span<const Node> chosen_;
  std::vector<Node> open_;  ///< The places in `chosen_` that have no proved list yet.
  NeighbourLists result_;
  std::unique_ptr<Screen> screen_;
};

}  // namespace

NeighbourLists exact_neighbours(Device& device, Offset memory, const Request& request,
                                std::span<const Node> chosen) {
  return ExactSearch(device, memory, request, chosen).run();
}

}  // namespace tgc::knn
