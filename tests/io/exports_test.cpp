// Tables as databases, data frames, R, Gephi, Neo4j, NetworkX and Spark write them.
#include <filesystem>
#include <utility>

#include "tests/io/io_fixture.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using ExportCases = std::initializer_list<std::pair<std::string_view, std::string>>;

class EdgeExports : public IoFixture {
 protected:
  NamedGraph with_columns(std::string_view text, std::vector<std::string> columns,
                          HasHeader header = HasHeader::kAuto) {
    return graph_of(text, {.nodes = {}, .table = {std::move(columns), header}});
  }
  NamedGraph in_format(std::string_view text, const char* format, bool bipartite = false) {
    return graph_of(text, {.format = format, .nodes = {}, .bipartite = bipartite});
  }
};

TEST_F(EdgeExports, PlainOnesAreReadWithNoWarning) {
  for (const std::string_view text : {
           "buyer_id,sellerId,score\na,b,0.5\nb,c,4\n",
           "a.id,b.id,r.weight,kind\na,b,0.5,x\nb,c,4,x\n",
           ":TYPE,cost_note,:END_ID(Shop),Weight:Double,:START_ID(Shop)\nT,x,b,0.5,a\nT,x,c,4,b\n",
           "_start,_end,_type,weight\na,b,T,0.5\nb,c,T,4\n",
           "~id,~from,~to,~label,weight:double\n1,a,b,T,0.5\n2,b,c,T,4\n",
           "\"V1\" \"V2\" \"w\"\n\"1\" \"a\" \"b\" 0.5\n\"2\" \"b\" \"c\" 4\n",
           ",0,1,2\n0,a,b,0.5\n1,b,c,4.0\n",
           ",,0\na,b,0.5\nb,c,4.0\n",
           "Unnamed: 0,u,v,w\n7,a,b,0.5\n3,b,c,4\n",
           "a b {'weight': 0.5}\nb c {'note': \"it's {'weight': 9},\", 'weight': np.int64(4)}\n",
           "\xEF\xBB\xBF# edges\r\na,b,{'at': (1, 2), 'weight': 0.5}\r\n\r\nb,c,{'weight': 4}",
           "a\tb\t{\"Weight\": 0.5}\nb\tc\t{\"Weight\": 4e0}\n",
       }) {
    SCOPED_TRACE(text);
    const NamedGraph read = graph_of(text);
    EXPECT_EQ(spelled_edges(read), "a|b|0.5 b|c|4");
    EXPECT_THAT(read.warnings, IsEmpty());
  }
  EXPECT_EQ(spelled_edges(graph_of("a b {}\nb c {'weight': 3}\n")), "a|b|1 b|c|3");
}

TEST_F(EdgeExports, CleanListsDrawNoWarning) {
  for (const std::string_view text :
       {"a,b\nc,d\n", "0,1\n1,2\n", "0,1,2\n1,2,3\n2,3,1\n", "u1,v1\nu2,v2\nu2,v3\nu3,v3\nu4,v3\n",
        "7,8\n1,2\n2,3\n3,4\n4,5\n", "1 2 5 1700000000\n", "1,2,1e9\n2,3,1e9\n",
        "Source,Target,Type,Id,Label\n1,2,Directed,0,\n", "x_id,y_id\nx_id,z_id\n"}) {
    EXPECT_THAT(graph_of(text).warnings, IsEmpty()) << text;
  }
}

