// The benchmarks. Each gives rows of named figures, and throws when an answer is wrong.
#pragma once

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "bench/workloads.hpp"

namespace tgc::bench {

using Row = std::vector<std::pair<std::string, std::variant<double, std::string>>>;

struct Config {
  DeviceKind device = DeviceKind::kCpu;
  int draws = 5;
  std::optional<int> peer_limit;  ///< Seconds; 0 leaves the peer out.
  bool verify = true;
  bool exact = false;  ///< Whether scaling times an exact cut on a GPU, as it always does on a CPU.
  std::filesystem::path folder = "problems";
  std::vector<int> lanes{1};
  int width = 0;  ///< Of a batch; 0 lets it choose.
  std::vector<std::string> methods{"poisson", "auto", "auto+sizes"};
  std::optional<int> classes;  ///< Of planted blocks: by default 50 for cuts, and 20 for labelling.
  Node per_class = 20;         ///< Labels.
};

/// Time from the graph in memory to a certified cut, for each solver and the peer: medians over
/// draws of labels.
std::vector<Row> measure_cuts(const Workload& workload, const Config& config);

/// The time of one iteration, against the device's copy bandwidth.
std::vector<Row> measure_iterations(const Workload& workload, const Config& config);

/// The same for each main kernel, with the bytes that it moves.
std::vector<Row> measure_kernels(const Workload& workload, const Config& config);

/// The times and memory of one cut. The peak memory is the process's, so run one size in each.
std::vector<Row> measure_scaling(const Workload& workload, const Config& config);

/// Saves the problems of `measure_cuts` for peers in other languages. A row gives one's files,
/// its certified optimum, and tgc's seconds on it.
std::vector<Row> save_problems(const Workload& workload, const Config& config);

/// 64 first-order cuts one after another and as a batch, and a sweep over mu cold and warm.
std::vector<Row> measure_batch(const Workload& workload, const Config& config);

/// Time, gap and memory of the multi-class cut on planted blocks, without and with class sizes.
std::vector<Row> measure_multiclass(Node nodes, const Config& config);

/// The default labelling of "label-blocks", "label-moons" or "label-path", from the graph in memory
/// to the labels. The peak memory is the process's, so run one size in each.
Row measure_labelling(const std::string& name, Node nodes, const Config& config);

/// Each method's mean accuracy over the folder's draws of labels, on the unlabelled nodes of the
/// largest component, and how well its confidence ranks its errors. "+sizes" gives it the true
/// shares, and "auto-STAGE" takes one stage out of the default method.
Row measure_accuracy(const std::filesystem::path& folder, const Config& config);

/// The most that this process has held, with the graph and its generator. getrusage would count
/// the program that started it too.
inline double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

/// Writes `{"rows": [...]}`, after the entries of `about`, unless the path is empty.
void save_rows(const std::string& path, const std::vector<Row>& rows, const Row& about = {});

/// The `main` of a benchmark's program. An exception becomes a message and the exit code 1.
int run_program(int (*program)(int, char**), int argc, char** argv);

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace tgc::bench
