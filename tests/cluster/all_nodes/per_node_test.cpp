// The diffusion, the cut, the pool and the checkpoint, each beside a plain answer.
#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>

#include "src/cluster/per_node/local_cut.hpp"
#include "src/cluster/per_node/louvain.hpp"
#include "src/cluster/per_node/pagerank_push.hpp"
#include "src/cluster/per_node/set_pool.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "tests/cluster/all_nodes/results.hpp"
#include "tests/support/oracles.hpp"

namespace tgc::test {
namespace {

TEST(PageRankPush, ApproachesTheDiffusionFromBelow) {
  constexpr double kAlpha = 0.9;
  for (int trial = 0; trial < 8; ++trial) {
    const Graph graph = random_graph(30, 120, static_cast<Weights>(trial % 3), trial);
    const std::vector<double> degrees = node_degrees(graph);
    all_nodes::PageRankPush push(graph, degrees);
    Pacer endless;
    for (const Node seed : graph.neighbours().first(3)) {
      std::vector<double> exact(30);
      for (int step = 0; step < 300; ++step) {
        std::vector<double> sums(30);
        sums[seed] = 1;
        graph.for_each_edge([&](Node low, Node high, double weight) {
          sums[low] += kAlpha * weight * exact[high];
          sums[high] += kAlpha * weight * exact[low];
        });
        for (Node node = 0; node < 30; ++node) exact[node] = sums[node] / (degrees[node] + 1e-300);
      }
      push.start(seed, kAlpha);
      push.spread(200, endless);
      for (const Node node : push.reached()) EXPECT_LE(push.value(node), exact[node]);
      push.spread(1e8, endless);
      EXPECT_EQ(std::ssize(push.reached()), 30 - std::ranges::count(exact, 0.0));
      for (const Node node : push.reached()) EXPECT_NEAR(push.value(node) / exact[node], 1, 1e-3);
    }
  }
}

TEST(PageRankPush, TouchesOnlyWhatItsReachPaysFor) {
  const Graph graph = path_graph(10'000);
  const std::vector<double> degrees = node_degrees(graph);
  all_nodes::PageRankPush push(graph, degrees);
  Pacer endless;
  push.start(5000, 0.9);
  push.spread(1000, endless);
  EXPECT_THAT(push.reached().size(), testing::AllOf(testing::Gt(5), testing::Lt(50)));
}

TEST(PageRankPush, EndsWhenItsPacerStops) {
  const Graph graph = path_graph(1000);
  const std::vector<double> degrees = node_degrees(graph);
  all_nodes::PageRankPush push(graph, degrees);
  Pacer three_pushes([] { return Status::kLimit; }, 6 * Pacer::kVisit);
  push.start(500, 0.9);
  push.spread(1e8, three_pushes);
  EXPECT_EQ(push.reached().size(), 3);
}

TEST(Louvain, LeavesNodesAloneOnceItsPacerHasStopped) {
  const Graph graph = path_graph(1000);
  const std::vector<double> degrees = node_degrees(graph);
  Pacer endless;
  Pacer stopped([] { return Status::kLimit; }, 0);
  EXPECT_GT(all_nodes::largest_community(graph, degrees, endless), 10);
  EXPECT_EQ(all_nodes::largest_community(graph, degrees, stopped), 1);
}

TEST(LocalCut, IsTheWholeCutWithAllBeyondTheNeighbourhoodHeldNegative) {
  int moved = 0;
  Pacer endless;
  for (int trial = 0; trial < 40; ++trial) {
    const PreparedGraph graph(random_graph(40, 100, Weights::kUniform, trial), DeviceKind::kCpu);
    const std::vector<double> degrees = node_degrees(graph.graph());
    RegionSearch search(graph, degrees, 40);
    all_nodes::LocalCut local(graph.graph(), degrees);
    for (const Node seed : graph.graph().neighbours().first(2)) {
      std::vector<Node> start;
      for (Node node = 0; node < 40; ++node) {
        if (degrees[node] > 0 && (node == seed || node % 3 == trial % 3)) start.push_back(node);
      }
      const Refining state = search.begin(search.measure(start));
      const CutProblem whole = search.problem(state, {&seed, 1});
      Instance held{graph.graph(), std::vector<double>(40, -2), whole.mu.value_or(0)};
      for (const Node node : local.neighbourhood(state.region))
        held.costs[node] = whole.costs[node];
      const std::vector<Node> found = local.solve(state, seed, endless);
      EXPECT_EQ(found, positive_nodes(reference_max_flow(held).labels, {}));
      moved += found != start && found.size() > 1 ? 1 : 0;
    }
  }
  EXPECT_GT(moved, 40);
}

/// Runs of a path's nodes, of which many coincide.
all_nodes::SetPool random_pool(const Graph& path, int seed) {
  std::mt19937 random(seed);
  all_nodes::SetPool pool(path, 4);
  for (int index = 0; index < 30; ++index) {
    SeedSet set{std::vector<Node>(20 + random() % 10), 1, 0, 0.01 * index};
    std::iota(set.nodes.begin(), set.nodes.end(), random() % 170);
    pool.add(set);
  }
  return pool;
}

TEST(SetPool, CountsTheSeedsThatCoincideAndIsRestoredFromItsSets) {
  const Graph path = path_graph(200);
  for (int trial = 0; trial < 20; ++trial) {
    const all_nodes::SetPool pool = random_pool(path, trial);
    all_nodes::SetPool restored(path, 4);
    Node votes = 0;
    for (const SeedSet& set : pool.sets()) {
      Node support = 0;
      for (const SeedSet& other : pool.sets()) {
        std::vector<Node> both;
        std::vector<Node> either;
        std::ranges::set_intersection(set.nodes, other.nodes, std::back_inserter(both));
        std::ranges::set_union(set.nodes, other.nodes, std::back_inserter(either));
        support += 10 * both.size() > 7 * either.size() ? other.votes : 0;
      }
      EXPECT_EQ(set.support, support);
      for (const Node node : set.nodes) EXPECT_TRUE(support < 4 || pool.covers(node));
      votes += set.votes;
      restored.add(set);
    }
    EXPECT_EQ(votes, 30);
    EXPECT_EQ(fields_of(restored.sets()), fields_of(pool.sets()));
    for (Node node = 0; node < 200; ++node) EXPECT_EQ(restored.covers(node), pool.covers(node));
  }
}

TEST(Checkpoint, ReadsBackItsSetsAndNothingDamaged) {
  const std::vector<SeedSet> sets{{{1, 4, 9}, 2, 0, 0.25}, {{0}, 1, 0, 1.5}};
  const std::string bytes = all_nodes::encode(77, 5, sets);
  const all_nodes::Saved saved = all_nodes::decode(bytes, 77, 10).value_or(all_nodes::Saved());
  EXPECT_EQ(saved.passed, 5);
  EXPECT_EQ(fields_of(saved.sets), fields_of(sets));
  EXPECT_FALSE(all_nodes::decode(bytes, 78, 10));
  EXPECT_FALSE(all_nodes::decode(bytes, 77, 9));
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string flipped = bytes;
    flipped[place] ^= 1;
    EXPECT_FALSE(all_nodes::decode(flipped, 77, 10)) << place;
    EXPECT_FALSE(all_nodes::decode(bytes.substr(0, place), 77, 10)) << place;
  }
}

}  // namespace
}  // namespace tgc::test
