// The graphs and labels that the benchmarks run on.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tgc/cut.hpp"
#include "tgc/io.hpp"

namespace tgc::bench {

struct Setting {
  double share;  ///< Of the known labels that are given.
  double mu;
};

struct Workload {
  std::string name;
  Graph graph;
  Labels truth;  ///< Two classes: 0 is negative.
  std::vector<Setting> settings;
  std::vector<double> costs{};  ///< If there are any, they take the place of drawn labels.
  double load_seconds = 0;

  [[nodiscard]] CutProblem draw(Setting setting, std::uint64_t seed) const;
};

/// "moons" and "blocks" are generated with `nodes` nodes, and "weak" with two fifths as many. The
/// rest are read from the first of `folders` that holds them.
Workload load_workload(const std::string& name, Node nodes,
                       const std::vector<std::filesystem::path>& folders);

/// The nodes that give a generated workload about so many edges.
Node nodes_for_edges(const std::string& name, double edges);

/// The generated workloads, and those that `folders` hold.
std::vector<std::string> available_workloads(const std::vector<std::filesystem::path>& folders);

/// The subfolders that hold a draws.csv, by name.
std::vector<std::filesystem::path> folders_with_draws(
    const std::vector<std::filesystem::path>& folders);

}  // namespace tgc::bench
