// A labelling that starts from an earlier one, against a fresh solve and the planted truth.
#include <algorithm>

#include "tests/label/featured.hpp"
#include "tests/label/planted.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;

Changes changes_of(const LabelResult& result) {
  EXPECT_TRUE(result.changes);
  return result.changes.value_or(Changes());
}

Planted sparse_blocks(Node nodes = 4000, std::int32_t classes = 4, Node per_class = 20) {
  return {blocks({.nodes = nodes, .blocks = classes, .mean_degree = 6, .across = 0.12}), per_class};
}

TEST(Rerun, ChangesNextToNothingWhenNothingHasChanged) {
  for (const Planted& planted :
       {sparse_blocks(), Planted(rare_group(6000, 120), 20), Planted(moons({.nodes = 3000}), 3)}) {
    const LabelResult first = label(planted.graph, planted.problem);
    const LabelResult again = label(planted.graph, planted.problem, {.start = &first});
    EXPECT_TRUE(changes_of(again).local);
    EXPECT_LE(changes_of(again).flipped.size(), first.labels.size() / 500);
    EXPECT_EQ(again.iterations, 0);
    EXPECT_EQ(again.node_status, first.node_status);
  }
}

using RerunOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(RerunOn);

TEST_P(RerunOn, LabelsNewNodesAsWellAsASolve) {
  for (const std::int32_t classes : {3, 50}) {
    Planted planted(blocks({.nodes = 500, .blocks = classes, .mean_degree = 10, .across = 0.04}),
                    2);
    constexpr Node kOld = 485;
    std::fill(planted.problem.labels.begin() + kOld, planted.problem.labels.end(), kUnlabelled);
    EdgeList old_edges;
    planted.graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
      if (high < kOld) join(old_edges, low, high);
    });
    LabelProblem old_problem = planted.problem;
    old_problem.labels.resize(kOld);
    const LabelResult first = label(Graph::from_edges(kOld, old_edges), old_problem);
    const LabelResult again = label(prepare(planted.graph), planted.problem, {.start = &first});
    const LabelResult fresh = label(planted.graph, planted.problem);
    EXPECT_TRUE(changes_of(again).local) << classes;
    EXPECT_EQ(changes_of(again).newly_labelled, fresh.inferred - first.inferred);
    int behind = 0;
    for (Node node = kOld; node < 500; ++node) {
      behind += fresh.labels[node] == planted.truth[node] ? 1 : 0;
      behind -= again.labels[node] == planted.truth[node] ? 1 : 0;
    }
    EXPECT_LE(behind, 1) << classes;
  }
}

/// A path of groups of 12. The labels leave the last group, which hangs on a class 0, in doubt.
Planted misled_group() {
  EdgeList edges;
  Labels truth{{"0", "1"}, {}};
  for (Node node = 0; node < 120; ++node) {
    truth.of_node.push_back(node < 48 || node >= 108 ? 1 : 0);
    for (Node other = node / 12 * 12; other < node; ++other) join(edges, other, node);
    if (node % 12 == 0 && node > 0) join(edges, node - 1, node);
  }
  Planted planted({Graph::from_edges(120, edges), truth, {}}, 1);
  planted.problem = problem_with(
      planted.graph, {{5, 1}, {15, 1}, {30, 1}, {40, 1}, {55, 0}, {65, 0}, {75, 0}, {90, 0}});
  return planted;
}

TEST_P(RerunOn, LetsANewLabelTakeItsGroupAndNothingElse) {
  Planted planted = misled_group();
  const LabelResult first = label(planted.graph, planted.problem);
  ASSERT_EQ(first.labels[119], 0);
  planted.problem.labels[115] = 1;
  const LabelResult again = label(prepare(planted.graph), planted.problem, {.start = &first});
  EXPECT_TRUE(changes_of(again).local);
  EXPECT_EQ(changes_of(again).labels_added, 1);
  EXPECT_EQ(changes_of(again).flipped.size(), 12);
  EXPECT_EQ(again.labels, planted.truth);
}

TEST(Rerun, HasNoRaces) {
  Planted planted = misled_group();
  LabelResult first = label(planted.graph, planted.problem);
  first.labels[20] = kUnlabelled;
  planted.problem.labels[115] = 1;
  const PreparedGraph graph = checked_for_races(planted.graph);
  EXPECT_EQ(label(graph, planted.problem, {.start = &first}).labels, planted.truth);
  EXPECT_EQ(label(graph, planted.problem, {.top = 1, .start = &first}).labels, planted.truth);
}

TEST(Rerun, DropsTheClassOfANodeThatNoLabelReachesAnyMore) {
  const Graph graph = path_graph(30);
  const LabelProblem problem = problem_with(graph, {{0, 0}, {20, 1}});
  const LabelResult first = label(graph, problem);
  const Graph cut_off = Graph::from_edges(30, edges_of(path_graph(29)));
  const LabelResult again = label(cut_off, problem, {.start = &first});
  EXPECT_EQ(again.node_status[29], NodeStatus::kUnreached);
  EXPECT_THAT(changes_of(again).flipped, testing::ElementsAre(29));
}

