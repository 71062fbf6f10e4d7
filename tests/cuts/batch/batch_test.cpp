#include "tgc/batch.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>

#include "src/base/run/prepared_state.hpp"
#include "src/solvers/lp/pdhg.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/instances.hpp"
#include "tests/support/oracles.hpp"
#include "tgc/error.hpp"
#include "tgc/generate.hpp"

namespace tgc {
namespace {

using Outcomes = std::map<std::size_t, JobOutcome>;

Graph batch_graph() { return test::random_graph(90, 260, test::Weights::kUniform, 3); }

CutJob seeded_job(Node nodes, std::uint64_t seed, double mu) {
  CutJob job{[=] {
    std::mt19937_64 random(seed);
    CutInput input{{std::vector<double>(nodes), mu}};
    for (double& cost : input.problem.costs) cost = std::normal_distribution<double>()(random);
    return input;
  }};
  job.options.solver = Solver::kPdlp;
  return job;
}

std::vector<Job> plain_jobs(int count) {
  std::vector<Job> jobs(count);
  for (int seed = 0; seed < count; ++seed) jobs[seed] = seeded_job(90, seed, 0.3);
  return jobs;
}

BatchResult collect(const PreparedGraph& graph, const std::vector<Job>& jobs, Outcomes& outcomes,
                    const BatchOptions& options = {}) {
  const auto keep = [&](JobOutcome outcome) {
    const std::size_t job = outcome.job;
    EXPECT_TRUE(outcomes.emplace(job, std::move(outcome)).second);
  };
  return run_batch(graph, jobs, keep, options);
}

/// Every kind of start, solver and ending, so that lanes are refilled at all phases of the others.
std::vector<Job> mixed_jobs(const Graph& graph, int count) {
  std::vector<Job> jobs;
  for (int seed = 0; seed < count; ++seed) {
    CutJob job = seeded_job(graph.nodes(), seed, 0.15 * ((seed + 2) % 7));
    job.options.flows = seed % 2 == 0;
    job.options.tol = seed % 5 == 4 ? 0 : 1e-6;
    if (seed % 11 == 5) job.options.max_iterations = seed % 2 == 0 ? 15 : 0;
    if (seed % 13 == 6) job.options.solver = seed % 2 == 0 ? Solver::kAuto : Solver::kFlow;
    if (seed % 4 == 3) job.start_from = seed / 2;
    job.input = [cold = job.input, seed, graph] {
      CutInput input = cold();
      if (seed % 3 == 1)
        input.start_values.assign(input.problem.costs.begin(), input.problem.costs.end());
      if (seed % 6 == 2 || seed % 6 == 4) input.start_flows.assign(graph.edges(), 0.05);
      return input;
    };
    jobs.emplace_back(job);
  }
  return jobs;
}

/// What `cut` gives each job, with flows.
std::vector<CutResult> one_by_one(const PreparedGraph& graph, const std::vector<Job>& jobs) {
  std::vector<CutResult> results;
  for (const Job& any : jobs) {
    const auto& job = std::get<CutJob>(any);
    const CutInput input = job.input();
    CutOptions options = job.options;
    options.flows = true;
    options.start_values = job.start_from ? results[*job.start_from].values : input.start_values;
    options.start_flows = job.start_from ? results[*job.start_from].flows : input.start_flows;
    results.push_back(cut(graph, input.problem, options));
  }
  return results;
}

void expect_same(const JobOutcome& outcome, const CutResult& expected, bool flows = false) {
  ASSERT_TRUE(outcome.cut.has_value());
  const auto summary = [](const CutResult& of) {
    return std::tuple(of.status, of.solver, of.iterations, of.objective, of.relaxed_objective,
                      of.lower_bound, of.history.size(), of.warnings.size());
  };
  EXPECT_EQ(summary(*outcome.cut), summary(expected));
  EXPECT_TRUE(outcome.cut->labels == expected.labels && outcome.cut->values == expected.values);
  EXPECT_TRUE(outcome.cut->flows == (flows ? expected.flows : std::vector<double>()));
}

using BatchOn = test::OnEveryDevice;

TEST_P(BatchOn, EveryJobHasTheBitsOfItsOwnCutAtAnyWidth) {
  const PreparedGraph graph = prepare(batch_graph());
  const std::vector<Job> jobs = mixed_jobs(graph.graph(), GetParam() == "checking" ? 9 : 60);
  const std::vector<CutResult> expected = one_by_one(graph, jobs);
  for (const int width : {3, 0, 1, 8, 21}) {
    Outcomes outcomes;
    const BatchResult result = collect(graph, jobs, outcomes, {.width = width});
    EXPECT_EQ(result.status, Status::kDone);
    ASSERT_EQ(result.finished, jobs.size());
    for (std::size_t job = 0; job < jobs.size(); ++job) {
      SCOPED_TRACE(testing::Message() << "width " << width << ", job " << job);
      expect_same(outcomes[job], expected[job], std::get<CutJob>(jobs[job]).options.flows);
    }
    if (GetParam() == "checking") break;
  }
}

TEST_P(BatchOn, AStopHandsOverTheStartedJobsWithTrueBounds) {
  const PreparedGraph graph = prepare(batch_graph());
  std::vector<Job> jobs = plain_jobs(6);
  const std::atomic<bool> never = false;
  std::get<CutJob>(jobs[1]).options.control.stop = &never;
  // No job may end at the check that brings the stop.
  for (Job& job : jobs) std::get<CutJob>(job).options.tol = 0;
  jobs.emplace_back(CallJob([](const PreparedGraph&, const Control&) { ADD_FAILURE(); }));
  std::atomic<bool> stop = false;
  BatchOptions options{.width = 3};
  options.control.stop = &stop;
  options.control.progress = [&](const Progress& progress) { stop = progress.iterations > 0; };
  Outcomes outcomes;
  const BatchResult result = collect(graph, jobs, outcomes, options);
  EXPECT_EQ(result.status, Status::kInterrupted);
  EXPECT_EQ(result.stopped, 3);
  ASSERT_EQ(outcomes.size(), 3);
  for (const auto& [job, outcome] : outcomes) {
    const test::Instance instance{graph.graph(), std::get<CutJob>(jobs[job]).input().problem.costs,
                                  0.3};
    EXPECT_TRUE(outcome.stopped);
    EXPECT_EQ(outcome.cut->status, Status::kInterrupted);
    EXPECT_LE(outcome.cut->lower_bound, test::reference_max_flow(instance).objective + 1e-9);
    EXPECT_NEAR(outcome.cut->objective, test::objective(instance, outcome.cut->labels), 1e-9);
  }
}

TEST_P(BatchOn, AFailureLeavesTheOtherJobsAsTheyWere) {
  const PreparedGraph graph = prepare(batch_graph());
  std::vector<Job> jobs = plain_jobs(6);
  const std::vector<CutResult> expected = one_by_one(graph, jobs);
  std::get<CutJob>(jobs[1]).input = []() -> CutInput { throw InputError("no such file"); };
  jobs[2] = seeded_job(89, 0, 0.3);
  std::get<CutJob>(jobs[3]).options.control.progress = [](const Progress& progress) {
    if (progress.iterations > 0) throw InputError("in a lane");
  };
  std::get<CutJob>(jobs[4]).start_from = 3;
  jobs.emplace_back(
      CallJob([](const PreparedGraph&, const Control&) { throw InputError("call"); }));
  Outcomes outcomes;
  const BatchResult result = collect(graph, jobs, outcomes, {.width = 2});
  EXPECT_EQ(result.status, Status::kDone);
  ASSERT_EQ(result.failed, 4);
  for (const int job : {1, 2, 3, 6})
    EXPECT_THROW(std::rethrow_exception(outcomes[job].error), InputError);
  for (const int job : {0, 4, 5}) expect_same(outcomes[job], expected[job]);
}

TGC_ON_EVERY_DEVICE(BatchOn);

TEST(Batch, RefillsLanesAndAsksForAnInputOnlyWhenOneIsFree) {
  std::vector<Job> jobs = plain_jobs(40);
  int held = 0;
  for (Job& job : jobs) {
    auto& input = std::get<CutJob>(job).input;
    input = [&held, input] {
      EXPECT_LE(++held, 4);
      return input();
    };
  }
  std::int64_t longest = 0;
  const auto deliver = [&](const JobOutcome& outcome) {
    --held;
    longest = std::max(longest, outcome.cut->iterations);
  };
  const BatchResult result = run_batch(PreparedGraph(batch_graph()), jobs, deliver, {.width = 4});
  EXPECT_EQ(result.width, 4);
  // Graham's bound for a schedule that leaves no lane idle while jobs wait.
  EXPECT_LE(result.passes, result.iterations / 4 + longest);
}

TEST(Batch, ChoosesLanesOnlyWhereTheyPay) {
  const PreparedGraph graph(batch_graph());
  const auto width = [&](const std::vector<Job>& jobs) {
    return run_batch(graph, jobs, [](const JobOutcome&) {}).width;
  };
  std::vector<Job> jobs = plain_jobs(20);
  EXPECT_GE(width(jobs), 8);
  EXPECT_EQ(width(plain_jobs(3)), 1);
  for (Job& job : jobs) std::get<CutJob>(job).options.solver = Solver::kAuto;
  EXPECT_EQ(width(jobs), 0);
  EXPECT_EQ(width({}), 0);
}

TEST(Batch, KnowsTheMemoryOfItsLanes) {
  const PreparedGraph graph(test::random_graph(3000, 9000, test::Weights::kUnit, 1));
  const DeviceGraph& layout = graph.state().layout();
  for (const int lanes : {1, 8}) {
    layout.device().reset_peak();
    const std::int64_t before = layout.device().peak_bytes();
    const Pdhg pdhg(layout, lanes);
    const auto bytes =
        static_cast<double>(Pdhg::bytes(layout.rows().count, layout.entries(), lanes));
    EXPECT_NEAR(static_cast<double>(layout.device().peak_bytes() - before), bytes, bytes / 100);
  }
}

TEST(Batch, AWarmSweepTakesFewerIterationsThanAColdOne) {
  const Generated made = moons({.nodes = 2000});
  std::vector<double> costs;
  for (const std::int32_t label : sample_labels_by_share(made.truth, 0.02).of_node) {
    costs.push_back(label == kUnlabelled ? 0 : 2 * label - 1);
  }
  const PreparedGraph graph(made.graph);
  const std::vector<double> mus{0.023, 0.02, 0.025, 0.021, 0.024, 0.022};
  EXPECT_EQ(sweep_order(mus), (std::vector<std::size_t>{1, 3, 5, 0, 4, 2}));
  const auto iterations = [&](bool warm) {
    std::vector<Job> jobs;
    for (const std::size_t place : sweep_order(mus)) {
      CutJob job{[&, place] { return CutInput{{costs, mus[place]}}; }};
      job.options.solver = Solver::kPdlp;
      job.options.max_iterations = 1000;  // Too few for shrinking, which would end both at once.
      if (warm && !jobs.empty()) job.start_from = jobs.size() - 1;
      jobs.emplace_back(job);
    }
    return run_batch(graph, jobs,
                     [](const JobOutcome& outcome) { EXPECT_LE(outcome.cut->gap, 1e-4); })
        .iterations;
  };
  EXPECT_LT(iterations(true), iterations(false) / 2);
}

TEST(Batch, RunsConstrainedCutsAndCallsBesideTheLanes) {
  const PreparedGraph graph(batch_graph());
  std::vector<Job> jobs = plain_jobs(4);
  auto& input = std::get<CutJob>(jobs[1]).input;
  input = [input] {
    CutInput made = input();
    made.problem.constraints.balance = 0.9;
    return made;
  };
  const std::vector<CutResult> expected = one_by_one(graph, jobs);
  int calls = 0;
  jobs.emplace_back(CallJob([&](const PreparedGraph& given, const Control& control) {
    ++calls;
    EXPECT_EQ(&given.state(), &graph.state());
    EXPECT_LE(control.time_limit, 1e6);
  }));
  BatchOptions options{.width = 2};
  options.control.time_limit = 1e6;
  Outcomes outcomes;
  EXPECT_EQ(collect(graph, jobs, outcomes, options).finished, 5);
  EXPECT_EQ(calls, 1);
  for (int job = 0; job < 4; ++job) expect_same(outcomes[job], expected[job]);
}

TEST(Batch, RefusesBadRequestsAndStartsNothingWithoutTime) {
  const PreparedGraph graph(batch_graph());
  std::vector<Job> jobs = plain_jobs(2);
  Outcomes outcomes;
  BatchOptions no_time;
  no_time.control.time_limit = 0;
  EXPECT_EQ(collect(graph, jobs, outcomes, no_time).status, Status::kLimit);
  EXPECT_THROW(collect(graph, jobs, outcomes, {.width = -1}), UsageError);
  EXPECT_THROW(run_batch(graph, jobs, [](const JobOutcome&) { throw ResourceError("full"); }),
               ResourceError);
  std::get<CutJob>(jobs[1]).start_from = 1;
  EXPECT_THROW(collect(graph, jobs, outcomes), UsageError);
  EXPECT_THROW(sweep_order(std::vector<double>{1, std::nan("")}), UsageError);
  EXPECT_TRUE(outcomes.empty());
}

}  // namespace
}  // namespace tgc
