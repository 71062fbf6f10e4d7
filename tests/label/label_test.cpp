// What holds for every method.
#include <cmath>
#include <functional>
#include <numeric>

#include "tests/label/labelling.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class EveryMethod : public testing::TestWithParam<std::string> {
 protected:
  static LabelResult run(const Graph& graph, const LabelProblem& problem) {
    LabelResult result = label(graph, problem, {GetParam()});
    for (Node node = 0; node < graph.nodes(); ++node) {
      EXPECT_TRUE(result.confidence[node] >= 0 && result.confidence[node] <= 1) << node;
      if (problem.labels[node] == kUnlabelled) continue;
      EXPECT_EQ(result.labels[node], problem.labels[node]);
      EXPECT_EQ(result.node_status[node], NodeStatus::kGiven);
    }
    return result;
  }
};
INSTANTIATE_TEST_SUITE_P(Label, EveryMethod, testing::ValuesIn(label_methods()),
                         [](const auto& test) { return test.param; });

TEST_P(EveryMethod, LeavesComponentsWithNoLabelUnreached) {
  const Graph graph = side_by_side({path_graph(2), path_graph(1), path_graph(2), path_graph(2)});
  const LabelResult result = run(graph, problem_with(graph, {{0, 1}, {6, 0}}));
  EXPECT_THAT(result.labels, ElementsAre(1, 1, -1, -1, -1, 0, 0));
  // One label does not prove its component's class, and only the default method says so.
  const float sure = GetParam() == "auto" ? result.confidence[1] : 1;
  EXPECT_GT(sure, 0.75);
  EXPECT_THAT(result.confidence, ElementsAre(1, sure, 0, 0, 0, sure, 1));
  EXPECT_EQ(result.node_status[1], NodeStatus::kInferred);
  EXPECT_EQ(result.node_status[2], NodeStatus::kUnreached);
  EXPECT_EQ(std::tuple(result.given, result.inferred, result.unreached), std::tuple(2, 2, 3));
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("3 of the 7 nodes are unreached")));
}

TEST_P(EveryMethod, LabelsAGraphWithNoEdge) {
  const Graph graph = Graph::from_edges(3, {});
  EXPECT_THAT(run(graph, problem_with(graph, {{0, 1}, {2, 0}})).labels, ElementsAre(1, -1, 0));
}

TEST_P(EveryMethod, KeepsEachClassToItsOwnComponents) {
  constexpr Node kParts = 2000;
  const Graph graph = side_by_side(std::vector(kParts, path_graph(4)));
  std::map<Node, std::int32_t> given;
  for (Node part = 0; part < kParts; ++part) {
    given[4 * part] = part % 5;
    given[4 * part + 3] = part % 3;
  }
  const LabelResult result = run(graph, problem_with(graph, given));
  for (Node node = 0; node < graph.nodes(); ++node) {
    ASSERT_THAT(result.labels[node], testing::AnyOf(node / 4 % 5, node / 4 % 3)) << node;
  }
}

TEST_P(EveryMethod, LabelsTheLargeComponentAsItDoesAlone) {
  const Graph large = connected_graph(150, 60, 3);
  std::map<Node, std::int32_t> given{{5, 0}, {50, 0}, {75, 1}, {140, 2}};
  const LabelResult alone = run(large, problem_with(large, given));
  std::vector<Graph> parts(41, path_graph(3));
  parts[0] = large;
  for (Node part = 0; part < 30; ++part) {
    given[150 + 3 * part] = 1;
    if (part % 2 == 0) given[152 + 3 * part] = 3;
  }
  const Graph whole = side_by_side(parts);
  const LabelResult beside = run(whole, problem_with(whole, given));
  const int others =
      std::transform_reduce(alone.labels.begin(), alone.labels.end(), beside.labels.begin(), 0,
                            std::plus(), std::not_equal_to());
  // The default method's solves are rough and shared, so a near tie may fall the other way.
  EXPECT_LE(others, GetParam() == "auto" ? 3 : 0);
}

TEST_P(EveryMethod, SplitsAPathIntoTwoRuns) {
  const Graph graph = path_graph(201);
  const LabelResult result = run(graph, problem_with(graph, {{0, 0}, {200, 1}}));
  EXPECT_TRUE(std::ranges::is_sorted(result.labels));
  // Every edge of a path is as good a cut.
  if (GetParam() != "cut") {
    EXPECT_NEAR(result.class_counts[0], 100.5, 2);
  }
}

