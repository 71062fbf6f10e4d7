// tgc batch: its jobs file, and jobs that fail.
#include "tests/cli/batch_program.hpp"

#include <fmt/format.h>

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kGoodJob = R"({"name": "good", "command": "cut", "labels": "labels.csv"})";

TEST_F(BatchProgram, EachJobWritesWhatItsCommandWould) {
  ASSERT_EQ(shell("mkdir in; cp labels.csv in/two.csv; head -2 labels.csv >in/one.csv").code, 0);
  write("in/jobs.jsonl",
        R"({"name": "cut", "command": "cut", "labels": "two.csv", "mu": 0.3, "flows": "f.csv"}
{"name": "lp", "command": "cut", "labels": "two.csv", "average-margin": 0.5, "mu": null}
{"name": "label", "command": "label", "labels": "two.csv", "method": "harmonic"}
{"name": "why", "command": "explain", "labels": "two.csv", "node": "c", "top": 1}
{"name": "expand", "command": "expand", "labels": "one.csv", "balance": 0.5}
{"name": "next", "command": "suggest", "labels": "one.csv", "n": 2}
{"name": "cluster", "command": "cluster", "method": "ratio-cut", "k": 2, "no_bound": true}
{"name": "spectrum", "command": "spectrum", "k": 3.0, "seed": 8}
{"name": "bound", "command": "bound", "labels": "two.csv", "margins": [0.5, 0.25]})");
  ASSERT_TRUE(exits(0, "batch edges.csv --jobs in/jobs.jsonl -o out --seed 5 --report out/all"));
  const std::map<std::string, std::string> commands{
      {"cut", "cut --labels in/two.csv --mu 0.3 --flows flows.csv --seed 5"},
      {"lp", "cut --labels in/two.csv --average-margin 0.5 --seed 5"},
      {"label", "label --labels in/two.csv --method harmonic --seed 5"},
      {"why", "explain --labels in/two.csv --node c --top 1 --seed 5"},
      {"expand", "expand --labels in/one.csv --balance 0.5 --seed 5"},
      {"next", "suggest --labels in/one.csv -n 2 --seed 5"},
      {"cluster", "cluster --method ratio-cut -k 2 --no-bound --seed 5"},
      {"spectrum", "spectrum -k 3 --seed 8"},
      {"bound", "bound --labels in/two.csv --margins 0.5,0.25 --seed 5"}};
  for (const auto& [name, command] : commands) {
    SCOPED_TRACE(name);
    EXPECT_EQ(read("out/" + name + ".csv"), tgc(command + " edges.csv --report alone.json").out);
    nlohmann::json alone = read_json("alone.json");
    nlohmann::json job = read_json("out/" + name + ".json");
    for (nlohmann::json* report : {&alone, &job}) {
      for (const char* key : {"seconds", "memory", "peak_memory_bytes", "workspace_bytes",
                              "history", "batch", "transferred_bytes"}) {
        report->erase(key);
      }
      for (const char* key : {"output", "report", "flows"}) report->at("options").erase(key);
    }
    EXPECT_EQ(job, alone);
  }
  EXPECT_EQ(read("in/f.csv"), read("flows.csv"));
  EXPECT_EQ(read_json("out/all").at("finished"), 9);
}

TEST_F(BatchProgram, AJobScoresAnEarlierResultInATable) {
  write("old.csv", "node,label,confidence\na,no,1\nf,no,0.5\n");
  write("jobs.jsonl",
        R"({"name": "s", "command": "score", "result": "old.csv", "truth": "labels.csv"})");
  ASSERT_TRUE(exits(0, std::string(kBatch) + " --dry-run"));
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_EQ(read("out/s.csv"),
            "name,nodes,predicted,correct,precision,recall,f1,average_precision\n"
            "no,1,2,1,0.5,1,0.6666666666666666,1\nyes,1,0,0,0,0,0,1\n");
  EXPECT_EQ(read_json("out/s.json").at("calibration_error"), 0.25);
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_THAT(redone(), ElementsAre());
}

TEST_F(BatchProgram, ReadsJobsAsWindowsSavesThem) {
  write("jobs.jsonl", fmt::format("\xEF\xBB\xBF\r\n{}\r\n \t\r\n{}\r\n\r\n", kGoodJob,
                                  R"({"name": 7, "command": "spectrum", "-k": "2"})"));
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_THAT(redone(), ElementsAre("7", "good"));
}

