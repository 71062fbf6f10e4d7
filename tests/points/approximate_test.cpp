#include "src/points/approximate.hpp"

#include <gmock/gmock.h>

#include "kernels/cpu/cpu_device.hpp"
#include "src/base/graph/parts.hpp"
#include "src/points/inverted_file.hpp"
#include "tests/points/clouds.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/devices.hpp"

namespace tgc::test {
namespace {

constexpr Offset kAmpleMemory = Offset{1} << 26;

/// Points, and perhaps queries, with the request for their neighbours.
struct Posed {
  Posed(std::vector<double> own, int width, int k, std::vector<double> others = {})
      : values(std::move(own)),
        asked(std::move(others)),
        points(values, width),
        queries(asked, width),
        space(points, Metric::kEuclidean),
        query_space(queries, Metric::kEuclidean),
        request{space, asked.empty() ? space : query_space, k} {}

  [[nodiscard]] NeighbourLists truth() const {
    return brute_force(values, points.dimensions(), request.k, asked);
  }

  /// Through that many buckets for each query.
  [[nodiscard]] NeighbourLists search(Device& device, knn::Probes probes, Offset memory) const {
    const knn::BucketScanner scanner(device, request);
    const knn::Centres centres(scanner, request);
    probes.count = std::min(probes.count, centres.count());
    device.reset_peak();
    return knn::search_buckets(scanner, centres, probes, request.k + 3, memory, request);
  }

