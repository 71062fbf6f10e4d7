// tgc batch under a scheduler: whatever ends a run, the next gives the uninterrupted result.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/cli/batch_program.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;

class ResumedBatch : public BatchProgram {
 protected:
  /// Two sweeps, whose loose tolerance makes each result depend on its start, and two other jobs.
  /// The folder `whole` gets their uninterrupted results.
  void SetUp() override {
    ASSERT_TRUE(exits(0, "generate moons --size 300 -o edges.csv --labels labels.csv --share 0.1"));
    ASSERT_EQ(shell("sed '2,4d' labels.csv >fewer.csv").code, 0);
    const std::string sweep =
        R"("command": "cut", "solver": "pdlp", "tol": 0.05, "mu": [0.02, 0.04, 0.06, 0.08]})";
    write("jobs.jsonl", R"({"name": "a", "labels": "labels.csv", )" + sweep + "\n" +
                            R"({"name": "b", "labels": "fewer.csv", )" + sweep + R"(
{"name": "c", "command": "label", "labels": "labels.csv", "method": "harmonic"}
{"name": "d", "command": "cut", "labels": "labels.csv", "tol": 0})");
    ASSERT_TRUE(exits(0, "batch edges.csv --jobs jobs.jsonl --threads 1 -o whole"));
    whole_ = results("whole");
    ASSERT_EQ(whole_.size(), 10);
  }

  /// Runs the batch again, and expects the files of `whole` and no others.
  void expect_resumes() {
    ASSERT_TRUE(exits(0, kBatch));
    EXPECT_TRUE(results("out") == whole_);
    EXPECT_EQ(listing("out"), listing("whole"));
  }

  /// Checks that no file in `out` is torn, and returns the jobs that have not finished.
  [[nodiscard]] Names unfinished() const {
    const Names present = listing("out");
    Names names;
    for (const auto& [file, text] : whole_) {
      const std::string name = file.substr(0, file.size() - 4);
      if (present.contains(file)) {
        EXPECT_EQ(std::ranges::count(read("out/" + file), '\n'), 301) << file;
      }
      const nlohmann::json status =
          present.contains(name + ".json") ? read_json("out/" + name + ".json").at("status") : "";
      if (status == "optimal" || status == "done") {
        EXPECT_TRUE(read("out/" + file) == text) << file;
      } else {
        names.insert(name);
      }
    }
    return names;
  }

 private:
  std::map<std::string, std::string> whole_;
};

TEST_F(ResumedBatch, ASweepIsWarmStartedAndStillWithinItsTolerance) {
  int warm = 0;
  for (const std::string mu : {"0.02", "0.04", "0.06", "0.08"}) {
    const std::string cut = "cut edges.csv --labels labels.csv --solver pdlp --tol 0.05 --mu " + mu;
    warm += tgc(cut).out != read("whole/a-" + mu + ".csv") ? 1 : 0;
    EXPECT_LE(read_json("whole/a-" + mu + ".json").at("gap"), 0.05);
  }
  EXPECT_EQ(warm, 3);
}

TEST_F(ResumedBatch, SurvivesSignalsAtRandomMoments) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 10; ++trial) {
    // After some lines of standard error, of which each job says one, and a little more.
    const auto lines = random() % 9;
    const std::string script = fmt::format(
        "rm -rf out log; mkdir out; mkfifo log; tgc {} 2>log &\n"
        "{{ for i in $(seq {}); do read -r line; done; sleep 0.00{:02}; kill -{} $!; cat; }} <log\n"
        "wait $!",
        kBatch, lines, random() % 30, trial % 2 == 0 ? "KILL" : "TERM");
    SCOPED_TRACE(script);
    // A signal may come before its handler is set, or after the end.
    EXPECT_THAT(shell(script).code, testing::AnyOf(0, 5, 128 + 9, 128 + 15));
    const Names left = unfinished();
    expect_resumes();
    EXPECT_EQ(redone(), left);
  }
}

