// What the matrix formats share: repeated entries, symmetry, and two sides.
#include <map>
#include <random>

#include "src/io/formats/formats.hpp"
#include "src/io/formats/repeated_entries.hpp"
#include "src/io/formats/sparse_matrix.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

class Matrices : public IoFixture {
 protected:
  NamedGraph from_market(std::string_view kind, std::string_view body) {
    const std::string text = fmt::format("%%MatrixMarket matrix {}\n{}", kind, body);
    return io::read_matrix_market(io::InputFile(dir.write("g", text)), options, reading);
  }

  NamedGraph from_real(std::string_view body) {
    return from_market("coordinate real general", body);
  }

  /// Every array holds bytes, and "data" holds them as `type`.
  NamedGraph from_arrays(const std::string& format, const std::map<std::string, std::string>& lists,
                         const char* type = "i1") {
    const auto arrays = [&](const std::string& name) -> std::optional<io::NpyArray> {
      if (name == "format") {
        return io::NpyArray(io::FileBytes::of(io::npy_preamble("S3", {}) + format), name);
      }
      if (!lists.contains(name)) return std::nullopt;
      const std::string& items = lists.at(name);
      const std::string start =
          io::npy_preamble(name == "data" ? type : "i1", std::vector{std::ssize(items)});
      return io::NpyArray(io::FileBytes::of(start + items), name);
    };
    return io::read_sparse_matrix(arrays, "m", options, reading);
  }

  ReadOptions options;
  Reading reading;
};

TEST_F(Matrices, RepeatsAddUpBeforeTheTwoDirectionsMerge) {
  const std::string body = "3 3 6\n1 2 1\n2 1 2.5\n2 3 -1\n1 2 2\n2 3 5\n2 3 0\n";
  const NamedGraph read = from_real(body);
  EXPECT_EQ(spelled_edges(read), "1|2|3 2|3|4");
  EXPECT_EQ(read.counts.merged, 1);
  EXPECT_FALSE(reading.symmetric);
  options.merge = Merge::kMean;
  EXPECT_EQ(spelled_edges(from_real(body)), "1|2|2.75 2|3|4");
  EXPECT_EQ(spelled_edges(from_market("coordinate integer symmetric", "2 2 2\n2 1 1\n2 1 1\n")),
            "1|2|2");
  EXPECT_EQ(spelled_edges(from_market("coordinate pattern general", "2 2 2\n2 1\n2 1\n")), "1|2|1");
}

TEST_F(Matrices, OnlyTheSumMustBeAWeight) {
  EXPECT_EQ(spelled_edges(from_real("2 2 3\n1 2 -.1\n1 2 -.2\n1 2 .3\n")), "");
  EXPECT_THAT([&] { from_real("2 2 5\n2 1 -1\n2 1 1\n1 2 1\n1 2 -2\n1 2 -2\n"); },
              refuses_with("g:6: the weight -3 is negative"));
  EXPECT_THAT([&] { from_real("2 2 2\n1 2 1e308\n1 2 1e308\n"); },
              refuses_with("row 1, column 2: the weight inf is not a finite number"));
}

TEST_F(Matrices, EachOfSciPysLayoutsAddsUp) {
  std::map<std::string, std::string> lists{{"shape", {3, 3}},        {"data", {1, 1, 1}},
                                           {"row", {0, 0, 0}},       {"col", {1, 2, 1}},
                                           {"indptr", {0, 3, 3, 3}}, {"indices", {1, 2, 1}}};
  for (const char* format : {"coo", "csr", "csc"}) {
    const NamedGraph read = from_arrays(format, lists);
    EXPECT_EQ(spelled_edges(read), "0|1|2 0|2|1");
    EXPECT_EQ(read.counts.merged, 0);
  }
  EXPECT_EQ(spelled_edges(from_arrays("coo", lists, "b1")), "0|1|1 0|2|1");
  lists["data"] = {-1, 1, 4};
  EXPECT_EQ(spelled_edges(from_arrays("coo", lists)), "0|1|3 0|2|1");
  lists["data"] = {1, 1, -4};
  EXPECT_THAT([&] { from_arrays("coo", lists); },
              refuses_with("row 0, column 1: the weight -3 is negative"));
}

