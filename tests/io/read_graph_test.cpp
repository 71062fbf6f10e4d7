// Node numbering, and files that span many chunks.
#include <omp.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "src/io/table/table.hpp"
#include "tests/io/io_fixture.hpp"

namespace tgc::test {
namespace {

using testing::ElementsAre;

class ReadGraph : public IoFixture {
 protected:
  void TearDown() override { omp_set_num_threads(threads_before_); }

  std::string gzipped(std::string_view text) {
    OutputFile file(dir / "packed.gz");
    file.write(text);
    file.commit();
    return dir.read("packed.gz");
  }

 private:
  int threads_before_ = omp_get_max_threads();
};

std::string path_rows(int count, std::string_view line_end = "\n") {
  std::string text;
  for (int k = 0; k < count; ++k) text += fmt::format("{},{}{}", k, k + 1, line_end);
  return text;
}

TEST_F(ReadGraph, NumbersIntegersByValueAndOtherIdsAsText) {
  const std::vector<std::vector<std::string>> orders{
      {"1", "2", "3"},
      {"2", "10", "700"},
      {"9", "400000000", "2147483647"},
      {"-12", "-3", "0", "5", "2147483648", "9007199254740993", "123456789012345678901234"},
      {"-0", "010", "10", "2", "a"}};
  for (const auto& order : orders) {
    std::string text;
    for (const auto& id : order) text.insert(0, fmt::format("{},{}\n", id, order[1]));
    const NodeNames names = graph_of(text).names;
    EXPECT_EQ(all_names(names), order);
    for (Node node = 0; node < names.size(); ++node) EXPECT_EQ(names.find(order[node]), node);
    for (const char* absent : {"", "4", "02", "-1", "x", "99999999999"}) {
      EXPECT_EQ(names.find(absent), std::nullopt) << absent;
    }
  }
}

TEST_F(ReadGraph, CountsWhatItDropsAndKeepsThoseNodes) {
  ReadOptions options;
  options.merge = Merge::kSum;
  const NamedGraph read = graph_of("a,b,1\nb,a,2\nc,c,1\nd,e,0\n", options);
  EXPECT_EQ(spelled_edges(read), "a|b|3");
  EXPECT_EQ(read.names.size(), 5);
  EXPECT_THAT(read.counts, testing::FieldsAre(4, 1, 1, 1));
}

TEST_F(ReadGraph, AddsTheNodesOfANodeList) {
  ReadOptions options;
  options.nodes = dir.write("nodes", "Id\nAnn Lee\nBo Li\nb\n");
  EXPECT_THAT(all_names(graph_of("a,b\n", options).names),
              ElementsAre("Ann Lee", "Bo Li", "a", "b"));
  options.nodes = dir.write("nodes", "7 cat\n5 dog\n");
  EXPECT_THAT(all_names(graph_of("", options).names), ElementsAre("5", "7"));
}

TEST_F(ReadGraph, LargeFilesMatchASetForAnyThreadCount) {
  for (const unsigned kinds : {1U, 3U}) {
    std::mt19937 random(kinds);
    const auto draw = [&] {
      const auto id = random() % 3000 * 3;
      const auto kind = random() % kinds;
      return kind == 0 ? std::to_string(id) : fmt::format("n{}{}", kind == 1 ? "" : "\n,", id);
    };
    const auto field = [](const std::string& id) { return id[0] == 'n' ? '"' + id + '"' : id; };
    std::set<std::pair<std::string, std::string>> expected;
    std::string text;
    while (text.size() < 3 * io::kChunkBytes) {
      const std::string source = draw();
      const std::string target = draw();
      text += fmt::format("{},{},0.2500000000000000\r\n", field(source), field(target));
      if (source != target) expected.insert(std::minmax(source, target));
    }
    omp_set_num_threads(1);
    const NamedGraph read = graph_of(text);
    std::set<std::pair<std::string, std::string>> found;
    read.graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
      found.insert(std::minmax(read.names[low], read.names[high]));
    });
    EXPECT_TRUE(found == expected);
    omp_set_num_threads(3);
    EXPECT_TRUE(spelled_edges(graph_of(text)) == spelled_edges(read));
  }
}

TEST_F(ReadGraph, ReportsTheEarliestBadLineForAnyThreadCount) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    std::string text = path_rows(120'000, line_end);
    while (text.size() < 6 * io::kChunkBytes) text += "bad" + line_end;
    for (const int threads : {1, 4}) {
      omp_set_num_threads(threads);
      EXPECT_THAT([&] { graph_of(text); }, refuses_with("g:120001: the target is missing"));
    }
  }
}

TEST(WholeRecords, NeverEndInsideQuotesOrACrlf) {
  EXPECT_EQ(io::whole_records("a,b\r\nc,d\r", ','), 5);
  EXPECT_EQ(io::whole_records("a,b\n\"c\nd", ','), 4);
  EXPECT_EQ(io::whole_records("a,5\"\n#x,\"\nd", ','), 10);
}

TEST_F(ReadGraph, RefusesAnEndlessRow) {
  const std::string text = "a,b\nb,c\nc,\"" + std::string(io::kMaxRecordBytes + (2 << 20), 'x');
  EXPECT_THAT([&] { graph_of(text); }, refuses_with("g:3: the row is longer than 16 MiB"));
}

TEST_F(ReadGraph, ReadsGzipAndRefusesADamagedOne) {
  std::string packed = gzipped(path_rows(1000));
  EXPECT_EQ(graph_of(packed).graph.edges(), 1000);
  EXPECT_EQ(graph_of(packed + gzipped("1000,1001\n")).graph.edges(), 1001);
  for (const std::size_t length : {std::size_t{5}, packed.size() / 2, packed.size() - 1}) {
    EXPECT_THAT([&] { graph_of(packed.substr(0, length)); }, refuses_with("cut off"));
  }
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT([&] { graph_of(packed); }, refuses_with("corrupt"));
}

TEST_F(ReadGraph, ReadsAPipe) {
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), S_IRWXU), 0);
  const std::jthread writer([&] { dir.write("pipe", path_rows(20'000)); });
  EXPECT_EQ(read_graph(dir / "pipe").graph.edges(), 20'000);
}

TEST_F(ReadGraph, NamesAFileThatItCannotRead) {
  EXPECT_THAT([&] { read_graph(dir / "absent"); }, refuses_with("absent: cannot open"));
  EXPECT_THAT([&] { read_graph(dir.path()); }, refuses_with("the folder holds no part"));
}

TEST_F(ReadGraph, ArbitraryTextIsReadOrRefusedWithItsLine) {
  const std::vector<std::string> pieces{"1", "23",     "a",      ",",   ",",  ";",
                                        " ", "\t",     "\n",     "\n",  "\r", "\"",
                                        "#", "source", "target", "0.5", "-",  "'"};
  int accepted = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (auto k = random() % 14; k > 0; --k) text += pieces[random() % pieces.size()];
    try {
      EXPECT_GT(graph_of(text).names.size(), 0) << text;
      ++accepted;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("g:[1-9][0-9]*: ")) << text;
    }
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace tgc::test
