#include "src/label/methods/eigenbasis.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "src/base/graph/row_writer.hpp"
#include "src/solvers/spectral/memory.hpp"
#include "tgc/spectrum.hpp"

namespace tgc {
namespace {

/// The lead in logits of a class that is fitted by 1 over one that is fitted by 0.
constexpr double kLogitsOfAFit = 4;
constexpr double kLargestFit = 1e6;
/// A smaller component is not worth a GPU's launches.
constexpr Node kNodesWorthTheDevice = 2000;

/// The component as a graph of its own. `row_of` has room for every node.
PreparedGraph prepare_component(const LabelContext& context, std::span<const Node> nodes,
                                std::span<Node> row_of) {
  const auto count = static_cast<Node>(nodes.size());
  if (count == context.graph.nodes()) return context.prepared;
  Offset entries = 0;
  for (Node row = 0; row < count; ++row) {
    row_of[nodes[row]] = row;
    entries += context.graph.neighbours(nodes[row]).size();
  }
  RowWriter rows(count, entries);
  for (const Node node : nodes) {
    for (const auto [other, weight] : context.graph.neighbours(node)) {
      rows.add(true, row_of[other], weight);
    }
    rows.end_row();
  }
  PreparedGraph::State& whole = context.prepared.state();
  if (!whole.on_cpu() && !whole.repays_gpu(count, kNodesWorthTheDevice)) {
    return PreparedGraph(std::move(rows).finish(), DeviceKind::kCpu);
  }
  // The whole graph owns the device, and outlives this one.
  std::shared_ptr<Device> device(std::shared_ptr<Device>(), &whole.device());
  return PreparedGraph(
      std::make_shared<PreparedGraph::State>(std::move(rows).finish(), std::move(device), ""));
}

ComponentLabels labels_in(const LabelContext& context, std::span<const Node> nodes) {
  const auto classes = context.classes_at(nodes.front());
  ComponentLabels found{{}, static_cast<int>(classes.size())};
  for (Node row = 0; row < std::ssize(nodes); ++row) {
    if (context.given[nodes[row]] == kUnlabelled) continue;
    const auto place = std::ranges::lower_bound(classes, context.given[nodes[row]]);
    found.labels.push_back({row, static_cast<int>(place - classes.begin())});
  }
  return found;
}

/// Turns eigenvectors of the normalized Laplacian, a row for each node, into those of L x = value D
/// x.
DenseMatrix basis_of(std::span<const double> vectors, int skipped, std::span<const Node> nodes,
                     std::span<const double> degrees) {
  const Offset rows = std::ssize(nodes);
  const Offset columns = std::ssize(vectors) / rows;
  double mean_degree = 0;
  for (const Node node : nodes) mean_degree += degrees[node] / static_cast<double>(rows);
  DenseMatrix basis(rows, columns - skipped);
  for (Offset row = 0; row < rows; ++row) {
    const double scale = 1 / std::sqrt(std::max(degrees[nodes[row]] / mean_degree, 1e-100));
    for (Offset column = skipped; column < columns; ++column) {
      basis(row, column - skipped) = vectors[row * columns + column] * scale;
    }
  }
  return basis;
}

}  // namespace

std::vector<float> eigenbasis_scores(LabelContext& context,
                                     const std::function<Offset(const ComponentLabels&)>& count,
                                     int skipped, BasisFit* fit) {
  LabelResult& result = context.result;
  std::vector<Node> row_of(context.graph.nodes());
  std::vector<float> scores(context.at(context.graph.nodes(), 0));
  Offset done = 0;
  context.for_each_contested([&](std::span<const Node> nodes) {
    const Stage stage =
        Stage::of_items(context.watch, done, context.reached_nodes, std::ssize(nodes));
    done += std::ssize(nodes);
    const ComponentLabels given = labels_in(context, nodes);
    if (given.labels.size() == nodes.size() || context.watch.stopped()) return;
    SpectrumOptions options;
    options.seed = context.options.seed;
    options.control = context.watch.remaining();
    const auto columns = static_cast<int>(std::min<Offset>(count(given), std::ssize(nodes)));
    SpectrumResult pairs = spectrum(prepare_component(context, nodes, row_of), columns, options);
    result.iterations += pairs.iterations;
    // The vectors of a stopped solve say less than the nearest label does.
    if (pairs.status == Status::kLimit || pairs.status == Status::kInterrupted) return;
    if (result.warnings.empty()) result.warnings = std::move(pairs.warnings);

    const DenseMatrix basis = basis_of(pairs.vectors, skipped, nodes, context.solver.degrees());
    pairs.vectors = std::vector<double>();
    const auto classes = context.classes_at(nodes.front());
    try {
      Pacer pacer(context.watch, Pacer::kGrace);
      const DenseMatrix fits = fit(given, basis, pacer);
      for (Offset row = 0; row < fits.rows(); ++row) {
        for (int column = 0; column < given.columns; ++column) {
          const double bounded = std::clamp(fits(row, column), -kLargestFit, kLargestFit);
          scores[context.at(nodes[row], classes[column])] =
              static_cast<float>(kLogitsOfAFit * bounded);
        }
      }
    } catch (const Stopped&) {
      return;
    }
  });
  result.status = context.watch.stopped().value_or(Status::kDone);
  return scores;
}

void add_outer_product(std::span<const double> point, DenseMatrix& sums, Pacer& pacer) {
  pacer.spend(Pacer::kMultiplication * static_cast<double>(point.size() * point.size()));
  for (Offset column = 0; column < sums.cols(); ++column) {
    const double factor = point[column];
    const std::span<double> target = sums.column(column);
    for (std::size_t row = 0; row < point.size(); ++row) target[row] += point[row] * factor;
  }
}

Footprints eigenbasis_method_footprints(const GraphSize& size, const LabelShape& shape, bool gpu) {
  const int count = std::min(shape.eigenvectors, size.nodes);
  const double classes = shape.classes;
  const Footprint scores = on_host(size, 4 * classes);
  const Footprint lists = on_host(size, 48) + Footprint{256.0 * shape.components};
  // The vectors are transposed. A fit holds two arrays of doubles, and a few small matrices.
  const Footprint fit = on_host(size, 8.0 * count + std::max(8.0 * count, 16 * classes + 16)) +
                        Footprint{64.0 * count * (count + classes)};
  const Footprint pairs = any_spectrum_footprint(size, count, gpu);
  if (shape.components > 1) {
    // Only the components that hold labels are solved, one by one and each from a copy.
    return scored_footprints(size, shape,
                             {scores, lists + scores + in_turn(pairs + on_host(size, 8, 24), fit)});
  }
  const int wanted = std::max(count - 1, 0);
  const Footprint least =
      spectrum_footprints(size, count, wanted, solves_densely(size.nodes, wanted), gpu).least;
  return scored_footprints(size, shape, {least, lists + scores + in_turn(pairs, fit)});
}

}  // namespace tgc
