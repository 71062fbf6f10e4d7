#include "src/tasks/run/output_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/io/parquet/arrow_process.hpp"
#include "tgc/error.hpp"
#include "tgc/graph_file.hpp"

namespace tgc::tasks {

std::string format_by_ending(const std::string& path) {
  constexpr auto kRead =
      std::to_array<std::string_view>({"parquet", "npy", "npz", "tgc", "mtx", "metis"});
  const std::string format = format_of(path);
  return std::ranges::count(kRead, format) > 0 ? format : "";
}

void check_output_format(const Option& output, Content content) {
  const std::string& path = output.file->path;
  const std::string format = format_by_ending(path);
  if (format.empty() || content == Content::kAny) return;
  const auto refuse = [&](std::string_view what, std::string_view endings) {
    throw UsageError(
        fmt::format("{} {}: the ending stands for the format {}, which cannot hold {}; "
                    "end the name in {}",
                    output.name, path, format, what, endings));
  };
  if (content == Content::kText) refuse("this text", output.key == "report" ? ".json" : ".txt");
  if (format == "parquet") return io::require_pyarrow(path);
  if (content == Content::kTable) refuse("this table", ".csv or .parquet");
  if (content == Content::kMatrix && format != "npy" && format != "npz") {
    refuse("these rows of numbers", ".npy, .npz or .parquet");
  }
}

}  // namespace tgc::tasks
