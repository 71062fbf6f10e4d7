// The default all-nodes clustering as a whole, and its levels.
#include <algorithm>
#include <cmath>
#include <map>

#include "tests/cluster/all_nodes/results.hpp"
#include "tests/cluster/graphs.hpp"
#include "tests/support/devices.hpp"
#include "tgc/describe.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

void expect_nested(const Graph& graph, const AllNodesResult& result) {
  ASSERT_LT(result.level, std::ssize(result.levels));
  EXPECT_EQ(result.levels[result.level], result.clusters);
  for (std::size_t level = 0; level < result.levels.size(); ++level) {
    const std::vector<std::int32_t>& fine = result.levels[level];
    EXPECT_EQ(score_clusters(graph, fine).disconnected, 0);
    if (level == 0) continue;
    const std::vector<std::int32_t>& coarse = result.levels[level - 1];
    EXPECT_GT(std::ranges::max(fine), std::ranges::max(coarse));
    std::map<std::int32_t, std::int32_t> parent;
    for (Node node = 0; node < graph.nodes(); ++node) {
      EXPECT_EQ(parent.try_emplace(fine[node], coarse[node]).first->second, coarse[node]);
    }
  }
}

Graph star_graph(Node leaves) {
  EdgeList edges{std::vector<Node>(leaves), {}, {}};
  for (Node leaf = 1; leaf <= leaves; ++leaf) edges.targets.push_back(leaf);
  return Graph::from_edges(leaves + 1, edges);
}

