#include "bench/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "tgc/error.hpp"
#include "tgc/generate.hpp"

namespace tgc::bench {
namespace {

struct StoredWorkload {
  std::string name;
  std::filesystem::path edges;  ///< truth.csv lies beside it.
  std::vector<std::string> positive;
  std::vector<Setting> settings;
};

std::vector<StoredWorkload> stored_workloads() {
  return {{"usps", "usps/edges.csv", {"0", "1", "2", "3", "4"}, {{0.05, 0.01}}},
          {"fashion", "fashion/edges.csv", {"0", "2", "3", "4", "6"}, {{0.01, 0.01}, {3e-4, 0.01}}},
          {"dblp", "com-dblp/edges.csv.gz", {"0", "2", "4", "6", "8"}, {{0.1, 0.01}}}};
}

std::optional<std::filesystem::path> find_edges(const StoredWorkload& stored,
                                                const std::vector<std::filesystem::path>& folders) {
  for (const auto& folder : folders) {
    if (std::filesystem::exists(folder / stored.edges)) return folder / stored.edges;
  }
  return std::nullopt;
}

/// The share of the other generated workloads' nodes that "weak" has.
constexpr double kWeakSize = 0.4;

/// Every node has a faint cost, whose sign changes along a curve between the moons. The flow must
/// then be gathered from most of the graph.
Workload weak_workload(Node nodes) {
  const Generated made = moons({.nodes = nodes});
  Workload workload{"weak", made.graph, made.truth, {{1, 1}}};
  for (Node node = 0; node < nodes; ++node) {
    const auto [x, y] = made.points[node];
    const double height = y - 0.25 - 0.5 * std::sin(std::numbers::pi * (x - 0.5));
    workload.costs.push_back(std::copysign(0.001 * made.graph.degree(node), height));
  }
  return workload;
}

}  // namespace

CutProblem Workload::draw(Setting setting, std::uint64_t seed) const {
  CutProblem problem{costs, setting.mu};
  if (!costs.empty()) return problem;
  for (const std::int32_t label : sample_labels_by_share(truth, setting.share, seed).of_node) {
    problem.costs.push_back(label == kUnlabelled ? 0 : 2 * label - 1);
  }
  return problem;
}

Workload load_workload(const std::string& name, Node nodes,
                       const std::vector<std::filesystem::path>& folders) {
  if (name == "moons") {
    const Generated made = moons({.nodes = nodes});
    return {name, made.graph, made.truth, {{0.01, 0.02}}};
  }
  if (name == "blocks") {
    const Generated made = blocks({.nodes = nodes});
    return {name, made.graph, made.truth, {{0.01, 0.001}, {0.2, 0.01}}};
  }
  if (name == "weak") return weak_workload(static_cast<Node>(kWeakSize * nodes));
  for (const StoredWorkload& stored : stored_workloads()) {
    const auto edges = find_edges(stored, folders);
    if (stored.name != name || !edges) continue;
    const NamedGraph named = read_graph(*edges);
    Labels truth = read_labels(edges->parent_path() / "truth.csv", named.names);
    for (std::int32_t& label : truth.of_node) {
      if (label == kUnlabelled) continue;
      label = static_cast<std::int32_t>(std::ranges::count(stored.positive, truth.classes[label]));
    }
    truth.classes = {"0", "1"};
    return {name, named.graph, truth, stored.settings};
  }
  throw UsageError("no workload '" + name + "' is generated or in a --data folder");
}

Node nodes_for_edges(const std::string& name, double edges) {
  // Most of a point's ten nearest have it among theirs too.
  constexpr double kMoonEdges = 5.69;
  const double each = name.ends_with("moons") ? kMoonEdges
                      : name == "weak"        ? kMoonEdges * kWeakSize
                                              : BlocksOptions().mean_degree / 2;
  return static_cast<Node>(std::min<double>(edges / each, kMaxNodes));
}

std::vector<std::string> available_workloads(const std::vector<std::filesystem::path>& folders) {
  std::vector<std::string> names;
  for (const StoredWorkload& stored : stored_workloads()) {
    if (find_edges(stored, folders)) names.push_back(stored.name);
  }
  names.insert(names.end(), {"moons", "blocks", "weak"});
  return names;
}

std::vector<std::filesystem::path> folders_with_draws(
    const std::vector<std::filesystem::path>& folders) {
  std::vector<std::filesystem::path> found;
  for (const auto& folder : folders) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (std::filesystem::exists(entry.path() / "draws.csv")) found.push_back(entry.path());
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace tgc::bench
