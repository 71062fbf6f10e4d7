// Hierarchical navigable small worlds (HNSW): Malkov and Yashunin, "Efficient and robust
// approximate nearest neighbor search using Hierarchical Navigable Small World graphs", IEEE TPAMI,
// 2020. A search keeps a *beam* of candidates, whose width the paper calls ef.
//
// The storage, the search and the choice of links are hnswlib's. Its own parallel insertion gives
// another graph each time, so only the few points of the upper layers go through it, in order. The
// others join the lowest layer in batches: all search the graph as it was before the batch, and
// then each list takes its new links in one step. So the index is the same for any number of
// threads.
#pragma once

#include <cstring>
#include <stdexcept>
#include <unordered_map>

// Version 0.6 reads one link past a list's end, to prefetch it.
#ifdef __SANITIZE_ADDRESS__
#define NO_MANUAL_VECTORIZATION
#endif
#include <hnswlib/hnswlib.h>

#include "src/base/random.hpp"
#include "src/points/narrowing.hpp"
#include "src/points/request.hpp"

namespace tgc::knn {

/// hnswlib's distances are as wide as the compiler's flags allow, and their bits vary with that.
/// This one takes the widest registers at run time, and always has the same bits.
class FloatSpace final : public hnswlib::SpaceInterface<float> {
 public:
  explicit FloatSpace(Offset width) : width_(width) {}

  std::size_t get_data_size() override { return width_ * sizeof(float); }
  void* get_dist_func_param() override { return this; }
  hnswlib::DISTFUNC<float> get_dist_func() override {
    return [](const void* a, const void* b, const void* space) {
      const auto* self = static_cast<const FloatSpace*>(space);
      return self->squared_(static_cast<const float*>(a), static_cast<const float*>(b),
                            self->width_);
    };
  }

 private:
  Offset width_;
  decltype(cpu::PointLoops::squared_floats) squared_ = host_loops().squared_floats;
};

/// Points fill the slots in a shuffled order, since a sorted file would put neighbours in one
/// batch.
class HnswIndex {
 public:
  /// The beam of an insertion.
  static constexpr Offset kBuildBeam = 64;

  static double bytes(const Space& points) {
    // Beside its coordinates a point has its links, a mutex, and a mark for each thread.
    return points.size() * (4.0 * static_cast<double>(points.width()) + 210 + 2 * threads());
  }

  /// Nanoseconds on one core for one search, fitted to runs from 2 to 784 dimensions.
  static double search_work(const Space& points, Offset beam) {
    return 4.0 * beam * (points.dimensions() + 300.0);
  }

  /// Indexes the request's points. The request must outlive it.
  explicit HnswIndex(const Request& request)
      : request_(request),
        narrowing_(middle_of(request.points), request.largest()),
        space_(request.points.width()),
        graph_(&space_, request.points.size(), kLinks, kBuildBeam),
        point_in_(request.points.size()),
        slot_of_(point_in_.size()) {
    const Node points = request.points.size();
    const Shuffle shuffle(points, 0);
    for (Node slot = 0; slot < points; ++slot) slot_of_[point_in_[slot] = shuffle(slot)] = slot;

    // One point in 64 reaches layer 1, and one in 16 of each layer reaches the next.
    Offset done = 0;
    for (; done == 0 || done * 64 < points; ++done) {
      int level = 1;
      for (Offset above = points / 1024; done < above; above /= 16) ++level;
      graph_.addPoint(narrowed(request.points, point_in_[done]).data(), done, level);
      if (done % 1024 == 0) request.pause(0);
    }
    while (done < points) {
      const Offset count = std::min({done / kBatchDivisor + 1, kLargestBatch, points - done});
      insert_batch(done, count, request.part(done, done + count, points));
      done += count;
    }
  }

  /// Up to `count` points near a query. Safe to call from many threads.
  [[nodiscard]] std::vector<Node> near(Node query, Offset count, Offset beam) const {
    const std::vector<float> place = narrowed(request_.queries, query);
    const Slot start = request_.mutual() ? slot_of_[query] : descend(place.data());
    Found found = graph_.searchBaseLayerST<false>(start, place.data(), beam);
    std::vector<Node> points;
    for (; !found.empty(); found.pop()) {
      if (std::ssize(found) <= count) points.push_back(point_in_[found.top().second]);
    }
    return points;
  }

 private:
  using Hnsw = hnswlib::HierarchicalNSW<float>;
  using Slot = hnswlib::tableint;
  using Found = std::priority_queue<std::pair<float, Slot>, std::vector<std::pair<float, Slot>>,
                                    Hnsw::CompareByFirst>;