TEST_P(EveryMethod, IgnoresTheScaleOfTheWeights) {
  const Graph graph = connected_graph(120, 60, 4);
  const LabelProblem problem = problem_with(graph, {{3, 0}, {60, 1}, {110, 2}});
  const LabelResult plain = run(graph, problem);
  for (const double scale : {1e-30, 1e30, 1e-200, 1e200}) {
    const Graph scaled = reweighted(graph, [&](Node, Node) { return scale; });
    EXPECT_EQ(run(scaled, problem).labels, plain.labels) << scale;
  }
}

TEST_P(EveryMethod, MeetsExactSizesOnTheReachedNodes) {
  const Graph graph = side_by_side({path_graph(20), connected_graph(100, 80, 5)});
  LabelProblem problem = problem_with(graph, {{20, 0}, {70, 1}, {119, 2}});
  problem.sizes.listed = {{0, 0.1, 0.1}, {1, 0.65, 0.65}, {2, 0.25, 0.25}};
  const LabelResult result = run(graph, problem);
  EXPECT_THAT(result.class_counts, ElementsAre(10, 65, 25));
  EXPECT_EQ(result.unreached, 20);
}

TEST_P(EveryMethod, LetsAClassLeaveItsComponentsOnlyAsFarAsSizesForce) {
  const Graph graph = side_by_side({path_graph(6), path_graph(10)});
  LabelProblem problem = problem_with(graph, {{0, 0}, {5, 1}, {6, 1}});
  problem.sizes = {ClassSizes::Unit::kCounts, {{0, 7, 7}}};
  const LabelResult result = run(graph, problem);
  EXPECT_THAT(result.class_counts, ElementsAre(7, 9));
  EXPECT_THAT(std::span(result.labels).first(6), ElementsAre(0, 0, 0, 0, 0, 1));
}

TEST_P(EveryMethod, LabelsEveryNodeWhenStoppedAtOnce) {
  const Graph graph = connected_graph(60, 30, 6);
  LabelOptions options{GetParam()};
  options.control.time_limit = 0;
  const LabelResult result = label(graph, problem_with(graph, {{0, 0}, {59, 1}}), options);
  // So small a cut may be done before it first looks at the clock.
  if (GetParam() != "cut") {
    EXPECT_EQ(result.status, Status::kLimit);
  }
  EXPECT_EQ(result.inferred, 58);
}

TEST(Label, FollowsTheNearestLabelWhereADiffusionVanishes) {
  const Graph graph = path_graph(1000);
  const LabelResult result = label(graph, problem_with(graph, {{0, 0}, {999, 1}}),
                                   {"spreading", Laplacian::kNormalized, 0.01});
  EXPECT_TRUE(std::ranges::is_sorted(result.labels));
  EXPECT_NEAR(result.class_counts[0], 500, 2);
}

TEST(Label, RefusesBadLabels) {
  const auto message = [](std::vector<std::int32_t> labels, std::int32_t classes) {
    return refusal<InputError>([&] { label(path_graph(3), {labels, classes}); });
  };
  EXPECT_THAT(message({0, 1}, 2), HasSubstr("2 labels, but the graph has 3 nodes"));
  EXPECT_THAT(message({0, 2, 1}, 2), HasSubstr("node 1 has the label 2"));
  EXPECT_THAT(message({-1, -1, -1}, 2), HasSubstr("no node has a label"));
  EXPECT_THAT(message({1, -1, 1}, 2), HasSubstr("use `expand`"));
  EXPECT_THAT(message({0, -1, 2}, 3), HasSubstr("no node has the label 1"));
}

TEST(Label, RefusesBadOptions) {
  const auto message = [](const LabelOptions& options) {
    return refusal<UsageError>([&] { label(path_graph(3), {{0, -1, 1}}, options); });
  };
  EXPECT_THAT(message({"best"}), HasSubstr("one of auto, "));
  EXPECT_THAT(message({.alpha = 1}), HasSubstr("alpha"));
  EXPECT_THAT(message({.mu = NAN}), HasSubstr("mu"));
  EXPECT_THAT(message({.holdout = 1}), HasSubstr("holdout"));
  EXPECT_THAT(message({.delta = 0}), HasSubstr("delta"));
}

}  // namespace
}  // namespace tgc::test
