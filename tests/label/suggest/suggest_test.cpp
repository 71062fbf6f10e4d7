// What a batch of suggestions must be like, on graphs whose right answers are known.
#include "tgc/suggest.hpp"

#include <algorithm>
#include <functional>

#include "src/base/run/prepared_state.hpp"
#include "src/label/suggest/parameters.hpp"
#include "tests/label/featured.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

std::set<std::int32_t> classes_of(const SuggestResult& result, const Labels& truth) {
  std::set<std::int32_t> classes;
  for (const Node node : result.nodes) classes.insert(truth.of_node[node]);
  return classes;
}

Graph clique_of(Node nodes) {
  EdgeList edges;
  for (Node high = 0; high < nodes; ++high) {
    for (Node low = 0; low < high; ++low) {
      edges.sources.push_back(low);
      edges.targets.push_back(high);
    }
  }
  return Graph::from_edges(nodes, edges);
}

void expect_well_formed(const SuggestResult& result, const SuggestProblem& problem) {
  EXPECT_THAT(result.nodes, SizeIs(problem.count));
  EXPECT_THAT(std::set(result.nodes.begin(), result.nodes.end()), SizeIs(problem.count));
  for (const Node node : result.nodes) {
    EXPECT_TRUE(problem.labels.empty() || problem.labels.at(node) == kUnlabelled) << node;
  }
  EXPECT_THAT(result.scores, SizeIs(problem.count));
  EXPECT_THAT(result.scores, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  EXPECT_TRUE(std::ranges::is_sorted(result.scores, std::greater()));
  EXPECT_EQ(std::ranges::count(result.scores, 0), result.drawn);
}

TEST(Suggest, FindsEveryBlockWithOneNodeForEach) {
  // Twelve uniform draws would do so once in 18,000 tries.
  for (const double across : {0.05, 0.3}) {
    const Generated made = blocks({.nodes = 6000, .blocks = 12, .across = across});
    EXPECT_THAT(classes_of(suggest(made.graph, {12}), made.truth), SizeIs(12)) << across;
  }
}

TEST(Suggest, ALargeGraphOfFewBlocksNeedsFewProbes) {
  const Generated made = blocks({.nodes = 32'000, .blocks = 5, .across = 0.2});
  const PreparedGraph prepared(made.graph, DeviceKind::kCpu);
  int marks = 0;
  SuggestOptions options;
  options.control.marks = true;
  options.control.progress = [&](const Progress& one) { marks += one.stage == "probes" ? 1 : 0; };
  EXPECT_THAT(classes_of(suggest(prepared, {5}, options), made.truth), SizeIs(5));
  // A group makes a mark after each pair of steps.
  EXPECT_GE(marks, suggesting::kProbeSteps / 2);
  EXPECT_LT(marks, suggesting::kProbeSteps);
}

TEST(Suggest, GoesToTheBlocksThatHaveNoLabel) {
  const Generated made = blocks({.nodes = 1500, .blocks = 6, .across = 0.1});
  for (const std::int32_t known : {1, 4}) {
    std::vector<std::int32_t> labels = sample_labels_per_class(made.truth, 3).of_node;
    std::ranges::replace_if(
        labels, [&](std::int32_t label) { return label >= known; }, kUnlabelled);
    const auto classes = classes_of(suggest(made.graph, {6 - known, labels}), made.truth);
    EXPECT_THAT(classes, SizeIs(6 - known));
    EXPECT_EQ(*classes.begin(), known);
  }
}

TEST(Suggest, AsksWhereTheLabelsDisagree) {
  // Both paths have a label on every fourth node, and on one of them the classes alternate.
  const Graph graph = side_by_side({path_graph(13), path_graph(13)});
  for (const Node mixed : {0, 1}) {
    std::vector<std::int32_t> labels(26, kUnlabelled);
    for (Node node = 0; node < 26; ++node) {
      if (node % 13 % 4 == 0) labels[node] = node / 13 == mixed ? node % 13 / 4 % 2 : 0;
    }
    EXPECT_EQ(suggest(graph, {1, labels}).nodes[0] / 13, mixed);
  }
}

TEST(Suggest, SpreadsAlongALongPath) {
  // Even spacing leaves gaps of 500, and uniform draws have a shortest gap of about 12.
  std::vector<Node> nodes = suggest(path_graph(20'000), {40}).nodes;
  std::ranges::sort(nodes);
  EXPECT_LT(nodes.front(), 1000);
  EXPECT_GT(nodes.back(), 19'000);
  for (std::size_t at = 1; at < nodes.size(); ++at) {
    EXPECT_GT(nodes[at] - nodes[at - 1], 150) << at;
    EXPECT_LT(nodes[at] - nodes[at - 1], 1200) << at;
  }
}

TEST(Suggest, VisitsLargeComponentsFirstAndIsolatedNodesLast) {
  const Graph graph = side_by_side(
      {Graph::from_edges(5000, {}), clique_of(10), clique_of(40), clique_of(20), clique_of(2)});
  const Components components = connected_components(graph);
  std::vector<Node> sizes;
  for (const Node node : suggest(graph, {3}).nodes) {
    sizes.push_back(components.sizes[components.of_node[node]]);
  }
  EXPECT_THAT(sizes, ElementsAre(40, 20, 10));
}

TEST(Suggest, FollowsTheFeaturesWhereThereAreNoEdges) {
  const Featured data({.nodes = 900, .blocks = 9}, 30, 1, 1);
  for (const Graph& graph : {data.isolating(1), data.isolating(2)}) {
    const SuggestResult result = suggest(graph, {9, {}, Features(data.dense())});
    EXPECT_THAT(classes_of(result, data.made.truth), SizeIs(9));
  }
}

TEST(Suggest, WarnsOfFeaturesThatSayNothing) {
  const std::vector<double> ones(40, 1);
  const SuggestResult result =
      suggest(path_graph(20), {2, {}, Features(Points(std::span<const double>(ones), 2))});
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("the features were not used")));
  expect_well_formed(result, {2});
}

TEST(Suggest, ListsEveryUnlabelledNodeOnceIfAsked) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const auto nodes = static_cast<Node>(2 + 3 * seed);
    const Graph graph = random_graph(nodes, nodes * (seed % 3), Weights::kWide, seed);
    const SuggestProblem problem{nodes - 1, problem_with(graph, {{1, 0}}).labels};
    expect_well_formed(suggest(graph, problem, {seed}), problem);
  }
  EXPECT_THAT(suggest(path_graph(1), {1}).nodes, ElementsAre(0));
}

TEST(Suggest, BearsWeightsOfAnySize) {
  const Generated made = blocks({.nodes = 400, .blocks = 4});
  for (const double weight : {1e-200, 1e200}) {
    const Graph graph = reweighted(made.graph, [&](Node, Node) { return weight; });
    EXPECT_THAT(classes_of(suggest(graph, {4}), made.truth), SizeIs(4)) << weight;
    const Graph uneven = reweighted(graph, [](Node low, Node) { return low % 7 == 0 ? 1 : 1e-29; });
    expect_well_formed(suggest(uneven, {30}), {30});
  }
}

TEST(Suggest, GoesBeyondItsSamples) {
  const Generated made = blocks({.nodes = 15'000, .blocks = 4, .mean_degree = 6});
  SuggestProblem problem{suggesting::kMostCandidates + 500, made.truth.of_node};
  std::ranges::replace(problem.labels, 3, kUnlabelled);
  const SuggestResult result = suggest(made.graph, problem);
  ASSERT_GT(result.given, suggesting::kMostHeard);
  EXPECT_GE(result.drawn, 500);
  expect_well_formed(result, problem);
}

TEST(Suggest, AStoppedRunStillFillsItsBatch) {
  const Graph graph = moons({.nodes = 500}).graph;
  SuggestOptions options;
  options.control.time_limit = 0;
  const SuggestResult late = suggest(graph, {7}, options);
  EXPECT_EQ(late.status, Status::kLimit);
  EXPECT_EQ(late.drawn, 7);
  expect_well_formed(late, {7});

  for (const std::string_view stage : {"sampling", "probes", "choice"}) {
    std::atomic<bool> stop = false;
    const auto halt = [&](const Progress& one) { stop = stop || one.stage == stage; };
    const SuggestResult result =
        suggest(graph, {7}, {.control = {.stop = &stop, .progress = halt, .marks = true}});
    EXPECT_EQ(result.status, Status::kInterrupted) << stage;
    expect_well_formed(result, {7});
  }
}

TEST(Suggest, NamesWhatIsWrongWithARequest) {
  const auto cause = [](const SuggestProblem& problem) {
    return refusal<InputError>([&] { suggest(path_graph(3), problem); });
  };
  EXPECT_THAT(cause({3, {0, -1, -1}}), HasSubstr("3: only 2 of the 3 nodes are unlabelled"));
  EXPECT_THAT(cause({4}), HasSubstr("only 3 of the 3"));
  EXPECT_THAT(cause({1, {0, -1}}), HasSubstr("2 labels, but the graph has 3 nodes"));
  EXPECT_THAT(cause({1, {0, -1, -2}}), HasSubstr("node 2 has the label -2"));
  const std::vector<double> two{1, 2};
  EXPECT_THAT(cause({1, {}, Features(Points(std::span<const double>(two), 1))}),
              HasSubstr("features for 2 nodes"));
  EXPECT_THROW(suggest(path_graph(3), {0}), UsageError);
  EXPECT_THROW(suggest(Graph(), {1}), InputError);
}

TEST(Suggest, DependsOnTheSeedAndNotOnTheThreads) {
  const Graph graph = moons({.nodes = 20'000}).graph;
  set_threads(1);
  const SuggestResult one = suggest(graph, {20});
  set_threads(2);
  const SuggestResult two = suggest(graph, {20});
  set_threads(0);
  EXPECT_TRUE(one.nodes == two.nodes && one.scores == two.scores);
  EXPECT_NE(suggest(graph, {20}, {.seed = 1}).nodes, one.nodes);
}

TEST(Suggest, TransfersOnlyOneArrayThatGrowsWithTheGraph) {
  std::vector<std::int64_t> others;
  for (const Node nodes : {5000, 20'000}) {
    const PreparedGraph prepared(blocks({.nodes = nodes, .mean_degree = 12}).graph,
                                 DeviceKind::kCpu);
    const Offset rows = prepared.state().layout().rows().count;
    others.push_back(suggest(prepared, {5}).seconds.transferred_bytes - 4 * rows);
  }
  EXPECT_NEAR(others[0], others[1], 1000);
}

/// Coarse levels, a long row, several components and an isolated node.
Graph awkward_graph() {
  const Node leaves = kLongestShortRow + 1;
  EdgeList star{std::vector<Node>(leaves), {}, {}};
  for (Node leaf = 1; leaf <= leaves; ++leaf) star.targets.push_back(leaf);
  return side_by_side({path_graph(45), Graph::from_edges(leaves + 1, star),
                       connected_graph(8, 4, 0), path_graph(1)});
}

using SuggestOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(SuggestOn);

TEST_P(SuggestOn, GivesTheCpusBits) {
  const Featured data({.nodes = 60, .blocks = 3, .mean_degree = 6}, 5, 1, 1);
  const Graph awkward = awkward_graph();
  for (const auto& [graph, problem] :
       {std::pair(awkward, SuggestProblem{9, problem_with(awkward, {{3, 0}, {50, 1}}).labels}),
        std::pair(data.made.graph, SuggestProblem{9, {}, Features(data.dense())})}) {
    const SuggestResult result = suggest(prepare(graph), problem);
    const SuggestResult on_cpu = suggest(PreparedGraph(graph, DeviceKind::kCpu), problem);
    EXPECT_EQ(result.nodes, on_cpu.nodes);
    EXPECT_EQ(result.scores, on_cpu.scores);
  }
}

TEST(Suggest, HasNoRaces) {
  const auto state =
      std::make_shared<PreparedGraph::State>(side_by_side({path_graph(45), path_graph(1)}),
                                             std::make_shared<CheckingDevice>(true), "a test");
  EXPECT_NO_THROW(suggest(PreparedGraph(state), {3}));
}

}  // namespace
}  // namespace tgc::test
