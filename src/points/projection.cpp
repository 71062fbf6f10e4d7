#include "src/points/projection.hpp"

#include <cmath>
#include <numeric>

#include "src/base/random.hpp"
#include "src/points/costs.hpp"
#include "src/points/narrowing.hpp"

namespace tgc::knn {
namespace {

constexpr Offset kDirectionBlock = cpu::kPointPadding;
constexpr Offset kMostDirections = 128;

// The directions need only be rough, since they are judged afterwards.
constexpr Node kSpanningPoints = 1024;
constexpr int kPowerSteps = 3;

/// The queries that judge a projection.
constexpr Offset kJudges = 250;

/// The share of the scan's cost that may go to seeking a projection, perhaps in vain.
constexpr double kAffordableShare = 0.1;

/// Any more would not halve the scan.
Offset most_directions(const Request& request) {
  return std::min(request.points.dimensions() / 2 / kDirectionBlock * kDirectionBlock,
                  kMostDirections);
}

std::vector<float> narrowed(const Space& space, const Narrowing& narrowing, Node point) {
  std::vector<double> row(space.width());
  std::vector<float> narrow(row.size());
  space.read(point, row);
  narrowing.apply(row, narrow.data());
  return narrow;
}

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Gram-Schmidt, twice over. A direction that those before it span becomes 0.
void orthonormalise(std::vector<std::vector<double>>& directions) {
  constexpr double kSpanned = 1e-12;
  for (auto own = directions.begin(); own != directions.end(); ++own) {
    const double before = std::sqrt(inner(*own, *own));
    for (int pass = 0; pass < 2; ++pass) {
      for (auto other = directions.begin(); other != own; ++other) {
        const double along = inner(*own, *other);
        for (std::size_t at = 0; at < own->size(); ++at) (*own)[at] -= along * (*other)[at];
      }
    }
    const double length = std::sqrt(inner(*own, *own));
    for (double& value : *own) value = length > kSpanned * before ? value / length : 0;
  }
}

/// Each leading part of the result is itself a set of leading directions.
Projection principal_directions(const Request& request, const Narrowing& narrowing) {
  const Space& points = request.points;
  const Offset width = points.width();
  const Offset count = most_directions(request);
  std::vector<std::vector<float>> rows;
  for (const Node point : sample_of(points.size(), std::min(points.size(), kSpanningPoints), 2)) {
    rows.push_back(narrowed(points, narrowing, point));
  }
  // The first weights of the rows are random, and the later ones are their projections.
  std::vector<float> weights(rows.size() * count);
  Draws draws(0, Stream::kDirections, 0);
  for (float& weight : weights) weight = static_cast<float>(draws.uniform() - 0.5);

  Projection made{count, std::vector<float>(count * width)};
  for (int step = 0; step < kPowerSteps; ++step) {
    for (std::size_t row = 0; step > 0 && row < rows.size(); ++row) {
      made.apply(rows[row], &weights[row * count]);
    }
    std::vector directions(count, std::vector<double>(width));
#pragma omp parallel for
    for (Offset own = 0; own < count; ++own) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        const double weight = weights[row * count + own];
        for (Offset at = 0; at < width; ++at) directions[own][at] += weight * rows[row][at];
      }
    }
    orthonormalise(directions);
    for (Offset own = 0; own < count; ++own) {
      float* first = &made.directions[own / kDirectionBlock * kDirectionBlock * width];
      for (Offset at = 0; at < width; ++at) {
        first[at * kDirectionBlock + own % kDirectionBlock] =
            static_cast<float>(directions[own][at]);
      }
    }
    request.pause(0);
  }
  return made;
}

