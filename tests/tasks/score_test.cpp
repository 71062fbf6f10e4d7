#include "tgc/score.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "src/tasks/check/agreement.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

TEST(Score, MatchesClassesByName) {
  const Labels truth{{"cat", "dog"}, {0, 0, 0, 1, 1, kUnlabelled}};
  const Labels predicted{{"ant", "cat", "dog"}, {1, 1, kUnlabelled, 1, 0, 2}};
  const Score figures = score(predicted, truth);
  EXPECT_EQ(figures.nodes, 5);
  EXPECT_EQ(figures.wrong, 3);
  EXPECT_EQ(figures.unlabelled, 1);
  EXPECT_DOUBLE_EQ(figures.accuracy, 0.4);
  ASSERT_EQ(figures.classes.size(), 3U);
  EXPECT_DOUBLE_EQ(figures.classes[0].precision, 2.0 / 3);
  EXPECT_DOUBLE_EQ(figures.classes[0].recall, 2.0 / 3);
  EXPECT_EQ(figures.classes[1].nodes, 2);
  EXPECT_EQ(figures.classes[1].precision, 0);
  EXPECT_EQ(figures.classes[2].name, "ant");
  EXPECT_EQ(figures.classes[2].predicted, 1);
}

TEST(Score, LeavesOutTheGivenLabels) {
  const Labels truth{{"a", "b"}, {0, 0, 1}};
  const Score figures = score({{"a"}, {0, 0, 0}}, truth, {{"a"}, {0, kUnlabelled, kUnlabelled}});
  EXPECT_EQ(figures.nodes, 2);
  EXPECT_EQ(figures.accuracy, 0.5);
}

TEST(Score, ThrowsWhenItCannotScore) {
  const Labels truth{{"a", "b"}, {0, 1}};
  EXPECT_THROW(score(truth, truth, truth), InputError);
  EXPECT_THROW(score({{"a"}, {0}}, truth), InputError);
  EXPECT_THROW(score({{"a"}, {0, 1}}, truth), InputError);
}

TEST(Score, JudgesTheConfidenceOfTheRarerClass) {
  // By their probability of "b": 0.9 (b), 0.6 (a), 0.3 (b), 0.2 (a), 0.1 (a).
  const Labels truth{{"a", "b"}, {1, 0, 1, 0, 0}};
  const Predictions predicted{
      {{"a", "b"}, {1, 1, 0, 0, 0}}, {0.9, 0.6, 0.7, 0.8, 0.9}, {0, 1, 0, 0, 0}};
  const Score figures = score_predictions(predicted, truth);
  EXPECT_DOUBLE_EQ(figures.macro_f1, (0.5 + 2.0 / 3) / 2);
  EXPECT_DOUBLE_EQ(figures.average_precision.value_or(0), (1 + 2.0 / 3) / 2);
  EXPECT_DOUBLE_EQ(figures.calibration_error.value_or(0), (0.1 + 0.6 + 0.7 + 0.2 + 0.1) / 5);
  const AcceptedScore accepted = figures.accepted.value_or(AcceptedScore());
  EXPECT_EQ(accepted.share, 0.8);
  EXPECT_EQ(accepted.accuracy, 0.75);
}

TEST(Score, EqualConfidencesShareTheirOutcomes) {
  // Bins that were cut in the order of the nodes would be all right or all wrong.
  Labels truth{{"a", "b"}, std::vector(100, 0)};
  std::fill_n(truth.of_node.begin(), 30, 1);
  const Score figures =
      score_predictions({{{"a"}, std::vector(100, 0)}, std::vector(100, 0.7)}, truth);
  EXPECT_NEAR(figures.calibration_error.value_or(1), 0, 1e-12);
  EXPECT_DOUBLE_EQ(figures.average_precision.value_or(0), 0.3);
  EXPECT_FALSE(figures.accepted);
}

TEST(Score, RefusesWhatIsNoProbability) {
  const Labels truth{{"a", "b"}, {0, 1}};
  EXPECT_THROW(score_predictions({truth, {0.5}}, truth), InputError);
  EXPECT_THROW(score_predictions({truth, {0.5, std::nan("")}}, truth), InputError);
  for (const Probabilities& table :
       {Probabilities{{"a"}, {0}, {0}, {1.5}}, Probabilities{{"a"}, {2}, {0}, {1}},
        Probabilities{{"a"}, {0}, {1}, {1}}, Probabilities{{"a"}, {0}, {0}, {}},
        Probabilities{{"a"}, {0, 0}, {0, 0}, {0.2, 0.3}}}) {
    EXPECT_THROW(score_predictions({truth}, truth, {}, {table}), InputError);
  }
}

TEST(Score, AmiIgnoresNamesAndSurvivesTrivialPartitions) {
  const auto ami = [](const std::vector<std::int32_t>& a, const std::vector<std::int32_t>& b) {
    return score({{"w", "x", "y"}, a}, {{"a", "b", "c"}, b}).ami;
  };
  EXPECT_EQ(ami({2, 2, 0}, {0, 0, 1}), 1);
  EXPECT_EQ(ami({0, 0, 0}, {1, 1, 1}), 1);
  EXPECT_EQ(ami({0, 1, 2}, {2, 0, 1}), 1);
  EXPECT_NEAR(ami({0, 0, 0}, {0, 1, 2}), 0, 1e-12);
  EXPECT_NEAR(ami({0, 0, 1, 1}, {0, 1, 0, 1}), -0.5, 1e-12);
}

TEST(Score, AmiAgreesWithScikitLearn) {
  struct Case {
    std::int64_t items, true_groups, groups, step;
    double ami;  // From sklearn.metrics.adjusted_mutual_info_score.
  };
  const std::vector<Case> cases{
      {10, 2, 3, 3, 0.565982319019},
      {1000, 7, 5, 4, 0.473694064632},
      {100000, 3, 300, 2, 0.36963174882},
      {50, 2, 50, 1, 0.0336954267808},
  };
  for (const Case& one : cases) {
    std::vector<std::int32_t> truth;
    std::vector<std::int32_t> predicted;
    for (std::int64_t i = 0; i < one.items; ++i) {
      truth.push_back(static_cast<std::int32_t>(i % one.true_groups));
      predicted.push_back(
          static_cast<std::int32_t>((i % one.step == 0 ? i * i / 7 : truth.back()) % one.groups));
    }
    EXPECT_NEAR(check::agreement_of(truth, predicted).ami, one.ami, 1e-9) << one.items;
  }
}

}  // namespace
}  // namespace tgc
