#include "bench/device_clock.hpp"
#include "bench/timed_cut.hpp"
#include "src/base/run/prepared_state.hpp"

namespace tgc::bench {

std::vector<Row> measure_scaling(const Workload& workload, const Config& config) {
  constexpr double kGap = 1e-4;
  const Graph& graph = workload.graph;
  const CutProblem problem = workload.draw(workload.settings.front(), 0);
  const auto edges = static_cast<double>(graph.edges());
  Row row{{"workload", workload.name}, {"edges", edges}, {"generate s", workload.load_seconds}};

  TimedCut timed;
  {
    const PreparedGraph prepared(graph, config.device);
    timed = time_cut(prepared, problem, Solver::kPdlp, kGap);
    const CutResult& result = timed.result;
    const double resident = peak_resident_bytes();
    const double step = step_seconds(prepared, problem, 1);
    const double copy = copy_bandwidth(prepared.state().device());
    if (config.verify) verify_cut(prepared, problem, Solver::kPdlp, kGap, result);
    row.insert(row.end(), {{"prepare s", result.seconds.prepare},
                           {"solve s", result.seconds.solve},
                           {"seconds", timed.seconds},
                           {"solver", result.solver},
                           {"iterations", static_cast<double>(result.iterations)},
                           {"gap", result.gap},
                           {"step ms", 1e3 * step},
                           {"share of copy", kNominalEdgeBytes * edges / step / copy},
                           {"workspace GB", static_cast<double>(result.workspace_bytes) / 1e9},
                           {"peak resident GB", resident / 1e9}});
  }
  if (config.exact || config.device == DeviceKind::kCpu) {
    const PreparedGraph prepared(graph, config.device);
    const auto [result, seconds] = time_cut(prepared, problem, Solver::kAuto, 0);
    if (config.verify) verify_cut(prepared, problem, Solver::kAuto, 0, result);
    row.insert(row.end(), {{"exact s", seconds},
                           {"exact prepare s", result.seconds.prepare},
                           {"remainder", static_cast<double>(result.remainder)},
                           {"exact GB", static_cast<double>(result.workspace_bytes) / 1e9}});
  }
  if (const int limit = config.peer_limit.value_or(0); limit > 0) {
    add_peer(row, time_peer(graph, problem, timed.result, limit), timed.seconds);
  }
  return {row};
}

}  // namespace tgc::bench
