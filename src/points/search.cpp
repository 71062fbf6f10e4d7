#include "src/points/search.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>

#include "kernels/cpu/cpu_device.hpp"
#include "src/base/graph/parts.hpp"
#include "src/base/run/fallback.hpp"
#include "src/points/approximate.hpp"
#include "src/points/exact.hpp"
#include "src/points/released_search.hpp"
#include "src/points/sparse_search.hpp"
#include "tgc/error.hpp"
#include "tgc/memory.hpp"

namespace tgc {
namespace knn {
namespace {

/// Under this many multiplications the CPU has finished before a GPU has started up.
constexpr double kProductsWorthAGpu = 5e11;

void check_options(const Points& points, const PointOptions& options) {
  if (options.k < 1) {
    throw UsageError(fmt::format("the number of neighbours must be at least 1, not {}", options.k));
  }
  if (options.rbf && !(*options.rbf > 0 && std::isfinite(*options.rbf))) {
    throw UsageError(fmt::format("the width must be finite and above 0, not {}", *options.rbf));
  }
  if (!(options.recall > 0 && options.recall <= 1)) {
    throw UsageError(
        fmt::format("the recall must be above 0 and at most 1, not {}", options.recall));
  }
  if (points.sparse() != nullptr && options.search == Search::kApproximate && !options.rbf) {
    throw UsageError("the approximate search needs dense points; sparse ones have an exact search");
  }
}

ChosenDevice device_for_search(const Request& request, const PointOptions& options) {
  const double products = 1.0 * request.points.size() * request.queries.size() *
                          static_cast<double>(request.points.width());
  return choose_device(options.device, products >= kProductsWorthAGpu, "search");
}

NeighbourLists search_on(const Request& request, const PointOptions& options,
                         const ChosenDevice& chosen, SearchSummary& summary) {
  Device& device = *chosen.device;
  summary.device = device.info();
  summary.device.reason = chosen.reason;
  const Node queries = request.queries.size();
  if (request.k == 0 || queries == 0) return request.empty_lists(queries);

  const bool on_gpu = summary.device.kind == "cuda";
  const double list_bytes = 12.0 * queries * request.k;
  const AvailableMemory available = available_memory(on_gpu ? DeviceKind::kCuda : DeviceKind::kCpu);
  require_memory({{list_bytes}, {list_bytes}}, available);
  // Whatever goes to a GPU passes through the host.
  const double room = std::min({available.free.host - list_bytes,
                                on_gpu ? available.free.gpu : HUGE_VAL, /* if unknown */ 1e15});
  const auto memory = static_cast<Offset>(room / 2);

  const bool asked = options.search == Search::kApproximate;
  const bool allowed = options.search == Search::kAuto && request.points.sparse() == nullptr;
  std::optional<Approximation> found;
  if (options.as_released) {
    if (asked || allowed) found = released_neighbours(device, memory, request, asked);
  } else if (options.recall < 1 &&
             (asked || (allowed && approximation_pays(device, request, options.recall)))) {
    found = approximate_neighbours(device, memory, request, options.recall, asked);
  }
  if (found) {
    summary.exact = false;
    summary.recall = found->recall;
    return std::move(found->lists);
  }
  return exact_neighbours(device, memory, request, every_node(queries));
}

NeighbourLists dense_search(const Request& request, const PointOptions& options,
                            SearchSummary& summary) {
  try {
    return search_on(request, options, device_for_search(request, options), summary);
  } catch (const ResourceError& error) {
    if (options.device != DeviceKind::kAuto || summary.device.kind != "cuda") throw;
    return search_on(request, options, cpu_instead(error.what()), summary);
  }
}

NeighbourLists sparse_search(const Request& request, const PointOptions& options,
                             SearchSummary& summary) {
  const Node queries = request.queries.size();
  if (dense_search_pays(request)) return dense_search(request, options, summary);
  summary.device = make_cpu_device()->info();
  summary.device.reason = "a search among wide sparse points runs on the CPU";
  return request.k == 0 || queries == 0 ? request.empty_lists(queries) : sparse_neighbours(request);
}

/// Under kCosine all the points that share no column with a query tie, so the choice among them
/// means nothing.
void warn_of_strangers(const Request& request, const NeighbourLists& lists,
                       SearchSummary& summary) {
  Node count = 0;
  for (Node query = 0; query < lists.points && lists.k > 0; ++query) {
    const Node last = lists.nodes[(query + Offset{1}) * lists.k - 1];
    if (!share_a_column(request.queries.sparse()->row(query), request.points.sparse()->row(last))) {
      ++count;
    }
  }
  if (count == 0) return;
  summary.warnings.push_back(
      fmt::format("{} rows have too few similar points, so some of their {} neighbours are "
                  "arbitrary ones that share no column with them",
                  count, lists.k));
}

NeighbourResult neighbours_among(const Points& points, const Points* queries,
                                 const PointOptions& options) {
  if (options.rbf) throw UsageError("a full Gaussian graph has no lists of neighbours");
  NeighbourResult result;
  run_request(points, queries, options, result.search, [&](const Request& request) {
    result.lists = search(request, options, result.search);
  });
  return result;
}

}  // namespace

void require_host_bytes(double bytes) { require_memory({{bytes}, {bytes}}, available_memory()); }

void run_request(const Points& points, const Points* queries, const PointOptions& options,
                 SearchSummary& summary, const std::function<void(const Request&)>& work) {
  check_options(points, options);
  const Watch watch(options.control);
  if (points.size() == 0) throw InputError("there are no points");
  if (queries != nullptr && queries->dimensions() != points.dimensions()) {
    throw InputError(fmt::format("the queries have {} coordinates, but the points have {}",
                                 queries->dimensions(), points.dimensions()));
  }
  const auto pause = [&](double share) {
    watch.report({.stage = "neighbours", .share = share});
    if (const auto status = watch.stopped()) throw Stopped{*status};
  };

  const Trimming trimming(points, queries, options.metric == Metric::kCosine && !options.rbf);
  summary.warnings = trimming.warnings();
  const Space space(trimming.points(), options.metric);
  std::optional<Space> query_space;
  if (queries != nullptr) query_space.emplace(*trimming.queries(), options.metric, kQueriesSubject);
  const Node others = queries != nullptr ? space.size() : std::max(space.size() - 1, 0);
  if (!options.rbf && options.k > others) {
    summary.warnings.push_back(
        fmt::format("{} neighbours were asked for among {} points, so {}", options.k, space.size(),
                    queries != nullptr ? "each query has them all" : "the graph is complete"));
  }
  try {
    work({space, query_space ? *query_space : space,
          options.rbf ? others : std::min(options.k, others), pause, &trimming});
  } catch (const Stopped& stopped) {
    summary.status = stopped.status;
  }
}

NeighbourLists search(const Request& request, const PointOptions& options, SearchSummary& summary) {
  const bool sparse = request.points.sparse() != nullptr;
  NeighbourLists lists = (sparse ? sparse_search : dense_search)(request, options, summary);
  if (sparse && options.metric == Metric::kCosine) warn_of_strangers(request, lists, summary);
  if (request.trimming == nullptr) return lists;
  return request.trimming->restored(std::move(lists));
}

}  // namespace knn

NeighbourResult nearest_neighbours(const Points& points, const PointOptions& options) {
  return knn::neighbours_among(points, nullptr, options);
}

NeighbourResult nearest_neighbours(const Points& points, const Points& queries,
                                   const PointOptions& options) {
  return knn::neighbours_among(points, &queries, options);
}

}  // namespace tgc
