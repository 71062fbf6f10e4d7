// The guards of `export_graph`. The Python tests open its files.
#include "tgc/export.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <cmath>

#include "tests/support/instances.hpp"
#include "tests/support/temp_dir.hpp"
#include "tgc/error.hpp"

namespace tgc::test {
namespace {

TEST(Export, LeavesNoFileWhenStoppedOrRefused) {
  const TempDir folder;
  const Graph graph = random_graph(5000, 40'000, Weights::kUniform, 1);
  const NodeNames names(graph.nodes());
  const std::filesystem::path path = folder.path() / "graph.graphml";
  const std::atomic<bool> stop = true;
  EXPECT_EQ(export_graph(path, graph, names, {}, "auto", {.stop = &stop, .progress = {}}),
            Status::kInterrupted);

  const auto with = [&](NodeAttribute attribute) {
    return export_graph(path, graph, names, {&attribute, 1});
  };
  const std::vector<std::int32_t> zeros(graph.nodes());
  EXPECT_THROW(with({"short", std::vector<double>(3)}), UsageError);
  EXPECT_THROW(with({"", zeros}), UsageError);
  EXPECT_THROW(with({"far", std::vector<float>(graph.nodes(), INFINITY)}), InputError);
  EXPECT_THROW(with({"label", Labels{{}, zeros}}), InputError);
  EXPECT_THROW(with({"label", Labels{{"caf\xE9"}, zeros}}), InputError);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  EXPECT_EQ(with({"cluster", zeros}), Status::kDone);
  EXPECT_TRUE(std::filesystem::exists(path));
}

}  // namespace
}  // namespace tgc::test
