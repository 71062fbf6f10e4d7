// However a run is divided, among threads, ranks or attempts, it gives one result.
#include <atomic>
#include <barrier>
#include <future>

#include "tests/cluster/all_nodes/results.hpp"
#include "tests/support/temp_dir.hpp"
#include "tgc/describe.hpp"
#include "tgc/error.hpp"
#include "tgc/generate.hpp"

/// This takes the place of the library's own, so that the program stands for a later release.
std::string_view tgc::version() { return "99.0.0"; }

namespace tgc::test {
namespace {

/// Ranks that are threads of this process.
class ThreadRank final : public Ranks {
 public:
  ThreadRank(int rank, std::vector<std::string>& messages, std::barrier<>& all)
      : rank_(rank), messages_(messages), all_(all) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(messages_.size()); }
  std::vector<std::string> all_gather(std::string_view bytes) override {
    messages_[rank_] = bytes;
    all_.arrive_and_wait();
    std::vector<std::string> gathered = messages_;
    all_.arrive_and_wait();
    return gathered;
  }

 private:
  int rank_;
  std::vector<std::string>& messages_;
  std::barrier<>& all_;
};

class DividedRun : public testing::Test {
 protected:
  /// Runs a rank with each of the options.
  [[nodiscard]] std::vector<std::future<AllNodesResult>> on_ranks(
      std::vector<AllNodesOptions> options) const {
    std::vector<std::string> messages(options.size());
    std::barrier<> all(std::ssize(options));
    std::vector<std::future<AllNodesResult>> results;
    results.reserve(options.size());
    for (int rank = 0; rank < std::ssize(options); ++rank) {
      results.push_back(std::async(std::launch::async, [&, rank] {
        set_threads(1);
        ThreadRank ranks(rank, messages, all);
        options[rank].ranks = &ranks;
        return all_nodes_cluster(graph_, options[rank]);
      }));
    }
    for (const auto& result : results) result.wait();
    return results;
  }

  /// Options that stop a run after its first round.
  AllNodesOptions for_one_round(AllNodesOptions options) {
    stop_ = false;
    options.control.stop = &stop_;
    options.control.progress = [this](const Progress& /*state*/) { stop_ = true; };
    return options;
  }

