// A class with few nodes stays small, however many labels it has, and no other class is shrunk.
#include <algorithm>

#include "tests/label/planted.hpp"

namespace tgc::test {
namespace {

TEST(RareClass, StaysSmallThoughAHubJoinsItToEveryone) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Planted planted(rare_group(6000, 120, seed), 20, seed);
    const LabelResult result = label(planted.graph, planted.problem);
    ASSERT_EQ(result.rare.size(), 1) << seed;
    EXPECT_EQ(result.rare[0].label, 1);
    EXPECT_NEAR(result.rare[0].share, 0.02, 0.015);
    EXPECT_GT(planted.right(result), 0.98);
    EXPECT_GT(std::count(result.labels.begin(), result.labels.begin() + 120, 1), 60);
  }
}

TEST(RareClass, IsFoundWithFeaturesThatTellLittle) {
  Planted planted(rare_group(4000, 100), 20);
  std::mt19937_64 random(0);
  std::normal_distribution<double> normal;
  std::vector<double> values;
  for (const std::int32_t label : planted.truth) {
    for (int column = 0; column < 6; ++column) values.push_back(0.5 * label + normal(random));
  }
  planted.problem.features = Features(Points(std::span<const double>(values), 6));
  EXPECT_GT(planted.right(label(planted.graph, planted.problem)), 0.96);
}

TEST(RareClass, YieldsToGivenSizes) {
  Planted planted(rare_group(3000, 60), 20);
  planted.problem.sizes.listed = {{1, 0.3, 0.4}};
  const LabelResult result = label(planted.graph, planted.problem);
  EXPECT_TRUE(result.rare.empty());
  EXPECT_GE(result.class_counts[1], 880);
}

TEST(RareClass, IsNotSeenAmongEqualClasses) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto classes = static_cast<std::int32_t>(2 + seed % 2);
    const Planted planted(
        blocks({.nodes = 2000, .blocks = classes, .mean_degree = 6, .across = 0.15, .seed = seed}),
        20, seed);
    EXPECT_TRUE(label(planted.graph, planted.problem).rare.empty()) << seed;
  }
}

TEST(RareClass, IsNotSeenInAClusterWhoseLabelsLieTogether) {
  const Generated made = moons({.nodes = 4000, .noise = 0.07});
  Planted planted(made, 20);
  std::vector<std::pair<double, Node>> from_the_left;
  for (Node node = 0; node < 4000; ++node) {
    if (planted.truth[node] != 0) continue;
    planted.problem.labels[node] = kUnlabelled;
    from_the_left.emplace_back(made.points[node].x, node);
  }
  std::ranges::sort(from_the_left);
  for (int at = 0; at < 20; ++at) planted.problem.labels[from_the_left[at].second] = 0;
  EXPECT_TRUE(label(planted.graph, planted.problem).rare.empty());
}

TEST(RareClass, IsNeverEveryClassOfItsComponent) {
  // Two tight groups in a large component, and a third class in a component of its own.
  const EdgeList half = edges_of(rare_group(1500, 30).graph);
  EdgeList edges = half;
  for (std::size_t at = 0; at < half.sources.size(); ++at) {
    join(edges, half.sources[at] + 1500, half.targets[at] + 1500);
  }
  for (Node node = 100; node < 1400; ++node) join(edges, node, node + 1500);
  std::map<Node, std::int32_t> given{{3000, 2}};
  for (Node node = 0; node < 20; ++node) given.insert({{node, 0}, {node + 1500, 1}});
  const Graph graph = Graph::from_edges(3001, edges);
  const LabelResult result = label(graph, problem_with(graph, given), {.top = 1});
  EXPECT_LT(result.rare.size(), 2);
  EXPECT_EQ(result.top_probabilities, result.confidence);
}

TEST(RareClass, HasNoRaces) {
  const Planted planted(rare_group(900, 30), 15);
  EXPECT_EQ(label(checked_for_races(planted.graph), planted.problem, {.top = 2}).rare.size(), 1);
}

TEST(UnlabelledHub, CarriesNoClassToTheOthers) {
  Planted planted(blocks({.nodes = 3000, .blocks = 3, .mean_degree = 8, .across = 0.05}), 3);
  const double without = planted.right(label(planted.graph, planted.problem));
  // It touches every label of one class, and of the others only nodes that have none.
  EdgeList edges = edges_of(planted.graph);
  for (Node node = 0; node < 3000; ++node) {
    if (planted.problem.labels[node] <= 0) join(edges, node, 3000);
  }
  planted.problem.labels.push_back(kUnlabelled);
  const LabelResult result = label(Graph::from_edges(3001, edges), planted.problem);
  EXPECT_GT(planted.right(result), without - 0.05);
  EXPECT_LT(result.class_counts[0], 1200);
}

}  // namespace
}  // namespace tgc::test
