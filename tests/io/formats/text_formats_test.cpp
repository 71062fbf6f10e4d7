// Matrix Market, METIS, and the comments of SNAP and KONECT.
#include "src/io/bytes/chunks.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

using MatrixMarket = IoFixture;
using Metis = IoFixture;
using Collections = IoFixture;

std::string market(std::string_view kind, std::string_view body) {
  return fmt::format("%%MatrixMarket matrix {}\n{}", kind, body);
}

std::string real_market(std::string_view body) { return market("coordinate real general", body); }

TEST_F(MatrixMarket, EveryKindGivesItsEdgesAndKeepsEmptyRows) {
  for (const auto& [text, edges] : TextAndResult{
           {real_market("% c\n\n4 4 3\n1 2 .5\n2 1 2.5e-1\n  3\t2 4"), "1|2|0.5 2|3|4"},
           {market("coordinate pattern symmetric", "4 4 3\r\n2 1\r\n3 3\r\n\r\n3 2\r\n"),
            "1|2|1 2|3|1"},
           {"\xEF\xBB\xBF%MatrixMarket MATRIX Coordinate Integer General\r4 4 1\r3 1 +7\r",
            "1|3|7"},
           {market("array real symmetric", "4 4\n0\n2\n0\n0\n0\n3\n0\n0\n0\n0\n"), "1|2|2 2|3|3"},
           {real_market("4 4 0\n"), ""},
           {real_market(std::string(io::kChunkBytes, '%') + "\n4 4 1\n1 2 1\n"), "1|2|1"},
       }) {
    const NamedGraph read = graph_of(text);
    EXPECT_EQ(spelled_edges(read), edges);
    EXPECT_THAT(all_names(read.names), testing::ElementsAre("1", "2", "3", "4"));
  }
  const NamedGraph dense =
      graph_of(market("array real general", "2 2\n1\n2\n3\n0\n"), as_format("mtx", Merge::kSum));
  EXPECT_EQ(spelled_edges(dense), "1|2|5");
  EXPECT_THAT(dense.counts, testing::FieldsAre(3, 1, 0, 1));
}

TEST_F(MatrixMarket, FaultsNameTheLineAndCause) {
  for (const auto& test : TextAndResult{
           {"3 3 1\n1 2 1\n", "g:1: the %%MatrixMarket banner is missing"},
           {market("coordinate complex general", ""), "g:1: the banner's field is \"complex\""},
           {market("coordinate real skew-symmetric", ""), "g:1: the banner's symmetry"},
           {real_market("% only\n"), "the file is empty"},
           {real_market("3 4 1\n1 2 1\n"), "g:2: the matrix is 3 x 4"},
           {real_market("3 3 1\n0 2 1\n"), "g:3: there is no node 0"},
           {real_market("3 3 2\n1 2 1\n1 4 1\n"), "g:4: there is no node 4"},
           {real_market("3 3 1\n1.5 2 1\n"), "g:3: the node \"1.5\" is not a whole number"},
           {real_market("3 3 1\n1 2\n"), "g:3: the weight is missing"},
           {real_market("3 3 1\n1 2 1 0\n"), "g:3: the line has a field too many"},
           {real_market("3 3 1\n2 2 -1\n"), "g:3: the weight -1 is negative"},
           {real_market("3 3 1\n1 2 nan\n"), "g:3: the weight \"nan\" is not a finite"},
           {real_market("3 3 1\n1 2 1\n2 3 1\n"), "g:2: the header claims 1 entries"},
           {real_market("3 3 900000000000\n1 2 1\n"), "and the file holds 1; is it cut off?"},
           {real_market("3 3 1000000000001\n"), "edges, and the limit is 1000000000000"},
           {real_market("3 3 99999999999999999999\n"), "is too large"},
           {real_market("2000000000 2000000000 1\n1 2 1\n"), "2000000000 nodes for only 1 entries"},
           {real_market("2000000000 2000000000 2000000000\n1 2 1\n"), "the file holds 1"},
           {real_market("2000000001 2000000001 1\n"), "nodes, and the limit is 2000000000"},
           {market("array real general", "900000 900000\n1\n"), "the file holds 1"},
           {real_market("3 3 1\n" + std::string(io::kMaxRecordBytes + (1 << 20), '1')),
            "g:3: the row is longer"},
       }) {
    EXPECT_THAT([&] { graph_of(test.first, as_format("mtx")); }, refuses_with(test.second));
  }
}

