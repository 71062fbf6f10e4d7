#include "src/points/released_search.hpp"

#include <algorithm>

#include "src/base/graph/parts.hpp"
#include "src/base/random.hpp"
#include "src/points/exact.hpp"
#include "src/points/hnsw.hpp"
#include "src/points/search.hpp"

namespace tgc::knn {
namespace {

constexpr Node kSampledQueries = 1000;
constexpr double kWantedRecall = 0.98;
constexpr int kMostDoublings = 6;

// Nanoseconds on one core, fitted to runs from 2 to 784 dimensions.
double exact_cost(const Request& request) {
  const double pairs = 1.0 * request.points.size() * request.queries.size();
  return (request.mutual() ? pairs / 2 : pairs) * 0.016 * (request.points.dimensions() + 12.0);
}

double index_cost(const Request& request, Node searches, Offset beam) {
  return searches * HnswIndex::search_work(request.points, beam);
}

Offset least_beam(const Request& request) { return Offset{2} * request.k + 12; }

/// A list for each of `chosen`. Those that the index cannot fill are left to the exact search.
NeighbourLists search_index(const HnswIndex& index, Device& device, Offset memory,
                            const Request& request, std::span<const Node> chosen, Offset beam) {
  NeighbourLists lists = request.empty_lists(std::ssize(chosen));
  request.in_runs(std::ssize(chosen), index_cost(request, 1, beam), [&](Offset first, Offset last) {
#pragma omp parallel
    {
      Ranking ranking(request);
#pragma omp for schedule(dynamic, 16)
      for (Offset place = first; place < last; ++place) {
        ranking.start(chosen[place]);
        for (const Node point : index.near(chosen[place], request.k + Offset{2}, beam)) {
          ranking.add(point);
        }
        if (const auto ranked = ranking.sorted(); std::ssize(ranked) >= request.k) {
          set_list(lists, place, ranked);
        } else {
          lists.nodes[place * request.k] = kNoNeighbour;
        }
      }
    }
  });

  std::vector<Node> unfilled;
  for (Offset place = 0; place < lists.points; ++place) {
    if (lists.nodes[place * request.k] == kNoNeighbour) unfilled.push_back(chosen[place]);
  }
  const NeighbourLists rest = exact_neighbours(device, memory, request, unfilled);
  for (Offset place = 0, from = 0; place < std::ssize(lists.nodes); place += request.k) {
    if (lists.nodes[place] != kNoNeighbour) continue;
    std::copy_n(&rest.nodes[from], request.k, &lists.nodes[place]);
    std::copy_n(&rest.distances[from], request.k, &lists.distances[place]);
    from += request.k;
  }
  return lists;
}

/// A neighbour that ties with a true one counts as found.
double share_found(const NeighbourLists& found, const NeighbourLists& truth) {
  Offset hits = 0;
  for (Offset at = 0; at < std::ssize(found.distances); ++at) {
    if (found.distances[at] <= truth.distances[(at / truth.k + 1) * truth.k - 1]) ++hits;
  }
  return static_cast<double>(hits) / static_cast<double>(found.distances.size());
}

}  // namespace

std::optional<Approximation> released_neighbours(Device& device, Offset memory,
                                                 const Request& request, bool asked) {
  const double cost = index_cost(request, request.points.size(), HnswIndex::kBuildBeam) +
                      index_cost(request, request.queries.size(), least_beam(request));
  if (!asked && (device.info().kind != "cpu" || 2 * cost >= exact_cost(request)))
    return std::nullopt;
  require_host_bytes(HnswIndex::bytes(request.points));
  const Node queries = request.queries.size();
  std::vector<Node> sample = every_node(std::min(queries, kSampledQueries));
  std::ranges::transform(sample, sample.begin(), Shuffle(queries, 1));
  std::ranges::sort(sample);
  // For progress, building the index is most of the work, and the sample next to none.
  constexpr double kIndexShare = 0.7;
  const NeighbourLists truth = exact_neighbours(device, memory, request.part(0, 0), sample);

  const Request building = request.part(0, kIndexShare);
  const HnswIndex index(building);
  for (int doublings = 0;; ++doublings) {
    const Offset beam = least_beam(request) << doublings;
    if (!asked && index_cost(request, queries, beam) > exact_cost(request)) return std::nullopt;
    const double recall =
        share_found(search_index(index, device, memory, request.part(0, 0), sample, beam), truth);
    if (recall >= kWantedRecall || doublings == kMostDoublings) {
      return Approximation{search_index(index, device, memory, request.part(kIndexShare, 1),
                                        every_node(queries), beam),
                           recall};
    }
  }
}

}  // namespace tgc::knn
