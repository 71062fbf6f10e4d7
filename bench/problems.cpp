#include <fmt/format.h>

#include "bench/timed_cut.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::bench {
namespace {

double median_cut_seconds(const Graph& graph, const CutProblem& problem, Solver solver, double tol,
                          DeviceKind device) {
  std::vector<double> seconds(3);
  for (double& one : seconds) {
    one = time_cut(PreparedGraph(graph, device), problem, solver, tol).seconds;
  }
  return median(seconds);
}

}  // namespace

std::vector<Row> save_problems(const Workload& workload, const Config& config) {
  std::filesystem::create_directories(config.folder);
  const auto graph_path = config.folder / (workload.name + ".npz");
  save_graph(graph_path, workload.graph, NodeNames(workload.graph.nodes()));
  const PreparedGraph graph(workload.graph, DeviceKind::kCpu);

  std::vector<Row> rows;
  for (const Setting setting : workload.settings) {
    for (int draw = 0; draw < config.draws; ++draw) {
      const CutProblem problem = workload.draw(setting, draw);
      const auto path =
          config.folder / fmt::format("{}-{}-{}.npy", workload.name, setting.share, draw);
      OutputFile costs(path);
      write_npy(costs, problem.costs, 1);
      costs.commit();
      const CutResult exact = time_cut(graph, problem, Solver::kAuto, 0).result;
      verify_cut(graph, problem, Solver::kAuto, 0, exact);
      const auto seconds = [&](Solver solver, double tol) {
        return median_cut_seconds(workload.graph, problem, solver, tol, config.device);
      };
      rows.push_back({{"workload", workload.name},
                      {"edges", static_cast<double>(workload.graph.edges())},
                      {"labelled", setting.share},
                      {"mu", setting.mu},
                      {"graph", graph_path.string()},
                      {"costs", path.string()},
                      {"optimum", exact.objective},
                      {"auto exact", seconds(Solver::kAuto, 0)},
                      {"pdlp 1e-4", seconds(Solver::kPdlp, 1e-4)}});
    }
  }
  return rows;
}

}  // namespace tgc::bench
