#include "src/points/approximate.hpp"

#include <algorithm>
#include <cmath>

#include "src/points/effort.hpp"
#include "src/points/exact.hpp"
#include "src/points/inverted_file.hpp"

namespace tgc::knn {
namespace {

// A sample has enough queries that the misses which the goal allows can be counted, within bounds.
constexpr double kLeastSample = 1000;
constexpr double kMostSample = 20'000;
constexpr double kCountedMisses = 20;

/// An exact search of fewer nanoseconds is not worth a loss of recall.
constexpr double kCostWorthSaving = 2e9;
constexpr double kLeastGain = 3;

/// Before the sample is known, a query is taken to visit this many buckets.
constexpr double kUsualVisits = 4;

/// The first attempt fails only where rounding hides the order of the candidates.
constexpr int kAttempts = 3;

// For progress: the shares at which the steps end.
constexpr double kSampledShare = 0.15;
constexpr double kTrainedShare = 0.23;
constexpr double kPlannedShare = 0.25;

Node sample_size(const Request& request, double recall) {
  const double wanted =
      std::clamp(kCountedMisses / ((1 - recall) * request.k), kLeastSample, kMostSample);
  return std::min(request.queries.size(), static_cast<Node>(std::lround(wanted)));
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
  const Costs costs(device, request);
  const double queries = request.queries.size();
  const auto centres = static_cast<double>(Centres::count_for(request));
  const double scanned = centres + kUsualVisits * request.points.size() / centres;
  const double cost = costs.exact(sample_size(request, recall)) +
                      Centres::training_pairs(request) * costs.scanned_pair() +
                      sorting_cost(costs, request) +
                      queries * scanned * costs.scanned_pair();
  return costs.exact(queries) > std::max(kCostWorthSaving, kLeastGain * cost);
}

std::optional<Approximation> approximate_neighbours(Device& device, Offset memory,
                                                    const Request& request, double recall,
                                                    bool persist) {
  const Offset held = device.held_bytes();
  Sample sample{sample_of(request.queries.size(), sample_size(request, recall), 1), {}};
  sample.truth = exact_neighbours(device, memory, request.part(0, kSampledShare), sample.queries);
  const BucketScanner scanner(device, request);
  const Centres centres(scanner, request.part(kSampledShare, kTrainedShare));
  const Offset room = std::max(memory - (device.held_bytes() - held), memory / 2);
  const EffortModel model(scanner, centres, sample, room,
                          request.part(kTrainedShare, kPlannedShare));

  const Costs costs(device, request);
  const double queries = request.queries.size();
  double goal = recall;
  Offset spare = request.k / 16 + 1;  // For the near ties that rounding may swap.
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const Effort effort = model.effort_for(goal);
    if (!persist && sorting_cost(costs, request) + queries * effort.cost > costs.exact(queries)) {
      break;
    }
    const Offset width = request.k + spare + (request.mutual() ? 1 : 0);
    NeighbourLists lists = search_buckets(scanner, centres, effort.probes, width, room,
                                          request.part(kPlannedShare, 1));
    fill_short_lists(lists, device, room, request.part(1, 1));
    if (const double found = recall_of(lists, sample); found >= recall) {
      return Approximation{std::move(lists), found};
    }
    goal = (1 + goal) / 2;
    spare = 4 * spare + request.k;
  }
  return std::nullopt;
}

}  // namespace tgc::knn
