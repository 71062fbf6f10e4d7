// The text of a cell of a table that is stored by columns.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "src/io/bytes/column_source.hpp"

namespace tgc::io {

std::string_view cell_text(const BatchColumn& column, std::size_t row, std::string& room) {
  if (!column.has(row)) return {};
  const auto spell = [&](const auto& values) -> std::string_view {
    const auto value = values[row];
    using Value = decltype(value);
    if constexpr (std::is_arithmetic_v<Value>) {
      room.clear();
      if constexpr (std::is_floating_point_v<Value>) {
        if (std::isnan(value)) return {};
        if (value == std::trunc(value) && std::abs(value) < 0x1p63F) {
          return room = std::to_string(static_cast<std::int64_t>(value));
        }
      }
      fmt::format_to(std::back_inserter(room), FMT_COMPILE("{}"), value);
      return room;
    } else {
      return value;
    }
  };
  return std::visit(spell, column.values);
}

}  // namespace tgc::io
