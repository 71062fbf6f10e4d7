// The default method's probabilities, against the planted truth and against simulated curves.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/label/trust/held_out.hpp"
#include "src/label/trust/reliability.hpp"
#include "tests/label/featured.hpp"
#include "tests/label/planted.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;

Planted noisy_blocks(std::uint64_t seed, Node per_class = 20) {
  return {blocks({.nodes = 3000, .blocks = 4, .mean_degree = 4, .across = 0.12, .seed = seed}),
          per_class, seed};
}

/// In ten bins of equal size.
double calibration_error(const Planted& planted, const LabelResult& result) {
  std::vector<std::pair<float, bool>> rows;
  for (std::size_t node = 0; node < planted.truth.size(); ++node) {
    if (result.node_status[node] != NodeStatus::kInferred) continue;
    rows.emplace_back(result.confidence[node], result.labels[node] == planted.truth[node]);
  }
  std::ranges::stable_sort(rows, {}, &std::pair<float, bool>::first);
  std::array<double, 10> gaps{};
  for (std::size_t at = 0; at < rows.size(); ++at) {
    gaps.at(10 * at / rows.size()) += rows[at].first - (rows[at].second ? 1 : 0);
  }
  double sum = 0;
  for (const double gap : gaps) sum += std::abs(gap);
  return sum / static_cast<double>(rows.size());
}

TEST(Reliability, FindsTheCurveThatMadeTheAttempts) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  for (const double intercept : {-1.0, 0.5, 2.5}) {
    const auto truth = [&](double rank) {
      return 0.2 + 0.8 / (1 + std::exp(-1.2 * rank - intercept));
    };
    std::vector<Reliability::Attempt> attempts;
    for (int count = 0; count < 3000; ++count) {
      const double rank = normal(random);
      attempts.push_back({rank, std::bernoulli_distribution(truth(rank))(random), 1});
    }
    const Reliability found(5, attempts, {.skill = 0.5, .strength = 10, .head_start = 0});
    for (const double rank : {-1.0, 0.0, 1.0}) EXPECT_NEAR(found.at(rank), truth(rank), 0.05);
  }
}

TEST(Reliability, KeepsItsBeliefWithNoAttempt) {
  for (const double skill : {0.2, 0.5, 0.8}) {
    EXPECT_NEAR(Reliability(3, {}, {skill, 10, 0}).skill(), skill, 0.03);
  }
}

TEST(Ranking, GivesTheNormalScoresOfUniformRanks) {
  std::vector<Offset> counts(LogBins::kCount);
  for (int step = 0; step < 10'000; ++step) ++counts[LogBins::of(0.001F * step).bin];
  const Ranking ranking(counts);
  for (const double z : {-2.0, -0.5, 0.0, 1.0, 2.0}) {
    EXPECT_NEAR(ranking.normal_score(static_cast<float>(10 * normal_share(z))), z, 0.1);
  }
}

TEST(Probabilities, MatchTheAccuracyOnNoisyBlocks) {
  double error = 0;
  int covered = 0;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Planted planted = noisy_blocks(seed);
    const LabelResult result = label(planted.graph, planted.problem);
    ASSERT_TRUE(result.calibration);
    const Calibration calibration = result.calibration.value_or(Calibration());
    EXPECT_FALSE(calibration.cautious || calibration.at_chance);
    const double right = planted.right(result);
    covered += calibration.accuracy.low <= right && right <= calibration.accuracy.high ? 1 : 0;
    error += calibration_error(planted, result) / 5;
  }
  EXPECT_LT(error, 0.07);
  EXPECT_GE(covered, 3);
}

TEST(Precision, AcceptsTheSurestAndKeepsItsPromise) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const Planted planted = noisy_blocks(seed, 40);
    const LabelResult plain = label(planted.graph, planted.problem);
    for (const double precision : {0.5, 0.92, 1.0}) {
      const LabelResult result = label(planted.graph, planted.problem, {.precision = precision});
      EXPECT_EQ(result.labels, plain.labels);
      EXPECT_EQ(result.inferred + result.uncertain, plain.inferred);
      const Acceptance accepted = result.acceptance.value_or(Acceptance());
      EXPECT_DOUBLE_EQ(accepted.share, 1.0 * result.inferred / plain.inferred);
      for (std::size_t node = 0; node < result.labels.size(); ++node) {
        const double excess = result.confidence[node] - accepted.threshold;
        const NodeStatus status = result.node_status[node];
        ASSERT_FALSE(status == NodeStatus::kInferred && excess < -1e-6);
        ASSERT_FALSE(status == NodeStatus::kUncertain && excess > 1e-6);
      }
      EXPECT_EQ(result.uncertain == 0, precision == 0.5);
      EXPECT_EQ(testing::Value(result.warnings, Contains(HasSubstr("no node is accepted"))),
                precision == 1);
      if (precision != 0.92) continue;
      EXPECT_GT(accepted.share, 0.2);
      EXPECT_GT(planted.right(result), 0.9);
    }
  }
}

TEST(Probabilities, SayWhenTheGraphSaysNothing) {
  Generated made = blocks({.nodes = 3000, .blocks = 4, .mean_degree = 8, .across = 0.3});
  std::ranges::shuffle(made.truth.of_node, std::mt19937_64(1));
  const Planted planted(std::move(made), 25);
  const LabelResult result = label(planted.graph, planted.problem, {.precision = 0.6});
  EXPECT_THAT(result.warnings, Contains(HasSubstr("says little or nothing about the classes")));
  EXPECT_LT(result.calibration.value_or(Calibration()).accuracy.expected, 0.4);
  EXPECT_EQ(result.inferred, 0);
}

