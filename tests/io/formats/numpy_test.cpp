// NumPy's .npy and SciPy's .npz.
#include <cmath>

#include "src/io/formats/sparse_matrix.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

using io::NpyArray;
using testing::ElementsAre;
using Npz = IoFixture;

NpyArray array_of(const char* type, std::vector<std::int64_t> shape, const std::string& data) {
  return {io::FileBytes::of(io::npy_preamble(type, shape) + data), "a"};
}

TEST(Npy, ReadsEitherByteOrderAndEitherLayout) {
  const NpyArray array(io::FileBytes::of(bytes_of_sample("big-endian-fortran-f2.npy")), "a");
  EXPECT_THAT(array.shape(), ElementsAre(2, 3));
  EXPECT_THAT(array.values<double>(), ElementsAre(1, -2.5, 0x1p-24, 65504, 0, INFINITY));
  EXPECT_THAT([&] { (void)array.values<Node>(); }, refuses_with("not an integer"));
  EXPECT_THAT(array_of("i1", {2}, "\xFF\x02").values<Node>(), ElementsAre(-1, 2));
  EXPECT_THAT([] { (void)array_of("u4", {1}, "\xFF\xFF\xFF\xFF").values<Node>(); },
              refuses_with("is 4294967295, not an integer of 32 bits"));
}

TEST(Npy, ReadsTheHeadersOfOtherWriters) {
  const auto with_header = [](const std::string& header) {
    const std::string start =
        std::string(io::kNpyMagic) + std::string{1, 0, static_cast<char>(header.size()), 0};
    return NpyArray(io::FileBytes::of(start + header + "\1\2"), "a").values<Node>();
  };
  for (const char* header : {
           "{'descr':'|u1','fortran_order':False,'shape':(2,)}",
           "{'descr': '|b1', 'fortran_order': True, 'shape': (1L, 2L), }\n",
           R"({ "shape" : ( 2 , 1 ), "fortran_order" : False, "descr" : ">i1" })",
       }) {
    EXPECT_THAT(with_header(header), ElementsAre(1, 2)) << header;
  }
  for (const char* header : {
           "{'descr': '|u1', 'shape': (2,)}",
           "{'descr': '|u1', 'fortran_order': 0, 'shape': (2,)}",
           "{'descr': '|u1', 'fortran_order': False, 'shape': (-2,)}",
           "{'descr': '|u1', 'fortran_order': False, 'shape': (2,",
       }) {
    EXPECT_THAT([&] { with_header(header); }, refuses_with("corrupt")) << header;
  }
  EXPECT_THAT([&] { with_header("{'descr': [('shape', '|u1')], 'fortran_order': False}"); },
              refuses_with("records"));
}

TEST(Npy, RefusesWhatItsHeaderDoesNotDescribe) {
  EXPECT_THAT([] { array_of("u1", {3}, "ab"); }, refuses_with("cut off"));
  EXPECT_THAT([] { array_of("u1", {1LL << 32, 1LL << 32}, ""); }, refuses_with("cut off"));
  EXPECT_THAT([] { array_of("u1", {1}, "ab"); }, refuses_with("1 bytes follow"));
  EXPECT_THAT([] { array_of("c8", {0}, ""); }, refuses_with("the type \"<c8\""));
  EXPECT_THAT([] { array_of("O", {0}, ""); }, refuses_with("pickled"));
}

TEST_F(Npz, ReadsWhatScipySaves) {
  for (const char* name : {"csr32.npz", "csc64.npz", "coo.npz"}) {
    const NamedGraph read = graph_of(bytes_of_sample(name));
    EXPECT_EQ(spelled_edges(read), "0|1|2 1|2|3") << name;
    EXPECT_EQ(read.names.size(), 4);
    EXPECT_THAT(read.counts, testing::FieldsAre(3, 1, 0, 0));
  }
  EXPECT_THAT([] { read_graph(sample("dia.npz")); }, refuses_with(".tocsr()"));
  EXPECT_THAT([] { read_graph(sample("dense.npz")); }, refuses_with("save_npz"));
  EXPECT_THAT([] { read_graph(sample("negative.npz")); },
              refuses_with("row 0, column 1: the weight -2 is negative"));
}

TEST_F(Npz, ADamagedArchiveIsRefusedOrUnharmed) {
  const std::string whole = bytes_of_sample("csc64.npz");
  for (std::size_t at = 0; at < whole.size(); at += 7) {
    EXPECT_THROW(graph_of(whole.substr(0, at), as_format("npz")), InputError) << at;
    std::string changed = whole;
    changed[at] ^= 1;
    try {
      EXPECT_EQ(spelled_edges(graph_of(changed, as_format("npz"))), "0|1|2 1|2|3") << at;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("/g: "));
    }
  }
}

TEST_F(Npz, ArraysMustAgree) {
  const auto read = [](const std::string& shape, const std::string& starts,
                       const std::string& columns) {
    const auto arrays = [&](const std::string& name) {
      if (name == "format") return array_of("S3", {}, "csr");
      const std::string data = name == "shape"     ? shape
                               : name == "indptr"  ? starts
                               : name == "indices" ? columns
                                                   : "\1";
      return array_of("i1", {std::ssize(data)}, data);
    };
    Reading reading;
    return io::read_sparse_matrix(arrays, "m", {}, reading);
  };
  EXPECT_EQ(spelled_edges(read({2, 2}, {0, 1, 1}, {1})), "0|1|1");
  EXPECT_THAT([&] { read({2, 3}, {0, 1, 1}, {1}); }, refuses_with("must be square"));
  EXPECT_THAT([&] { read({2, 2}, {0, 9, 1}, {1}); }, refuses_with("indptr does not rise"));
  EXPECT_THAT([&] { read({3, 3}, {0, 1, 1}, {1}); }, refuses_with("a list of 4 items"));
  EXPECT_THAT([&] { read({2, 2}, {0, 1, 1}, {2}); }, refuses_with("column 2 lies outside"));
}

}  // namespace
}  // namespace tgc::test