  std::vector<double> values;
  std::vector<double> asked;
  Points points;
  Points queries;
  knn::Space space;
  knn::Space query_space;
  knn::Request request;
};

/// By distances, so that a tie counts as found.
double share_found(const NeighbourLists& found, const NeighbourLists& truth) {
  double hits = 0;
  for (std::size_t at = 0; at < truth.nodes.size(); ++at) {
    const double reach = truth.distances[(at / truth.k + 1) * truth.k - 1];
    hits += found.distances[at] <= reach * (1 + 1e-12) ? 1 : 0;
  }
  return hits / static_cast<double>(truth.nodes.size());
}

class Buckets : public OnEveryDevice {};

TEST_P(Buckets, AVisitToAllFindsTheExactLists) {
  for (int trial = 0; trial < trials(9); ++trial) {
    SCOPED_TRACE(trial);
    const int dimensions = 19 + (trial % 2 == 0 ? 6 : -2) * trial;
    const std::vector<double> asked = cloud(trial % 2 * 70, dimensions, 99, 2);
    const Posed posed(cloud(150 + 31 * trial, dimensions, trial, 2), dimensions, 3 + 5 * trial,
                      asked);
    EXPECT_EQ(posed.search(device(), {.count = 99}, kAmpleMemory).nodes, posed.truth().nodes);
  }
}

TEST_P(Buckets, GiveTheBitsOfTheBaselineWholeOrStreamed) {
  const Posed posed(cloud(330, 5, 1), 5, 4);
  const knn::Probes probes{.count = 3, .ratio = 1.5F};
  const NeighbourLists expected =
      posed.search(*make_cpu_device(cpu::simd_levels().front()), probes, kAmpleMemory);
  EXPECT_THAT(share_found(expected, posed.truth()),
              testing::AllOf(testing::Gt(0.7), testing::Lt(1)));
  EXPECT_EQ(posed.search(device(), probes, kAmpleMemory).nodes, expected.nodes);
  const Offset whole = device().peak_bytes();

  // Neither the queries nor the points fit in this, and some buckets are split.
  constexpr Offset kTight = 24'000;
  EXPECT_GT(whole, 2 * kTight);
  EXPECT_EQ(posed.search(device(), probes, kTight).nodes, expected.nodes);
  EXPECT_LE(device().peak_bytes(), kTight + 2000);  // The centres lie beside it.
}

TGC_ON_EVERY_LEVEL(Buckets);

TEST(BucketScan, HasNoRaceOnAGpu) {
  CheckingDevice device(true);
  const Posed posed(cloud(130, 2, 2), 2, 2);
  EXPECT_EQ(posed.search(device, {.count = 2}, kAmpleMemory).nodes, posed.truth().nodes);
}

TEST(BucketScan, TheLargestCodesDoNotOverflow) {
  constexpr int kDimensions = 300;
  std::vector<double> corners = cloud(70, kDimensions, 3);
  for (std::size_t at = 0; at < corners.size(); ++at) {
    corners[at] = (at / kDimensions % 2 == 0 ? 1 : -1) * (50 + corners[at]);
  }
  const Posed posed(corners, kDimensions, 5);
  EXPECT_GE(share_found(posed.search(*make_cpu_device(), {}, kAmpleMemory), posed.truth()), 0.99);
}

TEST(Centres, AreToldApartInTightClustersFarFromTheMiddle) {
  const Posed posed(cloud(2000, 2, 5, 3e4), 2, 5);
  const auto device = make_cpu_device();
  const knn::BucketScanner scanner(*device, posed.request);
  const knn::Centres centres(scanner, posed.request);
  EXPECT_GT(centres.districts(), 1);
  EXPECT_LT(std::ranges::max(centres.sizes()), 250);  // A cluster has 500 points.
}

/// The recall of all the lists must be near that of the sample.
void expect_recall(const Posed& posed, double recall) {
  const PointOptions options{
      .k = posed.request.k, .search = Search::kApproximate, .recall = recall};
  const NeighbourResult found = posed.asked.empty()
                                    ? nearest_neighbours(posed.points, options)
                                    : nearest_neighbours(posed.points, posed.queries, options);
  EXPECT_FALSE(found.search.exact);
  EXPECT_GE(found.search.recall, recall);
  const double share = share_found(found.lists, posed.truth());
  EXPECT_GE(share, recall);
  EXPECT_NEAR(found.search.recall, share, 0.01);
}

TEST(Projection, IsTakenOnlyWhereTheOtherDirectionsHoldNoise) {
  constexpr int kDimensions = 40;
  constexpr Node kCount = 400;
  const auto choose = [](const Posed& posed) {
    const NeighbourLists nearest = brute_force(posed.values, kDimensions, 35);
    return knn::choose_projection(posed.request, every_node(kCount), nearest, 1e5, 0.002);
  };
  std::vector<double> values = cloud(kCount, kDimensions, 1);
  EXPECT_EQ(choose({values, kDimensions, 5}).dimensions, 0);

  // Each of five hidden coordinates is spread over eight, of which none is special.
  const std::vector<double> hidden = cloud(kCount, 5, 2);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = hidden[at / 8] + 0.1 * values[at];
  const Posed flat(values, kDimensions, 5);
  const knn::Projection projection = choose(flat);
  ASSERT_EQ(projection.dimensions, 16);
  for (const cpu::SimdLevel& level : cpu::simd_levels()) {
    std::vector<float> row(48, 0.3F);
    std::vector<float> own(16);
    std::vector<float> widest(16);
    level.point_loops().project(row.data(), projection.directions.data(), 48, own.data());
    projection.apply(row, widest.data());
    EXPECT_EQ(own, widest);
  }
  const auto device = make_cpu_device();
  const knn::BucketScanner scanner(*device, flat.request, projection);
  const knn::Centres centres(scanner, flat.request);
  const NeighbourLists lists = knn::search_buckets(scanner, centres, {.count = centres.count()},
                                                   projection.candidates + 1, 40'000, flat.request);
  EXPECT_GE(share_found(lists, flat.truth()), 0.99);
}

TEST(ApproximateSearch, ReachesTheRecallWithoutAnyClusters) {
  const Posed posed(cloud(1200, 12, 4), 12, 10);
  expect_recall(posed, 0.8);
  expect_recall(posed, 0.98);
}

TEST(ApproximateSearch, ReachesItForQueriesAndForLongLists) {
  expect_recall({cloud(900, 6, 4, 3), 6, 5, cloud(200, 6, 8, 3)}, 0.95);
  expect_recall({cloud(500, 2, 4, 3), 2, 100}, 0.95);
}

TEST(ApproximateSearch, ReachesItAmongCopiesAndOutliers) {
  std::vector<double> values = cloud(700, 3, 6);
  std::fill_n(values.begin(), 3 * 400, 0.5);
  for (std::size_t at = values.size() - 9; at < values.size(); ++at) values[at] *= 1e9;
  expect_recall({values, 3, 8}, 0.98);
  expect_recall({std::vector(600, 7.0), 2, 3}, 0.98);
}

TEST(ApproximateSearch, GivesWayWhereFloatsCannotReachIt) {
  const Posed posed(cloud(400, 3, 7, 1e10), 3, 4);
  const NeighbourResult found =
      nearest_neighbours(posed.points, {.k = 4, .search = Search::kApproximate});
  EXPECT_TRUE(found.search.exact);
  EXPECT_EQ(found.lists.nodes, posed.truth().nodes);
}

TEST(ApproximateSearch, RepeatsForAnyThreadCountAndLittleMemory) {
  const Posed posed(cloud(1500, 12, 4, 3), 12, 10);
  const auto search = [&](int thread_count, Offset memory) {
    set_threads(thread_count);
    return knn::approximate_neighbours(*make_cpu_device(), memory, posed.request, 0.9, true)
        .value_or(knn::Approximation());
  };
  const auto found = search(3, kAmpleMemory);
  const auto again = search(1, 150'000);
  set_threads(0);
  EXPECT_THAT(found.recall, testing::AllOf(testing::Ge(0.9), testing::Lt(1)));
  EXPECT_EQ(found.lists.nodes, again.lists.nodes);
}

TEST(ApproximateSearch, IsChosenOnlyWhereItSavesSeconds) {
  const auto pays = [](std::int64_t count, std::int64_t dimensions, std::int64_t asked = 0) {
    const float number = 1;
    const Points points(&number, {.element = {}, .rows = count, .columns = dimensions});
    const Points queries(&number, {.element = {}, .rows = asked, .columns = dimensions});
    const knn::Space space(points, Metric::kEuclidean);
    const knn::Space query_space(queries, Metric::kEuclidean);
    return knn::approximation_pays(*make_cpu_device(), {space, asked > 0 ? query_space : space, 10},
                                   0.98);
  };
  EXPECT_FALSE(pays(20'000, 16));
  EXPECT_TRUE(pays(200'000, 2));
  EXPECT_FALSE(pays(200'000, 2, 500));
}

}  // namespace
}  // namespace tgc::test
