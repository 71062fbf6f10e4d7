// Class sizes: the file, and the bounds that they become.
#include <fmt/format.h>

#include <cmath>

#include "tests/label/labelling.hpp"
#include "tests/support/temp_dir.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;
constexpr auto kAsShares = ClassSizes::Unit::kShares;
constexpr auto kAsCounts = ClassSizes::Unit::kCounts;

/// The bounds on 100 reached nodes beside 100 others, where class 'a' has three labels.
std::string bounds_from(const ClassSizes& sizes) {
  const Graph graph = side_by_side({path_graph(100), path_graph(100)});
  LabelProblem problem = problem_with(graph, {{0, 0}, {1, 0}, {2, 0}, {50, 1}, {99, 2}});
  problem.sizes = sizes;
  problem.names = {"a", "b", "c"};
  try {
    const LabelResult result = label(graph, problem, {"poisson"});
    std::string text;
    for (int label = 0; label < 3; ++label) {
      const auto [low, high] = result.sizes[label];
      EXPECT_TRUE(low <= result.class_counts[label] && result.class_counts[label] <= high);
      text += fmt::format("[{},{}]", low, high);
    }
    return text;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(ClassSizes, SharesApplyToTheReachedNodes) {
  EXPECT_EQ(bounds_from({kAsShares, {{1, 0.07, 0.07}}}), "[0,100][7,7][0,100]");
  EXPECT_EQ(bounds_from({kAsShares, {{2, 0.105, 0.305}}}), "[0,100][0,100][11,30]");
  EXPECT_EQ(bounds_from({kAsShares, {{0, 0.33, 0.33}, {1, 0.33, 0.33}, {2, 0.33, 0.33}}}),
            "[33,34][33,34][33,34]");
  EXPECT_EQ(bounds_from({kAsShares, {{0, 0, 0.335}, {1, 0, 0.335}, {2, 0, 0.335}}}),
            "[0,34][0,34][0,34]");
}

TEST(ClassSizes, CountsAreScaledOnlyWhenTheReachedNodesCannotMeetThem) {
  EXPECT_EQ(bounds_from({kAsCounts, {{0, 20, 20}, {1, 30, 30}, {2, 50, 50}}}),
            "[20,20][30,30][50,50]");
  EXPECT_EQ(bounds_from({kAsCounts, {{0, 40, 40}, {1, 61, 61}, {2, 99, 99}}}),
            "[20,20][30,31][49,50]");
  EXPECT_EQ(bounds_from({kAsCounts, {{1, 10, 1e12}}}), "[0,100][10,100][0,100]");
}

TEST(ClassSizes, ThoseThatCannotBeMetNameTheCause) {
  EXPECT_THAT(bounds_from({kAsShares, {{0, 0.6, 0.6}, {1, 0.6, 0.6}}}),
              HasSubstr("add up to 1.2, not 1"));
  EXPECT_THAT(bounds_from({kAsShares, {{0, 0, 0.25}, {1, 0, 0.25}, {2, 0, 0.25}}}),
              HasSubstr("at most 0.75"));
  EXPECT_THAT(bounds_from({kAsCounts, {{0, 50, 50}, {1, 50, 50}, {2, 50, 50}}}),
              HasSubstr("150, not the 200 nodes, or the 100 that labels reach"));
  EXPECT_THAT(bounds_from({kAsCounts, {{0, 2, 2}}}), HasSubstr("class 'a'"));
  EXPECT_THAT(bounds_from({kAsCounts, {{3, 2, 2}}}), HasSubstr("class 3"));
  EXPECT_THAT(bounds_from({kAsCounts, {{1, 2, 2}, {1, 2, 2}}}), HasSubstr("two sizes"));
  EXPECT_THAT(bounds_from({kAsShares, {{1, NAN, 1}}}), HasSubstr("0 <= low <= high <= 1"));
}

std::string read_sizes(std::string_view text) {
  TempDir folder;
  try {
    const std::vector<std::string> classes{"a", "b", "7"};
    const ClassSizes sizes = read_class_sizes(folder.write("sizes.csv", text), classes);
    std::string read = sizes.unit == kAsShares ? "shares" : "counts";
    for (const auto& [label, low, high] : sizes.listed) {
      read += fmt::format(" {}:{}-{}", label, low, high);
    }
    return read;
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(ClassSizeFile, TakesFractionsPercentagesAndCounts) {
  EXPECT_EQ(read_sizes("b,0.25\na,75%\n"), "shares 1:0.25-0.25 0:0.75-0.75");
  EXPECT_EQ(read_sizes("label,share\na,25 %\n"), "shares 0:0.25-0.25");
  EXPECT_EQ(read_sizes("Class;Percent\na;12,5\n"), "shares 0:0.125-0.125");
  EXPECT_EQ(read_sizes("7 1\na 30\n"), "counts 2:1-1 0:30-30");
  EXPECT_EQ(read_sizes("a,1\n"), "counts 0:1-1");
  EXPECT_EQ(read_sizes("a,0,1\nb,0.5,1\n"), "shares 0:0-1 1:0.5-1");
  EXPECT_EQ(read_sizes("high,label,low\n20,a,10\n,b,5\n"), "counts 0:10-20 1:5-5");
  EXPECT_EQ(read_sizes("label,low,high\na,,20\n"), "counts 0:0-20");
}

TEST(ClassSizeFile, NamesTheLineOfAFault) {
  EXPECT_THAT(read_sizes("a,0.5\nz,0.5\n"), HasSubstr("sizes.csv:2: unknown class"));
  EXPECT_THAT(read_sizes("a,5\nb,5\na,5\n"), HasSubstr(":3: class \"a\" already has a size"));
  EXPECT_THAT(read_sizes("a,5\nb,many\n"), HasSubstr(":2: the size \"many\" is not"));
  EXPECT_THAT(read_sizes("a,-5\n"), HasSubstr(":1: the size \"-5\" is not"));
  EXPECT_THAT(read_sizes("a,120%\n"), HasSubstr(":1: the size \"120%\" is over"));
  EXPECT_THAT(read_sizes("a,12.5\n"), HasSubstr(":1: the size \"12.5\" is neither"));
  EXPECT_THAT(read_sizes("a,0.5\nb,30\n"), HasSubstr(":2: line 1 has a share"));
  EXPECT_THAT(read_sizes("label,share\na,30\n"), HasSubstr(":2: the header has a share"));
  EXPECT_THAT(read_sizes("a,many\nb,5\n"), HasSubstr(":1: this is read as a header"));
  EXPECT_THAT(read_sizes("a,9,8\n"), HasSubstr(":1: the low size"));
  EXPECT_THAT(read_sizes("label,share\n"), HasSubstr("no class has a size"));
}

}  // namespace
}  // namespace tgc::test
