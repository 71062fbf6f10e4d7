// The .tgc file.
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "src/base/graph/locality.hpp"
#include "src/base/graph/stored_rows.hpp"
#include "src/io/formats/tgc_header.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

using TgcFile = IoFixture;

TEST_F(TgcFile, Version1OpensForEver) {
  for (const auto& [name, names] : TextAndResult{
           {"v1-range.tgc", "1|2|3|4"},
           {"v1-integers.tgc", "2|10|700|2147483647"},
           {"v1-long-integers.tgc", "-5|9|10|9007199254740993"},
           {"v1-texts.tgc", "=x|Lee, A|Zo\xC3\xAB|a\nb"},
       }) {
    const NamedGraph read = read_graph(sample(name));
    EXPECT_EQ(fmt::to_string(fmt::join(all_names(read.names), "|")), names);
    for (Node node = 0; node < 4; ++node) EXPECT_EQ(read.names.find(read.names[node]), node);
    const bool full = name == "v1-texts.tgc";
    EXPECT_TRUE(same_rows(read.graph,
                          Graph::from_edges(4, {{0, 1}, {1, 2}, {full ? 2 : 1., full ? .5 : 1}})));
    EXPECT_EQ(locality_order(read.graph), (full ? std::vector{2, 1, 0, 3} : std::vector<Node>()));
    save_graph(dir / "again.tgc", read.graph, read.names);
    EXPECT_EQ(dir.read("again.tgc"), bytes_of_sample(name));
  }
}

TEST_F(TgcFile, EveryCutAndEveryChangedBitIsRefused) {
  const std::string whole = bytes_of_sample("v1-texts.tgc");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    EXPECT_THAT([&] { graph_of(whole.substr(0, at), as_format("tgc")); },
                refuses_with(at == 0 ? "empty" : "cut off"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string changed = whole;
      changed[at] ^= 1 << bit;
      EXPECT_THAT([&] { graph_of(changed, as_format("tgc")); }, refuses_with("corrupt")) << at;
    }
  }
  EXPECT_THAT([&] { graph_of(whole + '\0'); }, refuses_with("longer than its header says"));
}

TEST_F(TgcFile, AHeaderIsNotBelieved) {
  const auto open_with = [&](auto field, std::int64_t value) {
    std::string bytes = bytes_of_sample("v1-range.tgc");
    io::TgcHeader header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    header.*field = value;
    header.header_crc = io::header_crc_of(header);
    std::memcpy(bytes.data(), &header, sizeof header);
    graph_of(bytes);
  };
  using Header = io::TgcHeader;
  EXPECT_THAT([&] { open_with(&Header::version, 3); }, refuses_with("has version 3"));
  EXPECT_THAT([&] { open_with(&Header::version, 2); }, refuses_with("lacks its sides"));
  EXPECT_THAT([&] { open_with(&Header::flags, 4); }, refuses_with("out of range"));
  EXPECT_THAT([&] { open_with(&Header::nodes, kMaxNodes); }, refuses_with("cut off"));
  EXPECT_THAT([&] { open_with(&Header::edges, kMaxEdges); }, refuses_with("cut off"));
  EXPECT_THAT([&] { open_with(&Header::edges, INT64_MAX); }, refuses_with("the limit is"));
  EXPECT_THAT([&] { open_with(&Header::first_name, INT32_MAX); }, refuses_with("names"));
}

TEST(AdoptedRows, MustBeAGraphWhateverTheirChecksums) {
  const auto adopt = [](const std::vector<Offset>& offsets, const std::vector<Node>& neighbours,
                        const std::vector<double>& weights = {},
                        const std::vector<Node>& order = {}) {
    return StoredRows{nullptr, offsets, neighbours, weights, order}.adopt().weights().size();
  };
  EXPECT_EQ(adopt({0, 1, 2}, {1, 0}, {1, 1}), 0);
  EXPECT_THAT([&] { adopt({0, 1, 2, 3}, {1, 2, 0}); }, refuses_with("an edge differs"));
  EXPECT_THAT([&] { adopt({0, 1, 2}, {0, 1}); }, refuses_with("a row has"));
  EXPECT_THAT([&] { adopt({0, 2, 4}, {1, 1, 0, 0}); }, refuses_with("a row has"));
  for (const double weight : {0., -1., double{NAN}, double{INFINITY}}) {
    EXPECT_THAT([&] { adopt({0, 1, 2}, {1, 0}, {weight, weight}); }, refuses_with("a row has"));
  }
  EXPECT_THAT([&] { adopt({0, 1, 2}, {1, 0}, {}, {1, 1}); }, refuses_with("each node once"));
}

TEST_F(TgcFile, KeepsTheSolversOrderAndOutlivesItsReplacement) {
  std::vector<Node> along(50'000);
  std::iota(along.begin(), along.end(), 0);
  std::shuffle(along.begin(), along.end(), std::mt19937(1));
  const Graph path = Graph::from_edges(
      50'000, {{along.begin(), along.end() - 1}, {along.begin() + 1, along.end()}, {}});
  save_graph(dir / "g.tgc", path, NodeNames(path.nodes()));
  const Graph mapped = read_graph(dir / "g.tgc").graph;
  save_graph(dir / "g.tgc", Graph::from_edges(1, {}), NodeNames(1));

  EXPECT_TRUE(same_rows(mapped, path));
  const auto stored = StoredRows::order_of(mapped).value_or(std::span<const Node>());
  EXPECT_EQ(stored.size(), along.size());
  EXPECT_TRUE(std::ranges::equal(stored, locality_order(path)));
}

}  // namespace
}  // namespace tgc::test
