// The default method stays on its device, and gives the same answer on each.
#include "kernels/items/confidence.hpp"
#include "src/base/run/prepared_state.hpp"
#include "tests/label/labelling.hpp"
#include "tests/support/checking_device.hpp"
#include "tests/support/devices.hpp"
#include "tgc/generate.hpp"

namespace tgc::test {
namespace {

struct Sample {
  Graph graph;
  LabelProblem problem;
};

Sample sampled(const Generated& made, Node per_class, bool sized) {
  const auto classes = static_cast<std::int32_t>(made.truth.classes.size());
  Sample sample{made.graph, {sample_labels_per_class(made.truth, per_class).of_node, classes}};
  for (std::int32_t label = 0; sized && label < classes; ++label) {
    sample.problem.sizes.listed.push_back({label, 1.0 / classes, 1.0 / classes});
  }
  return sample;
}

/// Between them they take every stage: both ranges, sizes, shared lanes, coarse levels and the
/// loose cut.
Sample sample_of_kind(int kind) {
  if (kind == 0) return sampled(moons({.nodes = 200, .neighbours = 6}), 3, false);
  if (kind == 1)
    return sampled(blocks({.nodes = 200, .blocks = 3, .mean_degree = 24, .across = 0.1}), 2, true);
  if (kind == 2) return sampled(blocks({.nodes = 200, .blocks = 50, .mean_degree = 3}), 1, true);
  const Graph path =
      reweighted(path_graph(200), [](Node low, Node) { return low == 20 ? 1e-40 : 1; });
  return {path, problem_with(path, {{0, 0}, {199, 1}})};
}

using DefaultMethodOn = OnEveryDevice;
TGC_ON_EVERY_DEVICE(DefaultMethodOn);

TEST_P(DefaultMethodOn, GivesTheCpusBits) {
  for (int kind = 0; kind < 4; ++kind) {
    const auto [graph, problem] = sample_of_kind(kind);
    const LabelResult result = label(prepare(graph), problem);
    const LabelResult on_cpu = label(PreparedGraph(graph, DeviceKind::kCpu), problem);
    EXPECT_EQ(result.labels, on_cpu.labels) << kind;
    EXPECT_EQ(result.confidence, on_cpu.confidence) << kind;
    EXPECT_EQ(result.gap, on_cpu.gap) << kind;
  }
}

TEST(DefaultMethod, HasNoRaces) {
  for (const int kind : {1, 3}) {
    const auto [graph, problem] = sample_of_kind(kind);
    const auto state = std::make_shared<PreparedGraph::State>(
        graph, std::make_shared<CheckingDevice>(true), "a test");
    EXPECT_NO_THROW(label(PreparedGraph(state), problem)) << kind;
  }
}

TEST(DefaultMethod, MovesNoArrayOverTheNodesBetweenItsUploadAndItsResult) {
  for (const bool sized : {false, true}) {
    const auto [graph, problem] = sampled(moons({.nodes = 1200, .neighbours = 5}), 2, sized);
    const auto device = std::make_shared<CheckingDevice>();
    const PreparedGraph prepared(std::make_shared<PreparedGraph::State>(graph, device, "a test"));
    prepared.state().layout();
    const std::size_t before = device->counts().transfers.size();
    label(prepared, problem);
    std::vector<std::int64_t> large;
    for (const std::int64_t bytes : std::span(device->counts().transfers).subspan(before)) {
      // Tables by the bins of the leads have the same size on any graph.
      const bool by_bins =
          bytes % (Offset{8} * LogBins::kCount) == 0 || bytes == Offset{4} * (LogBins::kCount + 1);
      if (std::abs(bytes) >= graph.nodes() && !by_bins) large.push_back(bytes);
    }
    // The given labels go up. The labels and the confidence come down.
    const std::int64_t array = Offset{4} * prepared.state().layout().rows().count;
    EXPECT_THAT(large, testing::ElementsAre(array, -array, -array));
  }
}

TEST(DefaultMethod, DoesNotDependOnTheThreads) {
  const auto [graph, problem] = sampled(moons({.nodes = 30'000}), 2, true);
  set_threads(1);
  const LabelResult one = label(graph, problem);
  set_threads(2);
  const LabelResult two = label(graph, problem);
  set_threads(0);
  EXPECT_TRUE(one.labels == two.labels && one.confidence == two.confidence);
}

TEST(DefaultMethod, HoldsNoMoreForMoreClassesOnceTheyShareLanes) {
  std::vector<std::int64_t> peaks;
  for (const std::int32_t classes : {60, 240}) {
    const Generated made =
        blocks({.nodes = 6000, .blocks = classes, .mean_degree = 16, .across = 0.1});
    const PreparedGraph prepared(made.graph, DeviceKind::kCpu);
    const LabelResult result = label(prepared, sampled(made, 2, false).problem);
    Node wrong = 0;
    for (Node node = 0; node < 6000; ++node)
      wrong += result.labels[node] != made.truth.of_node[node] ? 1 : 0;
    EXPECT_LE(wrong, 60) << classes;
    peaks.push_back(prepared.state().device().peak_bytes());
  }
  EXPECT_LE(peaks[1], 1.1 * peaks[0]);
}

TEST(Label, ReturnsAtOnceWhenEveryNodeIsGiven) {
  const PreparedGraph prepared(path_graph(4), DeviceKind::kCpu);
  for (const std::string& method : label_methods()) {
    const LabelResult result = label(prepared, {{0, 1, 2, 1}, 3}, {method});
    EXPECT_THAT(result.labels, testing::ElementsAre(0, 1, 2, 1));
    EXPECT_THAT(result.class_counts, testing::ElementsAre(1, 2, 1));
    EXPECT_EQ(result.seconds.transferred_bytes, 0);
  }
}

}  // namespace
}  // namespace tgc::test
