#include "src/points/effort.hpp"

#include <cmath>

namespace tgc::knn {
namespace {

/// The queries whose costs are averaged.
constexpr Offset kPricedRoutes = 250;

/// The sample's recall is held this many standard errors above the goal, so that the recall of all
/// the queries seldom falls under it. Two are too few, since a lucky sample understates its error
/// too.
constexpr double kErrorsOfMargin = 3;

/// The extra cost that is accepted for missing fewer neighbours than is allowed. In few dimensions
/// it buys nearly all of them.
constexpr double kNegligibleCost = 0.05;

/// Of the lists of all centres that are held at a time.
constexpr Offset kMostRouteBytes = Offset{64} << 20;

/// The least ratio under which a list keeps a centre at `distance`, allowing for rounding.
float ratio_to_keep(float distance, float least) {
  if (distance == least) return 1;
  return least == 0 ? HUGE_VALF : distance / least * (1 + 0x1p-22F);
}

}  // namespace

EffortModel::EffortModel(const BucketScanner& scanner, const Centres& centres, const Sample& sample,
                         Offset memory, const Request& request)
    : costs_(Costs(request).in(scanner.dimensions())),
      k_(request.k),
      centres_(centres.count()),
      least_cost_(centres.count() * costs_.scanned_pair() + centres.districts() * costs_.visit()),
      route_stride_((std::ssize(sample.queries) + kPricedRoutes - 1) / kPricedRoutes),
      needs_(sample.truth.nodes.size()),
      routes_((std::ssize(sample.queries) + route_stride_ - 1) / route_stride_) {
  std::vector<Node> neighbours = sample.truth.nodes;
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  const std::vector<Node> distinct_homes = centres.homes(neighbours, memory, request.part(0, 0.5));
  std::vector<Node> homes = sample.truth.nodes;
  for (Node& home : homes) {
    home = distinct_homes[std::ranges::lower_bound(neighbours, home) - neighbours.begin()];
  }

  const Offset total = std::ssize(sample.queries);
  const Offset query_bytes = scanner.row_bytes() + StoredLists::list_bytes(centres_) + 4;
  const Offset batch = std::min(memory, kMostRouteBytes) / query_bytes + 1;
  for (Offset first = 0; first < total; first += batch) {
    const Offset size = std::min(batch, total - first);
    const Request step = request.part(0.5, 1).part(first, first + size, total);
    const StoredRows rows = scanner.load(
        request.queries, std::span(sample.queries).subspan(first, size), step.part(0, 0));
    const StoredLists lists = centres.near(rows.view(), {.count = centres_}, step);
    std::vector<Candidate> words = lists.words.download();
#pragma omp parallel for if (size * centres_ > 10'000)
    for (Offset at = 0; at < size; ++at) {
      add_query(first + at, std::span(words).subspan(lists.view.header(at) + 1, centres_),
                std::span(homes).subspan((first + at) * k_, k_), centres.sizes());
    }
  }
}

void EffortModel::add_query(Offset place, std::span<Candidate> centres, std::span<const Node> homes,
                            std::span<const double> sizes) {
  std::ranges::sort(centres);
  std::vector<Need> need_of(centres_);
  Route route;
  double cost = 0;
  for (Node rank = 0; rank < centres_; ++rank) {
    const Node centre = point_of(centres[rank]);
    need_of[centre] = {rank + 1, ratio_to_keep(bound_of(centres[rank]), bound_of(centres[0]))};
    cost += costs_.listed() + costs_.visit() +
            (sizes[centre] + kBucketGroup / 2.0) * costs_.scanned_pair();
    route.ratios.push_back(need_of[centre].ratio);
    route.costs.push_back(static_cast<float>(cost));
  }
  for (Offset at = 0; at < k_; ++at) needs_[place * k_ + at] = need_of[homes[at]];
  if (place % route_stride_ == 0) routes_[place / route_stride_] = std::move(route);
}

Effort EffortModel::effort_for(double recall) const {
  const auto misses_at = [&](double goal) {
    return static_cast<Offset>(std::max(1 - goal, 0.0) * static_cast<double>(needs_.size()));
  };
  const double error = standard_error(cheapest(misses_at(recall)).probes);
  Offset misses = misses_at(recall + kErrorsOfMargin * error);
  Effort chosen = cheapest(misses);
  const double affordable = (1 + kNegligibleCost) * chosen.cost;
  while (misses > 0) {
    const Effort better = cheapest(misses /= 2);
    if (better.cost > affordable) break;
    chosen = better;
  }
  return chosen;
}

Effort EffortModel::cheapest(Offset misses) const {
  const Offset wanted = std::max<Offset>(std::ssize(needs_) - misses, 1);
  Effort best;
  std::vector<float> ratios;
  for (Offset count = 1;; count = std::min(count + count / 8 + 1, centres_)) {
    ratios.clear();
    for (const Need& need : needs_) {
      if (need.count <= count) ratios.push_back(need.ratio);
    }
    if (std::ssize(ratios) >= wanted) {
      std::ranges::nth_element(ratios, ratios.begin() + wanted - 1);
      const Probes probes{count, ratios[wanted - 1]};
      if (const double cost = cost_of(probes); cost < best.cost) best = {probes, cost};
    }
    if (count == centres_ || ratios.size() == needs_.size()) return best;
  }
}

double EffortModel::cost_of(Probes probes) const {
  double sum = 0;
  for (const Route& route : routes_) {
    const Offset within =
        std::ranges::upper_bound(route.ratios, probes.ratio) - route.ratios.begin();
    sum += route.costs[std::min(within, probes.count) - 1];
  }
  return sum / static_cast<double>(routes_.size()) + least_cost_;
}

/// Of the mean over queries, since the misses of one query go together.
double EffortModel::standard_error(Probes probes) const {
  double queries = 0;
  double sum = 0;
  double squares = 0;
  for (auto own = needs_.begin(); own != needs_.end(); own += k_, ++queries) {
    const auto found = std::count_if(own, own + k_, [&](Need need) { return need.met_by(probes); });
    const double share = static_cast<double>(found) / static_cast<double>(k_);
    sum += share;
    squares += share * share;
  }
  return std::sqrt(std::max(squares - sum * sum / queries, 0.0)) / queries;
}

}  // namespace tgc::knn