TEST_F(Matrices, ManySumsAreThoseOfAMapInAnyOrder) {
  std::mt19937 random(1);
  std::vector<io::MatrixEntry> parts(40'000);
  std::map<std::pair<Node, Node>, double> expected;
  for (io::MatrixEntry& part : parts) {
    part = {static_cast<Node>(random() % 150), static_cast<Node>(random() % 300),
            static_cast<double>(random() % 100) / 7};
    expected[{part.row, part.column}] += part.value;
  }
  const auto sums = [&] {
    std::ranges::shuffle(parts, random);
    EdgeList entries;
    for (const io::MatrixEntry& part : parts)
      io::append(entries, {{part.row}, {part.column}, {part.value}});
    io::add_up_repeats(entries);
    EXPECT_EQ(entries.sources.size(), expected.size());
    std::map<std::pair<Node, Node>, double> found;
    for (std::size_t at = 0; at < entries.sources.size(); ++at) {
      found[{entries.sources[at], entries.targets[at]}] = entries.weights[at];
    }
    return found;
  };
  const auto found = sums();
  for (const auto& [place, sum] : expected) ASSERT_NEAR(found.at(place), sum, 1e-12);
  EXPECT_TRUE(sums() == found);
}

TEST_F(Matrices, SymmetryIsThatOfTheSums) {
  from_real("3 3 5\n1 2 1\n2 1 3\n1 2 2\n3 3 1\n1 3 0\n");
  EXPECT_TRUE(reading.symmetric);
  EXPECT_TRUE(io::is_mirrored({{0, 1}, {1, 0}, {}}));
  EXPECT_FALSE(io::is_mirrored({{0, 1, 2}, {1, 2, 0}, {}}));
  EXPECT_FALSE(io::is_mirrored({{0, 1}, {1, 0}, {1, 2}}));
}

TEST_F(Matrices, RowsAndColumnsAreTwoSidesOnRequest) {
  const std::string oblong = "2 3 2\n1 1 5\n2 3 7\n";
  EXPECT_THAT([&] { from_real(oblong); }, refuses_with("use --bipartite"));
  options.bipartite = true;
  const NamedGraph read = from_real(oblong);
  EXPECT_THAT(all_names(read.names), testing::ElementsAre("1", "2", "1", "2", "3"));
  EXPECT_EQ(read.names.side(2), NodeSide::kTarget);
  EXPECT_EQ(spelled_edges(read), "1|1|5 2|3|7");
  EXPECT_EQ(spelled_edges(from_market("array real general", "2 3\n5\n0\n0\n0\n0\n7\n")),
            "1|1|5 2|3|7");
  EXPECT_EQ(spelled_edges(from_market("coordinate real symmetric", "2 2 2\n1 1 5\n2 1 7\n")),
            "1|1|5 1|2|7 2|1|7");
  EXPECT_EQ(spelled_edges(from_arrays(
                "csc", {{"shape", {3, 1}}, {"data", {4}}, {"indptr", {0, 1}}, {"indices", {2}}})),
            "2|0|4");
  EXPECT_THAT([&] { from_real("2 3 1\n3 1 1\n"); }, refuses_with("there is no node 3"));
  EXPECT_THAT([&] { from_market("coordinate real symmetric", oblong); },
              refuses_with("must be square"));
  EXPECT_THAT([&] { from_real("2000000000 2 2000000000\n"); },
              refuses_with("claims 2000000002 nodes"));
  options.format = "metis";
  EXPECT_THAT([&] { graph_of("2 1\n2\n1\n", options); }, refuses_with("leave out --bipartite"));
}

}  // namespace
}  // namespace tgc::test
