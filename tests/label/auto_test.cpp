// The default method on graphs whose classes are known.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "src/label/request.hpp"
#include "tgc/generate.hpp"
#include "tgc/label.hpp"

namespace tgc {
namespace {

LabelProblem problem_from(const Labels& given) {
  return {given.of_node, static_cast<std::int32_t>(given.classes.size())};
}

Node wrong_nodes(const LabelResult& result, const Labels& truth) {
  return std::transform_reduce(truth.of_node.begin(), truth.of_node.end(), result.labels.begin(), 0,
                               std::plus(), std::not_equal_to());
}

Node median_wrong_from_the_ends(YinYangOptions options) {
  std::vector<Node> wrong;
  for (options.seed = 0; options.seed < 40; ++options.seed) {
    const Generated made = yin_yang(options);
    wrong.push_back(wrong_nodes(label(made.graph, problem_from(end_labels(made))), made.truth));
  }
  std::ranges::sort(wrong);
  return wrong[20];
}

TEST(AutoMethod, FollowsEvenArcsFromTheirEnds) {
  EXPECT_LE(median_wrong_from_the_ends({.first = 500, .second = 500, .noise = 0.10}), 5);
}

TEST(AutoMethod, FindsASmallArcWithoutBeingToldItsSize) {
  EXPECT_LE(median_wrong_from_the_ends({.first = 950, .second = 50, .noise = 0.08}), 5);
}

TEST(AutoMethod, BeatsPoissonOnPlantedBlocksAndRanksItsErrors) {
  Node own = 0;
  Node poisson = 0;
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Generated made =
        blocks({.nodes = 3000, .blocks = 4, .mean_degree = 8, .across = 0.2, .seed = seed});
    const LabelProblem problem = problem_from(sample_labels_per_class(made.truth, 5, seed));
    const LabelResult result = label(made.graph, problem);
    own += wrong_nodes(result, made.truth);
    poisson += wrong_nodes(label(made.graph, problem, {.method = "poisson"}), made.truth);

    std::vector<float> sorted = result.confidence;
    std::ranges::sort(sorted);
    Node wrong_among_the_surer = 0;
    for (Node node = 0; node < made.graph.nodes(); ++node) {
      const bool wrong = result.labels[node] != made.truth.of_node[node];
      wrong_among_the_surer += wrong && result.confidence[node] > sorted[1500] ? 1 : 0;
    }
    // A confidence that knew nothing would put half of the errors there.
    EXPECT_LE(3 * wrong_among_the_surer, wrong_nodes(result, made.truth)) << seed;
  }
  EXPECT_LT(own, 2 * poisson / 3);
}

TEST(AutoMethod, FindsFaintBlocksInAGraphThatMixesFast) {
  const Generated made = blocks({.nodes = 10'000, .blocks = 10, .across = 0.3});
  const LabelProblem problem = problem_from(sample_labels_per_class(made.truth, 3));
  EXPECT_LT(wrong_nodes(label(made.graph, problem), made.truth), 300);
}

TEST(AutoMethod, LearnsUnevenClassesFromAUniformSample) {
  // Five blocks, of which four make one class.
  Generated made = blocks({.nodes = 4000, .blocks = 5, .mean_degree = 12, .across = 0.15});
  for (std::int32_t& block : made.truth.of_node) block = block == 0 ? 0 : 1;
  made.truth.classes.resize(2);
  const LabelProblem problem = problem_from(sample_labels_by_share(made.truth, 0.02));
  const Node wrong = wrong_nodes(label(made.graph, problem), made.truth);
  EXPECT_LT(wrong, wrong_nodes(label(made.graph, problem, {.method = "poisson"}), made.truth));
  EXPECT_LT(wrong, 800 / 4);  // Giving every node the large class gets 800 wrong.
}

TEST(AutoMethod, DistrustsLoneLabelsWhereSomeAreWrong) {
  // Six classes of small cliques, as co-authors form. One more edge a node joins the cliques.
  constexpr Node kClass = 1000;
  constexpr Node kNodes = 6 * kClass;
  std::mt19937 random(1);
  const auto below = [&](Node count) { return static_cast<Node>(random() % count); };
  Labels truth;
  truth.classes = {"a", "b", "c", "d", "e", "f"};
  EdgeList edges;
  const auto join = [&](Node one, Node other) {
    edges.sources.push_back(one);
    edges.targets.push_back(other);
  };
  for (Node node = 0; node < kNodes; ++node) {
    truth.of_node.push_back(node / kClass);
    for (Node mate = node / 5 * 5; mate < node; ++mate) join(mate, node);
    join(node, below(5) < 2 ? below(kNodes) : node / kClass * kClass + below(kClass));
  }
  const Graph graph = Graph::from_edges(kNodes, std::move(edges));
  const PreparedGraph prepared(graph);
  Labels noisy = truth;
  for (std::int32_t& given : noisy.of_node) given = below(10) < 3 ? below(6) : given;

  Node wary = 0;
  Node trusting = 0;
  for (std::uint64_t draw = 0; draw < 3; ++draw) {
    const LabelProblem problem = problem_from(sample_labels_per_class(noisy, 20, draw));
    wary += wrong_nodes(label(prepared, problem), truth);
    trusting += wrong_nodes(label(prepared, problem, {}, {.disagreement_ridge = 0}), truth);
  }
  EXPECT_LT(wary, 0.85 * trusting);
  EXPECT_LT(wary, 3 * kNodes / 5);
}

TEST(AutoMethod, FollowsLabelsThatMispredictEachOther) {
  // A ring of cliques whose classes alternate, with one label in each.
  constexpr Node kClique = 12;
  constexpr Node kNodes = 16 * kClique;
  EdgeList edges;
  Labels truth;
  LabelProblem problem;
  for (Node node = 0; node < kNodes; ++node) {
    const Node place = node % kClique;
    truth.of_node.push_back(node / kClique % 2);
    problem.labels.push_back(place == kClique - 1 ? truth.of_node.back() : kUnlabelled);
    for (Node mate = node - place; mate < node; ++mate) {
      edges.sources.push_back(mate);
      edges.targets.push_back(node);
    }
    if (place >= 2) continue;
    edges.sources.push_back(node);
    edges.targets.push_back((node + kClique + 2) % kNodes);
  }
  EXPECT_EQ(wrong_nodes(label(Graph::from_edges(kNodes, std::move(edges)), problem), truth), 0);
}

TEST(AutoMethod, FindsAGapThatIsFarFromWhereDiffusionPutsTheBoundary) {
  int found = 0;
  const Generated made = moons({.nodes = 30'000, .noise = 0.09});
  for (std::uint64_t draw = 0; draw < 8; ++draw) {
    const LabelProblem problem = problem_from(sample_labels_per_class(made.truth, 2, draw));
    found += wrong_nodes(label(made.graph, problem), made.truth) < 300 ? 1 : 0;
  }
  // A label may itself lie in the other moon.
  EXPECT_GE(found, 7);
}

TEST(AutoMethod, ReachesTheFarEndsOfALongGraph) {
  const Generated made = moons({.nodes = 20'000, .noise = 0.1});
  const LabelResult result =
      label(made.graph, problem_from(sample_labels_per_class(made.truth, 2)));
  EXPECT_LE(wrong_nodes(result, made.truth), 200);
  EXPECT_LE(result.gap.value_or(1), 1e-3);
}

}  // namespace
}  // namespace tgc