TEST_F(ResumedBatch, RedoesOnlyWhatChanged) {
  expect_resumes();
  ASSERT_EQ(shell("touch *.csv; echo x >out/.tgc-0123456789abcdef.tmp").code, 0);
  expect_resumes();
  EXPECT_TRUE(redone().empty());

  ASSERT_EQ(shell("rm out/a-0.06.csv out/b-0.02.json; echo >>out/b-0.06.csv\n"
                  "sed -i 's/\"collapsed\": false/\"collapsed\": true/' out/d.json")
                .code,
            0);
  expect_resumes();
  EXPECT_THAT(redone(), ElementsAre("a-0.06", "b-0.02", "b-0.06", "d"));

  ASSERT_EQ(shell("sed -i 2d fewer.csv; sed -i 's/harmonic/poisson/' jobs.jsonl").code, 0);
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_THAT(redone(), ElementsAre("b-0.02", "b-0.04", "b-0.06", "b-0.08", "c"));

  ASSERT_EQ(shell("sed -i 2d edges.csv").code, 0);
  ASSERT_TRUE(exits(0, kBatch));
  EXPECT_EQ(redone().size(), 10);
}

TEST_F(ResumedBatch, AnUnwritableJobFailsAloneAndKeepsItsWarmStart) {
  for (const bool damaged : {false, true}) {
    ASSERT_EQ(shell("rm -rf out; mkdir -p out/a-0.04.csv out/a-0.06.csv").code, 0);
    EXPECT_TRUE(exits(4, kBatch, "a-0.06.csv: cannot write"));
    EXPECT_THAT(unfinished(), ElementsAre("a-0.04", "a-0.06"));
    ASSERT_EQ(shell("rmdir out/a-0.04.csv out/a-0.06.csv; ls out/.tgc-batch/*.start").code, 0);
    if (damaged) {
      ASSERT_EQ(shell("for f in out/.tgc-batch/*.start; do\n"
                      "printf xxxx | dd of=$f bs=1 seek=99 conv=notrunc; done")
                    .code,
                0);
    }
    expect_resumes();
    EXPECT_THAT(redone(), ElementsAre("a-0.04", "a-0.06"));
    const int own = read_json("out/a-0.04.json").at("iterations").get<int>() +
                    read_json("out/a-0.06.json").at("iterations").get<int>();
    EXPECT_EQ(read_json("summary.json").at("iterations") > own, damaged);
  }
}

TEST_F(ResumedBatch, AFullDiskTearsAndLosesNothing) {
  expect_resumes();
  ASSERT_EQ(shell("rm out/a-0.06.* out/c.*").code, 0);
  EXPECT_EQ(shell(fmt::format("ulimit -f 2; tgc {} -q", kBatch)).code, 4);
  EXPECT_THAT(unfinished(), ElementsAre("a-0.06", "c"));
  expect_resumes();
  EXPECT_THAT(redone(), ElementsAre("a-0.06", "c"));
}

TEST_F(ResumedBatch, ResumesAfterItsTimeLimit) {
  EXPECT_TRUE(exits(5, std::string(kBatch) + " --time-limit 0", "resumes"));
  EXPECT_EQ(read_json("summary.json").at("status"), "limit");
  expect_resumes();
}

TEST_F(BatchProgram, AStoppedJobWritesItsBestResultAndIsRedone) {
  write_path(100'000);
  write("jobs.jsonl",
        R"({"name": "a", "command": "cut", "labels": "labels.csv", "solver": "pdlp"})");
  // With the first gap on standard error, the solve has begun.
  const Finished run = shell(fmt::format(
      "mkfifo log; tgc {} --device cpu 2>log &\n{{ grep -q gap; kill $!; cat; }} <log; wait $!",
      kBatch));
  ASSERT_EQ(run.code, 5) << run.out;
  EXPECT_EQ(read_json("summary.json").at("status"), "interrupted");
  EXPECT_EQ(read_json("out/a.json").at("status"), "interrupted");
  EXPECT_LE(read_json("out/a.json").at("lower_bound"), read_json("out/a.json").at("objective"));

  EXPECT_TRUE(exits(5, std::string(kBatch) + " --device cpu --time-limit 0"));
  EXPECT_THAT(redone(), ElementsAre("a"));
  EXPECT_EQ(std::ranges::count(read("out/a.csv"), '\n'), 100'001);
}

}  // namespace
}  // namespace tgc::test