/// For each number of blocks of directions, the place of each true neighbour among a query's
/// `nearest` when they are ordered by projected distance.
std::vector<std::vector<Offset>> projected_places(const Request& request,
                                                  const Narrowing& narrowing,
                                                  const Projection& projection,
                                                  std::span<const Node> queries,
                                                  const NeighbourLists& nearest) {
  const Offset judges = std::min(kJudges, std::ssize(queries));
  const Offset blocks = projection.dimensions / kDirectionBlock;
  std::vector places(blocks, std::vector<Offset>(judges * request.k));
#pragma omp parallel for
  for (Offset judge = 0; judge < judges; ++judge) {
    const Offset list = judge * std::ssize(queries) / judges;
    std::vector<float> own(projection.dimensions);
    std::vector<float> other(projection.dimensions);
    projection.apply(narrowed(request.queries, narrowing, queries[list]), own.data());
    std::vector squares(blocks, std::vector<double>(nearest.k));
    for (Offset rank = 0; rank < nearest.k; ++rank) {
      const Node point = nearest.nodes[list * nearest.k + rank];
      projection.apply(narrowed(request.points, narrowing, point), other.data());
      double sum = 0;
      for (Offset at = 0; at < projection.dimensions; ++at) {
        const double gap = own[at] - other[at];
        squares[at / kDirectionBlock][rank] = sum += gap * gap;
      }
    }
    for (Offset block = 0; block < blocks; ++block) {
      for (Offset rank = 0; rank < request.k; ++rank) {
        places[block][judge * request.k + rank] = std::ranges::count_if(
            squares[block], [&](double square) { return square <= squares[block][rank]; });
      }
    }
  }
  return places;
}

}  // namespace

void Projection::apply(std::span<const float> row, float* out) const {
  for (Offset first = 0; first < dimensions; first += kDirectionBlock) {
    host_loops().project(row.data(), &directions[first * row.size()], std::ssize(row), out + first);
  }
}

std::int32_t neighbours_to_judge_by(const Request& request, double scanned) {
  const Offset wanted = Offset{5} * request.k + 10;
  const Offset directions = most_directions(request);
  const Costs costs(request);
  // A power step costs about ten projections of each of its points.
  const double seeking = costs.projection(directions) *
                             (10.0 * kPowerSteps * kSpanningPoints + 1.0 * kJudges * wanted) +
                         1.0 * kJudges * wanted * request.k * directions / kDirectionBlock;
  const double scanning = request.queries.size() * scanned * costs.scanned_pair();
  const bool worth = directions > 0 && seeking < kAffordableShare * scanning;
  return worth && wanted < request.points.size() ? static_cast<std::int32_t>(wanted) : request.k;
}

Projection choose_projection(const Request& request, std::span<const Node> queries,
                             const NeighbourLists& nearest, double scanned, double loss) {
  if (nearest.k == request.k) return {};
  const Narrowing narrowing(middle_of(request.points), request.largest());
  const Projection all = principal_directions(request, narrowing);
  const Costs costs(request);
  const double loads =
      request.mutual() ? 1 : 1 + 2.0 * request.points.size() / request.queries.size();
  Projection best;
  double least = scanned * costs.scanned_pair() + request.k * costs.ranked();
  Offset dimensions = 0;
  for (std::vector<Offset>& places : projected_places(request, narrowing, all, queries, nearest)) {
    dimensions += kDirectionBlock;
    std::ranges::sort(places, std::greater());
    const Offset candidates = std::max<Offset>(
        places[static_cast<Offset>(loss * static_cast<double>(places.size()))], request.k);
    // Points beyond `nearest` may come before a neighbour too, unless its place is well within
    // them.
    if (2 * candidates > nearest.k) continue;
    const double cost = scanned * costs.in(dimensions).scanned_pair() +
                        candidates * costs.ranked() + loads * costs.projection(dimensions);
    if (cost >= least) continue;
    least = cost;
    const auto lost =
        std::ranges::count_if(places, [&](Offset place) { return place > candidates; });
    best = {dimensions,
            {all.directions.begin(), all.directions.begin() + dimensions * request.points.width()},
            candidates,
            static_cast<double>(lost) / static_cast<double>(places.size())};
  }
  return best;
}

}  // namespace tgc::knn