TEST_F(EdgeExports, DoubtsNameTheFlag) {
  for (const auto& [text, warning] : ExportCases{
           {"fan,idol\na,b\nb,c\nc,d\n", "g:1: this row is read as an edge, but is unlike"},
           {"V1,V2\na,b\nb,c\nc,d\n", "use --header yes"},
           {"0,1\n5,6\n6,7\n7,8\n", "use --header yes"},
           {"0,1,2\n0,1,0.5\n1,2,3.0\n2,3,1.5\n", "use --header yes"},
           {"0,1\na,b\nb,c\n", "read as a header; if it is data, use --header no"},
           {"index,u,v\n0,5,6\n1,6,7\n", "use --columns u,v"},
           {"id,u,v\n4,5,6\n", "if it only numbers the rows, use --columns u,v"},
           {"id,from_user_id,to_user_id\n4,5,6\n", "column \"id\" is ignored"},
           {"edge_id,user_id,friend_id\n4,5,6\n", "use --columns user_id,friend_id"},
           {"user_id,phone\na,b\nb,c\n", "read as a header; if it is data, use --header no"},
           {"fan,idol\na,b\nb,c\nc,a\nd,e\n", "use --header yes"},
           {"1,2,20240131120000\n2,3,0\n3,4,20231224235959\n", "look like timestamps"},
           {"u,v,year\n1,2,1999\n", "column \"year\" is read as the weight"},
           {"u,w,v\n1,0.5,2\n", "column \"w\" holds fractions"},
           {"source,target,kind,p\n1,2,x,0.5\n", "use --columns source,target,p"},
           {"1,2,3,4\n", "use --columns 1,2,3"},
           {"0,2,1\n2,0,3\n1,3,0\n", "--format matrix"},
           {"1,2,1700000000\n2,3,1700000900\n", "look like timestamps"},
           {"1,2,1700000000000\n2,3,1500000900000\n", "look like timestamps"},
           {"1,2,20240131\n2,3,20231224\n", "look like timestamps"},
           {"1,200000\n2e+05,3\n", R"("200000" and "2e+05" are different nodes)"},
           {"1,07\n7,3\n", R"("7" and "07" are different nodes)"},
           {"1,2\n2,\\N\n", "is read as a node"},
           {"a b {'cost': 2}\n", "use --columns 1,2,cost"},
       }) {
    EXPECT_THAT(graph_of(text).warnings, ElementsAre(HasSubstr(warning))) << text;
  }
  EXPECT_EQ(spelled_edges(graph_of("index,u,v\n0,5,6\n1,6,7\n")), "5|6|1 6|7|1");
  EXPECT_EQ(spelled_edges(graph_of("id,from_user_id,to_user_id\n4,5,6\n9,6,7\n")), "5|6|1 6|7|1");
}

TEST_F(EdgeExports, DataThatResemblesAHeaderOrAnIndexIsKept) {
  EXPECT_EQ(spelled_edges(graph_of("Boise ID,Reno\nElko,Ely\n")), "Boise ID|Reno|1 Elko|Ely|1");
  EXPECT_EQ(spelled_edges(graph_of("api_key,bob\ncy,di\n")), "api_key|bob|1 cy|di|1");
  EXPECT_EQ(spelled_edges(graph_of("index,near,distance\n0,1,5\n1,2,7\n")), "0|1|5 1|2|7");
}

TEST_F(EdgeExports, TheUserHasTheLastWord) {
  const std::string_view text =
      "My export\nwhen;B side;2019;a\n1700000000;y;3;x\n1700000005;z;4;y\n";
  EXPECT_EQ(spelled_edges(with_columns(text, {"A", "b_side"})), "x|y|1 y|z|1");
  EXPECT_EQ(spelled_edges(with_columns(text, {"a", "2", "2019"})), "x|y|3 y|z|4");
  EXPECT_THAT(with_columns(text, {"a", "2", "when"}).warnings, IsEmpty());
  EXPECT_EQ(spelled_edges(with_columns("x,y\na,b\n", {}, HasHeader::kYes)), "a|b|1");
  EXPECT_EQ(spelled_edges(with_columns("0,1\n1,2\n", {"2", "1"}, HasHeader::kYes)), "1|2|1");
  EXPECT_EQ(spelled_edges(with_columns("from,to\n", {}, HasHeader::kNo)), "from|to|1");
  EXPECT_EQ(spelled_edges(with_columns("a b {'n': 2, 'weight': 3}\n", {"1", "2", "n"})), "a|b|2");

  EXPECT_THAT(
      [&] {
        with_columns(text, {"a", "c"});
      },
      refuses_with(R"(g:2: --columns names "c", but the columns are "when", "B side")"));
  EXPECT_THAT(
      [&] {
        with_columns("1,2\n", {"1", "3"});
      },
      refuses_with("column 3, but there are 2"));
  EXPECT_THAT([&] { with_columns("1,2\n", {"2", "2"}); }, refuses_with("column 2 twice"));
  EXPECT_THAT([&] { with_columns(text, {"a", "when"}, HasHeader::kNo); }, refuses_with("numbers"));
  EXPECT_THROW(with_columns(text, {"a"}), UsageError);
}

