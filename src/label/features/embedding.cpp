// The smoothing is personalised PageRank with the symmetric normalisation, as in APPNP (Gasteiger,
// Bojchevski and Guennemann, "Predict then propagate", 2019), solved by conjugate gradients.
#include "src/label/features/embedding.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/random.hpp"
#include "src/label/features/parameters.hpp"
#include "src/label/features/row_reader.hpp"
#include "src/solvers/linear/conjugate_gradients.hpp"

namespace tgc::features {
namespace {

std::vector<Node> draw_nodes(const Features& features, const Watch& watch) {
  const Shuffle shuffle(features.nodes(), 0);
  RowReader reader(features.rows());
  Pacer pacer(watch);
  std::vector<Node> nodes;
  for (Node at = 0; at < features.nodes() && std::ssize(nodes) < kMostSampled; ++at) {
    pacer.spend(static_cast<double>(numbers_in_a_row(features.rows())));
    const Node node = shuffle(at);
    if (reader.has(features.row_of(node))) nodes.push_back(node);
  }
  return nodes;
}

double mean_degree_of(const Graph& graph) {
  Node joined = 0;
  for (Node node = 0; node < graph.nodes(); ++node) {
    joined += graph.neighbours(node).nodes().empty() ? 0 : 1;
  }
  return 2.0 * static_cast<double>(graph.edges()) / std::max(joined, 1);
}

template <class Map>
std::vector<Node> mapped(std::span<const Node> nodes, Map map) {
  std::vector<Node> images(nodes.size());
  std::ranges::transform(nodes, images.begin(), map);
  return images;
}

/// Calls `use(items)` for each block of the numbers below `count`.
template <class Use>
void in_blocks(Node count, Offset block, const Watch& watch, Use use) {
  for (Offset first = 0; first < count; first += block) {
    heed(watch);
    std::vector<Node> items(std::min(block, count - first));
    std::iota(items.begin(), items.end(), static_cast<Node>(first));
    use(items);
    watch.reach(static_cast<double>(first + block) / count);
  }
}

void smooth(const DeviceRows& graph, int dimensions, View<float> embedding, const Watch& watch) {
  Device& device = *graph.device;
  const Hierarchy none;
  ConjugateGradients solver(graph, graph.degree, graph.degree, none, kGroupLanes);
  for (int group = 0; group * kGroupLanes < dimensions; ++group) {
    const Stage stage = Stage::of_items(watch, group * kGroupLanes, dimensions, kGroupLanes);
    run_each(device, graph.count(),
             LoadSmoothing{embedding, group, graph.degree, kSmoothingRate, solver.residual()});
    std::vector<ConjugateGradients::Lane> lanes(
        kGroupLanes, {.factor = kSmoothingRate, .reduction = kSmoothingReduction});
    solver.solve(lanes, solver.most_iterations(), watch);
    heed(watch);
    run_each(device, graph.count(),
             StoreSmoothed{solver.solution(), group, graph.degree, embedding});
  }
}

}  // namespace

const Embeddings& Embeddings::of(PreparedGraph::State& graph, const Features& features,
                                 const Watch& watch) {
  const DeviceGraph& layout = graph.layout();
  return graph.of_features<Embeddings>(
      features, [&] { return std::make_shared<Embeddings>(layout, features, watch); });
}

Offset Embeddings::block_rows(Offset numbers_in_a_row) {
  // Few enough to stay in a CPU's last cache, and enough to fill a GPU.
  constexpr Offset kBlockNumbers = Offset{1} << 21;
  return whole_chunks(kBlockNumbers / (numbers_in_a_row + kEmbeddingWidth) + 1);
}

Offset Embeddings::sampled_rows(Offset numbers_in_a_row) {
  return whole_chunks(std::clamp(kSampleNumbers / numbers_in_a_row, kFewestSampled, kMostSampled));
}

Embeddings::Embeddings(const DeviceGraph& layout, Features features, const Watch& watch)
    : device_(layout.device()), features_(std::move(features)) {
  heed(watch);
  const Points& points = features_.rows();
  sample_nodes = draw_nodes(features_, watch);
  mean_degree = mean_degree_of(layout.graph());
  std::vector<Node> nodes = sample_nodes;
  sample = upload_list(device_, mapped(nodes, [&](Node node) { return layout.row_of(node); }));
  nodes.resize(std::min(std::ssize(nodes), sampled_rows(numbers_in_a_row(points))));
  const std::vector<Node> rows = mapped(nodes, [&](Node node) { return features_.row_of(node); });
  scales_.emplace(points, rows);
  if (scales_->varying() == 0) return;

  int columns = 0;
  Stage stage(watch, 0.15, 0.3);
  {
    const DirectionFinder finder(device_, scales_->upload(device_, points, rows));
    const auto on_all = [&](const Projection& projection) {
      Buffer<float> target = zeros<float>(device_, Offset{layout.rows().count} * kEmbeddingWidth);
      if (std::ssize(sample_nodes) < kMostSampled && nodes.size() == sample_nodes.size()) {
        projection.apply(device_, finder.sample(), sample, target);  // The sample holds every row.
      } else {
        project(layout, projection, target, watch);
      }
      return target;
    };
    principal_ = finder.principal(watch);
    if (principal_.count == 0) return;
    own = on_all(principal_);
    stage.next(0.45);
    const Buffer<float> around = neighbours_of_sample(layout, finder.sample().rows());
    const Projection suited = scales_->width() > kMark ? finder.toward(around) : Projection();
    smoothed = suited.count > 0 ? on_all(suited) : copy_of(device_, own);
    columns = std::max(suited.count, principal_.count);
  }
  dimensions = std::min(principal_.count, scales_->varying());
  stage.next(1);
  smooth(layout.view(), columns, smoothed, watch);
  normalise_own_ = normalise(own);
  normalise(smoothed);
}

void Embeddings::project(const DeviceGraph& layout, const Projection& projection,
                         View<float> target, const Watch& watch) const {
  const Points& points = features_.rows();
  in_blocks(features_.nodes(), block_rows(numbers_in_a_row(points)), watch, [&](auto& nodes) {
    const FeatureBlock block = scales_->upload(
        device_, points, mapped(nodes, [&](Node node) { return features_.row_of(node); }));
    const Buffer<Node> places =
        upload_list(device_, mapped(nodes, [&](Node node) { return layout.row_of(node); }));
    projection.apply(device_, block, places, target);
  });
}

/// Also sets the likeness.
Buffer<float> Embeddings::neighbours_of_sample(const DeviceGraph& layout, Offset rows) {
  const View<const Node> listed = sample.view().part(0, rows);
  const Buffer<float> at_sample = gather(device_, own, listed);
  Buffer<float> around(device_, at_sample.size());
  Buffer<float> products(device_, rows);
  run_all(device_,
          {product(NeighbourTerms{layout.rows(), listed}, own, kEmbeddingWidth, around),
           each(rows, AverageNeighbours{at_sample, kOwnShare, around, products}, kEmbeddingWidth)});
  double sum = 0;
  double squares = 0;
  for (const double one : products.download()) {
    sum += one;
    squares += one * one;
  }
  // An edge may count from both of its ends.
  likeness = squares > 0 ? sum / std::sqrt(2 * squares) : 0;
  return around;
}

NormaliseEmbedding Embeddings::normalise(Buffer<float>& embedding) const {
  const View<const Node> listed = sample;
  const Buffer<float> rows =
      gather(device_, embedding, listed.part(0, std::min(listed.size, kFewestSampled)));
  const DenseMatrix gram = inner_products(device_, rows, rows, kEmbeddingWidth);
  double squares = 0;
  for (int at = 0; at < kMark; ++at) squares += gram(at, at);
  // The floor only keeps a row of zeros from being divided by 0.
  const auto mean =
      static_cast<float>(std::max(squares / std::max(gram(kMark, kMark), 1.0), 1e-20));
  const NormaliseEmbedding kernel{mean * kSofteningColumns / static_cast<float>(dimensions),
                                  mean * kFaintestSmoothed, embedding};
  run_each(device_, embedding.size() / kEmbeddingWidth, kernel, kEmbeddingWidth);
  return kernel;
}

Buffer<float> Embeddings::embed(const Points& others, const Watch& watch) const {
  Buffer<float> target = zeros<float>(device_, whole_chunks(others.size()) * kEmbeddingWidth);
  in_blocks(others.size(), block_rows(numbers_in_a_row(others)), watch, [&](auto& rows) {
    const Buffer<Node> places = upload_list(device_, rows);
    principal_.apply(device_, scales_->upload(device_, others, rows), places, target);
  });
  NormaliseEmbedding kernel = normalise_own_;
  kernel.embedding = target;
  run_each(device_, others.size(), kernel, kEmbeddingWidth);
  return target;
}

}  // namespace tgc::features