TEST(Probabilities, FallWhenWrongSizesSpoilTheLabels) {
  Planted planted = noisy_blocks(0, 40);
  const auto expected = [&] {
    return label(planted.graph, planted.problem).calibration.value_or(Calibration()).accuracy;
  };
  const Estimate without = expected();
  planted.problem.sizes.listed = {{0, 0.7, 0.7}};
  EXPECT_LT(expected().high, without.low);
}

TEST(Precision, TrustsComponentsWhoseLabelsNeverDisagree) {
  EdgeList edges;
  std::map<Node, std::int32_t> given;
  for (Node node = 0; node < 300; ++node) {
    if (node % 10 > 0) join(edges, node - 1, node);
    if (node % 10 < 3) given[node] = node / 10 % 2;
  }
  const Graph graph = Graph::from_edges(300, edges);
  EXPECT_EQ(label(graph, problem_with(graph, given), {.precision = 0.95}).inferred, 210);
}

TEST(Probabilities, AreCautiousWithFewLabelsAndSaySo) {
  const Planted planted(blocks({.nodes = 600, .blocks = 3}), 1);
  const LabelResult result = label(planted.graph, planted.problem, {.top = 1});
  const Calibration calibration = result.calibration.value_or(Calibration());
  EXPECT_TRUE(calibration.cautious);
  EXPECT_LT(calibration.accuracy.expected, planted.right(result));
  EXPECT_THAT(result.warnings, Contains(HasSubstr("too few to calibrate")));
}

TEST(Probabilities, RiseWithTheLabelsThatAgreeInAComponent) {
  EdgeList edges;
  for (Node node = 0; node < 39; ++node) {
    if (node != 19) join(edges, node, node + 1);
  }
  const Graph graph = Graph::from_edges(40, edges);
  std::map<Node, std::int32_t> given{{0, 0}};
  for (Node node = 20; node < 30; ++node) given[node] = 1;
  const LabelResult result = label(graph, problem_with(graph, given));
  EXPECT_GT(result.confidence[19], 0.5);
  EXPECT_NEAR(1 - result.confidence[39], (1 - result.confidence[19]) * 2 / 11, 1e-6);
}

void expect_distributions(const LabelResult& result, int classes) {
  for (std::size_t node = 0; node < result.labels.size(); ++node) {
    const auto labels = std::span(result.top_labels).subspan(node * result.top, result.top);
    const auto chances = std::span(result.top_probabilities).subspan(node * result.top, result.top);
    ASSERT_EQ(labels[0], result.labels[node]) << node;
    ASSERT_FLOAT_EQ(chances[0], result.confidence[node]) << node;
    if (labels[0] == kUnlabelled) continue;
    ASSERT_TRUE(std::ranges::is_sorted(chances, std::greater()) && chances.back() >= 0) << node;
    ASSERT_EQ(std::ssize(std::set(labels.begin(), labels.end())), result.top) << node;
    const double sum = std::accumulate(chances.begin(), chances.end(), 0.0);
    ASSERT_NEAR(sum, 1, result.top == classes ? 1e-4 : 0.5) << node;
    ASSERT_LT(sum, 1 + 1e-4) << node;
  }
}

using ProbabilitiesOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(ProbabilitiesOn);

TEST_P(ProbabilitiesOn, AreDistributionsThatPeakAtTheLabel) {
  // Sparse blocks have components of every kind, and 50 classes share lanes.
  const std::array cases{Planted(blocks({.nodes = 300, .blocks = 5, .mean_degree = 2}), 6),
                         Planted(blocks({.nodes = 200, .blocks = 50, .mean_degree = 3}), 2),
                         Planted(rare_group(900, 30), 15)};
  for (const Planted& planted : cases) {
    const LabelOptions options{.top = 60, .precision = 0.7};
    const LabelResult result = label(prepare(planted.graph), planted.problem, options);
    ASSERT_EQ(result.top, std::min(planted.problem.classes, 48));
    expect_distributions(result, planted.problem.classes);
    const LabelResult on_cpu =
        label(PreparedGraph(planted.graph, DeviceKind::kCpu), planted.problem, options);
    EXPECT_EQ(result.top_probabilities, on_cpu.top_probabilities);
    EXPECT_EQ(result.node_status, on_cpu.node_status);
  }
}

TEST(Probabilities, ComeWithFeaturesAndWithNothingToSolve) {
  const Featured featured({.nodes = 2000, .blocks = 4, .mean_degree = 4, .across = 0.4}, 8, 0.6,
                          25);
  const LabelResult result =
      label(featured.made.graph, featured.with(featured.dense()), {.top = 4});
  expect_distributions(result, 4);
  EXPECT_NEAR(result.calibration.value_or(Calibration()).accuracy.expected,
              featured.right(result.labels) / 100, 0.08);
  expect_distributions(label(path_graph(4), {{2, 0, 1, 2}, 3}, {.top = 3}), 3);
}

TEST(Probabilities, AreRefusedWhereTheyMeanNothing) {
  const Graph graph = path_graph(4);
  const auto refused = [&](const LabelOptions& options) {
    return refusal<UsageError>([&] {
      label(graph, problem_with(graph, {{0, 0}, {3, 1}}), options);
    });
  };
  EXPECT_THAT(refused({.method = "poisson", .top = 1}), HasSubstr("only the method auto"));
  EXPECT_THAT(refused({.top = -1}), HasSubstr("top must be"));
  for (const double precision : {0.0, 1.1, std::nan("")}) {
    EXPECT_THAT(refused({.precision = precision}), HasSubstr("precision must be"));
  }
}

}  // namespace
}  // namespace tgc::test
