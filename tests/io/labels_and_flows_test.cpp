#include "tests/io/io_fixture.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;

class ReadLabels : public IoFixture {
 protected:
  Labels labels_of(std::string_view text) {
    return read_labels(dir.write("l", text), NodeNames(4));
  }
};

TEST_F(ReadLabels, VariantsGiveTheCleanResult) {
  for (const std::string_view text : {
           "2,cat\n0,dog\n",
           "2,cat\n1,\n0,dog\n2,cat\n2,\n",
           "2 cat\n1\n0 dog\n",
           "CLASS;Id\r\ncat;2\r\ndog;0\r\n",
           "paper,topic\n2,cat\n0,dog\n",
           "node,label,value\n0,dog,1\n2,cat,-1\n",
           "node,label,confidence,status\n0,dog,1,given\n1,,0,unreached\n2,cat,0.7,inferred\n",
       }) {
    SCOPED_TRACE(text);
    const Labels labels = labels_of(text);
    EXPECT_THAT(labels.classes, ElementsAre("cat", "dog"));
    EXPECT_THAT(labels.of_node, ElementsAre(1, kUnlabelled, 0, kUnlabelled));
  }
}

TEST_F(ReadLabels, OrdersClassesAsNumbersOnlyIfAllAre) {
  EXPECT_THAT(labels_of("0,10\n1,-1\n2,9\n3,+1\n").classes, ElementsAre("-1", "+1", "9", "10"));
  EXPECT_THAT(labels_of("0,10\n1,nan\n2,9\n").classes, ElementsAre("10", "9", "nan"));
}

TEST_F(ReadLabels, FaultsNameTheLine) {
  EXPECT_THAT([&] { labels_of("0,a\n4,b\n"); }, refuses_with(R"(l:2: node "4" is not in)"));
  EXPECT_THAT([&] { labels_of("0,a\n\n0,b\n"); },
              refuses_with(R"(l:3: node "0" has the label "b" here, but "a" on line 1)"));
  EXPECT_THAT([&] { labels_of("0\n1\n"); }, refuses_with("l: the label is missing"));
  EXPECT_THAT([&] { labels_of("0 Oslo\n1 New York\n"); }, refuses_with("l:2: expected 2 fields"));
}

TEST_F(ReadLabels, TakesItsNodesFromTheFileWhenThereIsNoGraph) {
  const NamedLabels read = read_labels(dir.write("l", "node,label\nz,b\n10,\nc,a\nz,b\n"));
  EXPECT_THAT(all_names(read.names), ElementsAre("10", "c", "z"));
  EXPECT_THAT(read.labels.of_node, ElementsAre(kUnlabelled, 0, 1));
  EXPECT_THAT([&] { read_labels(dir.write("l", "x,a\nx,b\n")); }, refuses_with("l:2: node \"x\""));
  EXPECT_EQ(read_labels(dir.write("l", "")).names.size(), 0);
}

using ReadFlows = IoFixture;

TEST_F(ReadFlows, FillsEdgeOrderAndNegatesReversedRows) {
  const NamedGraph graph = graph_of("a,b\nb,c\na,c\nc,d\n");
  const auto flows_of = [&](std::string_view text) {
    return read_flows(dir.write("f", text), graph);
  };
  EXPECT_THAT(flows_of("d,c,2\nb,c,-0.5\na,b,1\n"), ElementsAre(1, 0, -0.5, -2));
  EXPECT_THAT([&] { flows_of("a,d,1\n"); },
              refuses_with(R"(f:1: the pair "a", "d" is not an edge)"));
  EXPECT_THAT([&] { flows_of("a,b,0\nb,a,1\n"); }, refuses_with("listed twice"));
  EXPECT_THAT([&] { flows_of("a,b,nan\n"); }, refuses_with("f:1: the flow \"nan\""));
}

}  // namespace
}  // namespace tgc::test
