// `suggest` beside a dense version of docs/methods/suggest.md, which shares only the first noise.
#include <cmath>
#include <numeric>

#include "src/base/random.hpp"
#include "src/base/run/prepared_state.hpp"
#include "src/label/suggest/parameters.hpp"
#include "tests/label/labelling.hpp"
#include "tgc/generate.hpp"
#include "tgc/suggest.hpp"

namespace tgc::test {
namespace {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;
constexpr int kProbes = 64;

double inner(const Vector& left, const Vector& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// Jacobi's one-sided rotations, which make the vectors orthogonal and keep their outer products.
void rotate_to_principal_axes(Matrix& vectors) {
  for (int sweep = 0; sweep < 10; ++sweep) {
    for (auto one = vectors.begin(); one != vectors.end(); ++one) {
      for (auto other = vectors.begin(); other != one; ++other) {
        const double angle =
            std::atan2(2 * inner(*one, *other), inner(*other, *other) - inner(*one, *one)) / 2;
        const double cosine = std::cos(angle);
        const double sine = std::sin(angle);
        for (std::size_t at = 0; at < one->size(); ++at) {
          const double turned = cosine * (*other)[at] + sine * (*one)[at];
          (*one)[at] = cosine * (*one)[at] - sine * (*other)[at];
          (*other)[at] = turned;
        }
      }
    }
  }
}

/// For a graph so small that every node is sampled, and that is not long.
class DenseChoice {
 public:
  DenseChoice(const PreparedGraph& prepared, const std::vector<std::int32_t>& labels)
      : graph_(prepared.graph()),
        nodes_(graph_.nodes()),
        components_(connected_components(graph_)),
        labels_(labels),
        cosines_(nodes_, Vector(nodes_)),
        weights_(nodes_),
        held_(nodes_) {
    Matrix probes = walked_noise(prepared.state().layout());
    level(probes);
    measure_cosines(probes);
    for (Node node = 0; node < nodes_; ++node) {
      labels[node] == kUnlabelled ? weigh(node) : take(node);
    }
  }

  [[nodiscard]] double score(Node node) const {
    double gain = 0;
    Node most_neighbours = 1;
    for (Node target = 0; target < nodes_; ++target) {
      if (labels_[target] != kUnlabelled) continue;
      gain += weights_[target] * std::max(cover(node, target) - held_[target], 0.0);
      most_neighbours = std::max(most_neighbours, graph_.neighbours(target).size());
    }
    const double hub = std::max(graph_.neighbours(node).size(), 1) / (1.0 * most_neighbours);
    return std::pow(hub, suggesting::kHubPower) * gain /
           std::reduce(weights_.begin(), weights_.end());
  }

  [[nodiscard]] double best_score() const {
    double best = 0;
    for (Node node = 0; node < nodes_; ++node) {
      if (labels_[node] == kUnlabelled) best = std::max(best, score(node));
    }
    return best;
  }

  void take(Node node) {
    for (Node target = 0; target < nodes_; ++target) {
      held_[target] = std::max(held_[target], cover(node, target));
    }
  }

 private:
  [[nodiscard]] bool joined(Node one, Node other) const {
    return components_.of_node[one] == components_.of_node[other];
  }

  [[nodiscard]] Matrix walked_noise(const DeviceGraph& layout) const {
    Matrix walk(nodes_, Vector(nodes_));
    Vector degree(nodes_);
    const Dense laplacian = dense_laplacian(graph_);
    for (Node node = 0; node < nodes_; ++node) {
      degree[node] = std::max(static_cast<double>(laplacian[node][node]), 1e-300);
      for (Node other = 0; other < nodes_; ++other) {
        walk[node][other] =
            (node == other ? 1 : 0) -
            suggesting::kStepShare / degree[node] * static_cast<double>(laplacian[node][other]);
      }
    }
    Matrix probes(kProbes, Vector(nodes_));
    Draws salts(0, Stream::kSuggestion, 1);
    std::uint64_t salt = 0;
    for (int probe = 0; probe < kProbes; ++probe) {
      if (probe % 16 == 0) salt = salts.bits();
      Vector field(nodes_);
      for (Node node = 0; node < nodes_; ++node) {
        const std::uint64_t signs = mixed(salt + kGoldenStep * layout.row_of(node));
        field[node] = ((signs >> probe % 16 & 1U) != 0 ? 0.5 : -0.5) /
                      std::sqrt(std::max(graph_.neighbours(node).size(), 1));
      }
      for (int step = 0; step < suggesting::kProbeSteps; ++step) {
        const Vector before = field;
        for (Node node = 0; node < nodes_; ++node) field[node] = inner(walk[node], before);
      }
      Vector sums(components_.sizes.size());
      Vector volumes(sums.size());
      for (Node node = 0; node < nodes_; ++node) {
        sums[components_.of_node[node]] += degree[node] * field[node];
        volumes[components_.of_node[node]] += degree[node];
      }
      for (Node node = 0; node < nodes_; ++node) {
        const Node own = components_.of_node[node];
        probes[probe][node] = field[node] - sums[own] / volumes[own];
      }
    }
    return probes;
  }

  /// A node without a label counts twice, as a target and as a candidate.
  void level(Matrix& probes) const {
    Vector squares(components_.sizes.size());
    Vector terms(squares.size());
    for (const Vector& probe : probes) {
      for (Node node = 0; node < nodes_; ++node) {
        const double times = labels_[node] == kUnlabelled ? 2 : 1;
        squares[components_.of_node[node]] += times * probe[node] * probe[node];
        terms[components_.of_node[node]] += times;
      }
    }
    for (Vector& probe : probes) {
      for (Node node = 0; node < nodes_; ++node) {
        const Node own = components_.of_node[node];
        const double size = std::sqrt(squares[own] / terms[own]);
        probe[node] = size > suggesting::kLeastProbe ? probe[node] / size : 0;
      }
    }
  }

  void measure_cosines(Matrix probes) {
    rotate_to_principal_axes(probes);
    double greatest = 0;
    for (const Vector& axis : probes) greatest = std::max(greatest, inner(axis, axis));
    Matrix places(nodes_);
    for (const Vector& axis : probes) {
      const double share = std::max(inner(axis, axis) / greatest, suggesting::kLeastVariance);
      for (Node node = 0; node < nodes_; ++node) {
        places[node].push_back(axis[node] / std::pow(share, suggesting::kWhitening / 2));
      }
    }
    for (Node one = 0; one < nodes_; ++one) {
      for (Node other = 0; other < nodes_; ++other) {
        const double squares =
            inner(places[one], places[one]) * inner(places[other], places[other]);
        if (!joined(one, other) || squares == 0) continue;
        cosines_[one][other] = inner(places[one], places[other]) / std::sqrt(squares);
      }
    }
  }

  [[nodiscard]] double cover(Node node, Node target) const {
    if (!joined(node, target)) return 0;
    const double distance = std::sqrt(std::clamp(1 - cosines_[node][target], 0.0, 1.0));
    return 1 - (1 - suggesting::kComponentCover) * distance;
  }

  void weigh(Node target) {
    std::map<std::int32_t, double> votes;
    double total = suggesting::kUnseenVote;
    for (Node node = 0; node < nodes_; ++node) {
      if (labels_[node] == kUnlabelled) continue;
      const double vote = std::pow(std::max(cosines_[node][target], 0.0), 2);
      votes[labels_[node]] += vote;
      total += vote;
    }
    double doubt = 1;
    for (const auto& [label, vote] : votes) doubt -= std::pow(vote / total, 2);
    weights_[target] = std::sqrt(components_.sizes[components_.of_node[target]]) *
                       (suggesting::kSettledWeight + doubt);
  }

  const Graph& graph_;
  Node nodes_;
  Components components_;
  std::vector<std::int32_t> labels_;
  Matrix cosines_;
  Vector weights_, held_;
};

TEST(Suggest, TakesTheBestNodeOfADenseOracleAtEachStep) {
  const Graph graph =
      side_by_side({blocks({.nodes = 60, .blocks = 3, .mean_degree = 6, .across = 0.1}).graph,
                    connected_graph(30, 8, 1), path_graph(1), path_graph(9)});
  const PreparedGraph prepared(graph, DeviceKind::kCpu);
  using Given = std::map<Node, std::int32_t>;
  for (const Given& given :
       {Given{}, Given{{3, 0}, {70, 0}}, Given{{0, 2}, {1, 0}, {2, 2}, {9, 1}, {61, 1}, {85, 0}}}) {
    SCOPED_TRACE(given.size());
    const std::vector<std::int32_t> labels = problem_with(graph, given).labels;
    const SuggestResult result = suggest(prepared, {25, labels});
    ASSERT_EQ(result.drawn, 0);
    DenseChoice oracle(prepared, labels);
    for (int step = 0; step < 25; ++step) {
      const double best = oracle.best_score();
      EXPECT_NEAR(oracle.score(result.nodes[step]), best, 0.01 * best) << step;
      EXPECT_NEAR(result.scores[step], best, 0.01 * best) << step;
      oracle.take(result.nodes[step]);
    }
  }
}

}  // namespace
}  // namespace tgc::test
