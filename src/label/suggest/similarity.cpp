#include "src/label/suggest/similarity.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/label/features/parameters.hpp"
#include "src/label/suggest/parameters.hpp"
#include "src/label/suggest/vectors.hpp"

namespace tgc::suggesting {
namespace {

/// Gives the probes the same mean square in every component, however fast it mixes.
void level_components(Probes& probes) {
  std::vector<double> squares(probes.components);
  std::vector<double> terms(probes.components);
  for (Node member = 0; member < std::ssize(probes.component); ++member) {
    squares[probes.component[member]] += squared_length(vector_of(probes.values, member));
    terms[probes.component[member]] += kWidth;
  }
  for (Node member = 0; member < std::ssize(probes.component); ++member) {
    const double size =
        std::sqrt(squares[probes.component[member]] / terms[probes.component[member]]);
    stretch(vector_of(probes.values, member), size > kLeastProbe ? 1 / size : 0);
  }
}

/// The matrix that turns vectors to their principal axes, and partly evens out the variances.
DenseMatrix whitening(std::span<const float> vectors, const Watch& watch) {
  PrincipalAxes principal(vectors, watch);
  const double greatest = principal.variances.back();
  for (Offset column = 0; column < kWidth && greatest > 0; ++column) {
    const double share = std::max(principal.variances[column] / greatest, kLeastVariance);
    const double factor = std::pow(share, -kWhitening / 2);
    for (double& value : principal.axes.column(column)) value *= factor;
  }
  return std::move(principal.axes);
}

/// Some members' vectors, and zeros up to whole chunks.
Buffer<float> upload_vectors(Device& device, std::span<const float> vectors,
                             Sample::Range members) {
  Buffer<float> matrix(device, features::whole_chunks(members.count) * kWidth);
  matrix.write([&](std::span<float> host) {
    const auto own = vectors.subspan(members.first * kWidth, members.count * kWidth);
    std::fill(std::ranges::copy(own, host.begin()).out, host.end(), 0.0F);
  });
  return matrix;
}

/// left * right, for a square `right`.
std::vector<float> multiply(Device& device, const Buffer<float>& left, const Buffer<float>& right) {
  Buffer<float> target(device, left.size());
  run_all(device,
          {features::product(DenseTerms{left, kEmbeddingWidth}, right, kEmbeddingWidth, target)});
  return target.download();
}

/// The inner products of `left`'s rows with the vectors of at most 64 members.
std::vector<float> products_with(Device& device, const Buffer<float>& left,
                                 std::span<const float> vectors, Sample::Range members) {
  DenseMatrix columns(kWidth, kWidth);
  std::ranges::copy(vectors.subspan(members.first * kWidth, members.count * kWidth),
                    columns.entries().begin());
  return multiply(device, left, features::upload_columns(device, columns, 0, kWidth));
}

}  // namespace

Similarity::Similarity(Device& device, const Sample& sample, Probes probes,
                       const features::Embeddings* embeddings, const Watch& watch)
    : device_(device), sample_(sample), watch_(watch), probes_(std::move(probes)) {
  const Sample::Range all{0, sample.candidates.end()};
  level_components(probes_);
  const DenseMatrix turn =
      whitening(std::span(probes_.values).first(sample.heard.end() * kWidth), watch);
  probes_.values = multiply(device, upload_vectors(device, probes_.values, all),
                            features::upload_columns(device, turn, 0, kWidth));
  normalise_each(probes_.values);
  if (embeddings != nullptr) add_features(*embeddings);
}

/// A member that lacks one of the two parts has its whole length in the other.
void Similarity::add_features(const features::Embeddings& embeddings) {
  const bool follow_edges = embeddings.likeness >= features::kLeastLikeness;
  const double share = follow_edges ? kSmoothedShare : kUnrelatedShare;
  features_ =
      features::gather(device_, follow_edges ? embeddings.smoothed : embeddings.own, sample_.rows)
          .download();
  for (Node member = 0; member < sample_.candidates.end(); ++member) {
    const std::span<float> of_graph = vector_of(probes_.values, member);
    const std::span<float> of_features = vector_of(features_, member);
    of_features[kMark] = 0;
    const double square = squared_length(of_features);
    if (square == 0) continue;
    const double own_share = squared_length(of_graph) > 0 ? share : 1;
    stretch(of_features, std::sqrt(own_share / square));
    stretch(of_graph, std::sqrt(1 - own_share));
  }
}

void Similarity::compare(Sample::Range members,
                         const std::function<void(Node, std::span<const float>)>& use) const {
  const Offset targets = sample_.targets.count;
  const Buffer<float> by_graph = upload_vectors(device_, probes_.values, sample_.targets);
  const Buffer<float> by_features =
      features_.empty() ? Buffer<float>() : upload_vectors(device_, features_, sample_.targets);
  std::vector<float> cosines(targets);
  for (Node first = members.first; first < members.end(); first += kWidth) {
    features::heed(watch_);
    const Sample::Range block{first, std::min<Node>(kWidth, members.end() - first)};
    const Stage stage = Stage::of_items(watch_, first - members.first, members.count, block.count);
    const std::vector<float> within = products_with(device_, by_graph, probes_.values, block);
    std::vector<float> across;
    if (!features_.empty()) across = products_with(device_, by_features, features_, block);
    for (Node member = first; member < block.end(); ++member) {
      for (Offset target = 0; target < targets; ++target) {
        const Offset place = target * kWidth + member - first;
        const bool joined = probes_.component[target] == probes_.component[member];
        cosines[target] = (joined ? within[place] : 0) + (across.empty() ? 0 : across[place]);
      }
      use(member, cosines);
    }
  }
}

/// It falls in proportion to the distance, as in k-medoids, and ends at a right angle.
void Similarity::cover(Node member, std::span<const float> cosines, std::span<float> covers) const {
  const float of_component = features_.empty() ? kComponentCover : 0;
  for (Node target = 0; target < std::ssize(cosines); ++target) {
    const float distance = std::sqrt(std::clamp(1 - cosines[target], 0.0F, 1.0F));
    const float least = probes_.component[target] == probes_.component[member] ? of_component : 0;
    covers[target] = least + (1 - least) * (1 - distance);
  }
}

}  // namespace tgc::suggesting