TEST_F(EdgeExports, MatricesAndIndicesAreRefusedUntilNamed) {
  for (const auto& [text, edges] : ExportCases{
           {"0 2 0 0\n2 0 1 0\n0 1 0 0\n0 0 0 0\n", "0|1|2 1|2|1"},
           {",d,b,c,a\nd,0,2,0,0\nb,2,0,1,0\nc,0,1,0,0\na,0,0,0,0\n", "b|c|1 b|d|2"},
           {"a,b,c,d\n0,2,0,0\n2,0,1,0\n0,1,0,0\n0,0,0,0\n", "a|b|2 b|c|1"},
           {",0,1,2,3\n0,0,2,0,0\n1,2,0,1,0\n2,0,1,0,0\n3,0,0,0,0\n", "0|1|2 1|2|1"},
       }) {
    SCOPED_TRACE(text);
    EXPECT_THAT([&] { graph_of(text); }, refuses_with("use --format matrix"));
    const NamedGraph read = in_format(text, "matrix");
    EXPECT_EQ(spelled_edges(read), edges);
    EXPECT_EQ(read.names.size(), 4);
  }
  EXPECT_THAT([&] { in_format("0,1,1\n1,0,0\n", "matrix"); }, refuses_with("--bipartite"));
  EXPECT_THAT([&] { in_format(",a,b\nx,0,1\ny,1,0\n", "matrix"); },
              refuses_with("different names"));
  EXPECT_EQ(spelled_edges(in_format("0,0,5\n1,0,0\n", "matrix", true)), "0|2|5 1|0|1");

  const std::string_view index = "1 2 3 4 5 6\n2 3 4 5 6 7\n";
  EXPECT_THAT([&] { graph_of(index); }, refuses_with("use --format edge-index"));
  EXPECT_EQ(in_format(index, "edge-index").graph.edges(), 6);
  const std::string_view frame = ",0,1,2,3,4,5\n0,1,2,3,4,5,6\n1,2,3,4,5,6,7\n";
  EXPECT_THAT([&] { graph_of(frame); }, refuses_with("use --format edge-index"));
  EXPECT_EQ(spelled_edges(in_format(frame, "edge-index")),
            spelled_edges(in_format(index, "edge-index")));
  EXPECT_EQ(spelled_edges(in_format("1.0e+00,2.0e+00\n2,3\n0.5,4\n", "edge-index")),
            "1|2|0.5 2|3|4");
  EXPECT_EQ(spelled_edges(in_format("My edges\n\na,b,c\nb,c,d\n", "edge-index")),
            "a|b|1 b|c|1 c|d|1");
  EXPECT_EQ(spelled_edges(in_format("sep=,\n0,2,0\n2,0,0\n0,0,0\n", "matrix")), "0|1|2");
  EXPECT_THAT([&] { in_format("#a,b\nc,d\n1,2\n", "edge-index"); }, refuses_with("like a comment"));
  EXPECT_THAT([&] { in_format(",5\n3,4\n1,2\n", "edge-index"); }, refuses_with("a field is empty"));
  EXPECT_THAT([&] { in_format("1 2 3\n2 3\n", "edge-index"); }, refuses_with("g:2: the row has 2"));
}

TEST_F(EdgeExports, BadAttributesNameTheLine) {
  for (const auto& [text, cause] : ExportCases{
           {"a b {}\nb c\n", "g:2: the row does not end in {attributes}"},
           {"a b {'weight': -1}\n", "g:1: the weight -1 is negative"},
           {"a b {}\nb c {'weight': None}\n", "g:2: the weight \"None\""},
           {"(0, 0) (0, 1) {}\n", "g:1: expected two ids"},
       }) {
    EXPECT_THAT([&] { graph_of(text); }, refuses_with(cause));
  }
}

