// tgc cluster --method all-nodes, alone and under a scheduler.
#include <fmt/format.h>

#include <random>

#include "tests/cli/launched.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using AllNodesProgram = Program;

TEST_F(AllNodesProgram, IsTheDefaultAndWritesConfidenceAndSets) {
  ASSERT_TRUE(exits(0, "cluster edges.csv -o c.csv --sets s.csv --report r.json", "2 clusters"));
  EXPECT_EQ(read("c.csv"), "node,cluster,confidence\na,0,1\nb,0,1\nc,0,1\nd,1,1\ne,1,1\nf,1,1\n");
  EXPECT_THAT(read("s.csv"),
              testing::MatchesRegex("node,set,votes,support\n([a-f],[01],1,1\n){6}"));
  const auto report = read_json("r.json");
  EXPECT_EQ(report["options"]["method"], "all-nodes");
  EXPECT_EQ(report["options"]["cuts"], "auto");
  EXPECT_EQ(report["cap"], 6);
  EXPECT_EQ(report["seeds"], 2);
  EXPECT_EQ(report["cut"], 0.5);
  const std::string again = "cluster edges.csv --balance " + report["options"]["balance"].dump();
  EXPECT_EQ(tgc(again).out, read("c.csv"));
  EXPECT_THAT(files(), ElementsAre("c.csv", "edges.csv", "labels.csv", "r.json", "s.csv"));
}

TEST_F(AllNodesProgram, WritesLevelsFromTheCoarsest) {
  ASSERT_TRUE(exits(0, "generate moons --size 600 -o edges.csv"));
  ASSERT_TRUE(exits(0, "cluster edges.csv -o c.csv --levels l.csv --report r.json"));
  const auto report = read_json("r.json");
  const int levels = report["levels"];
  ASSERT_GT(levels, 2);
  EXPECT_THAT(read("l.csv"), testing::StartsWith("node,level,cluster\n"));
  EXPECT_EQ(std::ranges::count(read("l.csv"), '\n'), 1 + 600 * levels);
  const auto rows_of = [&](int level) {
    return shell(fmt::format("grep ',{},' l.csv | cut -d, -f1,3", level)).out;
  };
  EXPECT_EQ(rows_of(report["level"]), shell("tail -n +2 c.csv | cut -d, -f1,2").out);
  EXPECT_NE(rows_of(0), rows_of(levels - 1));
  EXPECT_TRUE(exits(2, "cluster edges.csv -k 2 --levels l.csv", "only to --method all-nodes"));
}

TEST_F(AllNodesProgram, RefusesBadRequestsAndLosesNoFile) {
  const std::string cluster = "cluster edges.csv -o c.csv ";
  const std::string labels = read("labels.csv");
  EXPECT_TRUE(exits(2, cluster + "--method all-nodes -k 2", "takes no -k"));
  EXPECT_TRUE(exits(2, cluster + "-k 2 --all-seeds", "only to --method all-nodes"));
  EXPECT_TRUE(exits(2, cluster + "--balance 1.5", "--balance"));
  EXPECT_TRUE(exits(3, cluster + "--balance 0.9", "none of the 6 nodes"));
  EXPECT_TRUE(exits(2, cluster + "--checkpoint saved.gz", "uncompressed file"));
  EXPECT_TRUE(exits(2, cluster + "--checkpoint c.csv", "its own file"));
  EXPECT_TRUE(exits(2, cluster + "--sets ./c.csv.checkpoint", "its own file"));
  EXPECT_TRUE(exits(3, cluster + "--checkpoint labels.csv", "not a checkpoint"));
  EXPECT_TRUE(exits(4, cluster + "--checkpoint absent/saved", "cannot write"));
  EXPECT_EQ(read("labels.csv"), labels);
  EXPECT_THAT(files(), ElementsAre("edges.csv", "labels.csv"));
}

TEST_F(AllNodesProgram, IsAJobOfABatch) {
  write("jobs.jsonl", R"({"name": "a", "command": "cluster"}
{"name": "b", "command": "cluster", "cuts": "local", "checkpoint": "saved"})");
  for (const int kept : {0, 2}) {
    ASSERT_TRUE(exits(0, "batch edges.csv --jobs jobs.jsonl -o out --report r.json"));
    EXPECT_EQ(read_json("r.json")["kept"], kept);
  }
  EXPECT_EQ(read("out/a.csv"), tgc("cluster edges.csv").out);
}

/// Its uninterrupted results are whole.csv and whole-sets.csv.
template <class Base>
class LongClustering : public Base {
 protected:
  static constexpr const char* kRun =
      "cluster edges.csv --cuts local --balance 0.98 --threads 1 --save-every 0 -o c.csv "
      "--sets s.csv --report r.json";

