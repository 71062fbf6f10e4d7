#include <algorithm>
#include <map>
#include <numeric>

#include "bench/measure.hpp"
#include "src/io/table/table.hpp"
#include "src/label/request.hpp"
#include "tgc/error.hpp"

namespace tgc::bench {
namespace {

/// The labelled nodes of each draw, by labels a class and number of the draw.
using Draws = std::map<std::pair<int, int>, std::vector<Node>>;

Draws read_draws(const std::filesystem::path& path, const NodeNames& names) {
  static constexpr std::array<std::string_view, 3> kNames{"perclass", "draw", "node"};
  const std::span<const std::string_view> all = kNames;
  const std::array<io::Column, 3> schema{
      {{all.subspan(0, 1)}, {all.subspan(1, 1)}, {all.subspan(2, 1)}}};
  Draws draws;
  io::Table(path, schema).for_each_row([&](const io::RowCursor& row) {
    draws[{static_cast<int>(row.number(0)), static_cast<int>(row.number(1))}].push_back(
        row.node(2, names));
  });
  return draws;
}

/// The default parameters, less the stage that follows a "-" in `method`.
AutoParameters parameters_of(const std::string& method) {
  AutoParameters parameters;
  const std::size_t dash = method.find('-');
  const std::string stage = dash == std::string::npos ? "" : method.substr(dash + 1);
  if (stage == "folds") {
    parameters.folds = 1;
  } else if (stage == "near") {
    parameters.near_rate = 0;
  } else if (stage == "disagreement") {
    parameters.disagreement_ridge = 0;
  } else if (stage == "calibration") {
    parameters.calibration_steps = 0;
  } else if (stage == "mbo") {
    parameters.free.rounds = parameters.mixing.rounds = parameters.tight.rounds = 0;
  } else if (stage == "loose") {
    parameters.loose_cut.ceiling = 0;
  } else if (stage == "cut") {
    parameters.cuts = 0;
  } else if (!stage.empty()) {
    throw UsageError("the default method has no stage '" + stage + "'");
  }
  return parameters;
}

struct Tally {
  double accuracy = 0;
  double ranking = 0;  ///< The chance that a right node is more confident than a wrong one.
};

Tally judge(const LabelResult& result, std::span<const std::int32_t> truth) {
  std::vector<std::pair<float, bool>> nodes;
  for (std::size_t node = 0; node < truth.size(); ++node) {
    if (truth[node] == kUnlabelled || result.node_status[node] == NodeStatus::kGiven) continue;
    nodes.emplace_back(result.confidence[node], result.labels[node] != truth[node]);
  }
  std::sort(nodes.begin(),
            nodes.end());  // At equal confidence the right ones come first, and lose.
  double wrong = 0;
  double ordered = 0;
  for (const auto& node : nodes) (node.second ? wrong += 1 : ordered += wrong);
  const double right = static_cast<double>(nodes.size()) - wrong;
  return {100 * right / (right + wrong), right * wrong > 0 ? ordered / (right * wrong) : 1};
}

}  // namespace

Row measure_accuracy(const std::filesystem::path& folder, const Config& config) {
  const NamedGraph input = read_graph(folder / "edges.csv", {.nodes = folder / "truth.csv"});
  Labels truth = read_labels(folder / "truth.csv", input.names);
  const Components components = connected_components(input.graph);
  const auto largest = std::ranges::max_element(components.sizes) - components.sizes.begin();
  std::vector<double> counts(truth.classes.size());
  for (Node node = 0; node < input.graph.nodes(); ++node) {
    if (components.of_node[node] != largest) truth.of_node[node] = kUnlabelled;
    if (truth.of_node[node] != kUnlabelled) ++counts[truth.of_node[node]];
  }
  ClassSizes shares;
  for (std::int32_t label = 0; label < std::ssize(counts); ++label) {
    const double share = counts[label] / std::accumulate(counts.begin(), counts.end(), 0.0);
    shares.listed.push_back({label, share, share});
  }

  const PreparedGraph prepared(input.graph, config.device);
  const Draws draws = read_draws(folder / "draws.csv", input.names);
  Row row{{"graph", folder.filename().string()}};
  for (const std::string& name : config.methods) {
    const bool sized = name.ends_with("+sizes");
    const std::string method = name.substr(0, name.find('+'));
    const LabelOptions options{method.substr(0, method.find('-'))};
    Tally sum;
    double runs = 0;
    for (const auto& [key, nodes] : draws) {
      if (key.second >= config.draws) continue;
      LabelProblem problem{std::vector(truth.of_node.size(), kUnlabelled),
                           static_cast<std::int32_t>(counts.size()), sized ? shares : ClassSizes()};
      for (const Node node : nodes) problem.labels[node] = truth.of_node[node];
      const Tally one =
          judge(label(prepared, problem, options, parameters_of(method)), truth.of_node);
      sum = {sum.accuracy + one.accuracy, sum.ranking + one.ranking};
      ++runs;
    }
    row.emplace_back(name, sum.accuracy / runs);
    row.emplace_back(name + " AUC", sum.ranking / runs);
  }
  return row;
}

}  // namespace tgc::bench
