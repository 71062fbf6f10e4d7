#include <algorithm>
#include <array>
#include <cmath>

#include "src/base/run/prepared_state.hpp"
#include "tests/cluster/all_nodes/results.hpp"
#include "tests/cluster/graphs.hpp"
#include "tests/support/devices.hpp"
#include "tgc/cut.hpp"
#include "tgc/describe.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array kWorkingCuts{SeedCuts::kAuto, SeedCuts::kLocal, SeedCuts::kWhole,
                                  SeedCuts::kLanes};

TEST(AllNodes, FindsCliquesOfUnequalSizes) {
  const std::vector<Node> sizes{14, 12, 9, 9, 7, 6};
  for (const SeedCuts cuts : kWorkingCuts) {
    for (const bool chained : {false, true}) {
      const AllNodesResult result = all_nodes_cluster(cliques(sizes, chained), {.cuts = cuts});
      EXPECT_EQ(result.clusters, runs(sizes));
      EXPECT_EQ(result.sizes, sizes);
      EXPECT_EQ(result.criteria.cut, chained ? 5 : 0);
      EXPECT_THAT(result.warnings, ElementsAre());
    }
  }
}

TEST(AllNodes, FindsPlantedBlocksWithTheDefaultBalance) {
  for (const std::int32_t count : {2, 5, 16}) {
    const Generated planted = blocks({.nodes = 50 * count, .blocks = count, .across = 0.15});
    for (const SeedCuts cuts : kWorkingCuts) {
      const AllNodesResult result = all_nodes_cluster(planted.graph, {.cuts = cuts});
      EXPECT_GT(ami_of(result, planted.truth), 0.95) << count << ' ' << static_cast<int>(cuts);
      EXPECT_GE(result.cap, 50);
      for (const SeedSet& set : result.sets) EXPECT_LE(std::ssize(set.nodes), result.cap);
    }
  }
}

TEST(AllNodes, SolvesAFewSeedsForEachClusterHoweverManyThereAre) {
  for (const std::int32_t count : {40, 400}) {
    const Generated planted = blocks({.nodes = 50 * count, .blocks = count, .across = 0.15});
    const AllNodesResult result = all_nodes_cluster(planted.graph, {.cuts = SeedCuts::kLocal});
    EXPECT_LT(result.seeds, 8 * count);
    EXPECT_GT(ami_of(result, planted.truth), 0.97);
  }
}

TEST(AllNodes, SolvesEverySeedWhenAsked) {
  const Generated planted = blocks({.nodes = 300, .blocks = 4});
  const AllNodesResult skipping = all_nodes_cluster(planted.graph, {.cuts = SeedCuts::kWhole});
  const AllNodesResult all = all_nodes_cluster(planted.graph, {.all_seeds = true});
  EXPECT_LT(skipping.seeds, 150);
  EXPECT_EQ(all.seeds, 300);
  EXPECT_EQ(all.cuts, SeedCuts::kWhole);
  EXPECT_EQ(all.clusters, skipping.clusters);
}

TEST(AllNodes, AgreementIsTheMeanJaccardIndexOfTheSetsAroundANode) {
  const Graph graph = moons({.nodes = 300}).graph;
  const AllNodesResult result = all_nodes_cluster(graph, {.balance = 0.8});
  for (Node node = 0; node < graph.nodes(); ++node) {
    const auto mate = [&](Node other) { return result.clusters[other] == result.clusters[node]; };
    double sum = 0;
    double votes = 0;
    for (const SeedSet& set : result.sets) {
      if (!std::ranges::binary_search(set.nodes, node)) continue;
      const Offset both = std::ranges::count_if(set.nodes, mate);
      const Offset either = std::ssize(set.nodes) + result.sizes[result.clusters[node]] - both;
      sum += set.votes * static_cast<double>(both) / static_cast<double>(either);
      votes += set.votes;
    }
    EXPECT_NEAR(result.agreement[node], votes > 0 ? sum / votes : 0, 1e-6);
  }
  EXPECT_LT(std::ranges::min(result.agreement), 0.6);
  EXPECT_GT(std::ranges::max(result.agreement), 0.8);
}

TEST(AllNodes, TheLiteralFormGroupsTheSolutionsOfTheBalancedCut) {
  const AllNodesOptions literal{.balance = 0.6, .cuts = SeedCuts::kLiteral};
  const AllNodesResult apart = all_nodes_cluster(cliques({6, 6, 5}, false), literal);
  EXPECT_EQ(apart.clusters, runs({6, 6, 5}));
  EXPECT_EQ(apart.seeds, 17);
  EXPECT_THAT(apart.agreement, testing::Each(1));

  const AllNodesResult joined =
      all_nodes_cluster(blocks({.nodes = 60, .blocks = 3, .across = 0.3}).graph, literal);
  EXPECT_THAT(joined.warnings, ElementsAre(HasSubstr("collapsed")));
}

