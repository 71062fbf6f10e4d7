// From distances to edges: Gaussian weights, scaled by each point's own last neighbour or by one
// width for all.
#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "kernels/cpu/cpu_device.hpp"
#include "src/base/graph/parts.hpp"
#include "src/base/graph/row_writer.hpp"
#include "src/points/joined_copies.hpp"
#include "src/points/search.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace knn {
namespace {

/// The peak of Graph::from_edges for each record, beside the lists.
constexpr double kBytesOfARecord = 48;

/// Calls `visit(neighbour, weight)` for one list, less any entry that is `own`.
template <class Visit>
void weigh_list(const NeighbourLists& lists, Offset list, Node own, bool gaussian, Visit visit) {
  const Offset first = list * lists.k;
  const auto counts = [&](Offset at) {
    return lists.nodes[at] != kNoNeighbour && lists.nodes[at] != own;
  };
  double reach = 0;
  for (Offset at = first; gaussian && at < first + lists.k; ++at) {
    if (counts(at)) reach = std::max(reach, lists.distances[at]);
  }
  for (Offset at = first; at < first + lists.k; ++at) {
    if (!counts(at)) continue;
    const double share = reach > 0 ? lists.distances[at] / reach : 0;
    visit(lists.nodes[at], std::exp(-4 * share * share));
  }
}

/// The weight at `length`, over that at `nearest`. One that would be subnormal is 0.
double rbf_weight(double length, double nearest, double width) {
  if (length == nearest) return 1;
  const double weight =
      std::exp(-0.5 * ((length - nearest) / width) * ((length + nearest) / width));
  return weight >= std::numeric_limits<double>::min() ? weight : 0;
}

DeviceInfo rbf_device() {
  DeviceInfo info = make_cpu_device()->info();
  info.reason = "a full Gaussian graph is built on the CPU";
  return info;
}

template <class Visit>
void for_all_pairs(const Request& request, std::span<const Node> chosen, Visit visit) {
  if (const SparseSpace* points = request.points.sparse()) {
    for_all_sparse_distances(*points, *request.queries.sparse(), chosen, visit);
  } else {
    for_all_distances(request.points, request.queries, chosen, visit);
  }
}

Graph full_graph(const Request& request, double width, SearchSummary& summary) {
  const Node points = request.points.size();
  const Offset entries = Offset{points} * (points - 1);
  require_host_bytes(12.0 * static_cast<double>(entries));
  const std::vector<Node> all = every_node(points);
  RowWriter rows(points, entries);
  std::vector<double> weights;
  request.in_query_runs(points, [&](Offset first, Offset count) {
    weights.resize(count * points);
    for_all_pairs(request, std::span(all).subspan(first, count),
                  [&](Offset row, Node other, double length) {
                    weights[row * points + other] = rbf_weight(length, 0, width);
                  });
    for (Offset row = 0; row < count; ++row) {
      for (Node other = 0; other < points; ++other) {
        const double weight = weights[row * points + other];
        rows.add(other != first + row && weight > 0, other, weight);
      }
      rows.end_row();
    }
  });
  Graph graph = std::move(rows).finish();
  if (graph.edges() < entries / 2) {
    summary.warnings.push_back(fmt::format(
        "{} of {} pairs are over 37 widths apart, and have no edge; the width {} may be too small",
        entries / 2 - graph.edges(), entries / 2, width));
  }
  return graph;
}

std::vector<Neighbour> full_edges(const Request& request, double width) {
  const Node points = request.points.size();
  const std::vector<Node> all = every_node(request.queries.size());
  require_host_bytes(1.0 * sizeof(Neighbour) * points * request.queries.size());
  std::vector<Neighbour> edges(all.size() * points);
  request.in_query_runs(std::ssize(all), [&](Offset first, Offset count) {
    for_all_pairs(request, std::span(all).subspan(first, count),
                  [&](Offset row, Node point, double length) {
                    edges[(first + row) * points + point] = {point, length};
                  });
    for (Offset query = first; query < first + count; ++query) {
      const auto own = std::span(edges).subspan(query * points, points);
      const double nearest = std::ranges::min(own, {}, &Neighbour::weight).weight;
      for (Neighbour& edge : own) edge.weight = rbf_weight(edge.weight, nearest, width);
    }
  });
  return edges;
}

/// Lists of groups: for each group, or for each query if there are any.
NeighbourLists search_distinct(const Request& request, const Copies& copies,
                               const PointOptions& options, SearchSummary& summary) {
  const Space distinct(request.points, copies.firsts());
  const Node others = request.mutual() ? distinct.size() - 1 : distinct.size();
  return search({distinct, request.mutual() ? distinct : request.queries,
                 std::min(request.k, others), request.pause},
                options, summary);
}

Graph nearest_graph(const Request& request, const Copies& copies, const PointOptions& options,
                    SearchSummary& summary) {
  require_host_bytes(kBytesOfARecord * request.trimming->all_points() * request.k);
  if (!copies.any())
    return graph_from_neighbours(search(request, options, summary), options.weights);
  // With too few points of any kind, it has been said that the graph is complete.
  if (options.k >= copies.groups() && options.k == request.k) {
    summary.warnings.push_back(
        copies.groups() == 1
            ? fmt::format("all {} points are the same", copies.points())
            : fmt::format("{} neighbours were asked for among {} distinct points, so each of those "
                          "is joined to all the others",
                          options.k, copies.groups()));
  }
  return graph_with_copies(request, copies, search_distinct(request, copies, options, summary),
                           options.weights);
}

NeighbourLists query_lists(const Request& request, const PointOptions& options,
                           SearchSummary& summary) {
  const Copies copies(request.part(0, 0));
  if (!copies.any()) return search(request, options, summary);
  return request.trimming->restored(
      lists_with_copies(copies, search_distinct(request, copies, options, summary), request.k));
}

}  // namespace
}  // namespace knn

