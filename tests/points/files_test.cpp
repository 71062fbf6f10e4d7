#include "src/io/bytes/npy.hpp"
#include "tests/io/io_fixture.hpp"
#include "tgc/points.hpp"

namespace tgc::test {
namespace {

class PointFile : public IoFixture {
 protected:
  /// As "a 1 2|b 3 4".
  std::string spelled(std::string_view bytes) {
    const NamedPoints read = read_points(dir.write("p", bytes));
    std::vector<std::string> rows;
    std::vector<double> row(read.points.dimensions());
    for (Node point = 0; point < read.points.size(); ++point) {
      read.points.read(point, row);
      rows.push_back(fmt::format("{} {}", read.names[point], fmt::join(row, " ")));
    }
    return fmt::format("{}", fmt::join(rows, "|"));
  }
};

TEST_F(PointFile, VariantsGiveTheCleanResult) {
  for (const char* text : {
           "1.5,2\n3,-4\n",
           "x,y\n1.5,2\n3,-4",
           "\xEF\xBB\xBFx,y\r\n1.5,2\r\n\r\n3,-4\r\n",
           "Embeddings\nx;y\r1,5;2\r3;-4\r",
           "# made by hand\n1.5\t2\n3\t-4\n",
           "1.5e+00 2.0e+00\n3.0e+00 -4.0e+00\n",
           ",0,1\n0,1.5,2\n1,3,-4\n",
           "x,y,label\n1.5,2,7\n3,-4,8\n",
           "x,note,y\n1.5,\"a, b\",2\n3,c,-4\n",
           "y1,id,y2\n3,1,-4\n1.5,0,2\n",
       }) {
    EXPECT_EQ(spelled(text), "0 1.5 2|1 3 -4") << text;
  }
  EXPECT_EQ(spelled("cat 1 2\nant 3 4\n"), "ant 3 4|cat 1 2");
}

TEST_F(PointFile, NpyMayHaveAnyOrderAndMoreAxes) {
  const auto npy = [](const char* type, const std::vector<std::int64_t>& shape) {
    return io::npy_preamble(type, shape);
  };
  EXPECT_EQ(spelled(npy("u1", {2, 1, 2}) + "\x01\x02\x03\xFF"), "0 1 2|1 3 255");
  EXPECT_EQ(spelled(npy("i1", {2}) + "\x01\xFF"), "0 1|1 -1");
  EXPECT_EQ(spelled(npy("f2", {1, 1}) + "\x80\x3E"), "0 1.625");
  std::string by_columns = npy("i1", {2, 2, 2}) + "\x01\x02\x03\x04\x05\x06\x07\x08";
  by_columns.replace(by_columns.find("False"), 5, "True ");
  EXPECT_EQ(spelled(by_columns), "0 1 5 3 7|1 2 6 4 8");
  std::string swapped = npy("i2", {1, 1}) + "\x01\x02";
  swapped.replace(swapped.find('<'), 1, ">");
  EXPECT_EQ(spelled(swapped), "0 258");
  EXPECT_THAT([&] { spelled(npy("f8", {1'000'000'000, 64})); }, refuses_with("cut off"));
  EXPECT_THAT([&] { spelled(npy("f2", {2, 1}) + "\x80\x3E\x01\x7E"); }, refuses_with("row 1"));
}

TEST_F(PointFile, FaultsNameTheLineAndCause) {
  for (const auto& test : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "empty"},
           {"x,y\n", "empty"},
           {"1,2\n3,nan\n5,6\n", "p:2:"},
           {"1,2\n3\n5,6\n", "p:2:"},
           {"1,2\n3,4,5\n5,6\n", "p:2:"},
           {"id,x\na,1\na,2\n", "p:3: the id \"a\" is on line 2 too"},
           {"source,target\n1,2\n", "edge list"},
       }) {
    EXPECT_THAT([&] { spelled(test.first); }, refuses_with(test.second)) << test.first;
  }
}

TEST_F(PointFile, ListsOfNeighboursMustMatchTheirDistances) {
  const auto lists = dir.write("n", "1,2\n2,-1\n1,0\n");
  const NamedNeighbours read = read_neighbours(lists, dir.write("d", "1,2\n0.5,0\n0.5,2\n"));
  EXPECT_THAT(read.lists.nodes, testing::ElementsAre(1, 2, 2, kNoNeighbour, 1, 0));
  EXPECT_THAT(read.lists.distances, testing::ElementsAre(1, 2, 0.5, 0, 0.5, 2));
  EXPECT_THAT([&] { read_neighbours(lists, dir.write("d", "1,2\n")); }, refuses_with("1 rows"));
  EXPECT_THAT([&] { read_neighbours(dir.write("n", "2\n1\n")); }, refuses_with("neighbour 2"));
}

}  // namespace
}  // namespace tgc::test
