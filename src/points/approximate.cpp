#include "src/points/approximate.hpp"

#include <algorithm>
#include <cmath>

#include "src/points/effort.hpp"
#include "src/points/exact.hpp"
#include "src/points/inverted_file.hpp"

namespace tgc::knn {
namespace {

// A sample is this share of the queries, within bounds. A larger one would cost more than the
// narrower margin saves.
constexpr double kSampledShareOfQueries = 1.0 / 128;
constexpr double kLeastSample = 500;
constexpr double kUsualSample = 1000;

// For a high recall it grows, until the misses that are allowed can be counted.
constexpr double kCountedMisses = 20;
constexpr double kMostSample = 20'000;

/// An exact search of fewer nanoseconds is not worth a loss of recall.
constexpr double kCostWorthSaving = 2e9;
constexpr double kLeastGain = 3;

/// Before the sample is known, a query is taken to visit this many buckets.
constexpr double kUsualVisits = 4;

/// The share of the allowed misses that a projection may cause.
constexpr double kProjectionShare = 0.1;

/// The first attempt fails only where rounding or a projection hides the order of the candidates.
constexpr int kAttempts = 3;

// For progress: the shares at which the steps end.
constexpr double kSampledShare = 0.15;
constexpr double kTrainedShare = 0.23;
constexpr double kPlannedShare = 0.25;

Node sample_size(const Request& request, double recall) {
  const double usual =
      std::clamp(kSampledShareOfQueries * request.queries.size(), kLeastSample, kUsualSample);
  const double wanted = std::clamp(kCountedMisses / ((1 - recall) * request.k), usual, kMostSample);
  return std::min(request.queries.size(), static_cast<Node>(std::lround(wanted)));
}

/// The centres and points that a query is expected to scan.
double usual_scan(const Request& request) {
  const auto centres = static_cast<double>(Centres::count_for(request));
  return centres + kUsualVisits * request.points.size() / centres;
}

NeighbourLists first_of_each(const NeighbourLists& lists, const Request& request) {
  NeighbourLists first = request.empty_lists(lists.points);
  for (Offset list = 0; list < lists.points; ++list) {
    std::copy_n(&lists.nodes[list * lists.k], first.k, &first.nodes[list * first.k]);
    std::copy_n(&lists.distances[list * lists.k], first.k, &first.distances[list * first.k]);
  }
  return first;
}

/// Finding each point's bucket. A point that is also a query does so on its own way.
double sorting_cost(const Costs& costs, const Request& request) {
  const auto centres = static_cast<double>(request.mutual() ? 0 : Centres::count_for(request));
  return request.points.size() * (costs.indexed_point() + centres * costs.scanned_pair());
}

/// Leaves to the exact search the lists that the buckets could not fill.
void fill_short_lists(NeighbourLists& lists, Device& device, Offset memory,
                      const Request& request) {
  std::vector<Node> unfilled;
  for (Node query = 0; query < lists.points; ++query) {
    if (lists.nodes[Offset{query} * lists.k] == kNoNeighbour) unfilled.push_back(query);
  }
  const NeighbourLists rest = exact_neighbours(device, memory, request, unfilled);
  for (Offset place = 0; place < rest.points; ++place) {
    const Offset to = Offset{unfilled[place]} * lists.k;
    std::copy_n(&rest.nodes[place * lists.k], lists.k, &lists.nodes[to]);
    std::copy_n(&rest.distances[place * lists.k], lists.k, &lists.distances[to]);
  }
}

/// A neighbour that ties with a true one counts as found.
double recall_of(const NeighbourLists& found, const Sample& sample) {
  const Offset k = found.k;
  Offset hits = 0;
  for (Offset place = 0; place < sample.truth.points; ++place) {
    const double reach = sample.truth.distances[(place + 1) * k - 1];
    hits += std::ranges::count_if(std::span(found.distances).subspan(sample.queries[place] * k, k),
                                  [&](double length) { return length <= reach; });
  }
  return static_cast<double>(hits) / static_cast<double>(sample.truth.nodes.size());
}

}  // namespace

bool approximation_pays(const Device& device, const Request& request, double recall) {
  const Costs costs = Costs(request).on(device);
  const double queries = request.queries.size();
  const double scanned = Centres::training_pairs(request) + queries * usual_scan(request);
  const double cost = costs.exact(sample_size(request, recall)) + sorting_cost(costs, request) +
                      scanned * costs.scanned_pair();
  return costs.exact(queries) > std::max(kCostWorthSaving, kLeastGain * cost);
}

std::optional<Approximation> approximate_neighbours(Device& device, Offset memory,
                                                    const Request& request, double recall,
                                                    bool persist) {
  Sample sample{sample_of(request.queries.size(), sample_size(request, recall), 1), {}};
  Request sampling = request.part(0, kSampledShare);
  sampling.k = neighbours_to_judge_by(request, usual_scan(request));
  const NeighbourLists nearest = exact_neighbours(device, memory, sampling, sample.queries);
  sample.truth = first_of_each(nearest, request);
  Projection projection = choose_projection(request.part(0, 0), sample.queries, nearest,
                                            usual_scan(request), kProjectionShare * (1 - recall));

  const double queries = request.queries.size();
  const Offset held = device.held_bytes();
  double goal = recall;
  Offset spare = request.k / 16 + 1;  // For the near ties that rounding may swap.
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const BucketScanner scanner(device, request, projection);
    const Centres centres(scanner, request.part(kSampledShare, kTrainedShare));
    const Offset room = std::max(memory - (device.held_bytes() - held), memory / 2);
    const Effort effort =
        EffortModel(scanner, centres, sample, room, request.part(kTrainedShare, kPlannedShare))
            .effort_for(goal + projection.loss);

    const Costs on_core = Costs(request).in(scanner.dimensions());
    const Costs costs = on_core.on(device);
    const double scanning = queries * effort.cost * costs.scanned_pair() / on_core.scanned_pair();
    if (!persist && sorting_cost(costs, request) + scanning > costs.exact(queries)) break;

    const Offset width =
        std::max<Offset>(request.k, projection.candidates) + spare + (request.mutual() ? 1 : 0);
    NeighbourLists lists = search_buckets(scanner, centres, effort.probes, width, room,
                                          request.part(kPlannedShare, 1));
    fill_short_lists(lists, device, room, request.part(1, 1));
    if (const double found = recall_of(lists, sample); found >= recall) {
      return Approximation{std::move(lists), found};
    }
    projection = {};
    goal = (1 + goal) / 2;
    spare = 4 * spare + request.k;
  }
  return std::nullopt;
}

}  // namespace tgc::knn
