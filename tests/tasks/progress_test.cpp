// What the callback of every long call hears.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "src/base/run/watch.hpp"
#include "tests/label/featured.hpp"
#include "tests/support/temp_dir.hpp"
#include "tgc/tgc.hpp"

namespace tgc::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsSupersetOf;

struct Heard {
  Control control(bool marks = true) {
    return {.progress = [this](const Progress& one) { all.push_back(one); }, .marks = marks};
  }

  [[nodiscard]] std::vector<double> shares() const {
    std::vector<double> found;
    for (const Progress& one : all) found.push_back(one.share);
    return found;
  }

  /// In their order, without repeats in a row.
  [[nodiscard]] std::vector<std::string> marked_stages() const {
    std::vector<std::string> found;
    for (const Progress& one : all) {
      if (one.mark && (found.empty() || found.back() != one.stage)) found.emplace_back(one.stage);
    }
    return found;
  }

  /// The share must rise to the end, in steps of at most `longest`.
  void expect_steady(double longest) const {
    double before = 0;
    for (const Progress& one : all) {
      EXPECT_FALSE(one.stage.empty());
      EXPECT_GE(one.share, before) << one.stage;
      EXPECT_LE(one.share, before + longest) << one.stage;
      before = one.share;
    }
    EXPECT_DOUBLE_EQ(before, 1);
  }

  std::vector<Progress> all;
};

Featured planted() { return {{.nodes = 3000, .blocks = 3}, 20, 0.5, 5}; }

CutProblem first_class_against_rest(const Featured& data) {
  CutProblem problem{{}, 0.01};
  for (const std::int32_t label : data.problem.labels) {
    problem.costs.push_back(label == kUnlabelled ? 0 : label == 0 ? 1 : -1);
  }
  return problem;
}

TEST(Stages, NestedCallsTakeTheirPartOfTheShare) {
  Heard heard;
  const Control control = heard.control();
  const Watch watch(control);
  Stage stage(watch, 0.2, 0.6);
  for (const char* name : {"", "outer"}) {
    if (*name != 0) stage.next(name, 1);
    const Control rest = watch.remaining();
    const Watch nested(rest);
    const Stage inner(nested, "inner", 0.5, 1);
    nested.reach(0.5);
    nested.reach(0.1);
  }
  EXPECT_THAT(heard.shares(),
              testing::Pointwise(DoubleEq(), std::vector{0.4, 0.5, 0.5, 0.6, 0.8, 0.9, 0.9}));
  EXPECT_THAT(heard.marked_stages(), ElementsAre("inner", "outer"));
}

TEST(Stages, AMarkRepeatsTheLastCheckAndAStoppedCallGetsNoFurther) {
  Heard heard;
  std::atomic<bool> stop = false;
  Control control = heard.control();
  control.stop = &stop;
  const Watch watch(control);
  Stage stage(watch, "first", 0, 0.5);
  watch.report({.stage = "pdlp", .iterations = 7, .gap = 0.25, .share = 0.5});
  watch.reach(1);
  stop = true;
  stage.next("second", 1);
  watch.reach(1);
  EXPECT_THAT(heard.shares(), ElementsAre(0, 0.25, 0.5));
  EXPECT_EQ(heard.all[1].stage, "pdlp");
  EXPECT_EQ(heard.all[2].stage, "first");
  EXPECT_EQ(heard.all[2].gap, 0.25);
}

TEST(Stages, AnErrorCountsByItsLogarithm) {
  EXPECT_DOUBLE_EQ(share_toward(1e-2, 1e-4), 0.5);
  EXPECT_EQ(share_toward(0, 0), 1);
  EXPECT_EQ(share_toward(3, 1e-4), 0);
  EXPECT_EQ(share_toward(std::nan(""), 1e-4), 0);
}

TEST(Progress, EveryMethodOfLabelRisesToTheEnd) {
  const Featured data = planted();
  for (const std::string& method : label_methods()) {
    SCOPED_TRACE(method);
    Heard heard;
    LabelOptions options;
    options.method = method;
    options.control = heard.control();
    label(data.made.graph, data.problem, options);
    // A cut or a few eigenvectors may be found between two checks.
    heard.expect_steady(method == "cut" || method == "eigenmap" ? 1 : 0.5);
  }
}

TEST(Progress, FeaturesAndTheHoldoutHaveTheirStages) {
  const Featured data = planted();
  Heard heard;
  LabelOptions options;
  options.holdout = 0.3;
  options.control = heard.control();
  label(data.made.graph, data.with(data.dense()), options);
  heard.expect_steady(0.3);
  EXPECT_THAT(heard.marked_stages(),
              IsSupersetOf({"embedding", "components", "diffusion", "classifiers", "holdout"}));
}

