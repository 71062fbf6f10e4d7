// `audit`, on planted graphs some of whose labels were changed.
#include "tgc/audit.hpp"

#include <algorithm>

#include "tests/label/featured.hpp"
#include "tests/label/planted.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;

/// Gives every tenth label the next class.
std::set<Node> spoil(LabelProblem& problem) {
  std::set<Node> spoilt;
  int seen = 0;
  for (Node node = 0; node < std::ssize(problem.labels); ++node) {
    std::int32_t& label = problem.labels[node];
    if (label == kUnlabelled || ++seen % 10 != 0) continue;
    label = (label + 1) % problem.classes;
    spoilt.insert(node);
  }
  return spoilt;
}

void expect_found(const AuditResult& result, const std::set<Node>& spoilt,
                  std::span<const std::int32_t> truth) {
  ASSERT_EQ(result.labels.size(), 10 * spoilt.size());
  EXPECT_TRUE(std::ranges::is_sorted(result.labels, std::greater(), &AuditedLabel::score));
  std::size_t mended = 0;
  for (const AuditedLabel& label : std::span(result.labels).first(2 * spoilt.size())) {
    mended += spoilt.contains(label.node) && label.suggested == truth[label.node] ? 1 : 0;
  }
  EXPECT_GE(mended, spoilt.size() - 1);
  EXPECT_GT(result.suspect, 0);
  EXPECT_LE(result.suspect, spoilt.size() + 1);
}

TEST(Audit, PutsTheWrongLabelsFirstWithTheirClasses) {
  for (const std::int32_t classes : {2, 5}) {
    Planted planted(blocks({.nodes = 1500, .blocks = classes, .mean_degree = 12, .across = 0.08}),
                    20);
    const std::set<Node> spoilt = spoil(planted.problem);
    expect_found(audit(planted.graph, planted.problem), spoilt, planted.truth);
  }
}

TEST(Audit, HearsTheFeaturesWhereTheGraphSaysNothing) {
  Featured featured({.nodes = 600, .blocks = 3, .mean_degree = 6, .across = 0.66}, 8, 2, 20);
  const std::set<Node> spoilt = spoil(featured.problem);
  expect_found(audit(featured.made.graph, featured.with(featured.dense()), {.folds = 3}), spoilt,
               featured.made.truth.of_node);
}

TEST(Audit, HoldsNothingAgainstARareClass) {
  const Planted planted(rare_group(4000, 80), 20);
  EXPECT_EQ(audit(planted.graph, planted.problem).suspect, 0);
}

TEST(Audit, ChecksAGraphWhoseNodesAllHaveLabels) {
  Planted planted(blocks({.nodes = 100, .blocks = 2, .mean_degree = 16, .across = 0.02}), 100);
  const std::set<Node> spoilt = spoil(planted.problem);
  expect_found(audit(planted.graph, planted.problem), spoilt, planted.truth);
}

using AuditOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(AuditOn);

TEST_P(AuditOn, SaysWhichLabelsItCouldNotCheck) {
  // The node 8 has no edge, and the class 2 has one label.
  const Graph graph = Graph::from_edges(9, edges_of(path_graph(8)));
  const AuditResult result =
      audit(prepare(graph), problem_with(graph, {{0, 0}, {1, 0}, {3, 1}, {4, 1}, {7, 2}, {8, 0}}));
  EXPECT_EQ(result.unchecked, 2);
  EXPECT_THAT(result.warnings, Contains(HasSubstr("2 of the 6 labels were not checked")));
  for (const AuditedLabel& label : result.labels) {
    EXPECT_EQ(label.suggested != kUnlabelled, label.node < 7) << label.node;
    EXPECT_EQ(label.score == 0.1F, label.node >= 7) << label.node;
  }
}

TEST(Audit, StopsAtItsLimitAndRefusesBadOptions) {
  Planted planted(blocks({.nodes = 300}), 5);
  const AuditResult stopped = audit(planted.graph, planted.problem, {.control = with_no_time()});
  EXPECT_EQ(stopped.status, Status::kLimit);
  EXPECT_EQ(stopped.unchecked, 10);
  EXPECT_THAT(refusal<UsageError>([&] { audit(planted.graph, planted.problem, {.folds = 1}); }),
              HasSubstr("folds must be at least 2"));
  planted.problem.sizes.listed = {{0, 0.4, 0.6}};
  EXPECT_THROW(audit(planted.graph, planted.problem), UsageError);
}

}  // namespace
}  // namespace tgc::test
