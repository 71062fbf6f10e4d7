#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

class ConstraintsProgram : public Program {
 protected:
  static std::string solve(const std::string& flags) {
    return "cut edges.csv --labels labels.csv -o r.csv --flows f.csv --report r.json " + flags;
  }
  static std::string recheck(const std::string& flags = "") {
    return "verify edges.csv --labels labels.csv --result r.csv --flows f.csv --from-report "
           "r.json " +
           flags;
  }
};

TEST_F(ConstraintsProgram, EveryFormIsSolvedAndVerified) {
  write("rows.csv", "row,node,coefficient\nsame,b,1\nsame,e,-1\nsame,=,0\n");
  for (const std::string flags :
       {"--budget 0.1", "--average-margin 0.5", "--margin 0.1", "--balance 0.6",
        "--constraints rows.csv",
        "--budget 3 --margin 0.01 --balance 0.6 --constraints rows.csv"}) {
    ASSERT_TRUE(exits(0, solve(flags), "relaxed")) << flags;
    ASSERT_TRUE(exits(0, recheck("--report v.json"))) << flags;
    const auto report = read_json("r.json");
    EXPECT_EQ(report.at("labelling_found"), true);
    EXPECT_EQ(report.at("mu") > 0, flags == "--balance 0.6" || flags == "--constraints rows.csv");
    for (const char* key : {"objective", "relaxed_objective", "lower_bound"}) {
      EXPECT_NEAR(read_json("v.json").at(key), report.at(key), 1e-7) << flags << key;
    }
  }
}

TEST_F(ConstraintsProgram, VerifyRejectsWhatBreaksAConstraintOrTheBound) {
  const auto tamper = [&](const std::string& script) {
    EXPECT_TRUE(exits(0, solve("--budget 0.1")));
    EXPECT_EQ(shell(script).code, 0);
  };
  tamper("sed -i -E 's/^b,[a-z]+/b,yes/; s/^a,[a-z]+/a,no/' r.csv");
  EXPECT_TRUE(exits(1, recheck(), "the labels break the budget"));
  tamper("sed -i -E 's/^(b,[a-z]+),.*/\\1,0.123/' r.csv");
  EXPECT_TRUE(exits(1, recheck(), "the values break the budget"));
  tamper("sed -i /^c,d/d f.csv");
  EXPECT_TRUE(exits(1, recheck(), "above the tolerance"));
  tamper("sed -i 's/^c,d,.*/c,d,9/' f.csv");
  EXPECT_TRUE(exits(1, recheck(), "between 'c' and 'd'"));
  tamper("sed -i 's/\"balance\": 0.0/\"balance\": 1.0/' r.json");
  EXPECT_TRUE(exits(1, recheck(), "a multiplier has the sign"));
  EXPECT_TRUE(exits(2,
                    "verify edges.csv --labels labels.csv --result r.csv --flows f.csv --budget 1",
                    "--from-report"));
}

TEST_F(ConstraintsProgram, VerifyStatesTheLabelsGapAndHoldsThemToTheReport) {
  ASSERT_TRUE(exits(0, solve("--balance 0.6")));
  EXPECT_THAT(tgc(recheck("--report v.json")).out, testing::HasSubstr("for the labels"));
  const auto verdict = read_json("v.json");
  const double objective = verdict.at("objective");
  const double bound = verdict.at("lower_bound");
  const double labelled = 2;
  EXPECT_GT(objective, bound + 0.01);
  EXPECT_NEAR(verdict.at("labels_gap"), (objective - bound) / (objective + labelled), 1e-12);

  // With every node negative the balance holds, but these are not the labels that were reported.
  ASSERT_EQ(shell("sed -i 's/,yes,/,no,/' r.csv").code, 0);
  EXPECT_TRUE(exits(1, recheck(), "the labels' objective is 0, not the reported"));
}

TEST_F(ConstraintsProgram, ExplainsInfeasibilityAndWritesOnlyTheReport) {
  EXPECT_TRUE(exits(3, solve("--margin 9 --quiet"), "the largest possible is"));
  write("rows.csv", "up,a,1\nup,>=,0.5\nidle,c,1\nidle,<=,0\ndown,a,2\ndown,b,1\ndown,<=,-1\n");
  EXPECT_TRUE(exits(3, solve("--constraints rows.csv"), "row 'up', row 'down'"));
  EXPECT_EQ(read_json("r.json").at("status"), "infeasible");
  EXPECT_EQ(read_json("r.json").at("conflict").at("rows").size(), 2);
  EXPECT_THAT(files(), testing::ElementsAre("edges.csv", "labels.csv", "r.json", "rows.csv"));
}

TEST_F(ConstraintsProgram, WritesValuesAloneWhenNoLabellingIsFound) {
  write("rows.csv", "half,b,2\nhalf,=,1\n");
  EXPECT_TRUE(exits(0, solve("--constraints rows.csv"), "no labelling that meets"));
  EXPECT_THAT(read("r.csv"), testing::HasSubstr("\nb,,0."));
  EXPECT_EQ(read_json("r.json").at("labelling_found"), false);
  EXPECT_THAT(tgc(recheck()).out, testing::HasSubstr("verified: no labelling"));
}

TEST_F(ConstraintsProgram, NamesTheLineOfABadRow) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"r,a,1\nr,z,1\n", "rows.csv:3: node \"z\" is not in the graph"},
           {"r,a,1\nr,b,much\n", "rows.csv:3: the coefficient"},
           {"r,a,1\nr,<,1\n", "rows.csv:3: \"<\" is no bound"},
           {"r,a,1\n", "rows.csv:2: row \"r\" has no bound"},
           {"r,<=,1\n", "rows.csv:2: row \"r\" has a bound but no node"},
           {"r,a,1\nr,<=,1\nr,=,0\n", "rows.csv:4: row \"r\" already has its upper bound"},
           {"r,a,1\nr,<=,1\nr,a,2\n", "rows.csv:4: row \"r\" already has node \"a\", from line 2"},
           {"", "there is no constraint"}}) {
    write("rows.csv", "row,node,coefficient\n" + text);
    EXPECT_TRUE(exits(3, solve("--constraints rows.csv"), message));
  }
  EXPECT_TRUE(exits(2, solve("--balance 1.5"), "from 0 to 1"));
}

}  // namespace
}  // namespace tgc::test