Graph graph_from_neighbours(const NeighbourLists& lists, Weighting weights) {
  check_lists(lists, "");
  const bool gaussian = weights == Weighting::kGaussian && !lists.distances.empty();
  EdgeList edges;
  edges.sources.reserve(lists.nodes.size());
  edges.targets.reserve(lists.nodes.size());
  if (gaussian) edges.weights.reserve(lists.nodes.size());
  for (Node point = 0; point < lists.points; ++point) {
    knn::weigh_list(lists, point, point, gaussian, [&](Node other, double weight) {
      edges.sources.push_back(point);
      edges.targets.push_back(other);
      if (gaussian) edges.weights.push_back(weight / 2);
    });
  }
  return Graph::from_edges(lists.points, std::move(edges), gaussian ? Merge::kSum : Merge::kMax);
}

PointGraph graph_from_points(const Points& points, const PointOptions& options) {
  if (options.rbf && points.size() > kMaxFullGraphPoints) {
    throw InputError(fmt::format(
        "a full Gaussian graph has at most {} points, not {}; use nearest neighbours instead",
        kMaxFullGraphPoints, points.size()));
  }
  PointGraph result;
  knn::run_request(points, nullptr, options, result.search, [&](const knn::Request& request) {
    const knn::Copies copies(request.part(0, 0));
    result.distinct = points.size() - copies.surplus();
    if (options.rbf) {
      result.search.device = knn::rbf_device();
      result.graph = knn::full_graph(request, *options.rbf, result.search);
    } else {
      result.graph = knn::nearest_graph(request, copies, options, result.search);
    }
    result.k = request.k;
  });
  return result;
}

QueryEdges edges_to_points(const Points& points, const Points& queries,
                           const PointOptions& options) {
  QueryEdges result;
  knn::run_request(points, &queries, options, result.search, [&](const knn::Request& request) {
    if (options.rbf) {
      result.search.device = knn::rbf_device();
      result.edges = knn::full_edges(request, *options.rbf);
    } else {
      const NeighbourLists lists = knn::query_lists(request, options, result.search);
      result.edges.reserve(lists.nodes.size());
      for (Node query = 0; query < lists.points; ++query) {
        knn::weigh_list(lists, query, kNoNeighbour, options.weights == Weighting::kGaussian,
                        [&](Node point, double weight) {
                          result.edges.push_back({point, weight});
                        });
        result.edges.resize((query + Offset{1}) * lists.k, {0, 0});
      }
    }
    result.k = request.k;
  });
  return result;
}

}  // namespace tgc
