#include <map>

#include "bench/timed_cut.hpp"

namespace tgc::bench {
namespace {

struct Contender {
  std::string name;
  Solver solver;
  double tol;
  /// The figures of each draw, by name.
  std::map<std::string, std::vector<double>> samples{};

  CutResult solve(const Graph& graph, const CutProblem& problem, const Config& config) {
    const PreparedGraph prepared(graph, config.device);
    auto [result, seconds] = time_cut(prepared, problem, solver, tol);
    if (config.verify) verify_cut(prepared, problem, solver, tol, result);
    samples["seconds"].push_back(seconds);
    samples["prepare"].push_back(result.seconds.prepare);
    samples["iterations"].push_back(static_cast<double>(result.iterations));
    samples["bytes"].push_back(static_cast<double>(result.workspace_bytes));
    return result;
  }
};

}  // namespace

std::vector<Row> measure_cuts(const Workload& workload, const Config& config) {
  const Graph& graph = workload.graph;
  const double allowance = 48.0 * static_cast<double>(graph.edges()) + 100.0 * graph.nodes();
  const int limit = config.peer_limit.value_or(20);

  std::vector<Row> rows;
  for (const Setting setting : workload.settings) {
    std::vector<Contender> contenders{{"pdlp 1e-4", Solver::kPdlp, 1e-4},
                                      {"auto exact", Solver::kAuto, 0}};
    std::vector<double> peer_seconds;
    PeerTime peer;
    for (int draw = 0; draw < config.draws; ++draw) {
      const CutProblem problem = workload.draw(setting, draw);
      CutResult last;
      for (Contender& contender : contenders) last = contender.solve(graph, problem, config);
      if (limit == 0 || peer.capped) continue;
      peer = time_peer(graph, problem, last, limit);
      peer_seconds.push_back(peer.seconds);
    }
    if (limit > 0) peer.seconds = median(peer_seconds);
    for (Contender& contender : contenders) {
      const double seconds = median(contender.samples["seconds"]);
      Row row{{"workload", workload.name},
              {"edges", static_cast<double>(graph.edges())},
              {"labelled", setting.share},
              {"solver", contender.name},
              {"iterations", median(contender.samples["iterations"])},
              {"seconds", seconds},
              {"prepare", median(contender.samples["prepare"])},
              {"workspace/(48m+100n)", median(contender.samples["bytes"]) / allowance}};
      if (limit > 0) add_peer(row, peer, seconds);
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace tgc::bench
