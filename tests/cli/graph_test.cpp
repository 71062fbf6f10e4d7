#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

class GraphProgram : public Program {
 protected:
  GraphProgram() { write("points.csv", "id,x\na,0\nb,7\nc,20\nd,27\n"); }
};

TEST_F(GraphProgram, ConvertsThroughEveryFormat) {
  write("g.csv", "source,target,weight\n1,2,3\n2,3,1\n3,4,7\n");
  for (const std::string name : {"g.tsv", "g.tgc", "g.mtx.gz", "g.graph"}) {
    ASSERT_TRUE(exits(0, "graph g.csv -o " + name));
    EXPECT_EQ(tgc("graph " + name).out, read("g.csv")) << name;
  }
  EXPECT_TRUE(exits(0, "graph g.csv -o g.npz", "keeps no names"));
  EXPECT_EQ(tgc("graph g.npz").out, "source,target,weight\n0,1,3\n1,2,1\n2,3,7\n");
}

TEST_F(GraphProgram, BuildsAGraphFromPointsOrLists) {
  EXPECT_EQ(tgc("graph points.csv --knn 1 --weights unit").out, "source,target\na,b\nc,d\n");
  EXPECT_THAT(tgc("graph points.csv --rbf 7").out, testing::HasSubstr("a,b,0.6065306597"));
  EXPECT_TRUE(exits(0, "graph points.csv --knn 4", "the graph is complete"));
  write("lists.csv", "1\n2\n1\n");
  EXPECT_EQ(tgc("graph lists.csv --format neighbours").out, "source,target\n0,1\n1,2\n");
}

TEST_F(GraphProgram, PointsAreLabelledInOneCommandOrInABatch) {
  write("known.csv", "a,left\nc,right\n");
  const Finished run = tgc("label points.csv --knn 2 --labels known.csv --report r.json");
  EXPECT_THAT(run.out, testing::ContainsRegex("b,left,.*\nd,right,"));
  EXPECT_EQ(read_json("r.json")["input"]["points"]["neighbours"], 2);
  write("jobs.jsonl", R"({"name": "j", "command": "label", "labels": "known.csv"})");
  ASSERT_TRUE(exits(0, "batch points.csv --knn 2 --jobs jobs.jsonl -o out"));
  EXPECT_EQ(read("out/j.csv"), run.out);
}

TEST_F(GraphProgram, TheRecallIsReachedAndReported) {
  ASSERT_TRUE(exits(0, "generate moons --size 1500 -o /dev/null --points many.csv"));
  const auto search = [&](const std::string& recall) {
    EXPECT_TRUE(exits(0, "graph many.csv --search approximate -o g.tgc --report r.json " + recall));
    return read_json("r.json")["input"]["points"];
  };
  EXPECT_THAT(search("--recall 0.5")["recall"].get<double>(),
              testing::AllOf(testing::Ge(0.5), testing::Lt(0.98)));
  EXPECT_GE(search("")["recall"].get<double>(), 0.98);
  EXPECT_EQ(search("--recall 1")["exact"], true);
  EXPECT_TRUE(exits(2, "graph many.csv --recall 98", "--recall"));
  EXPECT_TRUE(exits(2, "graph many.csv --recall 0", "above 0"));
  EXPECT_TRUE(exits(2, "graph many.csv --recall 0.9 --search exact", "only to an approximate"));
}

TEST_F(GraphProgram, RefusesBadRequestsAndWritesNothing) {
  write("nan.csv", "1,2\n3,nan\n");
  const std::vector<std::string> before = files();
  EXPECT_TRUE(exits(3, "graph nan.csv --knn 1 -o g.tgc", "nan.csv:2"));
  EXPECT_TRUE(exits(3, "graph edges.csv --knn 1 -o g.tgc", "edges.csv"));
  EXPECT_TRUE(exits(2, "graph edges.csv -o g.gml", "not gml"));
  EXPECT_TRUE(exits(2, "graph points.csv --knn 1 --rbf 1 -o g.tgc", "do not apply"));
  EXPECT_TRUE(exits(2, "graph edges.csv --format mtx --knn 1 -o g.tgc", "only to --format points"));
  EXPECT_TRUE(exits(5, "graph points.csv --knn 1 --time-limit 0 -o g.tgc", "no result"));
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace tgc::test
