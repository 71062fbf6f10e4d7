// Exit codes 2 to 5, and what each leaves on disk.
#include <algorithm>

#include "tests/cli/program.hpp"
#include "tgc/run.hpp"

namespace tgc::test {
namespace {

using FailingProgram = Program;

TEST_F(FailingProgram, WrongUsageIsExit2) {
  EXPECT_TRUE(exits(2, "", "name a command"));
  EXPECT_TRUE(exits(2, "slice", "slice"));
  EXPECT_TRUE(exits(2, "cut edges.csv", "--labels"));
  for (const std::string flag :
       {"--mu -1", "--mu nan", "--mu inf", "--tol 1e-4x", "--threads 1.5", "--threads 99999",
        "--solver fast", "--device tpu", "--time-limit -1", "--flows ''", "--unknown 1"}) {
    EXPECT_TRUE(
        exits(2, "cut edges.csv --labels labels.csv " + flag, flag.substr(0, flag.find(' '))));
  }
}

TEST_F(FailingProgram, AnOutputMayNotBeAnInputOrAnotherOutput) {
  const std::string edges = read("edges.csv");
  ASSERT_EQ(shell("ln -s edges.csv soft && ln labels.csv hard").code, 0);
  for (const std::string flags :
       {"-o ./edges.csv", "-o soft", "--report hard", "-o new --flows ./new", "--report -"}) {
    EXPECT_TRUE(exits(2, "cut edges.csv --labels labels.csv " + flags, "its own file"));
  }
  EXPECT_EQ(read("edges.csv"), edges);
  EXPECT_TRUE(exits(0, "cut edges.csv --labels labels.csv -o /dev/null --flows /dev/null"));
}

TEST_F(FailingProgram, BadInputIsExit3AndLeavesEarlierOutputs) {
  const std::string cut = "cut edges.csv --labels labels.csv -o out.csv --report out.json";
  write("out.csv", "earlier");
  write("labels.csv", "node,label\na,no\nz,yes\n");
  EXPECT_TRUE(exits(3, cut, "labels.csv:3:"));
  write("labels.csv", "node,label\na,no\na,yes\n");
  EXPECT_TRUE(exits(3, cut, "labels.csv:3:"));
  write("labels.csv", "node,label\na,\n");
  EXPECT_TRUE(exits(3, cut, "labels.csv"));
  for (const std::string line : {"c", "b,c,heavy", "b,c,-1", "b,c,nan", "b,c,inf"}) {
    write("edges.csv", "source,target,weight\na,b,1\n" + line + "\nc,d,1\n");
    EXPECT_TRUE(exits(3, cut, "edges.csv:3:"));
  }
  EXPECT_TRUE(exits(3, "info absent.csv -o out.csv", "absent.csv"));
  EXPECT_EQ(read("out.csv"), "earlier");
  EXPECT_THAT(files(), testing::ElementsAre("edges.csv", "labels.csv", "out.csv"));
}

TEST_F(FailingProgram, AnUnwritableOutputIsExit4BeforeAnyReading) {
  EXPECT_TRUE(exits(4, "cut absent.csv --labels labels.csv -o nowhere/out.csv", "nowhere/out.csv"));
}

TEST_F(FailingProgram, OneFailedOutputReplacesNoOther) {
  write("out.csv", "earlier");
  ASSERT_EQ(shell("ln -s /dev/full z.json").code, 0);
  EXPECT_TRUE(exits(4, "cut edges.csv --labels labels.csv -o out.csv --report z.json", "z.json"));
  EXPECT_EQ(read("out.csv"), "earlier");
}

TEST_F(FailingProgram, AClosedPipeIsExit4) {
  EXPECT_EQ(shell("{ tgc generate moons; echo $? >code; } | true; cat code").out, "4\n");
}

TEST_F(FailingProgram, CudaNeverFallsBack) {
  const bool has_gpu = list_devices().back().available;
  EXPECT_TRUE(exits(has_gpu ? 0 : 4,
                    "cut edges.csv --labels labels.csv --solver pdlp --device cuda", "cuda"));
}

TEST_F(FailingProgram, TooLittleMemoryIsExit4) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under an address-space limit";
#endif
  const Finished run = shell("ulimit -v 1000000; tgc generate blocks --size 1000000000");
  EXPECT_EQ(run.code, 4);
  EXPECT_THAT(run.err, testing::HasSubstr("out of memory"));
}

TEST_F(FailingProgram, ALimitIsExit5WithAResultAndAValidBound) {
  write_path(2000);
  for (const std::string limit : {"--max-iterations 20", "--time-limit 0"}) {
    EXPECT_TRUE(exits(
        5,
        "cut edges.csv --labels labels.csv --solver pdlp -o r.csv --flows f.csv --report r.json " +
            limit));
    EXPECT_EQ(read_json("r.json").at("status"), "limit");
    EXPECT_TRUE(
        exits(0, "verify edges.csv --labels labels.csv --result r.csv --flows f.csv --tol 10"));
  }
}

TEST_F(FailingProgram, ASignalDuringTheSolveWritesTheBestResult) {
  write_path(100'000);
  for (const std::string signal : {"INT", "TERM"}) {
    // With the first gap on standard error, the solve has begun. The constraint rules out
    // shrinking, so it is far from its end.
    const Finished run = shell(
        "rm -f log r.*; mkfifo log\n"
        "tgc cut edges.csv --labels labels.csv --solver pdlp --device cpu -o r.csv --report r.json "
        "--balance 0.5 2>log &\n"
        "{ grep -q gap; kill -" +
        signal + " $!; cat; } <log; wait $!");
    ASSERT_EQ(run.code, 5) << run.out;
    EXPECT_EQ(read_json("r.json").at("status"), "interrupted");
    EXPECT_EQ(std::ranges::count(read("r.csv"), '\n'), 100'001);
  }
}

TEST_F(FailingProgram, ALimitEndsAReadThatWouldNeverEnd) {
  write("r.csv", "earlier");
  const Finished run =
      shell("mkfifo slow; tgc cut slow --labels labels.csv -o r.csv --time-limit 0");
  EXPECT_EQ(run.code, 5);
  EXPECT_THAT(run.err, testing::HasSubstr("there is no result"));
  EXPECT_EQ(read("r.csv"), "earlier");
  EXPECT_THAT(files(), testing::ElementsAre("edges.csv", "labels.csv", "r.csv", "slow"));
}

TEST_F(FailingProgram, ASignalWhileReadingWritesNothing) {
  write("r.csv", "earlier");
  // Opening the pipe's other end returns once the program is reading.
  const Finished run = shell(
      "mkfifo slow; tgc cut slow --labels labels.csv -o r.csv & exec 3>slow; kill $!; wait $!");
  EXPECT_EQ(run.code, 5);
  EXPECT_EQ(read("r.csv"), "earlier");
  EXPECT_THAT(files(), testing::ElementsAre("edges.csv", "labels.csv", "r.csv", "slow"));
}

}  // namespace
}  // namespace tgc::test