TEST(AllNodes, TakesGraphsWithLittleInThem) {
  for (const SeedCuts cuts : {SeedCuts::kAuto, SeedCuts::kLocal, SeedCuts::kWhole, SeedCuts::kLanes,
                              SeedCuts::kLiteral, SeedCuts::kNone}) {
    EXPECT_THAT(all_nodes_cluster(Graph(), {.cuts = cuts}).clusters, ElementsAre());
    EXPECT_THAT(all_nodes_cluster(cliques({1, 1}, false), {.cuts = cuts}).sizes, ElementsAre(1, 1));
    const AllNodesResult mixed = all_nodes_cluster(cliques({3, 2, 1}, false), {.cuts = cuts});
    EXPECT_EQ(mixed.clusters, runs({3, 2, 1}));
    EXPECT_THAT(mixed.agreement, testing::Each(1));
    EXPECT_THAT(all_nodes_cluster(cliques({8}, false), {.cuts = cuts}).sizes, ElementsAre(8));
  }
}

TEST(AllNodes, GivesAValidResultForAnyGraph) {
  for (int trial = 0; trial < 48; ++trial) {
    const Graph graph = random_graph(2 + trial, 1 + trial * (1 + trial % 5) / 2,
                                     static_cast<Weights>(trial % 4), trial);
    const AllNodesResult result =
        all_nodes_cluster(graph, {.balance = trial % 8 < 4 ? std::optional(0.5) : std::nullopt,
                                  .cuts = kWorkingCuts[trial / 3 % 4]});
    std::vector<Node> sizes(result.sizes.size());
    EXPECT_EQ(score_clusters(graph, result.clusters).disconnected, 0) << trial;
    for (Node node = 0; node < graph.nodes(); ++node) {
      ++sizes.at(result.clusters[node]);
      EXPECT_TRUE(result.agreement[node] >= 0 && result.agreement[node] <= 1) << trial;
    }
    EXPECT_EQ(sizes, result.sizes);
    EXPECT_TRUE(std::ranges::is_sorted(sizes, std::greater()));
  }
}

TEST(AllNodes, DoesNotDependOnTheUnitOfWeight) {
  const Graph graph = blocks({.nodes = 120, .blocks = 4, .across = 0.2}).graph;
  for (const SeedCuts cuts : kWorkingCuts) {
    const AllNodesResult unit = all_nodes_cluster(graph, {.cuts = cuts});
    for (const int exponent : {-1060, -60, 1000}) {
      EdgeList edges;
      graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
        edges.sources.push_back(low);
        edges.targets.push_back(high);
        edges.weights.push_back(std::ldexp(1.0, exponent));
      });
      expect_same(all_nodes_cluster(Graph::from_edges(120, edges), {.cuts = cuts}), unit);
    }
  }
}

TEST(AllNodes, RefusesBadOptions) {
  const Graph graph = cliques({3, 3}, true);
  EXPECT_THROW(all_nodes_cluster(graph, {.balance = 1.5}), UsageError);
  EXPECT_THROW(all_nodes_cluster(graph, {.balance = std::nan("")}), UsageError);
  EXPECT_THROW(all_nodes_cluster(graph, {.balance = 0.9}), InputError);
  EXPECT_THROW(all_nodes_cluster(graph, {.checkpoint_seconds = -1}), UsageError);
  EXPECT_THROW(all_nodes_cluster(graph, {.cuts = SeedCuts::kNone, .all_seeds = true}), UsageError);
}

using AllNodesOnDevice = OnEveryDevice;

TEST_P(AllNodesOnDevice, LanesGiveTheSetsOfTheCpu) {
  const Generated planted = blocks({.nodes = 36, .blocks = 3, .mean_degree = 10, .across = 0.05});
  const Graph& graph = planted.graph;
  const PreparedGraph prepared = prepare(graph);
  const AllNodesResult result = all_nodes_cluster(prepared, {.cuts = SeedCuts::kLanes});
  EXPECT_GT(device().peak_bytes(), 0);
  EXPECT_GT(ami_of(result, planted.truth), 0.8);
  expect_same(result, all_nodes_cluster(graph, {.cuts = result.cuts}));
}

TGC_ON_EVERY_DEVICE(AllNodesOnDevice);

}  // namespace
}  // namespace tgc::test
