// The steps of the default all-nodes clustering, each beside a plain answer.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "kernels/items/tally.hpp"
#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/agreement.hpp"
#include "src/cluster/multilevel/cuts.hpp"
#include "src/cluster/multilevel/firmness.hpp"
#include "src/cluster/multilevel/seeds.hpp"
#include "tests/cluster/graphs.hpp"
#include "tests/support/devices.hpp"
#include "tgc/generate.hpp"
#include "tgc/spectrum.hpp"

namespace tgc::test {
namespace {

using all_nodes::Level;
using all_nodes::Parts;

Partition random_parts(Node nodes, std::int32_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  Partition parts(nodes);
  for (std::int32_t& part : parts) part = static_cast<std::int32_t>(random() % count);
  return parts;
}

/// Equal partitions get equal numbers.
Partition canonical(Partition parts) {
  number_by_size(parts, compact_parts(parts));
  return parts;
}

TEST(Tally, NeverOverstatesAndKeepsAHeavyKey) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const auto heavy = static_cast<Node>(random() % 1000);
    const int keys = trial % 2 == 0 ? 3 : 5000;
    Tally tally;
    std::map<Node, float> exact;
    for (int entry = 0; entry < 1024; ++entry) {
      const Node key = random() % 4 == 0 ? heavy : 1000 + static_cast<Node>(random() % keys);
      tally.add(key, 1);
      exact[key] += 1;
    }
    std::map<Node, float> held;
    tally.each([&](Node key, float sum) {
      EXPECT_TRUE(held.emplace(key, sum).second);
      EXPECT_LE(sum, exact[key]);
    });
    EXPECT_GT(held[heavy], 0.9 * exact[heavy]);
  }
}

class Multilevel : public OnEveryDevice {
 protected:
  const Level& load(const Graph& graph) {
    level_.reset();
    return level_.emplace(layout_.emplace(device(), graph, std::span<const Node>()));
  }
  Parts upload(const Partition& parts) { return all_nodes::upload_parts(*layout_, parts); }
  Partition download(const Parts& parts) { return all_nodes::download_parts(*layout_, parts); }

  Control control_;
  Watch watch_{control_};
  all_nodes::Run run_{{}, watch_, 0};
  std::optional<DeviceGraph> layout_;
  std::optional<Level> level_;
};

TEST_P(Multilevel, ACoarseLevelHasTheSumsOfItsParts) {
  for (int trial = 0; trial < trials(16); ++trial) {
    const Graph graph = random_graph(150, trial % 2 == 0 ? 7000 : 200, Weights::kUniform, trial);
    const Level& level = load(graph);
    const std::int32_t count = 1 + (trial * 37 + 90) % 120;
    const Partition parts = random_parts(150, count, trial);
    Buffer<Node> coarse_row;
    const Level coarse(level, upload(parts), coarse_row);
    const Partition row_of = download(coarse_row);
    EXPECT_EQ(canonical(row_of), canonical(parts));

    std::vector<double> cut(coarse.count());
    std::vector<double> volume(coarse.count());
    graph.for_each_edge([&](Node low, Node high, double weight) {
      for (const Node end : {low, high}) {
        volume[row_of[end]] += weight / layout_->weight_scale();
        cut[row_of[end]] += parts[low] == parts[high] ? 0 : weight / layout_->weight_scale();
      }
    });
    const std::vector<Offset> cuts = coarse.cut_by_part(coarse.alone()).download();
    const std::vector<Offset> volumes = coarse.volume.download();
    const std::vector<Offset> nodes = coarse.nodes.download();
    for (Node row = 0; row < coarse.count(); ++row) {
      EXPECT_NEAR(coarse.unit.weight(cuts[row]), cut[row], 1e-4 * cut[row]);
      EXPECT_NEAR(coarse.unit.weight(volumes[row]), volume[row], 1e-4 * volume[row]);
      EXPECT_EQ(nodes[row], std::ranges::count(row_of, row));
    }
    const all_nodes::Mixing mixing = level.mixing(upload(parts));
    EXPECT_NEAR(1 - mixing.leaving - mixing.by_chance, cut_criteria(graph, parts).modularity, 1e-5);
  }
}

