#include <cmath>
#include <cstring>
#include <numbers>

#include "tests/cli/program.hpp"

namespace tgc::test {
namespace {

using SpectrumProgram = Program;

TEST_F(SpectrumProgram, WritesValuesVectorsAndTheirNodes) {
  write("path.csv", "left,middle\nmiddle,right\n");
  const Finished run =
      tgc("spectrum path.csv -k 2 --laplacian combinatorial --vectors v.npy --vector-nodes n.csv "
          "--report r.json");
  ASSERT_EQ(run.code, 0) << run.err;
  EXPECT_THAT(run.out, testing::StartsWith("index,eigenvalue,residual\n0,0,"));
  EXPECT_EQ(read("n.csv"), "node\nleft\nmiddle\nright\n");
  const nlohmann::json report = read_json("r.json");
  EXPECT_EQ(report.at("status"), "optimal");
  EXPECT_EQ(report.at("nullity"), 1);
  EXPECT_NEAR(report.at("eigenvalues").at(1), 1, 1e-14);

  const std::string file = read("v.npy");
  std::vector<double> vectors(6);
  ASSERT_EQ(file.size(), 128 + 6 * sizeof(double));
  EXPECT_EQ(file.substr(0, 10), std::string("\x93NUMPY\x01\0\x76\0", 10));
  EXPECT_THAT(file, testing::HasSubstr("'<f8', 'fortran_order': False, 'shape': (3, 2)"));
  std::memcpy(vectors.data(), &file[128], 6 * sizeof(double));
  const double flat = 1 / std::sqrt(3.0);
  const double end = 1 / std::sqrt(2.0);
  const std::vector<double> expected{flat, end, flat, 0, flat, -end};
  for (std::size_t at = 0; at < 6; ++at) EXPECT_NEAR(vectors[at], expected[at], 1e-14);
}

TEST_F(SpectrumProgram, SaysWhichSolverRan) {
  write_path(300);
  for (const std::string solver : {"lanczos", "lobpcg"}) {
    const Finished run =
        tgc("spectrum edges.csv -k 3 --laplacian combinatorial --report r.json --solver " + solver);
    ASSERT_EQ(run.code, 0) << run.err;
    EXPECT_THAT(run.err, testing::HasSubstr("(solver " + solver + ")"));
    const nlohmann::json report = read_json("r.json");
    EXPECT_EQ(report.at("solver"), solver);
    EXPECT_NEAR(report.at("eigenvalues").at(2), 2 - 2 * std::cos(2 * std::numbers::pi / 300), 1e-9);
  }
  EXPECT_TRUE(exits(2, "spectrum edges.csv -k 3 --solver arpack", "lobpcg"));
}

TEST_F(SpectrumProgram, WritesItsBestAtALimit) {
  write_path(500);
  EXPECT_TRUE(exits(5, "spectrum edges.csv -k 3 --max-iterations 1 -o s.csv", "not converged"));
  EXPECT_THAT(read("s.csv"), testing::HasSubstr("\n2,"));
}

TEST_F(SpectrumProgram, RefusesBeforeAnyWork) {
  const std::vector<std::string> before = files();
  EXPECT_TRUE(exits(3, "spectrum edges.csv -k 7 --vectors v.npy", "only 6 nodes"));
  EXPECT_TRUE(exits(2, "spectrum edges.csv -k 0", "at least 1"));
  EXPECT_TRUE(exits(2, "spectrum edges.csv", "-k"));
  write_path(300'000);
  EXPECT_TRUE(exits(4, "spectrum edges.csv -k 300000 --vectors v.npy", "too little memory"));
  EXPECT_EQ(files(), before);
}

}  // namespace
}  // namespace tgc::test