  void run_whole() {
    ASSERT_TRUE(this->exits(0, "generate moons --size 4000 --neighbours 6 -o edges.csv"));
    ASSERT_TRUE(this->exits(0, kRun));
    ASSERT_EQ(this->shell("mv c.csv whole.csv; mv s.csv whole-sets.csv").code, 0);
  }

  /// Returns how many seeds the last run took from its checkpoint.
  int expect_whole_result() {
    EXPECT_TRUE(this->read("c.csv") == this->read("whole.csv"));
    EXPECT_TRUE(this->read("s.csv") == this->read("whole-sets.csv"));
    EXPECT_THAT(this->files(), testing::Not(testing::Contains("c.csv.checkpoint")));
    return this->read_json("r.json").at("resumed_seeds");
  }

  /// Sends the signal some time after the first save, or after the start.
  [[nodiscard]] int signalled(const char* signal, bool saved, unsigned milliseconds) const {
    return this
        ->shell(fmt::format("rm -f c.csv s.csv r.json; tgc {} &\n"
                            "until {} || [ -e c.csv.checkpoint -o -e r.json ] || ! kill -0 $!; do "
                            "sleep 0.001; done\n"
                            "sleep 0.{:03}; kill -{} $!; wait $!",
                            kRun, !saved, milliseconds, signal))
        .code;
  }
};

using ResumedClustering = LongClustering<Program>;

TEST_F(ResumedClustering, SurvivesSignalsAtRandomMoments) {
  run_whole();
  std::mt19937 random(5);
  int resumed = 0;
  for (int trial = 0; trial < 8; ++trial) {
    // A signal may come before its handler is set, or after the end.
    EXPECT_THAT(
        signalled(trial % 2 == 0 ? "KILL" : "TERM", trial >= 2, random() % (1 + 9 * (7 - trial))),
        testing::AnyOf(0, 5, 128 + 9, 128 + 15));
    EXPECT_EQ(shell("[ ! -e c.csv ] || [ $(wc -l <c.csv) = 4001 ]").code, 0);
    ASSERT_TRUE(exits(0, kRun));
    resumed += expect_whole_result() > 0 ? 1 : 0;
  }
  EXPECT_GT(resumed, 0);
}

TEST_F(ResumedClustering, WritesWhatItHasAtATimeLimit) {
  run_whole();
  EXPECT_TRUE(exits(5, std::string(kRun) + " --time-limit 0", "the same command resumes"));
  EXPECT_EQ(read_json("r.json")["status"], "limit");
  EXPECT_EQ(shell("wc -l <c.csv").out, "4001\n");
  ASSERT_TRUE(exits(0, kRun));
  expect_whole_result();
}

TEST_F(ResumedClustering, AFullDiskTearsAndLosesNothing) {
  run_whole();
  const int seeds = read_json("r.json")["seeds"];
  ASSERT_EQ(tgc("cluster edges.csv --cuts local --balance 0.98 --checkpoint saved").code, 0);
  // In blocks of 512 bytes: room for half of the checkpoint, and then for all but not for the sets.
  for (const int blocks_per_kilobyte : {1, 3}) {
    write("c.csv", "earlier");
    const Finished full = shell(fmt::format(
        "ulimit -f {}; tgc {}", read("saved").size() / 1024 * blocks_per_kilobyte, kRun));
    EXPECT_EQ(full.code, 4);
    EXPECT_THAT(full.err,
                HasSubstr(blocks_per_kilobyte == 1 ? "checkpoint: cannot" : "csv: cannot"));
    EXPECT_EQ(read("c.csv"), "earlier");
    ASSERT_TRUE(exits(0, kRun));
    const int resumed = expect_whole_result();
    EXPECT_GT(resumed, 0);
    EXPECT_EQ(resumed == seeds, blocks_per_kilobyte == 3);
  }
}

using ClusteringRanks = LongClustering<Launched>;

TEST_F(ClusteringRanks, ResumeOneProcessAndGiveItsResult) {
  run_whole();
  ASSERT_EQ(shell(fmt::format("ulimit -f 60; tgc {}", kRun)).code, 4);
  const Finished run = two_ranks(std::string("tgc ") + kRun);
  ASSERT_EQ(run.code, 0) << run.err;
  EXPECT_EQ(read_json("r.json")["ranks"], 2);
  EXPECT_THAT(expect_whole_result(),
              testing::AllOf(testing::Gt(0), testing::Lt(read_json("r.json")["seeds"].get<int>())));
}

}  // namespace
}  // namespace tgc::test
