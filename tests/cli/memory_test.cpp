#include <unistd.h>

#include <algorithm>

#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;

class MemoryProgram : public Program {};

TEST_F(MemoryProgram, ADryRunPrintsItsFiguresAndLeavesTheResult) {
  write("one.csv", "node,label\na,yes\n");
  write("result.csv", "earlier");
  for (const std::string job :
       {"cut --labels labels.csv", "label --labels labels.csv", "bound --labels labels.csv",
        "bound --capacity --labels labels.csv", "expand --labels one.csv --balance 0.5",
        "explain --labels labels.csv --node c", "cluster -k 2", "cluster", "spectrum -k 2",
        "suggest -n 2"}) {
    const Finished run = tgc(job + " edges.csv --dry-run -o result.csv --report report.json");
    EXPECT_EQ(run.code, 0) << job << run.err;
    EXPECT_THAT(run.out, HasSubstr("fits: yes")) << job;
    EXPECT_EQ(read("result.csv"), "earlier") << job;
    const nlohmann::json host = read_json("report.json")["memory"]["host"];
    EXPECT_LT(host["least_bytes"], host["most_bytes"]) << job;
    EXPECT_LT(host["most_bytes"], host["free_bytes"]) << job;
  }
}

TEST_F(MemoryProgram, FreedArraysDoNotLiftThePeakOverADryRunsTop) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer takes memory of its own";
#endif
  // The scores of this graph are 12 MB an array, a size that malloc keeps when it is freed.
  ASSERT_TRUE(exits(0,
                    "generate blocks --size 300000 --blocks 10 --degree 6 --across 0.05 "
                    "-o edges.csv --labels labels.csv --per-class 20"));
  const std::string job = "label edges.csv --labels labels.csv --device cpu -o result.csv ";
  ASSERT_TRUE(exits(0, job + "--dry-run --report dry.json"));
  ASSERT_TRUE(exits(0, job + "--report report.json"));
  const nlohmann::json memory = read_json("dry.json")["memory"];
  EXPECT_LE(read_json("report.json")["peak_memory_bytes"].get<double>(),
            memory["resident_bytes"].get<double>() + memory["host"]["most_bytes"].get<double>());
}

TEST_F(MemoryProgram, TheResidentPeakStaysUnderTheTop) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer takes memory of its own";
#endif
  ASSERT_TRUE(exits(0, "generate moons --size 30000 -o edges.csv --labels labels.csv"));
  write("one.csv", "node,label\n0,yes\n");
  for (const std::string job :
       {"cut --labels labels.csv --flows flows.csv", "label --labels labels.csv --method cut",
        "expand --labels one.csv --balance 0.5", "cluster -k 2", "spectrum -k 4"}) {
    ASSERT_TRUE(exits(0, job + " edges.csv --device cpu -o result.csv --report report.json"));
    const nlohmann::json report = read_json("report.json");
    const nlohmann::json& memory = report["memory"];
    EXPECT_LE(report["peak_memory_bytes"].get<double>(),
              memory["resident_bytes"].get<double>() + memory["host"]["most_bytes"].get<double>())
        << job;
  }
}

TEST_F(MemoryProgram, ADryRunOfWhatCannotFitExitsWithItsReport) {
  write_path(300'000);
  const Finished run = tgc("spectrum edges.csv -k 300000 --dry-run --report report.json");
  EXPECT_EQ(run.code, 4);
  EXPECT_THAT(run.out, HasSubstr("fits: no"));
  EXPECT_GE(read_json("report.json")["memory"]["host"]["least_bytes"], 8 * 3e5 * 3e5);
}

TEST_F(MemoryProgram, HeedsTheAddressSpaceLimit) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under such a limit";
#endif
  write_path(50'000);
  const std::string limited = "ulimit -v 500000; tgc ";
  const Finished refused = shell(limited + "spectrum edges.csv -k 500 --threads 1");
  EXPECT_EQ(refused.code, 4);
  EXPECT_THAT(refused.err, HasSubstr("ulimit -v leaves"));
  EXPECT_EQ(shell(limited + "cluster edges.csv -k 500 --threads 1").code, 4);
  EXPECT_EQ(shell(limited + "cut edges.csv --labels labels.csv --threads 1").code, 0);
}

TEST_F(MemoryProgram, ADryRunOfABatchNamesWhatWouldFailAndTouchesNothing) {
  const std::string batch = "batch edges.csv --jobs jobs.jsonl -o out --report report.json";
  const std::string good = R"({"name": "a", "command": "cut", "labels": "labels.csv"}
{"name": "b", "command": "label", "labels": "labels.csv")";
  write("jobs.jsonl", good + "}");
  ASSERT_TRUE(exits(0, batch));
  const std::string contents = "find out -type f | sort | xargs cksum";
  const std::string before = shell(contents).out;

  write("jobs.jsonl", good + R"(, "method": "harmonic"})");
  const Finished run = tgc(batch + " --dry-run");
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.out, HasSubstr("fits: yes"));
  EXPECT_THAT(run.err, HasSubstr("1 would run, 1 be kept and 0 fail"));

  write("unknown.csv", "node,label\nz,yes\n");
  write("jobs.jsonl", R"({"name": "a", "command": "cut", "labels": "unknown.csv"}
{"name": "b", "command": "cut"})");
  EXPECT_TRUE(exits(3, batch + " --dry-run", "unknown.csv:2:"));
  EXPECT_EQ(read_json("report.json")["failed"], 2);
  EXPECT_EQ(shell(contents).out, before);
}

TEST_F(MemoryProgram, AJobThatCannotFitFailsAlone) {
  write_path(300'000);
  write("jobs.jsonl", R"({"name": "a", "command": "spectrum", "k": 300000}
{"name": "b", "command": "cut", "labels": "labels.csv"})");
  const std::string batch = "batch edges.csv --jobs jobs.jsonl -o out";
  const Finished dry = tgc(batch + " --dry-run");
  EXPECT_EQ(dry.code, 4);
  EXPECT_THAT(dry.out, HasSubstr("fits: no"));
  EXPECT_TRUE(exits(4, batch, "job 'a': too little memory"));
  EXPECT_EQ(read_json("out/b.json")["status"], "optimal");
}

TEST_F(MemoryProgram, TheWidthOfABatchFollowsFreeMemory) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer cannot start under such a limit";
#endif
  // Too large for the cache, which would otherwise settle the width.
  const long nodes = std::max(500'000L, sysconf(_SC_LEVEL3_CACHE_SIZE) / 80);
  write_path(static_cast<int>(nodes));
  std::string jobs;
  for (int job = 0; job < 16; ++job) {
    jobs += R"({"command": "cut", "labels": "labels.csv", "solver": "pdlp", "name": )" +
            std::to_string(job) + "}\n";
  }
  write("jobs.jsonl", jobs);
  const std::string batch = "tgc batch edges.csv --jobs jobs.jsonl -o out --threads 1";
  const std::string limited = "ulimit -v " + std::to_string(200'000 + nodes * 2 / 5) + "; " + batch;
  EXPECT_THAT(shell(batch + " --dry-run").out, testing::ContainsRegex("width: (8|16)\n"));
  EXPECT_THAT(shell(limited + " --dry-run").out, HasSubstr("width: 1\n"));
  const Finished refused = shell(limited + " --width 16");
  EXPECT_EQ(refused.code, 4);
  EXPECT_THAT(refused.err, HasSubstr("ulimit -v leaves"));
}

}  // namespace
}  // namespace tgc::test
