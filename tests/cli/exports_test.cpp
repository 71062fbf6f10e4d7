// The flags that say how tables are read, through whole commands.
#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;

class ExportFlags : public Program {
 protected:
  ExportFlags() {
    write("wide.csv", "9,b,a,1\n9,c,a,1\n9,c,b,1\n9,d,c,0.5\n9,e,d,1\n9,f,d,1\n9,f,e,1\n");
    write("plain.csv", "a,b,1\na,c,1\nb,c,1\nc,d,0.5\nd,e,1\nd,f,1\ne,f,1\n");
    write("people.csv", "Label,team,who\nAnn,no,a\nBo,NA,b\nFlo,yes,f\nZed,no,z\n");
    write("known.csv", "a,no\nf,yes\n");
  }

  const std::string flags =
      " --columns 3,2,4 --header no --label-columns who,team --unlabelled NA --skip-unknown";
};

TEST_F(ExportFlags, EveryCommandGivesWhatPlainFilesGive) {
  for (const std::string command :
       {"label", "cut", "suggest -n 2", "audit", "explain --node c", "bound"}) {
    SCOPED_TRACE(command);
    const Finished plain = tgc(command + " plain.csv --labels known.csv");
    const Finished wide = tgc(command + " wide.csv --labels people.csv" + flags);
    ASSERT_EQ(wide.code, 0) << wide.err;
    EXPECT_EQ(wide.out, plain.out);
    EXPECT_THAT(wide.err, HasSubstr(R"(label from "team"; ignored "Label"; 2 classes)"));
  }
}

TEST_F(ExportFlags, ABatchPassesThemToItsJobs) {
  write("jobs.jsonl", R"({"name": "one", "command": "label", "labels": "people.csv"})");
  ASSERT_TRUE(exits(0, "batch wide.csv --jobs jobs.jsonl -o out" + flags));
  EXPECT_EQ(read("out/one.csv"), tgc("label plain.csv --labels known.csv").out);
}

TEST_F(ExportFlags, TheTruthMayHaveColumnsOfItsOwn) {
  write("result.csv", "node,label\na,no\nb,no\ne,no\nf,yes\n");
  write("truth.csv", "who,name,team\na,Ann,no\nb,Bo,no\ne,Ed,yes\nf,Flo,yes\n");
  ASSERT_TRUE(exits(0,
                    "score result.csv --truth truth.csv --truth-columns who,team --labels "
                    "known.csv --report r.json"));
  EXPECT_EQ(read_json("r.json").at("accuracy"), 0.5);
}

TEST_F(ExportFlags, TwoSidesGoFromTheEdgesToTheProof) {
  write("uses.csv", "user_id,device_id\n7,7\n8,7\n9,8\n");
  write("known.csv", "7,fraud\n9,fair\n");
  const std::string inputs = " uses.csv --bipartite --labels known.csv";
  ASSERT_TRUE(exits(0, "cut -o r.csv --flows f.csv --report r.json" + inputs));
  EXPECT_EQ(shell("cut -d, -f1,2 r.csv | tr '\\n' ' '").out,
            "node,label 7,fraud 8,fraud 9,fair 7,fraud 8,fair ");
  EXPECT_THAT(read("r.csv"), testing::EndsWith(",target\n"));
  EXPECT_TRUE(exits(0, "verify --result r.csv --flows f.csv --report r.json" + inputs));
}

}  // namespace
}  // namespace tgc::test
