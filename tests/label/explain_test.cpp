#include "tgc/explain.hpp"

#include <algorithm>
#include <atomic>

#include "tests/label/featured.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Reason> reasons_in(const ExplainResult& result, Role role) {
  std::vector<Reason> found = result.reasons;
  std::erase_if(found, [&](const Reason& reason) { return reason.role != role; });
  return found;
}

/// Each label's share, from a dense diffusion of that label alone, so without the symmetry.
std::map<Node, double> dense_shares(const Graph& graph, const std::map<Node, std::int32_t>& given,
                                    Node node) {
  Dense matrix = dense_laplacian(graph);
  Dense sources(graph.nodes(), std::vector<long double>(graph.nodes()));
  for (Node row = 0; row < graph.nodes(); ++row) {
    matrix[row][row] *= 1.003L;
    sources[row][row] = 1;
  }
  const std::vector<long double> from = dense_solve(matrix, sources)[node];
  std::vector<long double> sorted = from;
  std::ranges::sort(sorted);
  std::map<std::int32_t, int> peers;
  for (const auto& [giver, label] : given) ++peers[label];
  std::map<Node, double> shares;
  double total = 0;
  for (const auto& [giver, label] : given) {
    const auto excess = static_cast<double>(from[giver] - sorted[sorted.size() / 10]);
    total += shares[giver] = std::max(excess, 0.0) / peers[label];
  }
  for (auto& [giver, share] : shares) share /= total;
  return shares;
}

using ExplainOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(ExplainOn);

TEST_P(ExplainOn, WeighsEachLabelAsItsOwnDiffusionWould) {
  const Graph graph = connected_graph(60, 30, 4);
  const std::map<Node, std::int32_t> given{{2, 0}, {11, 0}, {19, 0}, {33, 1}, {41, 1}, {57, 2}};
  const ExplainProblem problem{problem_with(graph, given), 25};
  const ExplainResult result = explain(prepare(graph), problem);
  const LabelResult labelled = label(graph, problem.labelling);
  EXPECT_EQ(result.label, labelled.labels[25]);
  EXPECT_EQ(result.confidence, labelled.confidence[25]);

  const std::map<Node, double> shares = dense_shares(graph, given, 25);
  std::size_t listed = 0;
  for (const Role role : {Role::kFor, Role::kAgainst}) {
    const std::vector<Reason> reasons = reasons_in(result, role);
    EXPECT_TRUE(std::ranges::is_sorted(reasons, std::greater(), &Reason::weight));
    for (const Reason& reason : reasons) {
      EXPECT_EQ(given.at(reason.node) == result.label, role == Role::kFor);
      EXPECT_NEAR(reason.weight.value_or(-1), shares.at(reason.node), 1e-4);
      ++listed;
    }
  }
  EXPECT_EQ(listed, given.size());
  for (const Reason& reason : reasons_in(result, Role::kNeighbour)) {
    EXPECT_EQ(reason.label, labelled.labels[reason.node]);
  }
}

TEST_P(ExplainOn, FeaturesSpeakForANodeWithoutEdges) {
  const Featured data({.nodes = 200, .blocks = 2}, 8, 4, 6);
  ExplainProblem problem{data.with(data.dense()), 0, data.made.truth.of_node};
  problem.labelling.labels[0] = kUnlabelled;
  const ExplainResult result = explain(prepare(data.isolating(200)), problem, {.top = 3});
  ASSERT_EQ(result.reasons.size(), 4U);
  EXPECT_TRUE(result.evidence.empty());
  for (const Reason& reason : reasons_in(result, Role::kSimilar)) {
    EXPECT_EQ(reason.label, data.made.truth.of_node[0]);
    EXPECT_GT(reason.weight, 0.3);
  }
}