TEST_F(EdgeExports, TheSidesOfABipartiteGraphAreApart) {
  const NamedGraph read = in_format("10,7\n2,7\n7,x\n", "auto", true);
  EXPECT_THAT(all_names(read.names), ElementsAre("2", "7", "10", "7", "x"));
  EXPECT_EQ(read.names.find("7"), 1);
  EXPECT_EQ(read.names.find("7", NodeSide::kTarget), 3);
  EXPECT_EQ(spelled_edges(read), "2|7|1 7|x|1 10|7|1");
  EXPECT_THAT(read_flows(dir.write("f", "7,x,2\n10,7,1\n"), read), ElementsAre(0, 2, 1));

  const auto nodes = dir.write("n", "side,node\ntarget,1\nsource,1\n");
  const NamedGraph more = graph_of("2,3\n", {.nodes = nodes, .bipartite = true});
  EXPECT_THAT(all_names(more.names), ElementsAre("1", "2", "1", "3"));
  EXPECT_THAT(more.graph.neighbours(1).nodes(), ElementsAre(3));
  EXPECT_EQ(in_format("% bip unweighted\n1 1\n", "auto", true).graph.edges(), 1);
}

TEST_F(EdgeExports, AFolderOfPartsIsOneTable) {
  const auto folder = [&](const std::string& name, const ExportCases& files) {
    for (const auto& [file, text] : files) {
      const std::filesystem::path path = dir / name / file;
      std::filesystem::create_directories(path.parent_path());
      OutputFile out(path);
      out.write(text);
      out.commit();
    }
    return dir / name;
  };
  Readings log;
  const NamedGraph read = read_graph(folder("spark", {{"_SUCCESS", ""},
                                                      {".part-0.csv.crc", "x"},
                                                      {"part-0.csv", ""},
                                                      {"part-1.csv", "fan,idol\n"},
                                                      {"part-2.csv.gz", "fan,idol\na,b\n"},
                                                      {"day=2/part-0.csv", "fan,idol\nb,c"}}),
                                     {}, &log);
  EXPECT_EQ(spelled_edges(read), "a|b|1 b|c|1");
  EXPECT_THAT(read.warnings, IsEmpty());
  EXPECT_EQ(log.at(0).parts, 4);
  EXPECT_EQ(read_graph(folder("bare", {{"0.part", "1,2\n"}, {"1.part", "2,3\n"}})).graph.edges(),
            2);

  const auto refusal = [&](const std::string& name, const ExportCases& files) {
    return [path = folder(name, files)] { read_graph(path); };
  };
  EXPECT_THAT(refusal("a", {{"1.csv", "from,to\n1,2\n"}, {"2.csv", "node,label\n1,x\n"}}),
              refuses_with("2.csv:1: a folder is read as the parts of one table"));
  EXPECT_THAT(refusal("b", {{"1.csv", "1,2\n2,3\n"}, {"2.csv", "1,3\n4\n"}}),
              refuses_with("2.csv:2: the target is missing"));
  EXPECT_THAT(refusal("c", {{"1.csv", "1,2\n"}, {"README.md", "A graph"}}),
              refuses_with("endings"));
  EXPECT_THAT(refusal("d", {{"_SUCCESS", ""}}), refuses_with("holds no part"));

  const auto ogb = folder("ogb", {{"raw/edge.csv.gz", "0,1\n1,3\n"},
                                  {"raw/num-node-list.csv.gz", "5\n"},
                                  {"raw/node-label.csv.gz", "2\n2\n0\n1\n1\n"},
                                  {"split/train.csv.gz", "0\n"}});
  const NamedGraph whole = read_graph(ogb);
  EXPECT_EQ(whole.names.size(), 5);
  EXPECT_THAT(read_labels(ogb, whole.names).of_node, ElementsAre(2, 2, 0, 1, 1));
}

TEST_F(EdgeExports, NothingIsLostAfterGzipData) {
  const NamedGraph path = graph_of("1,2\n");
  save_graph(dir / "e.csv.gz", path.graph, path.names);
  const std::string packed = dir.read("e.csv.gz");
  EXPECT_THAT([&] { graph_of(packed + "2,3\n"); }, refuses_with("other bytes follow the gzip"));
  EXPECT_EQ(graph_of(packed + std::string(9, '\0') + packed + "\n").counts.records, 2);
}

}  // namespace
}  // namespace tgc::test
