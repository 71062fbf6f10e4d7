// What each format keeps of a graph's two sides.
#include <cstring>

#include "src/io/formats/tgc_header.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SaveBipartite : public IoFixture {
 protected:
  static ReadOptions two_sided() {
    ReadOptions options;
    options.bipartite = true;
    return options;
  }

  static std::vector<std::string> titles(const NodeNames& names) {
    std::vector<std::string> all(names.size());
    for (Node node = 0; node < names.size(); ++node) all[node] = names.title(node);
    return all;
  }

  std::string saved(const std::string& name) {
    warnings = save_graph(dir / name, named.graph, named.names);
    return dir.read(name);
  }

  /// The source x and the target 9 have no edge.
  NamedGraph named = graph_of("source,target,weight\n7,7,1\n7,2,1\nab,2,1\nx,9,0\n", two_sided());
  std::vector<std::string> warnings;
};

TEST_F(SaveBipartite, AnEdgeListPairsALoneNodeWithTheOtherSide) {
  EXPECT_EQ(saved("g.csv"), "source,target,weight\n7,2,1\n7,7,1\nab,2,1\nx,2,0\n7,9,0\n");
  const NamedGraph read = read_graph(dir / "g.csv", two_sided());
  EXPECT_TRUE(same_rows(read.graph, named.graph));
  EXPECT_EQ(titles(read.names), titles(named.names));
}

TEST_F(SaveBipartite, ATgcFileKeepsTheSidesInVersion2) {
  const std::string whole = saved("g.tgc");
  EXPECT_EQ(whole[offsetof(io::TgcHeader, version)], 2);
  const NamedGraph read = read_graph(dir / "g.tgc");
  EXPECT_TRUE(same_rows(read.graph, named.graph));
  EXPECT_THAT(titles(read.names),
              ElementsAre("7", "ab", "x", "2 (target)", "7 (target)", "9 (target)"));

  // With checksums that agree, so that only the sides are wrong.
  const auto open_with = [&](std::int64_t sources, std::int64_t source_bytes) {
    std::string bytes = whole;
    io::TgcHeader header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    const std::size_t names = bytes.size() - header.name_bytes;
    bytes.replace(names, 16, bytes_of<std::int64_t>(std::array{sources, source_bytes}));
    header.tail_crc = crc_of(std::string_view(bytes).substr(names));
    header.header_crc = io::header_crc_of(header);
    std::memcpy(bytes.data(), &header, sizeof header);
    graph_of(bytes);
  };
  EXPECT_NO_THROW(open_with(3, 7));
  for (const std::int64_t wrong : {-1, 0, 2, 6, 1000}) {
    EXPECT_THAT([&] { open_with(wrong, 7); }, refuses_with("corrupt"));
    EXPECT_THAT([&] { open_with(3, wrong); }, refuses_with("corrupt"));
  }
}

TEST_F(SaveBipartite, AMatrixHasARowForEachSource) {
  EXPECT_EQ(saved("g.mtx"),
            "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 1\n1 2\n2 1\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the sources"), HasSubstr("the targets")));
  for (const char* name : {"g.mtx", "g.npz", "g.npy"}) {
    saved(name);
    EXPECT_TRUE(same_rows(read_graph(dir / name, two_sided()).graph, named.graph)) << name;
  }
  saved("g.metis");
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("keeps no sides")));
}

TEST_F(SaveBipartite, AnEdgeWithinASideIsRefused) {
  named.graph = Graph::from_edges(6, {{0}, {1}, {}});
  for (const char* name : {"g.csv", "g.tgc", "g.mtx"}) EXPECT_THROW(saved(name), UsageError);
}

}  // namespace
}  // namespace tgc::test
