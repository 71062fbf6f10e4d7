#include "tgc/batch.hpp"

#include <algorithm>
#include <cmath>

#include "bench/measure.hpp"
#include "src/base/run/stopwatch.hpp"
#include "tgc/error.hpp"

namespace tgc::bench {
namespace {

constexpr int kBatchJobs = 64;
constexpr int kSweepSteps = 8;

CutOptions first_order() {
  CutOptions options;
  options.solver = Solver::kPdlp;
  return options;
}

/// The time of one problem for each of `mus`, in that order.
double sweep_seconds(const PreparedGraph& graph, const CutProblem& problem,
                     const std::vector<double>& mus, bool warm) {
  std::vector<Job> jobs;
  for (const double mu : mus) {
    CutJob job{[&problem, mu] { return CutInput{{problem.costs, mu}}; }, first_order()};
    if (warm && !jobs.empty()) job.start_from = jobs.size() - 1;
    jobs.emplace_back(job);
  }
  const Stopwatch clock;
  run_batch(graph, jobs, [](const JobOutcome& outcome) {
    if (outcome.error) std::rethrow_exception(outcome.error);
  });
  return clock.seconds();
}

}  // namespace

std::vector<Row> measure_batch(const Workload& workload, const Config& config) {
  const PreparedGraph graph(workload.graph, config.device);
  std::vector<CutProblem> problems(kBatchJobs);
  std::vector<Job> jobs;
  for (int draw = 0; draw < kBatchJobs; ++draw) {
    problems[draw] = workload.draw(workload.settings.front(), draw);
    jobs.emplace_back(
        CutJob{[&problems, draw] { return CutInput{problems[draw]}; }, first_order()});
  }
  cut(graph, problems.front(), first_order());  // Uploads the graph.

  std::vector<double> alone;
  std::vector<double> together;
  BatchResult batch;
  for (int repeat = 0; repeat < config.draws; ++repeat) {
    std::vector<CutResult> expected(kBatchJobs);
    const Stopwatch clock;
    for (int job = 0; job < kBatchJobs; ++job)
      expected[job] = cut(graph, problems[job], first_order());
    alone.push_back(clock.seconds());
    const auto compare = [&](const JobOutcome& outcome) {
      if (outcome.error) std::rethrow_exception(outcome.error);
      const CutResult& single = expected[outcome.job];
      if (outcome.cut->values != single.values || outcome.cut->gap != single.gap) {
        throw Error("a job's result in the batch differs from its result alone");
      }
    };
    batch = run_batch(graph, jobs, compare, {.width = config.width});
    together.push_back(clock.seconds() - alone.back());
  }

  std::vector<double> rising(kSweepSteps);
  for (int step = 0; step < kSweepSteps; ++step) {
    rising[step] = *problems.front().mu * std::pow(2.0, (step - kSweepSteps + 1) / 2.0);
  }
  const std::vector<double> falling(rising.rbegin(), rising.rend());
  return {{{"workload", workload.name},
           {"width", static_cast<double>(batch.width)},
           {"iterations", static_cast<double>(batch.iterations)},
           {"passes", static_cast<double>(batch.passes)},
           {"one by one, s", median(alone)},
           {"batch, s", median(together)},
           {"speed-up", median(alone) / median(together)},
           {"cold sweep, s", sweep_seconds(graph, problems.front(), rising, false)},
           {"rising, s", sweep_seconds(graph, problems.front(), rising, true)},
           {"falling, s", sweep_seconds(graph, problems.front(), falling, true)}}};
}

}  // namespace tgc::bench
