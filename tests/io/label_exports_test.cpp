// Labels and points as other programs write them, and the checks on what was read.
#include <utility>

#include "tests/io/io_fixture.hpp"
#include "tgc/input_checks.hpp"
#include "tgc/match_features.hpp"
#include "tgc/predictions.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using LabelCases = std::initializer_list<std::pair<std::string_view, std::string>>;

class LabelExports : public IoFixture {
 protected:
  /// Each node's class, as in "a - b a". The reading is left in `reading`.
  std::string classes_of(std::string_view text, const LabelReadOptions& options = {},
                         const NodeNames& names = NodeNames(4)) {
    Readings log;
    const Labels labels = read_labels(dir.write("l", text), names, options, &log);
    reading = log.at(0);
    std::string spelled;
    for (const std::int32_t label : labels.of_node) {
      spelled += (spelled.empty() ? "" : " ") + (label < 0 ? "-" : labels.classes[label]);
    }
    return spelled;
  }

  Reading reading;
};

TEST_F(LabelExports, PlainOnesAreReadWithNoWarning) {
  for (const std::string_view text : {
           "0,a\n2,b\n",
           ",kind\n0,a\n2,b\n",
           ",0\n0,a\n2,b\n",
           "user_id,0\n0,a\n2,b\n",
           ",label,p\n0,a,0.5\n2,b,0.25\n",
           ",paper,topic\n7,0,a\n8,2,b\n",
           "\"x\"\n\"0\" \"a\"\n\"2\" \"b\"\n",
           "\"node\" \"label\"\n\"1\" 0 \"a\"\n\"2\" 2 \"b\"\n",
           "personId:ID(Person),name,:LABEL\n0,Ann,a\n2,Bo,b\n",
           "index,y,fold\n0,a,1\n1,,1\n2,b,1\n",
           "id,is_spam,note\n0,a,x\n2,b,y\n",
           "node,label,checked_by\n0,a,x\n2,b,x\n",
           "label\na\n\"\"\n\nb\n\"\"\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(classes_of(text), "a - b -");
    EXPECT_THAT(reading.warnings, IsEmpty());
  }
  EXPECT_EQ(classes_of("Our teams\nlabel\nNew York\nOslo\nOslo\nRome\n"),
            "New York Oslo Oslo Rome");
  EXPECT_EQ(classes_of("sep=,\nlabel,\na,\nb,\nb,\na,\n"), "a b b a");
  EXPECT_EQ(classes_of("label\n0 a\n2 b\n"), "a - b -");
  const NodeNames users = graph_of("u1,u2\n").names;
  EXPECT_EQ(classes_of("account,flag\nu1,True\nu2,False\n", {}, users), "True False");
  EXPECT_EQ(classes_of("account_id,kind\nu1,x\nu2,y\n", {}, users), "x y");
  EXPECT_EQ(classes_of("kind\tbatch\nu1\tx\t1\nu2\ty\t1\n", {}, users), "x y");
}

TEST_F(LabelExports, CleanClassesDrawNoWarning) {
  for (const std::string_view text : {"0,-1\n1,1\n", "0,+\n1,-\n", "0,1\n1,2\n2,3\n", "0,a\n1,A\n",
                                      "0,-2\n1,-1\n2,0\n", "0,a\n1,b\n2,b\n3,b\n"}) {
    classes_of(text);
    EXPECT_THAT(reading.warnings, IsEmpty()) << text;
  }
}

TEST_F(LabelExports, DoubtsNameTheFlag) {
  for (const auto& [text, warning] : LabelCases{
           {"id,name,fraud\n0,Ann,0\n1,Bo,0\n2,Cy,1\n", "use --label-columns id,fraud"},
           {"Id,Label,Party\n0,Ann,x\n1,Bo,x\n2,Cy,y\n", "use --label-columns Id,Party"},
           {"Id,Label,timeset,modularity_class\n0,,,1\n1,,,2\n", "Id,modularity_class"},
           {"index,paper,topic\n0,3,a\n1,2,b\n", "use --label-columns paper,topic"},
           {"id,user_id,label\n1,3,a\n2,0,b\n", "column \"user_id\" is ignored"},
           {"rank,paper,label\n1,3,a\n2,0,b\n", "column \"paper\" is ignored"},
           {"id,paper,topic\n0,3,a\n1,2,a\n2,0,b\n", "use --label-columns paper,topic"},
           {",user,label\n0,70,a\n1,80,b\n", "column \"user\" is ignored"},
           {",age,label\n0,3,a\n2,1,b\n", "column 1 is ignored"},
           {"id,account_type,fraud\n0,a,0\n1,b,0\n3,a,1\n", "use --label-columns id,fraud"},
           {"n:ID,team:int,:LABEL\n0,5,P\n1,5,P\n3,6,P\n", "use --label-columns n:ID,team:int"},
           {"0,a\n1,#VALUE!\n", "is read as a class"},
           {"user_id,name,is_spam\n0,Ann,a\n2,Bo,b\n", "use --label-columns user_id,is_spam"},
           {"0 Red Fox\n1 Red Deer\n", "put quotes around a class"},
           {"0,1\n2,a\n3,b\n", "use --label-header no"},
           {"0,1\n2,a\n", "use --label-header yes"},
           {"0,a\n1,NA\n", "use --unlabelled NA"},
           {"0,a\n1,\\N\n", "use --unlabelled '\\N'"},
           {"0,a\n1,(NULL)\n", "is read as a class"},
           {"0,0\n1,1\n2,-1\n", "use --unlabelled -1"},
           {"0,2\n1,2.0\n", R"("2" and "2.0" are different classes)"},
           {"0,TRUE\n1,True\n", "are different classes"},
       }) {
    classes_of(text);
    EXPECT_THAT(reading.warnings, ElementsAre(HasSubstr(warning))) << text;
  }
}

TEST_F(LabelExports, TheUserHasTheLastWord) {
  EXPECT_EQ(classes_of("Id,Label,Party\n0,Ann,x\n1,Bo,-1.0\n2,Cy,y\n9,Di,y\n",
                       {{{"id", "3"}}, "-1", true}),
            "x - y -");
  EXPECT_THAT(reading.warnings, IsEmpty());
  EXPECT_THAT(to_string(reading),
              testing::EndsWith(R"(l: csv with a header; node from "Id", label from "Party"; )"
                                R"(ignored "Label"; 2 classes: "x" (1), "y" (1); 1 row with no )"
                                "label; skipped 1 row of unknown nodes"));
  EXPECT_EQ(classes_of("0,1\n0,0\n1,1\n", {{{}, HasHeader::kYes}}), "0 1 - -");
  EXPECT_THAT([&] { classes_of("7,a\n", {.skip_unknown = true}); }, refuses_with("none of the"));
}

TEST_F(LabelExports, RefusalsNameTheFlag) {
  const NodeNames words = graph_of("a,1.0\n").names;
  for (const auto& [text, cause] : LabelCases{
           {"gene,family\na,x\n", "if this row is a header, use --label-header yes"},
           {"a,x\nb,y\n", "--skip-unknown leaves such rows out"},
           {"1,x\n", R"("1.0" and "1" are different nodes)"},
       }) {
    EXPECT_THAT([&] { classes_of(text, {}, words); }, refuses_with(cause));
  }
  EXPECT_THAT([&] { classes_of("0,1\n0,0\n"); }, refuses_with("use --label-header yes"));
  EXPECT_THAT([&] { classes_of("0\n5\n5\n6\n6\n"); }, refuses_with("use --label-header yes"));
  EXPECT_THAT([&] { classes_of("5\n5\n6\n"); }, refuses_with("the graph has 4 nodes"));
}

TEST_F(LabelExports, ATableWithoutSidesNamesSources) {
  const NamedGraph graph = graph_of("7,7\n7,8\n", {.nodes = {}, .bipartite = true});
  EXPECT_EQ(classes_of("7,a\n", {}, graph.names), "a - -");
  const std::string_view sided = "node,label,side\n8,b,target\n7,c,target\n7,a,source\n";
  EXPECT_EQ(classes_of(sided, {}, graph.names), "a c b");
  EXPECT_THAT(read_predictions(dir / "l").onto(graph.names).labels.of_node, ElementsAre(0, 2, 1));
  EXPECT_THAT([&] { classes_of("8,a\n", {}, graph.names); },
              refuses_with("needs a column \"side\""));

  const MatchedFeatures matched =
      read_features(dir.write("f", "node,side,f\n7,target,1\n7,source,2\n9,source,3\n"), graph);
  EXPECT_THAT(all_names(matched.input.names), ElementsAre("7", "9", "7", "8"));
  EXPECT_EQ(matched.nodes_without, 1);
}

TEST_F(LabelExports, AColumnInTheNamesOfFoldersIsNotLostInSilence) {
  std::filesystem::create_directories(dir / "parts/label=a");
  dir.write("parts/label=a/part-0.csv", "node,age\n0,30\n1,40\n");
  Readings log;
  read_labels(dir / "parts", graph_of("0,1\n").names, {}, &log);
  EXPECT_THAT(log[0].warnings, ElementsAre(HasSubstr(R"("label" is in the folders' names)")));
  EXPECT_THAT(log[0].ignored, ElementsAre("label"));
}

TEST_F(LabelExports, ACoordinateThatLooksLikeAnIdIsNamed) {
  const auto points = [&](std::string_view text, std::vector<std::string> columns = {}) {
    return read_points(dir.write("p", text), {std::move(columns)});
  };
  const std::string_view text = "a,shopId,b\n0.5,70,1\n0.25,9,2\n";
  EXPECT_THAT(points(text).warnings, ElementsAre(HasSubstr("use --columns shopId")));
  EXPECT_THAT(points("900,0.5\n17,0.1\n400,0.2\n5,0.3\n").warnings,
              ElementsAre(HasSubstr("use --columns 1")));
  EXPECT_THAT(points("age,height\n30,1.5\n17,1.1\n41,1.9\n5,0.9\n").warnings, IsEmpty());

  std::string sorted = "x,age,sku\n";
  std::string crowded = "x,age,shop\n";
  std::string measured = "x,age,pay\n";
  for (int row = 0; row < 40; ++row) {
    const std::string start = std::to_string(row * 0.3) + "," + std::to_string(row % 7) + ",";
    sorted += start + std::to_string(1000 + row * row) + ".0\n";
    crowded += start + std::to_string(row * 17 % 61) + "\n";
    measured += start + std::to_string(row * 7919 % 50'021) + "\n";
  }
  EXPECT_THAT(points(sorted).warnings, ElementsAre(HasSubstr("use --columns sku")));
  EXPECT_THAT(points(crowded).warnings, ElementsAre(HasSubstr("use --columns shop")));
  EXPECT_THAT(points(measured).warnings, IsEmpty());

  const NamedPoints named = points(text, {"shopId"});
  EXPECT_THAT(all_names(named.names), ElementsAre("9", "70"));
  EXPECT_EQ(named.points.dimensions(), 2);
  EXPECT_THAT(named.warnings, IsEmpty());
  const NamedPoints some = points(text, {"", "b"});
  EXPECT_THAT(all_names(some.names), ElementsAre("0", "1"));
  EXPECT_EQ(some.points.dimensions(), 1);
}

TEST(InputChecks, SimilaritiesAreNoDistances) {
  EXPECT_THAT(check_distances(std::array{0.9, 0.5, 0.1, 0.8, 0.8, 0.2}, 3),
              ElementsAre(HasSubstr("similarities")));
  EXPECT_THAT(check_distances(std::array{0.1, 0.5, 0.9, 0.3, 0.0, 0.0}, 3), IsEmpty());
  EXPECT_THAT(check_distances(std::array{0.9, 0.5, 0.1, 0.3, 0.9, 0.2}, 3), IsEmpty());
}

TEST(InputChecks, AResultAndItsTruthMustSpellAlike) {
  const std::vector<std::string> plain{"0", "1"};
  const std::vector<std::string> pointed{"0.0", "1.0"};
  EXPECT_THAT(check_agreement(NodeNames(2), plain, number_ids(pointed).names, pointed),
              ElementsAre(HasSubstr("different nodes"), HasSubstr("different classes")));
  EXPECT_THAT(check_agreement(NodeNames(2), plain, NodeNames(3), plain), IsEmpty());
}

TEST(InputChecks, ATableInMemoryIsJudgedLikeAFile) {
  const TableHead frame{"frame", {"when", "src", "dst", "n"}, {{"x", "1", "2", "0.5"}}};
  const ColumnChoice choice = choose_columns(frame, TableKind::kEdges, {.keywords = true});
  EXPECT_THAT(choice.places, ElementsAre(1, 2, std::nullopt));
  EXPECT_THAT(choice.reading.warnings, ElementsAre(HasSubstr(R"(use columns="src,dst,n")")));
}

}  // namespace
}  // namespace tgc::test
