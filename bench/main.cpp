// tgc-bench: prints each benchmark as a Markdown table, and can save the figures as JSON.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <map>

#include "bench/measure.hpp"
#include "src/base/run/stopwatch.hpp"

namespace tgc::bench {
namespace {

void print_row(const Row& row, bool with_header) {
  std::string names = "|";
  std::string rule = "|";
  std::string cells = "|";
  for (const auto& [name, value] : row) {
    names += fmt::format(" {} |", name);
    rule += "---|";
    const double* number = std::get_if<double>(&value);
    cells += number != nullptr ? fmt::format(" {:.4g} |", *number)
                               : fmt::format(" {} |", std::get<std::string>(value));
  }
  if (with_header) fmt::print("{}\n{}\n", names, rule);
  fmt::print("{}\n", cells);
  std::fflush(stdout);
}

int run_benchmarks(int argc, char** argv) {
  std::string benchmark = "cuts";
  std::string device = "cpu";
  std::string output;
  std::vector<std::string> names;
  std::vector<std::filesystem::path> folders;
  Node nodes = 500'000;
  double edges = 0;
  int thread_count = 0;
  Config config;
  CLI::App app("Benchmarks tgc beside its peers, and checks every answer");
  app.add_option("benchmark", benchmark)
      ->check(CLI::IsMember({"cuts", "iterations", "kernels", "scaling", "problems", "batch",
                             "multiclass", "label", "accuracy"}));
  app.add_option(
         "--workloads", names,
         "usps, fashion, dblp, moons, blocks, weak; or label-blocks, label-moons, label-path")
      ->delimiter(',');
  app.add_option("--data", folders, "Folders that hold usps/, fashion/ or com-dblp/");
  CLI::Option* by_nodes = app.add_option("--nodes", nodes, "The size of the generated graphs");
  app.add_option("--edges", edges, "Their size in edges, roughly")
      ->check(CLI::PositiveNumber)
      ->excludes(by_nodes);
  app.add_option("--device", device)->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--threads", thread_count);
  app.add_option("--draws", config.draws, "Draws of labels")->check(CLI::PositiveNumber);
  app.add_option("--lanes", config.lanes, "Batch widths")
      ->delimiter(',')
      ->check(CLI::PositiveNumber);
  app.add_option("--width", config.width, "For batch; 0 chooses")->check(CLI::NonNegativeNumber);
  app.add_option("--peer-limit", config.peer_limit, "Seconds for each run of the peer; 0 skips it")
      ->check(CLI::NonNegativeNumber);
  app.add_flag("!--no-verify", config.verify, "Do not solve again for the verifier");
  app.add_flag("--exact", config.exact, "For scaling on a GPU: time an exact cut too");
  app.add_option("--folder", config.folder, "Where problems are saved");
  app.add_option("--classes", config.classes, "For multiclass and label")
      ->check(CLI::PositiveNumber);
  app.add_option("--per-class", config.per_class, "Labels, for label")->check(CLI::PositiveNumber);
  app.add_option("--methods", config.methods, "For accuracy")->delimiter(',');
  app.add_option("-o,--output", output, "A JSON file for the figures");
  CLI11_PARSE(app, argc, argv);

  set_threads(thread_count);
  config.device = device == "cuda" ? DeviceKind::kCuda : DeviceKind::kCpu;
  // Held throughout, so that no timing includes starting the GPU's driver.
  const PreparedGraph opened(Graph(), config.device);
  std::vector<Row> figures;
  const auto record = [&](const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      print_row(row, figures.empty());
      figures.push_back(row);
    }
  };
  const auto nodes_of = [&](const std::string& name) {
    return edges > 0 ? nodes_for_edges(name, edges) : nodes;
  };
  if (benchmark == "multiclass") {
    record(measure_multiclass(nodes_of("blocks"), config));
  } else if (benchmark == "label") {
    if (names.empty()) names = {"label-blocks", "label-moons"};
    for (const std::string& name : names) record({measure_labelling(name, nodes_of(name), config)});
  } else if (benchmark == "accuracy") {
    for (const auto& folder : folders_with_draws(folders))
      record({measure_accuracy(folder, config)});
  } else {
    const std::map<std::string, decltype(&measure_cuts)> on_workloads{
        {"cuts", measure_cuts},       {"iterations", measure_iterations},
        {"kernels", measure_kernels}, {"scaling", measure_scaling},
        {"problems", save_problems},  {"batch", measure_batch}};
    for (const std::string& name : names.empty() ? available_workloads(folders) : names) {
      const Stopwatch clock;
      Workload workload = load_workload(name, nodes_of(name), folders);
      workload.load_seconds = clock.seconds();
      record(on_workloads.at(benchmark)(workload, config));
    }
  }
  save_rows(output, figures,
            {{"benchmark", benchmark},
             {"device", opened.device().name},
             {"threads", static_cast<double>(threads())}});
  return 0;
}

}  // namespace
}  // namespace tgc::bench

int main(int argc, char** argv) {
  return tgc::bench::run_program(tgc::bench::run_benchmarks, argc, argv);
}
