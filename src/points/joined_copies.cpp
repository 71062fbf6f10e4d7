// The first copy of a point stands for it among the distinct points, and the others hang from it.
#include "src/points/joined_copies.hpp"

#include <algorithm>
#include <cmath>

namespace tgc::knn {
namespace {

/// The share of a copy's tie that its other edges weigh together. It is too little to part copies.
constexpr double kFaintShare = 1e-3;

/// The weight of the edge from each further copy to the first. Together they weigh what the point's
/// other edges do: heavier ties would make a cluster of every point that has many copies. But a tie
/// falls no faster than the root of their number, or a single copy would be the cheapest cut.
double tie_of(const Graph& distinct, const Copies& copies, Node group) {
  if (distinct.nodes() == 1) return 1;
  const auto count = static_cast<double>(copies.members(group).size());
  double outer = 0;
  for (const auto [other, weight] : distinct.neighbours(group)) {
    outer += weight * copies.pairs(group, other);
  }
  return std::max(outer / std::max(count - 1, 1.0), distinct.degree(group) / std::sqrt(4 * count));
}

/// Calls `visit(point, its group)` for `wanted` neighbours of the copy at `place`, other than its
/// own first copy. They are the first copies of the groups `near`, and only if those are too few,
/// its own further copies and then theirs.
template <class Visit>
void for_each_faint_neighbour(const Copies& copies, Node group, Offset place,
                              std::span<const Node> near, Offset wanted, Visit visit) {
  const auto offer = [&](Node owner, Offset at) {
    if (wanted-- > 0) visit(copies.members(owner)[at], owner);
  };
  for (const Node other : near) offer(other, 0);
  // Each takes those that follow it, so that none becomes a second centre.
  const Offset count = std::ssize(copies.members(group));
  for (Offset step = 1; step < count && wanted > 0; ++step) {
    if (const Offset at = (place + step) % count; at > 0) offer(group, at);
  }
  for (const Node other : near) {
    for (Offset at = 1; at < std::ssize(copies.members(other)) && wanted > 0; ++at)
      offer(other, at);
  }
}

}  // namespace

Graph graph_with_copies(const Request& request, const Copies& copies, const NeighbourLists& lists,
                        Weighting weights) {
  const Trimming& trimming = *request.trimming;
  const bool weighted = weights == Weighting::kGaussian;
  const Offset most = Offset{copies.points()} * request.k;
  EdgeList edges;
  edges.sources.reserve(most);
  edges.targets.reserve(most);
  if (weighted) edges.weights.reserve(most);
  const auto join = [&](Node point, Node other, double weight) {
    edges.sources.push_back(trimming.origin(point));
    edges.targets.push_back(trimming.origin(other));
    if (weighted) edges.weights.push_back(weight);
  };

  std::vector<double> ties(copies.groups());
  {
    const Graph distinct = graph_from_neighbours(lists, weights);
    distinct.for_each_edge([&](Node low, Node high, double weight) {
      join(copies.firsts()[low], copies.firsts()[high], weight * copies.pairs(low, high));
    });
    for (Node group = 0; group < copies.groups(); ++group) {
      ties[group] = tie_of(distinct, copies, group);
    }
  }
  for (Node group = 0; group < copies.groups(); ++group) {
    const std::span<const Node> members = copies.members(group);
    const auto near = std::span(lists.nodes).subspan(Offset{group} * lists.k, lists.k);
    // The first copy has its neighbours already, unless the distinct points are too few.
    for (Offset place = lists.k < request.k ? 0 : 1; place < std::ssize(members); ++place) {
      if (place > 0) join(members[place], members[0], ties[group]);
      const Offset wanted = place > 0 ? request.k - 1 : request.k;
      for_each_faint_neighbour(copies, group, place, near, wanted, [&](Node point, Node owner) {
        join(members[place], point, std::min(ties[group], ties[owner]) * kFaintShare / request.k);
      });
    }
  }
  return Graph::from_edges(trimming.all_points(), std::move(edges), Merge::kMax);
}

NeighbourLists lists_with_copies(const Copies& copies, const NeighbourLists& lists,
                                 std::int32_t k) {
  NeighbourLists all{lists.points, k, {}, {}};
  all.nodes.reserve(Offset{lists.points} * k);
  all.distances.reserve(Offset{lists.points} * k);
  std::vector<Offset> taken;
  for (Offset first = 0; first < std::ssize(lists.nodes); first += lists.k) {
    const auto members = [&](Offset rank) { return copies.members(lists.nodes[first + rank]); };
    taken.assign(lists.k, 0);
    Offset left = k;
    const auto take = [&](Offset rank, Offset most) {
      const Offset more = std::min({most, left, std::ssize(members(rank)) - taken[rank]});
      taken[rank] += more;
      left -= more;
    };
    for (Offset rank = 0; rank < lists.k; ++rank) take(rank, rank == 0 ? (k + 1) / 2 : 1);
    for (Offset rank = 0; rank < lists.k; ++rank) {
      take(rank, k);
      for (const Node point : members(rank).first(taken[rank])) {
        all.nodes.push_back(point);
        all.distances.push_back(lists.distances[first + rank]);
      }
    }
  }
  return all;
}

}  // namespace tgc::knn
