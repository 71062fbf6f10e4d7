// What the searches share: their task, and the ranking of candidates.
#pragma once

#include <cmath>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "src/base/run/pacer.hpp"
#include "src/points/space.hpp"
#include "src/points/trimming.hpp"

namespace tgc::knn {

struct Request {
  const Space& points;
  const Space& queries;  ///< When it is `points` itself, a point is not its own neighbour.
  std::int32_t k;        ///< At least 1, and no more than there are.
  /// Called between steps, on one thread, with the share done. It may throw.
  std::function<void(double)> pause = [](double /*share*/) {};
  const Trimming* trimming = nullptr;  ///< What made these points of the caller's, if anything.

  [[nodiscard]] bool mutual() const { return &points == &queries; }
  [[nodiscard]] double largest() const { return std::max(points.largest(), queries.largest()); }

  /// The same request, for the work that is the part `from` to `to` of `whole`.
  [[nodiscard]] Request part(double from, double to, double whole = 1) const {
    Request inner = *this;
    inner.pause = [outer = pause, from, to, whole](double share) {
      outer(std::lerp(from, to, std::min(share, 1.0)) / whole);
    };
    return inner;
  }

  /// Calls `use(first, last)` on runs of `count` items, each of about `item_work` as a Pacer counts
  /// it, with a pause after each. A run has work for all threads.
  template <class Use>
  void in_runs(Offset count, double item_work, Use use) const {
    constexpr double kThreadWork = 5 * Pacer::kStride;
    const Offset run = threads() * (static_cast<Offset>(kThreadWork / item_work) + 1);
    for (Offset first = 0; first < count; first += run) {
      use(first, std::min(first + run, count));
      pause(static_cast<double>(first + run) / static_cast<double>(count));
    }
  }

  /// Calls `use(first, count)` on runs of queries, each a fair share of `for_all_distances` for all
  /// threads, with a pause after each.
  template <class Use>
  void in_query_runs(Offset count, Use use) const {
    // Several turns for each thread even out their loads, unless one already takes about 0.1 s.
    constexpr Offset kCoordinatesOfALongTurn = 10'000'000;
    const Offset turns = points.size() * points.width() < kCoordinatesOfALongTurn ? 4 : 1;
    const Offset run = turns * kTogether * threads();
    for (Offset first = 0; first < count; first += run) {
      use(first, std::min(run, count - first));
      pause(static_cast<double>(first + run) / static_cast<double>(count));
    }
  }

  [[nodiscard]] NeighbourLists empty_lists(Offset count) const {
    return {static_cast<Node>(count), k, std::vector<Node>(count * k),
            std::vector<double>(count * k)};
  }
};

/// A point's distance and number, which order it.
using Ranked = std::pair<double, Node>;

/// Sets one list from its first `lists.k` of `ranked`.
inline void set_list(NeighbourLists& lists, Offset place, std::span<const Ranked> ranked) {
  for (Offset at = 0; at < lists.k; ++at) {
    lists.distances[place * lists.k + at] = ranked[at].first;
    lists.nodes[place * lists.k + at] = ranked[at].second;
  }
}

/// The work of fetching and sorting a candidate, beside that of its coordinates.
inline constexpr double kRankingWork = 100;

/// One thread's room for ordering candidates by their true distances.
class Ranking {
 public:
  explicit Ranking(const Request& request)
      : request_(request), own_(request.points.width()), other_(own_.size()) {}

  void start(Node query) {
    query_ = query;
    request_.queries.read(query, own_);
    ranked_.clear();
  }

  void add(Node point) {
    if (request_.mutual() && point == query_) return;
    request_.points.read(point, other_);
    ranked_.emplace_back(distance(own_, other_), point);
  }

  std::span<const Ranked> sorted() {
    std::ranges::sort(ranked_);
    return ranked_;
  }

 private:
  const Request& request_;
  Node query_ = 0;
  std::vector<double> own_;
  std::vector<double> other_;
  std::vector<Ranked> ranked_;
};

}  // namespace tgc::knn
