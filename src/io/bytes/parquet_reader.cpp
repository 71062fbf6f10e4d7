#include "src/io/bytes/column_source.hpp"
#include "src/io/bytes/text.hpp"

namespace tgc::io {

std::unique_ptr<ColumnSource> open_parquet(const std::string& path, InputFile /*first*/,
                                           std::span<const std::string> /*parts*/,
                                           const std::function<void(double)>& /*progress*/) {
  fail_in(path, "this is a Parquet file, which the command line does not read; use Python");
}

}  // namespace tgc::io