TEST_P(Multilevel, LargePartsAreContractedInRuns) {
  const Graph graph = random_graph(300, 900, Weights::kTenths, 1);
  const Level& level = load(graph);
  const Partition parts = random_parts(300, 3, 1);
  const Quotient quotient = contract_parts(level.graph, upload(parts), 40);
  const Partition row_of = download(quotient.coarse_row);
  EXPECT_EQ(canonical(row_of), canonical(parts));
  Buffer<float> degree(device(), quotient.graph.view().count());
  run_all(device(), {{SumWeights{degree}, quotient.graph.view().rows}});
  const std::vector<PartSums> sums = part_sums(graph, parts, 3);
  for (Node node = 0; node < 10; ++node) {
    EXPECT_NEAR(degree.download()[row_of[node]] * layout_->weight_scale(), sums[parts[node]].cut,
                1e-2);
  }
}

TEST_P(Multilevel, ComponentsAreThoseOfTheEdgesWithinParts) {
  for (int trial = 0; trial < trials(16); ++trial) {
    const Graph graph = random_graph(120, 260, Weights::kUnit, trial);
    const Partition parts = random_parts(120, 2 + trial % 3, trial);
    Partition expected = every_node(120);
    for (int pass = 0; pass < 120; ++pass) {
      graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
        if (parts[low] != parts[high]) return;
        expected[low] = expected[high] = std::min(expected[low], expected[high]);
      });
    }
    const Level& level = load(graph);
    EXPECT_EQ(canonical(download(level.components(upload(parts)))), canonical(expected));
  }
}

TEST_P(Multilevel, MovesEndWhereNoNodeGains) {
  run_.recipe.least_moved = 0;
  for (int trial = 0; trial < trials(8); ++trial) {
    const Graph graph = blocks({.nodes = 160,
                                .blocks = 4,
                                .mean_degree = trial % 2 == 0 ? 90.0 : 8.0,
                                .across = 0.3,
                                .seed = 1U + trial})
                            .graph;
    const Level& level = load(graph);
    Parts moved = upload(random_parts(160, 4, trial));
    // A move wakes only the neighbours, so it takes a fresh call to show that none is left.
    int calls = 0;
    while (calls < 50 && move_rows(run_, level, {1, 20}, moved) > 0) run_.seed = ++calls;
    Partition parts = download(moved);
    const double reached = cut_criteria(graph, parts).modularity;
    EXPECT_GT(reached, 0.1);
    for (Node node = 0; node < 160; node += 3) {
      const std::int32_t own = parts[node];
      std::set<std::int32_t> near;
      for (const Node other : graph.neighbours(node).nodes()) near.insert(parts[other]);
      for (const std::int32_t part : near) {
        parts[node] = part;
        EXPECT_LE(cut_criteria(graph, parts).modularity, reached + 1e-8);
      }
      parts[node] = own;
    }
  }
}

TEST_P(Multilevel, AHubOfSeveralSegmentsEndsWithAllItsLeaves) {
  constexpr Node kLeaves = 2500;
  EdgeList edges{std::vector<Node>(kLeaves, kLeaves), every_node(kLeaves), {}};
  const Level& level = load(Graph::from_edges(kLeaves + 1, edges));
  Partition parts(kLeaves + 1);
  for (Node leaf = 0; leaf < kLeaves; ++leaf) parts[leaf] = leaf % 3 == 0 ? 1 : 2;
  Parts moved = upload(parts);
  move_rows(run_, level, {1e-3, 3}, moved);
  EXPECT_THAT(canonical(download(moved)), testing::Each(0));
}

TEST_P(Multilevel, FirmnessLiesAboveTheSecondEigenvalueAndTellsAStructure) {
  const std::vector<Graph> graphs{
      blocks({.nodes = 200, .blocks = 2, .mean_degree = 16, .across = 0.02}).graph,
      random_graph(200, 1600, Weights::kUnit, 1), cliques({12}, false), path_graph(40)};
  const Level& level = load(side_by_side(graphs));
  const all_nodes::Firmness firmness =
      measure_firmness(run_, level, upload(runs({200, 200, 12, 40})), 4);
  for (int part = 0; part < 4; ++part) {
    const double exact = spectrum(graphs[part], 2).values[1];
    EXPECT_GE(firmness.value.download()[part], exact - 1e-2) << part;
    EXPECT_LE(std::min(firmness.value.download()[part], 1.0F), exact + 0.15) << part;
  }
  EXPECT_THAT(firmness.structured.download(), testing::ElementsAre(1, 0, 0, testing::_));
}

