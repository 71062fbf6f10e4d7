#include <gmock/gmock.h>

#include <atomic>

#include "src/base/graph/parts.hpp"
#include "src/points/exact.hpp"
#include "tests/points/clouds.hpp"
#include "tests/support/devices.hpp"
#include "tgc/error.hpp"

namespace tgc::test {
namespace {

void expect_lists(const NeighbourLists& found, const NeighbourLists& truth) {
  ASSERT_EQ(found.nodes, truth.nodes);
  for (std::size_t at = 0; at < truth.distances.size(); ++at) {
    ASSERT_NEAR(found.distances[at], truth.distances[at], 1e-12 * truth.distances[at]);
  }
}

class ExactSearch : public OnEveryDevice {
 protected:
  void expect_exact(const std::vector<double>& values, int dimensions, int k, Offset memory,
                    const std::vector<double>& asked = {}) {
    const Points points(values, dimensions);
    const Points queries(asked, dimensions);
    const knn::Space space(points, Metric::kEuclidean);
    const knn::Space query_space(queries, Metric::kEuclidean);
    const knn::Request request{space, asked.empty() ? space : query_space, k};
    expect_lists(
        knn::exact_neighbours(device(), memory, request, every_node(request.queries.size())),
        brute_force(values, dimensions, k, asked));
  }

  static constexpr Offset kAmple = Offset{1} << 26;
};

TEST_P(ExactSearch, MatchesBruteForceWholeOrInTiles) {
  for (int trial = 0; trial < trials(16); ++trial) {
    SCOPED_TRACE(trial);
    const int dimensions = 1 + trial * 5;
    const std::vector<double> values = cloud(130 + 13 * trial, dimensions, trial, 2);
    for (const Offset memory : {kAmple, 20'000 + Offset{300} * dimensions}) {
      expect_exact(values, dimensions, 1 + trial, memory);
      expect_exact(values, dimensions, 3, memory, cloud(37, dimensions, 99, 2));
    }
  }
}

TEST_P(ExactSearch, BreaksTiesByNumber) {
  std::vector<double> grid;
  for (int point = 0; point < 200; ++point) {
    grid.insert(grid.end(), {1.0 * (point % 3), 1.0 * (point % 2)});
  }
  expect_exact(grid, 2, 5, kAmple);
  expect_exact(grid, 2, 40, kAmple);
}

TEST_P(ExactSearch, IsNotMisledWhereFloatsCancel) {
  expect_exact(cloud(300, 6, 1, 1e7), 6, 4, kAmple);
}

TGC_ON_EVERY_LEVEL(ExactSearch);

TEST(CosineSearch, IgnoresLengths) {
  std::vector<double> values = cloud(120, 5, 3);
  std::vector<double> units = values;
  for (std::size_t first = 0; first < values.size(); first += 5) {
    double sum = 0;
    for (std::size_t at = first; at < first + 5; ++at) sum += values[at] * values[at];
    for (std::size_t at = first; at < first + 5; ++at) {
      units[at] /= std::sqrt(sum);
      values[at] *= first % 2 == 0 ? 1e200 : 1e-200;
    }
  }
  expect_lists(nearest_neighbours({values, 5}, {.k = 6, .metric = Metric::kCosine}).lists,
               brute_force(units, 5, 6));
}

TEST(SearchRequest, AStoppedSearchHasNoLists) {
  const std::vector<double> values = cloud(500, 3, 5);
  const std::atomic<bool> stop = true;
  const NeighbourResult found =
      nearest_neighbours({values, 3}, {.control = {.stop = &stop, .progress = {}}});
  EXPECT_EQ(found.search.status, Status::kInterrupted);
  EXPECT_THAT(found.lists.nodes, testing::IsEmpty());
}

TEST(SearchRequest, NamesWhatIsWrong) {
  const auto refuses = [](const std::string& cause) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
  };
  std::vector<double> values{1, 2, 0, 0, 5, 6};
  const Points points(values, 2);
  EXPECT_THAT([&] { nearest_neighbours(points, {.k = 0}); }, refuses("at least 1"));
  EXPECT_THAT([&] { nearest_neighbours(points, {.metric = Metric::kCosine}); }, refuses("row 1"));
  EXPECT_THAT([&] { nearest_neighbours(points, Points(values, 3)); }, refuses("3 coordinates"));
  EXPECT_THAT([&] { graph_from_points(points, {.rbf = 0}); }, refuses("above 0"));
  for (const double recall : {0.0, 1.5, double{NAN}}) {
    EXPECT_THAT([&] { nearest_neighbours(points, {.recall = recall}); }, refuses("the recall"));
  }
  values[5] = NAN;
  EXPECT_THAT([&] { nearest_neighbours(points); }, refuses("row 2"));
  const std::vector<float> many(kMaxDimensions + 1);
  EXPECT_THAT([&] { Points(many, kMaxDimensions + 1); }, refuses("1000000"));
  EXPECT_THAT([&] { graph_from_points({many, 1}, {.rbf = 1}); }, refuses("at most 50000"));
}

}  // namespace
}  // namespace tgc::test
