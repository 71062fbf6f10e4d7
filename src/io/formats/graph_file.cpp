// The format that a name's ending stands for.
#include "tgc/graph_file.hpp"

#include <algorithm>
#include <array>

#include "src/io/bytes/text.hpp"

namespace tgc {
namespace {

/// These stand for themselves. Those that tgc cannot write are listed so that no CSV is written
/// under their name.
constexpr auto kFormatEndings = std::to_array<std::string_view>(
    {"tgc", "mtx", "metis", "npz", "tsv", "gml", "graphml", "gexf", "npy", "parquet", "xlsx"});

}  // namespace

std::string format_of(const std::filesystem::path& path) {
  std::string ending = (path.extension() == ".gz" ? path.stem() : path).extension().string();
  ending = io::lower_case(ending.erase(0, 1));
  if (ending == "graph" || ending == "mgraph") return "metis";
  if (ending == "pq") return "parquet";
  return std::ranges::find(kFormatEndings, ending) != kFormatEndings.end() ? ending : "csv";
}

}  // namespace tgc