TEST(DefaultClustering, KeepsAStarAndACliqueWhole) {
  EXPECT_THAT(all_nodes_cluster(star_graph(20'000)).sizes, testing::ElementsAre(20'001));
  EXPECT_THAT(all_nodes_cluster(cliques({300}, false)).sizes, testing::ElementsAre(300));
}

// Modularity alone would join neighbouring cliques.
TEST(DefaultClustering, FindsEachOfVeryManyCliques) {
  const std::vector<Node> sizes(2000, 6);
  for (const bool chained : {false, true}) {
    const AllNodesResult result = all_nodes_cluster(cliques(sizes, chained));
    EXPECT_EQ(result.sizes, sizes);
    EXPECT_THAT(result.agreement, testing::Each(1));
  }
}

TEST(DefaultClustering, LeavesDenseBlocksWholeThoughMostEdgesCross) {
  const Generated planted = blocks({.nodes = 1600, .blocks = 8, .mean_degree = 80, .across = 0.55});
  const AllNodesResult result = all_nodes_cluster(planted.graph);
  EXPECT_EQ(result.sizes.size(), 8);
  EXPECT_GT(ami_of(result, planted.truth), 0.95);
}

TEST(DefaultClustering, AFragmentJoinsItsHostButALargerCliqueDoesNot) {
  EXPECT_THAT(all_nodes_cluster(cliques({3, 60, 60, 12}, true)).sizes,
              testing::ElementsAre(63, 60, 12));
}

TEST(DefaultClustering, TheCutsJoinThePiecesOfLongClusters) {
  const Generated made = moons({.nodes = 2000, .noise = 0.08});
  const double without =
      ami_of(all_nodes_cluster(made.graph, {.cuts = SeedCuts::kNone}), made.truth);
  EXPECT_GT(ami_of(all_nodes_cluster(made.graph), made.truth), without + 0.1);
  EXPECT_GT(ami_of(all_nodes_cluster(made.graph, {.balance = 0.45}), made.truth), 0.95);
}

TEST(DefaultClustering, NoSetOutgrowsTheCap) {
  for (const Graph& graph : {star_graph(200), cliques({100}, false), path_graph(200),
                             random_graph(200, 600, Weights::kWide, 1)}) {
    for (const double balance : {0.5, 0.9, 0.99}) {
      const AllNodesResult result = all_nodes_cluster(graph, {.balance = balance});
      EXPECT_GT(result.sets.size(), 1);
      for (const SeedSet& set : result.sets) EXPECT_LE(std::ssize(set.nodes), result.cap);
    }
  }
}

TEST(DefaultClustering, ItsSetsHaveTheirNormalizedCuts) {
  const Graph graph = moons({.nodes = 900}).graph;
  const AllNodesResult result = all_nodes_cluster(graph);
  Node votes = 0;
  for (const SeedSet& set : result.sets) {
    std::vector<std::int32_t> sides(900);
    for (const Node node : set.nodes) sides[node] = 1;
    EXPECT_TRUE(std::ranges::is_sorted(set.nodes));
    EXPECT_NEAR(set.normalized_cut, cut_criteria(graph, sides).normalized_cut, 1e-4);
    EXPECT_GE(set.support, set.votes);
    votes += set.votes;
  }
  EXPECT_EQ(votes, result.seeds);
  const AllNodesResult bare = all_nodes_cluster(graph, {.sets = false});
  EXPECT_THAT(bare.sets, testing::IsEmpty());
  EXPECT_EQ(bare.distinct_sets, std::ssize(result.sets));
  EXPECT_EQ(bare.agreement, result.agreement);
}

TEST(DefaultClustering, TakesWeightsOfAnySpan) {
  const std::vector<Node> sizes{9, 8, 7};
  const Graph graph = reweighted(cliques(sizes, false), [](Node low, Node /*high*/) {
    return std::pow(1e-140, (low >= 9) + (low >= 17));
  });
  const AllNodesResult result = all_nodes_cluster(graph, {.levels = true});
  EXPECT_EQ(result.clusters, runs(sizes));
  expect_nested(graph, result);
}

TEST(DefaultClustering, AFaintComponentDoesNotShatter) {
  const Graph heavy = reweighted(path_graph(2), [](Node /*low*/, Node /*high*/) { return 1e30; });
  const Graph graph = side_by_side({moons({.nodes = 8000}).graph, heavy});
  EXPECT_LT(all_nodes_cluster(graph).sizes.size(), 30);
}

// The one piece of two nodes has a long row, which the padding puts beyond the graph's own rows.
TEST(DefaultClustering, TakesMorePiecesRowsThanTheGraphHas) {
  EdgeList edges;
  for (Node node = 0; node < 96; ++node) {
    for (Node step = 1; step <= 25; ++step) {
      edges.sources.push_back(node);
      edges.targets.push_back((node + step) % 96);
      edges.weights.push_back(node == 0 && step == 25 ? 20 : 1);
    }
  }
  const AllNodesResult result = all_nodes_cluster(Graph::from_edges(96, edges), {.balance = 0.97});
  for (const SeedSet& set : result.sets) EXPECT_LE(set.nodes.size(), 2);
  EXPECT_EQ(result.clusters[0], result.clusters[25]);
}

TEST(Levels, FindGroupsOfGroups) {
  // Four groups of four cliques. A group's cliques are all linked, and the groups form a ring.
  EdgeList edges;
  const auto link = [&](Node one, Node other) {
    edges.sources.push_back(one);
    edges.targets.push_back(other);
  };
  for (Node node = 0; node < 160; ++node) {
    for (Node other = node / 40 * 40; other < node; ++other) {
      if (other / 10 == node / 10 || (other % 10 == node % 10 && node % 10 < 3)) link(other, node);
    }
    if (node % 40 == 5) link(node, (node + 41) % 160);
  }
  const Graph graph = Graph::from_edges(160, edges);
  for (const SeedCuts cuts : {SeedCuts::kAuto, SeedCuts::kLocal}) {
    const AllNodesResult result = all_nodes_cluster(graph, {.cuts = cuts, .levels = true});
    expect_nested(graph, result);
    EXPECT_THAT(result.levels, testing::IsSupersetOf({runs(std::vector<Node>(4, 40)),
                                                      runs(std::vector<Node>(16, 10))}));
  }
}

TEST(Levels, AreNestedAndConnectedOnAnyGraphAndChangeNoCluster) {
  for (int trial = 0; trial < 40; ++trial) {
    const Graph graph = random_graph(1 + 9 * trial, Offset{trial} * (3 + 5 * (trial % 7)),
                                     static_cast<Weights>(trial % 4), trial);
    const AllNodesResult result = all_nodes_cluster(graph, {.levels = true});
    expect_nested(graph, result);
    expect_same(result, all_nodes_cluster(graph));
  }
  EXPECT_EQ(all_nodes_cluster(Graph(), {.levels = true}).levels.size(), 1);
}

using DefaultOnDevice = OnEveryDevice;

TEST_P(DefaultOnDevice, GivesTheResultOfTheCpu) {
  const Graph graph = side_by_side(
      {moons({.nodes = 200, .neighbours = 5}).graph, star_graph(70), cliques({1, 2}, false)});
  const AllNodesResult result = all_nodes_cluster(prepare(graph), {.levels = true});
  EXPECT_EQ(result.cuts, SeedCuts::kAuto);
  EXPECT_GT(result.seconds.device, 0);
  const AllNodesResult expected =
      all_nodes_cluster(PreparedGraph(graph, DeviceKind::kCpu), {.levels = true});
  expect_same(result, expected);
  EXPECT_EQ(result.levels, expected.levels);
  EXPECT_GT(result.levels.size(), 1);
}

TGC_ON_EVERY_DEVICE(DefaultOnDevice);

}  // namespace
}  // namespace tgc::test
