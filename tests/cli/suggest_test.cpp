// The command `suggest`.
#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

class SuggestProgram : public Program {};

TEST_F(SuggestProgram, AsksForANodeOfEachTriangleThatHasNoLabel) {
  using testing::MatchesRegex;
  const std::string both = tgc("suggest edges.csv -n 2").out;
  EXPECT_THAT(both, MatchesRegex("node,score\n([a-f],0\\.[0-9]+\n){2}"));
  EXPECT_THAT(both, testing::ContainsRegex("\n[abc],"));
  EXPECT_THAT(both, testing::ContainsRegex("\n[def],"));

  write("none.csv", "node,label\n");
  EXPECT_EQ(tgc("suggest edges.csv -n 2 --labels none.csv").out, both);

  write("one.csv", "node,label\nf,spam\n");
  EXPECT_THAT(tgc("suggest edges.csv -n 1 --labels one.csv --report r.json").out,
              MatchesRegex("node,score\n[abc],0\\.[0-9]+\n"));
  EXPECT_EQ(read_json("r.json").at("given"), 1);
  EXPECT_EQ(read_json("r.json").at("suggested"), 1);
}

TEST_F(SuggestProgram, NamesWhatIsWrongWithTheCount) {
  EXPECT_TRUE(exits(3, "suggest edges.csv -n 5 --labels labels.csv",
                    "cannot suggest 5: only 4 of the 6 nodes are unlabelled"));
  EXPECT_TRUE(exits(2, "suggest edges.csv -n 0", "-n must be at least 1"));
  EXPECT_TRUE(exits(2, "suggest edges.csv", "-n"));
}

TEST_F(SuggestProgram, DrawsItsBatchAtATimeLimit) {
  EXPECT_TRUE(exits(5, "suggest edges.csv -n 2 --time-limit 0 -o next.csv", "drawn at random"));
  EXPECT_THAT(read("next.csv"), testing::MatchesRegex("node,score\n([a-f],0\n){2}"));
}

}  // namespace
}  // namespace tgc::test