TEST_F(Metis, EveryKindGivesEachEdgeOnce) {
  for (const auto& [text, edges] : TextAndResult{
           {"% c\n4 2\n 2 \n% c\n3 1\n2\n\n\n\n", "1|2|1 2|3|1"},
           {"4 1 0\r\n\r\n4\r\n\r\n2", "2|4|1"},
           {"4 2 1\n2 7\n1 7 3 0.5\n2 .5\n\n", "1|2|7 2|3|0.5"},
           {"4 1 010 2\n1 1 2\n3 4 1\n9 9\n2 2\n", "1|2|1"},
           {"4 1 111\n1 1 2 6\n3 4 1 6\n9 9\n2 2\n", "1|2|6"},
           {"4 2\n1 2\n1\n\n\n", "1|2|1"},
       }) {
    const NamedGraph read = graph_of(text, as_format("metis", Merge::kSum));
    EXPECT_EQ(spelled_edges(read), edges);
    EXPECT_EQ(read.names.size(), 4);
    EXPECT_EQ(read.counts.merged, 0);
  }
}

TEST_F(Metis, FaultsNameTheLineAndCause) {
  for (const auto& test : TextAndResult{
           {"", "g:1: the file is empty"},
           {"2 1 2\n2\n1\n", "g:1: the format code 2"},
           {"2 1\n1\n0\n", "g:3: there is no node 0"},
           {"3 2\n2\n% c\n1 3\n\n", "g:4: node 2 lists node 3, but"},
           {"2 1 1\n2 5\n1 6\n", "g:2: node 1 lists node 2, but"},
           {"2 1 1\n2 5\n1\n", "g:3: the weight is missing"},
           {"2 1 1\n2 -5\n1 -5\n", "g:2: the weight -5 is negative"},
           {"2 1\n\n2\n1\n", "g:4: the header claims 2 nodes, and this is the line of node 3"},
           {"2 2\n2\n1\n", "g:1: the header claims 2 edges, and the file holds 1"},
           {"2000000000 900000000000\n2\n1\n",
            "2000000000 nodes, each with a line, and the file holds 2"},
           {"2000000001 1\n", "the limit is 2000000000"},
       }) {
    EXPECT_THAT([&] { graph_of(test.first, as_format("metis")); }, refuses_with(test.second));
  }
}

TEST_F(Metis, IsKnownByItsEndingUnlessTheFileIsPlainlyAnEdgeList) {
  const auto named = [&](std::string_view text) { return read_graph(dir.write("x.graph", text)); };
  EXPECT_EQ(spelled_edges(named("% c\n3 1\n3\n\n1\n")), "1|3|1");
  EXPECT_EQ(spelled_edges(named("3,1\n")), "1|3|1");
  EXPECT_EQ(spelled_edges(named("# c\n3 1\n")), "1|3|1");
  EXPECT_THAT([&] { named("3 1\n"); }, refuses_with("--format edges"));
}

TEST_F(Collections, ABipartiteKonectGraphIsNotFoldedOntoItself) {
  const std::string text = "% bip unweighted\n% 2 2 2\n1 2\n2 2\n";
  EXPECT_THAT([&] { graph_of(text); }, refuses_with("g:1: this KONECT graph is bipartite"));
  EXPECT_EQ(graph_of(text, as_format("edges")).graph.edges(), 1);
}

TEST_F(Collections, FewerRowsThanTheCommentsSayDrawAWarning) {
  for (const std::string head :
       {"% sym unweighted\n% 2 3 3\n", "# Directed\r\n# Nodes: 3\tEdges: 2\r\n"}) {
    EXPECT_THAT(graph_of(head + "1 2\n2 3\n").warnings, testing::IsEmpty());
    EXPECT_THAT(graph_of(head + "1 2\n").warnings,
                testing::ElementsAre(testing::HasSubstr("g:2: the comment speaks of 2 edges")));
  }
}

}  // namespace
}  // namespace tgc::test