  Graph graph_ = moons({.nodes = 500, .neighbours = 5}).graph;
  TempDir folder_;
  AllNodesOptions saving_{
      .balance = 0.95, .cuts = SeedCuts::kLocal, .checkpoint = folder_ / "saved"};
  AllNodesResult whole_ = all_nodes_cluster(graph_, {.balance = 0.95, .cuts = SeedCuts::kLocal});
  std::atomic<bool> stop_ = false;
};

TEST_F(DividedRun, ThreadsAndRanksDoNotMatter) {
  for (const SeedCuts cuts :
       {SeedCuts::kAuto, SeedCuts::kLocal, SeedCuts::kWhole, SeedCuts::kLanes}) {
    const AllNodesOptions options{.cuts = cuts, .all_seeds = cuts == SeedCuts::kLocal};
    set_threads(3);
    const AllNodesResult threaded = all_nodes_cluster(graph_, options);
    set_threads(0);
    for (auto& result : on_ranks({options, options, options})) expect_same(result.get(), threaded);
  }
}

TEST(Threads, DoNotMatterToTheDefaultWhereTheyShareItsWork) {
  const Graph graph =
      blocks({.nodes = 20'000, .blocks = 30, .mean_degree = 7, .across = 0.3}).graph;
  set_threads(1);
  const AllNodesResult alone = all_nodes_cluster(graph);
  set_threads(3);
  expect_same(all_nodes_cluster(graph), alone);
  set_threads(0);
}

TEST_F(DividedRun, TheDefaultResumesFromAStopAtAnyMark) {
  const AllNodesResult whole = all_nodes_cluster(graph_);
  AllNodesOptions options{.checkpoint = folder_ / "saved"};
  int stops = 0;
  for (AllNodesResult stopped; stops == 0 || stopped.status != Status::kDone; ++stops) {
    std::filesystem::remove(options.checkpoint);
    int left = stops;
    stop_ = false;
    options.control = {.stop = &stop_,
                       .progress = [&](const Progress& /*mark*/) { stop_ = left-- <= 0; },
                       .marks = true};
    stopped = all_nodes_cluster(graph_, options);
    EXPECT_EQ(score_clusters(graph_, stopped.clusters).disconnected, 0);
    options.control = {};
    const AllNodesResult resumed = all_nodes_cluster(graph_, options);
    EXPECT_THAT(resumed.warnings, testing::IsEmpty());
    expect_same(resumed, whole);
  }
  EXPECT_GT(stops, 8);
  options.control.time_limit = 0;
  const AllNodesResult finished = all_nodes_cluster(graph_, options);
  EXPECT_EQ(finished.resumed, whole.seeds);
  expect_same(finished, whole);
}

TEST_F(DividedRun, RanksShareTheDefaultsStopsAndFaults) {
  const AllNodesOptions options{.checkpoint = folder_ / "saved"};
  AllNodesOptions other = options;
  other.control.time_limit = 0;
  for (auto& result : on_ranks({options, other})) EXPECT_EQ(result.get().status, Status::kLimit);
  for (const bool again : {false, true}) {
    for (auto& future : on_ranks({options, options})) {
      const AllNodesResult result = future.get();
      expect_same(result, all_nodes_cluster(graph_));
      EXPECT_EQ(result.resumed, again ? result.seeds : 0);
    }
  }
  other.seed = 1;
  for (auto& result : on_ranks({options, other})) EXPECT_THROW(result.get(), InputError);
}

TEST_F(DividedRun, TheDefaultStartsAnewFromAnyOtherCheckpoint) {
  const AllNodesOptions options{.checkpoint = folder_ / "saved"};
  const AllNodesResult whole = all_nodes_cluster(graph_, options);
  const auto expect_starts_anew = [&] {
    const AllNodesResult result = all_nodes_cluster(graph_, options);
    EXPECT_EQ(result.resumed, 0);
    EXPECT_THAT(result.warnings, testing::ElementsAre(testing::HasSubstr("started anew")));
    expect_same(result, whole);
  };
  std::vector<AllNodesOptions> others(4, options);
  others[0].seed = 1;
  others[1].balance = 0.9;
  others[2].cuts = SeedCuts::kNone;
  others[3].cuts = SeedCuts::kLocal;
  for (const AllNodesOptions& other : others) {
    all_nodes_cluster(graph_, other);
    expect_starts_anew();
  }
  folder_.write("saved", folder_.read("saved").substr(0, 100));
  expect_starts_anew();
}

TEST_F(DividedRun, ResumesAfterEveryRound) {
  AllNodesResult result;
  int attempts = 0;
  for (result.status = Status::kInterrupted; result.status != Status::kDone; ++attempts) {
    const Node before = result.seeds;
    result = all_nodes_cluster(graph_, for_one_round(saving_));
    ASSERT_EQ(result.resumed, before);
    ASSERT_GT(result.seeds, before);
    EXPECT_EQ(result.clusters.size(), 500);
  }
  EXPECT_GT(attempts, 2);
  expect_same(result, whole_);
  saving_.control.time_limit = 0;
  expect_same(all_nodes_cluster(graph_, saving_), whole_);
}

TEST_F(DividedRun, OneRankStopsAllAndAnyNumberResumes) {
  for (auto& result : on_ranks({saving_, for_one_round(saving_)})) {
    EXPECT_EQ(result.get().status, Status::kInterrupted);
  }
  for (auto& future : on_ranks({saving_, saving_, saving_})) {
    const AllNodesResult result = future.get();
    EXPECT_GT(result.resumed, 0);
    expect_same(result, whole_);
  }
}

TEST_F(DividedRun, AFaultOfOneRankReachesAll) {
  AllNodesOptions other = saving_;
  other.seed = 1;
  for (auto& result : on_ranks({saving_, other})) EXPECT_THROW(result.get(), InputError);
  saving_.checkpoint = folder_ / "absent/saved";
  for (auto& result : on_ranks({saving_, saving_})) EXPECT_THROW(result.get(), ResourceError);
}

TEST_F(DividedRun, ACheckpointOfAnotherRunIsNotUsed) {
  const auto expect_starts_anew = [&] {
    const AllNodesResult result = all_nodes_cluster(graph_, saving_);
    EXPECT_EQ(result.resumed, 0);
    EXPECT_THAT(result.warnings, testing::ElementsAre(testing::HasSubstr("started anew")));
    expect_same(result, whole_);
  };
  std::vector<AllNodesOptions> others(4, saving_);
  others[0].seed = 1;
  others[1].balance = 0.9;
  others[2].all_seeds = true;
  others[3].cuts = SeedCuts::kWhole;
  for (const AllNodesOptions& other : others) {
    all_nodes_cluster(graph_, for_one_round(other));
    expect_starts_anew();
  }
  all_nodes_cluster(moons({.nodes = 500, .seed = 1}).graph, for_one_round(saving_));
  expect_starts_anew();
  folder_.write("saved", folder_.read("saved").substr(0, 100));
  expect_starts_anew();
}

TEST(Checkpoint, OfFormatOneOutlivesTheVersionThatWroteIt) {
  using namespace std::string_literals;
  // Version 0.1.0 wrote it, for this graph and these options.
  const std::string written =
      "tgc all-nodes checkpoint 1\n"
      "\x53\xed\x88\x3c\xfd\xa9\xe9\x79\x06\x00\x00\x00\x03\x00\x00\x00\x03\x00\x00\x00"
      "\x92\x24\x49\x92\x24\x49\xd2\x3f\x00\x00\x00\x00\x01\x00\x00\x00\x02\x00\x00\x00"
      "\x03\x00\x00\x00\x03\x00\x00\x00\x92\x24\x49\x92\x24\x49\xd2\x3f\x03\x00\x00\x00"
      "\x04\x00\x00\x00\x05\x00\x00\x00\xcf\xd7\xe1\xf6\x04\xe8\x87\xd2"s;
  const Graph triangles = Graph::from_edges(6, {{0, 0, 1, 2, 3, 3, 4}, {1, 2, 2, 3, 4, 5, 5}, {}});
  TempDir folder;
  AllNodesOptions options{.balance = 0.5, .cuts = SeedCuts::kLocal, .checkpoint = folder / "old"};
  folder.write("old", written);
  const AllNodesResult resumed = all_nodes_cluster(triangles, options);
  EXPECT_EQ(resumed.resumed, 6);
  EXPECT_THAT(resumed.warnings, testing::IsEmpty());

  options.checkpoint = folder / "new";
  expect_same(all_nodes_cluster(triangles, options), resumed);
  EXPECT_EQ(folder.read("new"), written);
}

}  // namespace
}  // namespace tgc::test
