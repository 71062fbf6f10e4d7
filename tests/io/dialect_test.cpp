// Tables as people, spreadsheets and data collections write them.
#include <utility>

#include "tests/io/io_fixture.hpp"

namespace tgc::test {
namespace {

using Dialect = IoFixture;
using TextCases = std::initializer_list<std::pair<std::string_view, std::string>>;
using namespace std::string_view_literals;

TEST_F(Dialect, VariantsGiveTheCleanResult) {
  for (const std::string_view text : {
           "1,2,0.5\n2,3,4\n",
           "1,2,.5\n2,3,+4e0",
           "\xEF\xBB\xBFsource,target,weight\r\n1,2,0.5\r\n2,3,4\r\n",
           "Source,Target,Type,WEIGHT,book\r1,2,Undirected,0.5,1\r2,3,Undirected,4,1\r",
           "weight\tto\tfrom\n0.5\t2\t1\n4\t3\t2\n",
           "\n  1   2  0.5 \n\n2\t3 4\n",
           "1 2\t0.5\n2 3\t4\n",
           "1 2 0,5\n2 3 4,0\n",
           "1;2;0,5\n2;3;4,000\n",
           "1, 2, 0.5,\n,,,\n2 , 3 , 4,\n",
           "\"1\",\"2\",\"0,5\"\n\"2\",\"3\",\"4\"\n",
           "% sym posweighted\n% 2 3 3\n1 2 0.5 1700000000\n2 3 4 1700000001\n",
           "# A \"graph, of mine\n#Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\t0.5\n2\t3\t4\n",
           "# weight,source,target\n0.5,1,2\n4,2,3\n",
           "#source,target,weight\n1,2,0.5\n#7,8,1\n#left out, for now\n2,3,4\n",
           "Edges from A to B\n\nsource,target,weight\n1,2,0.5\n2,3,4\n",
           "My export;;\nsource;target;weight\n1;2;0,5\n2;3;4\n",
           "My graph, again\nsrc dst weight\n1 2 0.5\n2 3 4\n",
           "Title\nleft,right,closeness\n1,2,0.5\n2,3,4\n",
           ",u,v,w\n0,1,2,0.5\n1,2,3,4\n",
           "source,target,weight\n1,2,0.5\nsource,target,weight\n2,3,4\n",
       }) {
    SCOPED_TRACE(text);
    const NamedGraph read = graph_of(text);
    EXPECT_EQ(spelled_edges(read), "1|2|0.5 2|3|4");
    EXPECT_EQ(read.names.size(), 3);
  }
}

TEST_F(Dialect, NamesAreKeptAsGiven) {
  for (const auto& [text, edges] : TextCases{
           {"\"Lee, A\",\"say \"\"hi\"\"\"\n", "Lee, A|say \"hi\"|1"},
           {"\"a\r\n# b\",\" c \"\n", " c |a\r\n# b|1"},
           {"Lee, A\tZo\xC3\xAB B\n", "Lee, A|Zo\xC3\xAB B|1"},
           {"Ann Lee,Bo 5\" Li\n", "Ann Lee|Bo 5\" Li|1"},
           {"007,7\n7,+7\n", "+7|7|1 007|7|1"},
           {"#tag,b\n# note, this\nb,c\n%x,c\n", "#tag|b|1 %x|c|1 b|c|1"},
           {"#a,#b\n#b,#c\n", "#a|#b|1 #b|#c|1"},
           {"1,2\n#tag,2\n", "#tag|2|1 1|2|1"},
           {"to,be\nbe,or\n", "be|or|1 be|to|1"},
           {"hub,1\n1,2\n", "1|2|1 1|hub|1"},
       }) {
    EXPECT_EQ(spelled_edges(graph_of(text)), edges) << text;
  }
}

TEST_F(Dialect, GuessesDrawWarnings) {
  for (const auto& [text, warning] : TextCases{
           {"a,b\n#tag,b\n", "g:2: read as an edge"},
           {"from,to\na,b\nfrom,to\n", "g:3: read as an edge"},
           {"source,target,year\n1,2,1999\n", "g:1: column \"year\" is ignored"},
           {"source,other\na,b\n", "g:1: this row is read as a header"},
           {"1,2.0\n2,3.0\n", R"("2" and "2.0" are different nodes)"},
           {"x y,z\nx\xC2\xA0y,z\n", "are different nodes"},
       }) {
    EXPECT_THAT(graph_of(text).warnings, testing::ElementsAre(testing::HasSubstr(warning)));
  }
  EXPECT_TRUE(graph_of("# note\nsource,target,type\n1,2,x\n").warnings.empty());
}

TEST_F(Dialect, FaultsNameTheLineAndCause) {
  for (const auto& test : TextCases{
           {"", "g:1: the file is empty"},
           {"source,target\n", "g:1: the file is empty"},
           {"1,2\r\n\r\n3\r\n", "g:3: the target is missing"},
           {"1,2\r3,\r", "g:2: the target is empty"},
           {"1,2,1\n2,3\n", "g:2: the weight is missing"},
           {"1,2\n2,3,1\n", "g:2: expected 2 fields"},
           {"source,target,weight\n1,2,0,5\n", "g:2: expected 3 fields as in the header"},
           {"1,2,heavy\n2,3,1\n", "g:1: the weight \"heavy\" is not a finite number"},
           {"1,2,1\n2,3,-1\n", "g:2: the weight -1 is negative"},
           {"1,2,nan\n", "g:1: the weight \"nan\""},
           {"1,2,inf\n", "g:1: the weight \"inf\""},
           {"1,2,1e999\n", "g:1: the weight \"1e999\""},
           {"1\t2\t1,234\n", "g:1: the comma in the weight"},
           {"\"a\nb\",c\nd,\"e\nf,g\n", "g:3: a quote is opened"},
           {"a,b\n\"c\"d,e\n", "g:2: text follows a closing quote"},
           {"a,b\nZo\xEB,b\n", "g:2: this is not UTF-8"},
           {"a,b\nb,\xED\xA0\x80\n", "g:2: this is not UTF-8"},
           {"\xFF\xFEx\0,\0y\0"sv, "g:1: this is not UTF-8"},
           {"a,b\nfrom,to\nb,c\n", "g:2: this looks like a header"},
           {"source,target,weight,weight\n1,2,3,4\n", "g:1: two columns are named"},
           {"a,b,1e308\nb,c,1e308\n", "node \"b\" add up to infinity"},
           {"4 4\n2 4\n1 3\n2 4\n1 3\n", "METIS"},
           {"Creator \"me\"\ngraph\n[\n", "GML"},
           {"<?xml version=\"1.0\"?>\n<graphml>", "GraphML"},
           {"\x93NUMPY\x01", ".npy"},
           {"PK\x03\x04", "zip archive"},
       }) {
    EXPECT_THAT([&] { graph_of(test.first); }, refuses_with(test.second)) << test.first;
  }
}

TEST_F(Dialect, TheFormatOptionOverridesGuesses) {
  const auto format = [](const char* name) {
    ReadOptions options;
    options.format = name;
    return options;
  };
  EXPECT_EQ(spelled_edges(graph_of("a,b c,d\n", format("spaces"))), "a,b|c,d|1");
  EXPECT_EQ(spelled_edges(graph_of("a;b,c\n", format("csv"))), "a;b|c|1");
  EXPECT_THROW(graph_of("1,2\n", format("xls")), UsageError);
  const auto path = dir.write("x.graph", "1 2\n");
  EXPECT_THAT([&] { read_graph(path); }, refuses_with("METIS"));
  EXPECT_EQ(read_graph(path, format("edges")).graph.edges(), 1);
}

}  // namespace
}  // namespace tgc::test