TEST(Rerun, SolvesAfreshAfterALargeChange) {
  const Planted few = sparse_blocks(2000, 4, 3);
  const Planted many = sparse_blocks(2000, 4, 10);
  const LabelResult first = label(few.graph, few.problem);
  const LabelResult again = label(many.graph, many.problem, {.start = &first});
  EXPECT_FALSE(changes_of(again).local);
  EXPECT_EQ(again.labels, label(many.graph, many.problem).labels);
  for (const Node node : changes_of(again).flipped)
    EXPECT_NE(again.labels[node], first.labels[node]);

  // The same labels, on a graph whose edges are all new.
  Generated other = blocks({.nodes = 2000, .blocks = 4, .mean_degree = 6, .seed = 9});
  EXPECT_FALSE(changes_of(label(other.graph, few.problem, {.start = &first})).local);
}

TEST(Rerun, SolvesAfreshWhenOneLabelMattersMuch) {
  const Graph graph = path_graph(900);
  std::map<Node, std::int32_t> given;
  for (Node node = 0; node < 8; ++node) given[node] = node / 4;
  const LabelResult first = label(graph, problem_with(graph, given));
  given[899] = 0;
  const LabelResult again = label(graph, problem_with(graph, given), {.start = &first});
  EXPECT_FALSE(changes_of(again).local);
  EXPECT_GT(changes_of(again).flipped.size(), 200);
}

TEST(Rerun, SolvesNowAndThenAsLabelsComeOneAtATime) {
  Planted planted = sparse_blocks(1000, 4, 10);
  LabelResult last = label(planted.graph, planted.problem);
  std::vector<Node> solved_at;
  for (Node node = 0; last.given < 70; ++node) {
    if (last.node_status[node] != NodeStatus::kInferred || last.labels[node] != planted.truth[node])
      continue;
    planted.problem.labels[node] = planted.truth[node];
    last = label(planted.graph, planted.problem, {.start = &last});
    if (!changes_of(last).local) solved_at.push_back(last.given);
  }
  EXPECT_THAT(solved_at, testing::IsSupersetOf({46, 64}));
  EXPECT_LE(solved_at.size(), 4);
}

TEST(Rerun, DoesNotTrustAStoppedRunOrLoseSightOfLabelsThatLeft) {
  const Planted planted = sparse_blocks();
  LabelResult first = label(planted.graph, planted.problem, {.control = with_no_time()});
  EXPECT_FALSE(changes_of(label(planted.graph, planted.problem, {.start = &first})).local);
  first = label(planted.graph, planted.problem);
  first.given += 2;
  const Changes changes = changes_of(label(planted.graph, planted.problem, {.start = &first}));
  EXPECT_EQ(std::pair(changes.labels_withdrawn, changes.local), std::pair(2, false));
}

TEST(Rerun, FlipsFewerThanASolveAfterACorrection) {
  Planted planted = sparse_blocks();
  const auto given = std::ranges::find(planted.problem.labels, 0);
  *given = 1;
  const LabelResult first = label(planted.graph, planted.problem);
  *given = 0;
  const LabelResult again = label(planted.graph, planted.problem, {.start = &first});
  const LabelResult fresh = label(planted.graph, planted.problem);
  EXPECT_EQ(changes_of(again).labels_withdrawn, 1);
  std::size_t flips = 0;
  for (Node node = 0; node < 4000; ++node)
    flips += fresh.labels[node] != first.labels[node] ? 1 : 0;
  EXPECT_LT(2 * changes_of(again).flipped.size(), flips);
  EXPECT_NEAR(planted.right(again), planted.right(fresh), 0.01);
}

TEST(Rerun, KeepsWhatOnlyTheFeaturesSaid) {
  const Featured featured({.nodes = 1500, .blocks = 3, .mean_degree = 3, .across = 0.6}, 8, 2, 10);
  const LabelProblem problem = featured.with(featured.dense());
  const LabelResult first = label(featured.made.graph, problem);
  const LabelResult again = label(featured.made.graph, problem, {.start = &first});
  EXPECT_GT(featured.right(first.labels), 95);
  EXPECT_EQ(again.labels, first.labels);
}

TEST(Rerun, RefusesAStartThatDoesNotFit) {
  const Graph graph = path_graph(4);
  const auto refused = [&](std::vector<std::int32_t> labels, std::vector<float> confidence = {}) {
    const Labelling start{std::move(labels), std::move(confidence), {}, {}};
    return refusal<InputError>([&] {
      label(graph, problem_with(graph, {{0, 0}, {3, 1}}), {.start = &start});
    });
  };
  EXPECT_THAT(refused({0, 0, 0, 1, 1}), HasSubstr("has 5 nodes, but the graph has only 4"));
  EXPECT_THAT(refused({0, 0, 1, 1}, {1}), HasSubstr("but 1 confidences"));
  EXPECT_THAT(refused({0, -2}), HasSubstr("a label under -1"));
  EXPECT_THAT(refused({0}, {std::nanf("")}), HasSubstr("not from 0 to 1"));
  EXPECT_EQ(refused({0, 7, 1}), "nothing was thrown");
}

}  // namespace
}  // namespace tgc::test
