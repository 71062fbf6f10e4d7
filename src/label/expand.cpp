// Seed set expansion. Personalised PageRank from the examples, at several ranges, is swept for its
// best level set (Andersen and Lang, "Communities from seed sets", 2006). Minimum cuts improve each
// of those regions, and the one of least normalized cut is kept.
#include "tgc/expand.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/base/run/fallback.hpp"
#include "src/cuts/two_class/region.hpp"
#include "src/label/footprint.hpp"
#include "src/label/request.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

/// Compact classes suit a short range, and long thin ones a long range.
constexpr std::array kExpandAlphas{0.85, 0.95, 0.99, 0.999};
constexpr int kRanges = kExpandAlphas.size();

/// The distinct examples, ascending.
std::vector<Node> checked_examples(const Graph& graph, std::vector<Node> examples) {
  if (examples.empty()) throw InputError("there is no example to expand");
  std::ranges::sort(examples);
  examples.erase(std::unique(examples.begin(), examples.end()), examples.end());
  for (const Node node : {examples.front(), examples.back()}) {
    if (node >= 0 && node < graph.nodes()) continue;
    throw InputError(fmt::format("the example {} is not among the {} nodes", node, graph.nodes()));
  }
  check_largest_degree(graph);
  return examples;
}

Node positive_cap(Node nodes, double balance, Offset examples) {
  const Node cap = balance_cap(nodes, balance);
  if (cap < examples) {
    throw InputError(fmt::format(
        "a balance of {} leaves room for {} of the {} nodes, fewer than the examples ({})", balance,
        cap, nodes, examples));
  }
  return cap;
}

/// Makes the best region positive. The confidence is the mean of two shares that agree with a
/// node's label: of its weight, and of the candidate regions.
void label_by_region(const Graph& graph, std::span<const Region> candidates, const Region& best,
                     ExpandResult& result) {
  for (const Node node : best.nodes) result.labels[node] = 1;
  std::vector<float> inside(graph.nodes());
  for (const Region& region : candidates) {
    for (const Node node : region.nodes) inside[node] += 1;
  }
  result.confidence = agreeing_shares(graph, result.labels);
  for (Node node = 0; node < graph.nodes(); ++node) {
    const float share = inside[node] / static_cast<float>(candidates.size());
    result.confidence[node] += result.labels[node] == 1 ? share : 1 - share;
    result.confidence[node] /= 2;
  }
}

}  // namespace

ExpandResult expand(const PreparedGraph& graph, const ExpandProblem& problem,
                    const ExpandOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return expand(on, problem, rest);
    });
  }
  const Watch watch(options.control, graph.state());
  const Node nodes = graph.graph().nodes();
  const std::vector<Node> examples = checked_examples(graph.graph(), problem.examples);
  ExpandResult result;
  result.cap = positive_cap(nodes, problem.balance, std::ssize(examples));
  std::vector<std::int32_t> given(nodes, kUnlabelled);
  for (const Node node : examples) given[node] = 1;
  const Components components = connected_components(graph.graph());
  std::vector<std::int32_t> outside(components.sizes.size(), kUnlabelled);
  for (const Node node : examples) outside[components.of_node[node]] = 0;
  result.labels.resize(nodes);
  for (Node node = 0; node < nodes; ++node) result.labels[node] = outside[components.of_node[node]];

  Stage stage(watch, "diffusion", 0, 0.4);
  LaplacianSolver solver(graph.state(), components, watch);
  std::array<double, kRanges> factors{};
  std::ranges::transform(kExpandAlphas, factors.begin(), [](double a) { return (1 - a) / a; });
  std::vector<double> values(Offset{nodes} * kRanges);
  // Sources in proportion to the weights keep the solution near 1.
  const double unit = graph.graph().max_degree();
  for (const Node node : examples) std::fill_n(&values[Offset{node} * kRanges], kRanges, unit);
  note_solve(solver.solve({solver.degrees(), factors}, values, kRanges), result);

  stage.next("cuts", 1);
  RegionSearch search(graph, solver.degrees(), result.cap);
  std::vector<Region> swept;
  std::vector<Region> candidates;
  for (int range = 0; range < kRanges && (range == 0 || !watch.stopped()); ++range) {
    const Stage of_range = Stage::of_items(watch, range, kRanges);
    std::vector<std::pair<double, Node>> others;
    others.reserve(nodes);
    for (Node node = 0; node < nodes; ++node) {
      if (given[node] != kUnlabelled || result.labels[node] == kUnlabelled) continue;
      others.emplace_back(-values[Offset{node} * kRanges + range], node);
    }
    swept.push_back(search.sweep_by_key(examples, std::move(others)));
    const auto first = std::ranges::find(swept, swept.back().nodes, &Region::nodes) - swept.begin();
    candidates.push_back(first < range ? candidates[first]
                                       : search.refine(swept.back(), examples, watch));
  }
  const Region& best = *std::ranges::min_element(candidates, {}, &Region::normalized_cut);

  label_by_region(graph.graph(), candidates, best, result);
  complete_labelling(result, given, 2);
  result.cut = best.cut;
  result.normalized_cut = best.cut > 0 ? std::min(best.normalized_cut, 2.0) : 0;
  result.status = watch.stopped().value_or(Status::kDone);
  watch.reach(1);
  if (result.unreached > 0) {
    result.warnings.push_back(
        fmt::format("{} of the {} nodes are unreached: their components hold no example",
                    result.unreached, nodes));
  }
  result.device = graph.device();
  result.seconds = watch.seconds();
  return result;
}

ExpandResult expand(const Graph& graph, const ExpandProblem& problem,
                    const ExpandOptions& options) {
  return expand(PreparedGraph(graph), problem, options);
}

Footprints expand_footprints(const GraphSize& size) {
  // Each range keeps its region before and after the cuts. The rest is the problem and the result.
  return {on_host(size, 16), on_host(size, 8 * kRanges + 40) + RegionSearch::footprint(size) +
                                 LaplacianSolver::footprint_with_columns(size, kRanges)};
}

}  // namespace tgc