TEST(Progress, SuggestionsHaveTheirStages) {
  const Featured data({.nodes = 300, .blocks = 3}, 20, 0.5, 5);
  Heard heard;
  suggest(data.made.graph, {5, data.problem.labels, Features(data.dense())}, {0, heard.control()});
  heard.expect_steady(0.3);
  EXPECT_THAT(heard.marked_stages(), ElementsAre("sampling", "embedding", "probes", "choice"));
}

TEST(Progress, ACallbackHearsMarksOnlyIfItAsks) {
  const Featured data = planted();
  Heard with;
  Heard without;
  expand(data.made.graph, {{0, 1}}, {with.control()});
  expand(data.made.graph, {{0, 1}}, {without.control(false)});
  with.expect_steady(0.5);
  std::erase_if(with.all, [](const Progress& one) { return one.mark; });
  EXPECT_FALSE(without.all.empty());
  EXPECT_EQ(with.shares(), without.shares());
}

TEST(Progress, ACutAndASpectrumMakeOnlyChecks) {
  const Featured data = planted();
  Heard of_cut;
  CutOptions options;
  options.solver = Solver::kPdlp;
  options.control = of_cut.control();
  const CutResult result = cut(data.made.graph, first_class_against_rest(data), options);
  EXPECT_EQ(of_cut.all.size(), result.history.size());
  Heard of_spectrum;
  spectrum(data.made.graph, 3, {.control = of_spectrum.control()});
  for (const Heard* heard : {&of_cut, &of_spectrum}) {
    heard->expect_steady(1);
    EXPECT_THAT(heard->marked_stages(), ElementsAre());
  }
}

TEST(Progress, ClusteringsAndBoundsNameTheirStages) {
  const Featured data({.nodes = 300, .blocks = 2}, 1, 0, 20);
  Heard spectral;
  spectral_cluster(data.made.graph, 2, {.control = spectral.control()});
  spectral.expect_steady(1);
  EXPECT_THAT(spectral.marked_stages(), IsSupersetOf({"eigenvectors", "k-means", "improvement"}));

  Heard seeded;
  all_nodes_cluster(data.made.graph, {.cuts = SeedCuts::kLocal, .control = seeded.control()});
  seeded.expect_steady(1);
  EXPECT_THAT(seeded.marked_stages(), ElementsAre("balance", "seeds", "merging"));

  Heard staged;
  all_nodes_cluster(data.made.graph, {.control = staged.control(), .levels = true});
  staged.expect_steady(0.4);
  EXPECT_THAT(staged.marked_stages(),
              IsSupersetOf({"communities", "pieces", "seeds", "refining", "levels"}));

  Heard bounded;
  const std::vector<double> costs = first_class_against_rest(data).costs;
  bound(data.made.graph, std::vector<std::int8_t>(costs.begin(), costs.end()),
        {.control = bounded.control()});
  bounded.expect_steady(1);
  EXPECT_THAT(bounded.marked_stages(), ElementsAre("cuts", "eigenvalues"));
}

TEST(Progress, EachJobOfABatchCountsTheSame) {
  const Featured data = planted();
  const CutJob cutting{[&] { return CutInput{first_class_against_rest(data)}; }};
  const CallJob labelling = [&](const PreparedGraph& graph, const Control& control) {
    LabelOptions options;
    options.control = control;
    label(graph, data.problem, options);
  };
  Heard heard;
  const std::vector<Job> jobs{cutting, labelling, cutting, labelling};
  run_batch(PreparedGraph(data.made.graph), jobs, [](const JobOutcome&) {},
            {.control = heard.control()});
  heard.expect_steady(0.25);
  EXPECT_EQ(std::ranges::find(heard.all, true, &Progress::mark)->share, 0.5);
}

TEST(Progress, BothSearchesForNeighboursRise) {
  const Featured data = planted();
  for (const Search search : {Search::kExact, Search::kApproximate}) {
    Heard heard;
    nearest_neighbours(data.dense(), {.search = search, .control = heard.control()});
    EXPECT_TRUE(std::ranges::is_sorted(heard.shares()));
    EXPECT_LT(heard.all.front().share, 0.2);
    EXPECT_GT(heard.all.back().share, 0.95);
  }
}

TEST(Progress, ReadingCountsBytes) {
  TempDir folder;
  std::string rows;
  for (int node = 100'000; node < 300'000; ++node) rows += std::to_string(node) + ",1\n";
  std::vector<double> shares;
  ReadOptions options;
  options.progress = [&](double share) { shares.push_back(share); };
  read_graph(folder.write("edges.csv", rows), options);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_LT(shares.front(), 0.5);
  EXPECT_EQ(shares.back(), 1);
}

}  // namespace
}  // namespace tgc::test
