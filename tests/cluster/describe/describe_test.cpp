// Descriptions and scores of clusters, against closed forms and a plain pass over the edges.
#include "tgc/describe.hpp"

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "tests/support/instances.hpp"
#include "tgc/cluster.hpp"
#include "tgc/error.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using Clusters = std::vector<std::int32_t>;

/// The path 0 - 1 - 2 - 3 - 4 with these weights, and the isolated node 5.
Graph path_with(std::vector<double> weights) {
  return Graph::from_edges(6, {{0, 1, 2, 3}, {1, 2, 3, 4}, std::move(weights)});
}

TEST(DescribeClusters, KeepsTheirNumbersAndPassesOverNodesInNone) {
  for (const std::int32_t high : {4, 2'000'000'000}) {
    const auto rows = describe_clusters(path_with({1, 2, 4, 8}), Clusters{high, 1, 1, 1, -1, 0});
    ASSERT_EQ(rows.size(), 3);
    EXPECT_EQ(rows[0].conductance, 0);
    EXPECT_THAT(rows[0].nearest, ElementsAre(-1, -1, -1));
    EXPECT_EQ(rows[1].size, 3);
    EXPECT_EQ(rows[1].volume, 21);
    EXPECT_EQ(rows[1].cut, 9);
    EXPECT_THAT(rows[1].central, ElementsAre(2, 3, 1, -1, -1));
    EXPECT_THAT(rows[1].nearest, ElementsAre(high, -1, -1));
    EXPECT_THAT(rows[1].ties, ElementsAre(1, 0, 0));
    EXPECT_EQ(rows[2].cluster, high);
  }
}

TEST(DescribeClusters, RefusesWhatIsNoPartition) {
  EXPECT_THROW(describe_clusters(path_with({}), Clusters{0, 1}), InputError);
  EXPECT_THROW(score_clusters(path_with({}), Clusters{0, 0, -2, 0, 0, 0}), InputError);
  EXPECT_THAT(describe_clusters(Graph(), {}), testing::IsEmpty());
}

TEST(DescribeClusters, AgreesWithTheEdgesOnAnyThreads) {
  const Graph graph = random_graph(20'000, 90'000, Weights::kUniform, 1);
  // One cluster holds half of the nodes, and the others are tiny.
  std::mt19937 random(1);
  Clusters clusters(graph.nodes());
  for (auto& cluster : clusters) cluster = random() % 2 == 0 ? 0 : static_cast<int>(random() % 900);
  std::vector<double> inside(graph.nodes());
  std::vector<std::map<std::int32_t, double>> ties(900);
  graph.for_each_edge([&](Node low, Node high, double weight) {
    for (const auto& [from, to] : {std::pair(low, high), std::pair(high, low)}) {
      (clusters[from] == clusters[to] ? inside[from] : ties[clusters[from]][clusters[to]]) +=
          weight;
    }
  });

  set_threads(1);
  const auto alone = describe_clusters(graph, clusters);
  set_threads(3);
  const auto rows = describe_clusters(graph, clusters);
  set_threads(0);
  ASSERT_EQ(rows.size(), ties.size());
  for (const ClusterDescription& row : rows) {
    EXPECT_EQ(row.ties, alone[row.cluster].ties);
    EXPECT_EQ(row.conductance, alone[row.cluster].conductance);
    std::vector<std::pair<double, std::int32_t>> ranked;
    for (const auto& [other, tie] : ties[row.cluster]) ranked.emplace_back(-tie, other);
    std::ranges::sort(ranked);
    for (int place = 0; place < ClusterDescription::kNearest; ++place) {
      EXPECT_EQ(row.nearest[place], ranked[place].second);
      EXPECT_NEAR(row.ties[place], -ranked[place].first, 1e-9);
    }
  }
  for (Node node = 0; node < graph.nodes(); ++node) {
    const auto& central = rows[clusters[node]].central;
    if (std::ranges::count(central, node) == 0) {
      EXPECT_LE(inside[node], inside[central.back()]);
    }
  }
}

TEST(ScoreClusters, BearsWeightsOfAnySize) {
  const Clusters halves{0, 0, 1, 1, 1, 2};
  const ClusterQuality plain = score_clusters(path_with({}), halves);
  EXPECT_DOUBLE_EQ(plain.modularity, 6.0 / 8 - 34.0 / 64);
  EXPECT_DOUBLE_EQ(plain.median_conductance, 1.0 / 3);
  // Here the volume overflows.
  const Graph heavy = path_with(std::vector(4, 8e307));
  EXPECT_DOUBLE_EQ(cut_criteria(heavy, halves).modularity, plain.modularity);
  EXPECT_DOUBLE_EQ(score_clusters(heavy, halves).mean_conductance, 1.0 / 3);
  // Here the lighter side's volume is lost in the whole.
  EXPECT_DOUBLE_EQ(describe_clusters(path_with({1, 1, 1, 1e30}), halves)[1].conductance, 1.0 / 3);
  EXPECT_EQ(score_clusters(Graph::from_edges(6, {}), halves).modularity, 0);
}

TEST(ScoreClusters, CountsClustersInPieces) {
  const ClusterQuality quality = score_clusters(path_with({}), Clusters{0, -1, 0, 1, 1, 7});
  EXPECT_EQ(quality.clusters, 3);
  EXPECT_EQ(quality.unclustered, 1);
  EXPECT_EQ(quality.disconnected, 1);
  EXPECT_EQ(quality.worst_conductance, 1);
  EXPECT_DOUBLE_EQ(quality.median_conductance, (1 + 1.0 / 3) / 2);
}

}  // namespace
}  // namespace tgc::test
