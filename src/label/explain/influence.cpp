// The default method diffuses a label by solving (L + rate * D) x = b. That matrix is symmetric, so
// what a label at j gives node i is what a source at i gives j, and one solve serves all labels.
#include "src/label/explain/influence.hpp"

#include <algorithm>
#include <utility>

#include "src/base/graph/parts.hpp"
#include "src/label/features/embedding.hpp"
#include "src/label/footprint.hpp"
#include "src/label/request.hpp"

namespace tgc {
namespace explanation {
namespace {

/// Labels may differ only in the later digits. Values under the noise floor need none, and on a
/// long graph would take most of the time.
constexpr LinearTolerance kInfluenceTolerance{.norm = 1e-7, .row = 1};

/// Where the walks end before they meet a label, they are made ten times as wide, as the default
/// method widens its own. Four such steps span a path of a million nodes.
constexpr double kRateStep = 100;
constexpr int kMostWidenings = 4;

/// The background is what all nodes but one in this many would bring. The very least would be that
/// of some remote tail, and where the graph mixes fast would leave all labels looking alike.
constexpr std::size_t kBackgroundRank = 10;

double background_of(std::span<const double> values, const Components& components, Node node) {
  std::vector<double> inside;
  inside.reserve(components.sizes[components.of_node[node]]);
  for (std::size_t other = 0; other < values.size(); ++other) {
    if (components.of_node[other] == components.of_node[node]) inside.push_back(values[other]);
  }
  const auto ranked = inside.begin() + static_cast<Offset>(inside.size() / kBackgroundRank);
  std::ranges::nth_element(inside, ranked);
  return std::max(*ranked, 0.0);
}

}  // namespace

Influence diffuse_from(PreparedGraph::State& graph, const Components& components, Node node,
                       std::span<const Node> givers, const Watch& watch, ExplainResult& result) {
  const AutoParameters parameters;
  LaplacianSolver solver(graph, components, watch);
  const std::span<const double> degrees = solver.degrees();
  double volume = 0;
  for (std::size_t other = 0; other < degrees.size(); ++other) {
    if (components.of_node[other] == components.of_node[node]) volume += degrees[other];
  }
  double rate = parameters.far_rate;
  for (int round = 0;; ++round, rate /= kRateStep) {
    // Few nodes need a second round.
    const Stage stage(watch, round == 0 ? 0 : 0.9, round == 0 ? 0.9 : 1);
    std::vector<double> values(degrees.size());
    values[node] = degrees[node];
    const LinearOutcome outcome =
        solver.solve({degrees, {&rate, 1}}, values, 1, kInfluenceTolerance);
    note_solve(outcome, result);
    if (outcome.status != Status::kOptimal && outcome.status != Status::kDone) return {};
    // The last factor is the mean of the values.
    const double noise = parameters.noise_floor * (degrees[node] / volume / rate);
    const auto is_reached = [&](Node giver) { return values[giver] >= noise; };
    if (round < kMostWidenings && std::ranges::none_of(givers, is_reached)) continue;
    const double background = background_of(values, components, node);
    // Labels that all lie in the remotest part are weighed as they are.
    const bool stands_out =
        std::ranges::any_of(givers, [&](Node giver) { return values[giver] > background; });
    return {std::move(values), noise, stands_out ? background : 0};
  }
}

std::vector<float> likeness_to(PreparedGraph::State& graph, const Features& features, Node node,
                               const Watch& watch) {
  const features::Embeddings* embeddings = nullptr;
  try {
    embeddings = &features::Embeddings::of(graph, features, watch);
  } catch (const Stopped&) {
    return {};
  }
  if (embeddings->dimensions == 0) return {};
  const DeviceGraph& layout = graph.layout();
  Device& device = layout.device();
  const View<const float> own = embeddings->own;
  const Offset first = Offset{layout.row_of(node)} * kEmbeddingWidth;
  DenseMatrix column = features::download_matrix(device, own.part(first, kEmbeddingWidth), 1);
  column(kMark, 0) = 0;
  const Buffer<float> factor = features::upload_columns(device, column, 0, 1);
  Buffer<float> products(device, Offset{layout.rows().count} * kGroupLanes);
  run_all(device,
          {features::product(DenseTerms{own, kEmbeddingWidth}, factor, kGroupLanes, products)});
  std::vector<float> likeness(layout.graph().nodes());
  layout.read_nodes(products, kGroupLanes,
                    [&](Node other, std::span<const float> lanes) { likeness[other] = lanes[0]; });
  return likeness;
}

}  // namespace explanation

Footprints explain_footprints(const GraphSize& size, const Footprints& labelling, bool features) {
  const double rows = DeviceGraph::most_rows(size);
  const double products = sizeof(float) * kGroupLanes * rows;
  const Footprint embeddings{0, 2.0 * sizeof(float) * kEmbeddingWidth * rows + products, products};
  // The result's classes, the given nodes and their weights. At worst every node is a neighbour.
  const Footprint lists = on_host(size, 24) + Footprint{2.0 * sizeof(Reason) *
                                                        std::min(size.most_neighbours, size.nodes)};
  const Footprint own = lists + LaplacianSolver::footprint_with_columns(size, 1) +
                        DeviceGraph::footprint(size) + (features ? embeddings : Footprint());
  return {in_turn(labelling.least, on_host(size, 4)), in_turn(labelling.most, own)};
}

}  // namespace tgc