TEST_P(Multilevel, ACliqueIsFirmThoughOnlyRoundingIsLeftOfItsWalk) {
  std::vector<Node> sizes;
  for (Node clique = 0; clique < 60; ++clique) sizes.push_back(2 + clique % 6);
  const Level& level = load(cliques(sizes, true));
  EXPECT_THAT(measure_firmness(run_, level, upload(runs(sizes)), 60).value.download(),
              testing::Each(testing::Gt(1)));
}

TEST_P(Multilevel, ASeedsSetIsTheCheapestOnItsGreedyWay) {
  for (int trial = 0; trial < trials(8); ++trial) {
    const Graph graph = connected_graph(28, 30, trial);
    const Level& level = load(graph);
    const std::vector<double> degrees = node_degrees(graph);
    const double total = std::reduce(degrees.begin(), degrees.end());
    const Node cap = trial % 2 == 0 ? 28 : 6;
    const all_nodes::GrownSets grown =
        grow_sets(run_, level, std::vector<float>(level.count()),
                  {level.unit.weight(level.total_volume), 0.05F, 4}, cap);
    ASSERT_EQ(grown.seeds.size(), 28);
    for (Node seed = 0; seed < 28; ++seed) {
      std::vector<double> link(28);
      std::vector<Node> rows;
      std::vector<Node> best;
      double cut = 0;
      double volume = 0;
      double least = 1e300;
      for (Node next = seed; std::ssize(rows) < cap;) {
        rows.push_back(layout_->row_of(next));
        cut += degrees[next] - 2 * link[next];
        volume += degrees[next];
        if (const double cost = (cut / volume + 0.05) * std::exp(4 * volume / total);
            cost < least) {
          least = cost;
          best = rows;
        }
        link[next] = -1e9;
        for (const auto [other, weight] : graph.neighbours(next)) link[other] += weight;
        next = std::ranges::max(every_node(28), {},
                                [&](Node node) { return link[node] / degrees[node]; });
      }
      EXPECT_THAT(grown.sets[layout_->row_of(seed)].rows, testing::UnorderedElementsAreArray(best));
    }
  }
}

TEST_P(Multilevel, SeedsAgreeOnCliquesUnlessTheyAreSettled) {
  const std::vector<Node> sizes{9, 8, 7, 7, 6};
  const Level& level = load(cliques(sizes, true));
  const all_nodes::Agreed open =
      agree_on_clusters(run_, level, std::vector<float>(level.count()), 10);
  EXPECT_EQ(canonical(download(open.clusters)), runs(sizes));
  EXPECT_EQ(open.unsettled, 1);
  const all_nodes::Agreed settled =
      agree_on_clusters(run_, level, std::vector<float>(level.count(), INFINITY), 10);
  EXPECT_EQ(canonical(download(settled.clusters)), every_node(37));
  EXPECT_EQ(settled.sets.size(), 37);
  EXPECT_EQ(settled.unsettled, 0);
}

// A triangle hangs from the first clique by one edge, and from the second by three. No node of it
// gains by moving alone.
TEST_P(Multilevel, TheCutsMoveAGroupThatNoMoveCan) {
  EdgeList edges{{0, 24, 25, 26, 24, 25, 26}, {24, 25, 26, 24, 12, 13, 14}, {}};
  cliques({12, 12}, false).for_each_edge([&](Node low, Node high, double /*weight*/) {
    edges.sources.push_back(low);
    edges.targets.push_back(high);
  });
  const Level& level = load(Graph::from_edges(27, edges));
  Partition start = runs({12, 12});
  start.resize(27, 0);
  Parts parts = upload(start);
  EXPECT_EQ(move_rows(run_, level, {0.3, 8, true}, parts), 0);
  recut_clusters(run_, level, 0.3, parts);
  EXPECT_EQ(canonical(download(parts)), canonical(runs({12, 15})));
}

TGC_ON_EVERY_DEVICE(Multilevel);

}  // namespace
}  // namespace tgc::test