TEST(Explain, FollowsAFarLabelAlongItsWay) {
  const Graph graph = path_graph(3000);
  const ExplainResult result = explain(graph, {problem_with(graph, {{0, 0}, {2999, 1}}), 1000});
  const std::vector<Reason> agreeing = reasons_in(result, Role::kFor);
  ASSERT_EQ(agreeing.size(), 1U);
  EXPECT_EQ(agreeing[0].node, 0);
  EXPECT_EQ(agreeing[0].hops, 1000);
  EXPECT_GT(agreeing[0].weight, 0.5);
  for (const Reason& step : reasons_in(result, Role::kPath)) {
    EXPECT_EQ(step.hops, std::abs(step.node - 1000));
    EXPECT_EQ(step.toward, step.node + (step.node < 1000 ? 1 : -1));
  }
  EXPECT_GE(reasons_in(result, Role::kPath).size(), 998U);
}

TEST(Explain, TellsTheTruthOfGivenUnreachedAndIsolatedNodes) {
  const Graph graph = side_by_side({path_graph(5), path_graph(2), path_graph(1), path_graph(1)});
  const LabelProblem labelling = problem_with(graph, {{0, 0}, {4, 1}, {8, 1}});
  const auto roles_at = [&](Node node, NodeStatus status) {
    const ExplainResult result = explain(graph, {labelling, node});
    EXPECT_EQ(result.node_status, status) << node;
    std::vector<std::string_view> roles;
    roles.reserve(result.reasons.size());
    for (const Reason& reason : result.reasons) roles.push_back(to_string(reason.role));
    return roles;
  };
  EXPECT_THAT(roles_at(0, NodeStatus::kGiven),
              ElementsAre("explained", "against", "neighbour", "path", "path"));
  EXPECT_THAT(roles_at(5, NodeStatus::kUnreached), ElementsAre("explained", "neighbour"));
  EXPECT_THAT(roles_at(7, NodeStatus::kUnreached), ElementsAre("explained"));
  EXPECT_THAT(roles_at(8, NodeStatus::kGiven), ElementsAre("explained"));
}

TEST(Explain, BearsWeightsOfAnyScale) {
  for (const double faint : {1e-3, 1e-40, 1e-250}) {
    const Graph graph =
        reweighted(path_graph(9), [&](Node low, Node /*high*/) { return low == 0 ? faint : 1; });
    const ExplainResult result = explain(graph, {problem_with(graph, {{2, 0}, {8, 1}}), 0});
    ASSERT_FALSE(result.evidence.empty());
    EXPECT_EQ(result.evidence[0].label, 0) << faint;
    EXPECT_GT(result.evidence[0].weight, 0.5) << faint;
  }
}

TEST(Explain, AStoppedRunClaimsNoWeights) {
  const Graph graph = path_graph(9);
  const std::atomic<bool> stop = true;
  const ExplainResult result = explain(graph, {problem_with(graph, {{0, 0}, {8, 1}}), 3},
                                       {.control = {.stop = &stop, .progress = {}}});
  EXPECT_EQ(result.status, Status::kInterrupted);
  EXPECT_EQ(result.reasons.size(), 3U);
  EXPECT_EQ(reasons_in(result, Role::kNeighbour).size(), 2U);
}

TEST(Explain, NamesWhatIsWrong) {
  const Graph graph = path_graph(3);
  const LabelProblem labelling = problem_with(graph, {{0, 0}, {2, 1}});
  const auto cause = [&](Node node, const std::vector<std::int32_t>& result) {
    return refusal<InputError>([&] { explain(graph, {labelling, node, result}); });
  };
  EXPECT_THAT(cause(3, {}), HasSubstr("not among the 3 nodes"));
  EXPECT_THAT(cause(1, {0, 1}), HasSubstr("cover 2 nodes"));
  EXPECT_THAT(cause(1, {0, 2, 1}), HasSubstr("there are 2 classes"));
  EXPECT_THAT(cause(1, {0, kUnlabelled, 1}), HasSubstr("a given label reaches it"));
  EXPECT_THROW(explain(graph, {labelling, 1}, {.top = 0}), UsageError);
}

}  // namespace
}  // namespace tgc::test