  /// A new point makes up to this many links, and a list of the lowest layer holds twice as many.
  static constexpr std::size_t kLinks = 16;

  /// A batch is at most this fraction of the graph, since its points do not see each other.
  static constexpr Offset kBatchDivisor = 50;
  static constexpr Offset kLargestBatch = 16'384;

  [[nodiscard]] std::vector<float> narrowed(const Space& space, Node point) const {
    std::vector<double> row(space.width());
    std::vector<float> floats(row.size());
    space.read(point, row);
    narrowing_.apply(row, floats.data());
    return floats;
  }

  [[nodiscard]] float gap(const void* place, Slot slot) const {
    return graph_.fstdistfunc_(place, graph_.getDataByInternalId(slot), graph_.dist_func_param_);
  }

  [[nodiscard]] std::span<Slot> links(Slot slot, int level) const {
    Slot* list = graph_.get_linklist_at_level(slot, level);
    return {list + 1, graph_.getListCount(list)};
  }

  /// Keeps at most `most` of `found`, spread in all directions, as the slot's lowest links.
  void set_links(Slot slot, Found& found, std::size_t most) {
    graph_.getNeighborsByHeuristic2(found, most);
    graph_.setListCount(graph_.get_linklist0(slot), found.size());
    for (Slot& link : links(slot, 0)) {
      link = found.top().second;
      found.pop();
    }
  }

  /// A greedy search down the upper layers.
  [[nodiscard]] Slot descend(const void* place) const {
    Slot best = graph_.enterpoint_node_;
    float least = gap(place, best);
    for (int level = graph_.maxlevel_; level > 0;) {
      const Slot from = best;
      for (const Slot link : links(from, level)) {
        const float length = gap(place, link);
        if (length < least) std::tie(least, best) = std::pair(length, link);
      }
      if (best == from) --level;
    }
    return best;
  }

  void insert_batch(Offset first, Offset count, const Request& step) {
    graph_.cur_element_count = first + count;
    step.in_runs(count, search_work(request_.points, kBuildBeam), [&](Offset from, Offset to) {
#pragma omp parallel for schedule(dynamic, 4) if (count > 16)
      for (Offset slot = first + from; slot < first + to; ++slot) {
        const std::vector<float> place = narrowed(request_.points, point_in_[slot]);
        std::memset(graph_.get_linklist0(slot), 0, graph_.size_links_level0_);
        std::memcpy(graph_.getDataByInternalId(slot), place.data(), graph_.data_size_);
        Found found =
            graph_.searchBaseLayerST<false>(descend(place.data()), place.data(), kBuildBeam);
        set_links(slot, found, kLinks);
      }
    });

    std::vector<std::pair<Slot, Slot>> returns;
    for (Offset slot = first; slot < first + count; ++slot) {
      for (const Slot link : links(slot, 0)) returns.emplace_back(link, slot);
    }
    std::ranges::sort(returns);
    const double work = search_work(request_.points, kLinks);
    step.in_runs(std::ssize(returns), work, [&](std::size_t from, std::size_t to) {
#pragma omp parallel for schedule(dynamic, 64) if (count > 16)
      for (std::size_t at = from; at < to; ++at) {
        const Slot old = returns[at].first;
        if (at > 0 && returns[at - 1].first == old) continue;
        std::size_t end = at;
        while (end < returns.size() && returns[end].first == old) ++end;
        add_links(old, std::span(returns).subspan(at, end - at));
      }
    });
  }

  void add_links(Slot slot, std::span<const std::pair<Slot, Slot>> returns) {
    const std::span<Slot> held = links(slot, 0);
    if (held.size() + returns.size() <= 2 * kLinks) {
      graph_.setListCount(graph_.get_linklist0(slot), held.size() + returns.size());
      std::ranges::transform(returns, held.data() + held.size(), &std::pair<Slot, Slot>::second);
      return;
    }
    const void* place = graph_.getDataByInternalId(slot);
    Found found;
    for (const Slot link : held) found.emplace(gap(place, link), link);
    for (const auto& link : returns) found.emplace(gap(place, link.second), link.second);
    set_links(slot, found, 2 * kLinks);
  }

  const Request& request_;
  Narrowing narrowing_;
  FloatSpace space_;
  Hnsw graph_;
  std::vector<Node> point_in_;
  std::vector<Node> slot_of_;
};

}  // namespace tgc::knn