TEST_F(BatchProgram, ABadLineFailsAloneAndIsNamed) {
  const std::string cut = R"("command": "cut", "labels": "labels.csv")";
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"({"name": "x", )", "not a line of JSON"},
      {"[1]", "one JSON object"},
      {"{" + cut + "}", "\"name\" must"},
      {R"({"name": "../up", )" + cut + "}", "\"name\" must"},
      {R"({"name": "good", )" + cut + "}", "taken by jobs.jsonl:1"},
      {R"({"name": "a", "command": "batch"})", "one of label, "},
      {R"({"name": "b", "command": "generate"})", "not 'generate'"},
      {R"({"name": "c", "command": "cut"})", "\"labels\" is required"},
      {R"({"name": "d", "nu": 1, )" + cut + "}", "unknown key \"nu\""},
      {R"({"name": "e", "mu": -1, )" + cut + "}", "not '-1'"},
      {R"({"name": "f", "mu": 1, "mu": 2, )" + cut + "}", "twice"},
      {R"({"name": "g", "time-limit": 1, "time_limit": 2, )" + cut + "}", "twice"},
      {R"({"name": "h", "merge": "sum", )" + cut + "}", "whole batch"},
      {R"({"name": "i", "mu": [], )" + cut + "}", "list or object"},
      {R"({"name": "j", "spreadsheet_safe": "no", )" + cut + "}", "true or false"},
      {R"({"name": "k", "flows": "./edges.csv", )" + cut + "}", "would overwrite GRAPH"},
      {R"({"name": "l", "flows": "out/good.csv", )" + cut + "}", "an output of jobs.jsonl:1"},
      {R"({"name": "m", "command": "cut", "labels": "absent.csv"})", "absent.csv"},
      {R"({"name": "n", "command": "cut", "labels": "unknown.csv"})", "unknown.csv:2:"},
      {R"({"name": "o", "command": "label", "labels": "labels.csv", "alpha": 0.5})", "--alpha"}};
  write("unknown.csv", "node,label\nz,yes\n");
  std::string jobs = kGoodJob;
  for (const auto& fault : faults) jobs += "\n" + fault.first;
  write("jobs.jsonl", jobs);

  const Finished run = tgc(kBatch);
  EXPECT_EQ(run.code, 3);
  const nlohmann::json summary = read_json("summary.json");
  for (std::size_t index = 0; index < faults.size(); ++index) {
    const std::string error = summary.at("jobs").at(index + 1).at("error");
    EXPECT_THAT(error, testing::StartsWith(fmt::format("jobs.jsonl:{}: ", index + 2)));
    EXPECT_THAT(error, HasSubstr(faults[index].second));
    EXPECT_THAT(run.err, HasSubstr(error));
  }
  EXPECT_EQ(read_json("out/n.json").at("status"), "failed");
  EXPECT_THAT(read_json("out/n.json").at("error"), HasSubstr("unknown.csv:2:"));
  EXPECT_THAT(results("out"),
              ElementsAre(testing::Pair("good.csv", tgc("cut edges.csv --labels labels.csv").out)));
}

TEST_F(BatchProgram, NoJobTouchesAnInput) {
  const std::string labels = read("labels.csv");
  write("typo.csv", labels);
  write("jobs.json", R"({"name": "labels", "command": "spectrum", "k": 1}
{"name": "jobs", "command": "cut", "labels": "labels.csv"}
{"name": "typo", "command": "cutt", "labels": "typo.csv"})");
  const std::string jobs = read("jobs.json");
  EXPECT_TRUE(exits(3, "batch edges.csv --jobs jobs.json -o .", "3 failed"));
  EXPECT_EQ(read("labels.csv"), labels);
  EXPECT_EQ(read("typo.csv"), labels);
  EXPECT_EQ(read("jobs.json"), jobs);
}

TEST_F(BatchProgram, RefusesWhatIsNoBatch) {
  EXPECT_TRUE(exits(3, kBatch, "jobs.jsonl: No such file"));
  write("jobs.jsonl", "\n");
  EXPECT_TRUE(exits(3, kBatch, "no job"));
  write("jobs.jsonl", kGoodJob);
  EXPECT_TRUE(exits(2, "batch edges.csv --jobs jobs.jsonl", "--output"));
  EXPECT_TRUE(exits(2, "batch edges.csv --jobs jobs.jsonl -o -", "folder"));
  EXPECT_TRUE(exits(4, "batch edges.csv --jobs jobs.jsonl -o labels.csv", "labels.csv"));
}

TEST_F(BatchProgram, AJobThatNowFailsLeavesNoResultThatLooksCurrent) {
  write("jobs.jsonl", kGoodJob);
  ASSERT_TRUE(exits(0, kBatch));
  const std::string labels = read("labels.csv");
  const std::string result = read("out/good.csv");
  write("labels.csv", "node,label\nz,yes\n");
  for (int run = 0; run < 2; ++run) EXPECT_TRUE(exits(3, kBatch, "labels.csv:2:"));
  EXPECT_TRUE(results("out").empty());
  EXPECT_EQ(read("out/good.csv.stale"), result);
  EXPECT_EQ(read_json("out/good.json.stale").at("status"), "optimal");

  write("labels.csv", labels);
  EXPECT_TRUE(exits(0, kBatch));
  EXPECT_THAT(listing("out"),
              ElementsAre(".tgc-batch/lock", ".tgc-batch/recall", "good.csv", "good.json"));
}

TEST_F(BatchProgram, AnInfeasibleJobIsExit3WithItsConflict) {
  write("jobs.jsonl", R"({"name": "a", "command": "cut", "labels": "labels.csv", "margin": 100})");
  EXPECT_TRUE(exits(3, kBatch, "a: infeasible"));
  EXPECT_TRUE(read_json("out/a.json").contains("conflict"));
}

TEST_F(BatchProgram, ASecondRunOnTheFolderIsRefused) {
  write("jobs.jsonl", kGoodJob);
  // The first run has the lock by the time that it opens its graph.
  const Finished run =
      shell(fmt::format("mkfifo slow; tgc batch slow --jobs jobs.jsonl -o out & exec 3>slow\n"
                        "tgc {}; echo $?; cat edges.csv >&3; exec 3>&-; wait $!",
                        kBatch));
  EXPECT_EQ(run.code, 0);
  EXPECT_EQ(run.out, "4\n");
  EXPECT_THAT(run.err, HasSubstr("another batch"));
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_TRUE(redone().empty());
}

}  // namespace
}  // namespace tgc::test
