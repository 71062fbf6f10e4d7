// Points that have copies.
#include <omp.h>

#include "tests/io/io_fixture.hpp"
#include "tests/points/clouds.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kWidth = 3;

/// Distinct points first, and then copies of them in random order.
struct Repeated {
  Repeated(Node distinct, Node all) : firsts(cloud(distinct, kWidth, 3)), counts(distinct) {
    std::mt19937 random(5);
    // Short numbers have exact multiples.
    for (double& value : firsts) value = static_cast<float>(value);
    for (Node point = 0; point < all; ++point) {
      const auto drawn = static_cast<Node>(random() % distinct);
      origins.push_back(point < distinct ? point : static_cast<Node>(random() % (drawn + 1)));
      ++counts[origins.back()];
      const auto row = std::span(firsts).subspan(Offset{origins.back()} * kWidth, kWidth);
      values.insert(values.end(), row.begin(), row.end());
    }
  }

  std::vector<double> firsts;
  std::vector<Node> counts;
  std::vector<Node> origins;
  std::vector<double> values;
};

/// So wide that it goes to the sparse search.
Points spread_out(const std::vector<double>& values) {
  constexpr std::int32_t kOwnColumns = 4;
  SparseRows rows{.width = 100'000};
  for (std::size_t at = 0; at < values.size(); at += kWidth) {
    const auto start =
        static_cast<std::int32_t>(std::abs(values[at] / values[at + 1]) * 1e4) % 9000;
    for (std::int32_t column = 0; column < kWidth + kOwnColumns; ++column) {
      rows.columns.push_back(column < kWidth ? column : start * 10 + column);
      rows.values.push_back(values[at + column % kWidth]);
    }
    rows.starts.push_back(std::ssize(rows.columns));
  }
  return Points(std::move(rows));
}

double weight_between(const Graph& graph, Node node, Node other) {
  for (const Neighbour next : graph.neighbours(node)) {
    if (next.node == other) return next.weight;
  }
  return 0;
}

void expect_graph_of_copies(const Repeated& data, const Points& all, const Points& firsts,
                            const PointOptions& options) {
  const PointGraph made = graph_from_points(all, options);
  const Graph alone = graph_from_points(firsts, options).graph;
  ASSERT_EQ(made.distinct, alone.nodes());
  EXPECT_EQ(made.k, options.k);
  EXPECT_LE(made.graph.edges(), Offset{all.size()} * options.k);
  alone.for_each_edge([&](Node low, Node high, double weight) {
    EXPECT_EQ(weight_between(made.graph, low, high),
              weight * std::min(data.counts[low], data.counts[high]));
  });
  for (Node copy = alone.nodes(); copy < all.size(); ++copy) {
    ASSERT_GE(made.graph.neighbours(copy).size(), options.k);
    ASSERT_GT(weight_between(made.graph, copy, data.origins[copy]), 0.99 * made.graph.degree(copy));
  }
}

TEST(CopiedPoints, HangFromTheGraphOfTheDistinctOnes) {
  Repeated data(200, 2000);
  const Points firsts(data.firsts, kWidth);
  for (const Search search : {Search::kExact, Search::kApproximate}) {
    expect_graph_of_copies(data, {data.values, kWidth}, firsts, {.k = 5, .search = search});
  }
  expect_graph_of_copies(data, spread_out(data.values), spread_out(data.firsts), {.k = 5});

  for (std::size_t at = data.firsts.size(); at < data.values.size(); ++at) {
    const std::size_t row = at / kWidth;
    data.values[at] *= static_cast<double>(row);
  }
  const PointOptions cosine{.k = 5, .metric = Metric::kCosine};
  expect_graph_of_copies(data, {data.values, kWidth}, firsts, cosine);
  expect_graph_of_copies(data, spread_out(data.values), spread_out(data.firsts), cosine);
  EXPECT_EQ(graph_from_points({data.values, kWidth}).distinct, 2000);
}

TEST(CopiedPoints, AreThoseOfEqualValueAndNoOthers) {
  const std::vector<double> values{0, 1, -0.0, 1, 1, 0, 0, std::nextafter(1, 2), 0, -1};
  EXPECT_EQ(graph_from_points({values, 2}, {.k = 1}).distinct, 4);
  EXPECT_EQ(graph_from_points({values, 2}, {.rbf = 1}).distinct, 4);
  EXPECT_EQ(graph_from_points({values, 2}, {.k = 1, .metric = Metric::kCosine}).distinct, 3);
  // The public search still lists copies.
  EXPECT_EQ(nearest_neighbours({values, 2}, {.k = 1}).lists.nodes[0], 1);
}

TEST(CopiedPoints, LeaveEmptyRowsAloneUnderTheCosine) {
  const Points points(SparseRows{2, {0, 0, 1, 1, 2, 4}, {0, 0, 0, 1}, {1, 2, 1, 1}});
  const PointOptions options{.k = 1, .metric = Metric::kCosine, .weights = Weighting::kUnit};
  EXPECT_EQ(spelled_edges({graph_from_points(points, options).graph, NodeNames(5), {}, {}}),
            "1|3|1 1|4|1");
  const QueryEdges found = edges_to_points(points, points, options);
  EXPECT_EQ(found.edges[2].weight, 0);
  EXPECT_EQ(found.edges[3].node, 1);
  EXPECT_EQ(found.edges[4].node, 4);
  EXPECT_EQ(graph_from_points(points, {.k = 1}).distinct, 4);
}

TEST(CopiedPoints, HaveTheirNeighboursHoweverFewAreDistinct) {
  for (const Node distinct : {1, 2, 5}) {
    const Repeated data(distinct, 12);
    for (int k = 1; k <= 12; ++k) {
      for (const Weighting weights : {Weighting::kGaussian, Weighting::kUnit}) {
        const PointGraph made =
            graph_from_points({data.values, kWidth}, {.k = k, .weights = weights});
        for (Node node = 0; node < 12; ++node) {
          ASSERT_GE(made.graph.neighbours(node).size(), std::min(k, 11));
        }
        EXPECT_TRUE(weights == Weighting::kGaussian || made.graph.weights().empty());
        EXPECT_EQ(made.search.warnings.size(), k < distinct ? 0 : 1);
        EXPECT_TRUE(k == 1 || connected_components(made.graph).sizes.size() == 1);
      }
    }
  }
  const std::vector<double> same(20, 7);
  EXPECT_THAT(graph_from_points({same, 1}).search.warnings, ElementsAre(HasSubstr("are the same")));
}

TEST(CopiedPoints, GiveOneGraphOnAnyThreadsEvenInGreatNumbers) {
  const Repeated data(3, 40'000);
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const Graph one = graph_from_points({data.values, kWidth}, {.k = 2}).graph;
  omp_set_num_threads(3);
  const Graph three = graph_from_points({data.values, kWidth}, {.k = 2}).graph;
  omp_set_num_threads(threads);
  EXPECT_LE(one.edges(), 80'000);
  EXPECT_TRUE(std::ranges::equal(one.neighbours(), three.neighbours()));
  EXPECT_TRUE(std::ranges::equal(one.weights(), three.weights()));
}

TEST(CopiedPoints, FillOnlyHalfOfANewPointsList) {
  const std::vector<double> values{0, 0, 0, 0, 0, 1, 1, 1, 3, 9};
  const std::vector<double> query{0.25};
  const auto nodes_for = [&](int k) {
    std::vector<Node> nodes;
    for (const Neighbour edge : edges_to_points({values, 1}, {query, 1}, {.k = k}).edges) {
      nodes.push_back(edge.node);
    }
    return nodes;
  };
  EXPECT_THAT(nodes_for(4), ElementsAre(0, 1, 5, 8));
  EXPECT_THAT(nodes_for(9), ElementsAre(0, 1, 2, 3, 4, 5, 6, 8, 9));
}

}  // namespace
}  // namespace tgc::test
