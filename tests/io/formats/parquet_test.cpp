// The bridge to pyarrow from the library's side. tests/python has what pyarrow itself must judge.
#include <omp.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <cstdlib>

#include "src/io/bytes/column_source.hpp"
#include "src/io/write/table_writer.hpp"
#include "tests/io/formats/formats_fixture.hpp"

namespace tgc::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Parquet : public IoFixture {
 protected:
  /// Enough for two row groups.
  static constexpr std::int64_t kRows = 400'000;

  void TearDown() override {
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
    setenv("TGC_PYTHON", python_.c_str(), 1);
    omp_set_num_threads(threads_);
  }

  static std::string text_in(std::int64_t row) {
    return row % 7 == 0 ? "" : fmt::format("é{}", row % 100);
  }

  void write_rows() {
    OutputFile file(path);
    io::write_parquet(file, path, [](io::TableWriter& out) {
      using io::CellType;
      out.start(std::array<io::Heading, 3>{
          {{"id", CellType::kInteger}, {"text", CellType::kText}, {"third", CellType::kDouble}}});
      for (std::int64_t row = 0; row < kRows; ++row) out.add_row(row, text_in(row), row / 3.0);
    });
    file.commit();
  }

  auto open(const std::function<void(double)>& progress = {}) {
    return io::open_parquet(path, io::InputFile(path), std::array{path}, progress);
  }

  /// Puts a shell script in the interpreter's place.
  void run_instead(const std::string& script) {
    const auto program = dir.write("python", "#!/bin/sh\n" + script);
    ASSERT_EQ(chmod(program.c_str(), S_IRWXU), 0);
    setenv("TGC_PYTHON", program.c_str(), 1);
  }

  const std::string path = dir / "t.parquet";
  const std::string greeting = "head -c 8 /dev/zero >&3; ";

 private:
  std::string python_ = getenv("TGC_PYTHON") != nullptr ? getenv("TGC_PYTHON") : "";
  int threads_ = omp_get_max_threads();
};

TEST_F(Parquet, EachRowComesOnceAndTheEarliestFaultCounts) {
  write_rows();
  omp_set_num_threads(3);
  const std::array<std::size_t, 3> places{2, 0, 1};
  for (const bool side_by_side : {false, true}) {
    std::atomic<std::int64_t> right = 0;
    open()->for_each(places, side_by_side, [&](const io::ColumnBatch& batch) {
      EXPECT_TRUE(side_by_side || batch.first_row == right);
      const auto thirds = std::get<std::span<const double>>(batch.columns[0].values);
      const auto ids = std::get<std::span<const std::int64_t>>(batch.columns[1].values);
      const auto texts = std::get<io::TextValues>(batch.columns[2].values);
      for (std::int64_t at = 0, row = batch.first_row; at < batch.rows; ++at, ++row) {
        right += ids[at] == row && thirds[at] == row / 3.0 && texts[at] == text_in(row) &&
                 batch.columns[2].has(at) == (row % 7 != 0);
      }
    });
    EXPECT_EQ(right, kRows);
  }

  // The second row group starts to arrive long before the end of the first.
  constexpr std::int64_t kFaultsFrom = kRows / 2;
  const auto visit = [&](const io::ColumnBatch& batch) {
    if (batch.first_row + batch.rows <= kFaultsFrom) return;
    throw InputError(fmt::format("row {}.", std::max(batch.first_row, kFaultsFrom)));
  };
  EXPECT_THAT([&] { open()->for_each(places, true, visit); }, refuses_with("row 200000."));

  const auto stop = [](double share) {
    if (share > 0) throw UsageError("stopped");
  };
  EXPECT_THROW(open(stop)->for_each(places, true, [](const io::ColumnBatch&) {}), UsageError);
}

TEST_F(Parquet, AChildThatFailsOrHangsIsEndedAndExplained) {
  dir.write("t.parquet", "earlier");
  setenv("TGC_PYTHON", (dir / "absent").c_str(), 1);
  EXPECT_THAT([&] { open(); }, ThrowsMessage<ResourceError>(HasSubstr("set TGC_PYTHON")));
  run_instead("echo first; echo No module named pyarrow >&2; exit 1");
  EXPECT_THAT([&] { write_rows(); }, ThrowsMessage<ResourceError>(HasSubstr("(No module named")));

  run_instead(greeting + "exit 7");
  EXPECT_THAT([&] { open(); }, refuses_with(path + ": cannot read"));
  EXPECT_THAT([&] { write_rows(); }, ThrowsMessage<ResourceError>(HasSubstr("exit code 7")));
  EXPECT_EQ(dir.read("t.parquet"), "earlier");
  run_instead(greeting + "kill -KILL $$");
  EXPECT_THAT([&] { open(); }, ThrowsMessage<ResourceError>(HasSubstr("was killed")));

  run_instead("exec sleep 600");
  EXPECT_THROW(open([](double) { throw UsageError("stopped"); }), UsageError);
}

}  // namespace
}  // namespace tgc::test
