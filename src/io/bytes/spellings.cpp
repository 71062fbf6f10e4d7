#include "src/io/bytes/spellings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

bool is_calendar_date(double value) {
  if (value < 1900'01'01 || value > 2100'12'31 || value != std::trunc(value)) return false;
  const auto date = static_cast<int>(value);
  const int month = date / 100 % 100;
  return month >= 1 && month <= 12 && date % 100 >= 1 && date % 100 <= 31;
}

}  // namespace

bool is_gap_mark(std::string_view text) {
  constexpr auto kMarks = std::to_array<std::string_view>(
      {"NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"});
  return std::ranges::find(kMarks, text) != kMarks.end();
}

bool is_whole_number(std::string_view text) {
  return is_canonical_integer(text) || plain_integer(text);
}

std::optional<std::string> plain_integer(std::string_view text) {
  const std::optional<double> value = parse_number_or_decimal_comma(text);
  if (!value || !(std::abs(*value) < 0x1p53) || *value != std::trunc(*value)) return std::nullopt;
  return std::to_string(static_cast<std::int64_t>(*value));
}

std::optional<std::string> other_spelling(const NodeNames& names, std::string_view name) {
  const std::optional<std::string> plain = plain_integer(name);
  if (!plain) return std::nullopt;
  const double value = parse_number(*plain).value_or(0);
  // A data frame's float, R's round number, and NumPy's savetxt.
  for (const std::string& other :
       {*plain, *plain + ".0", fmt::format("{:.0e}", value), fmt::format("{:.18e}", value)}) {
    if (other != name && parse_number(other) == value && names.find(other)) return other;
  }
  return std::nullopt;
}

std::string spelled_apart(std::string_view one, std::string_view other, std::string_view things) {
  return fmt::format("{} and {} are different {}, since names are compared byte by byte",
                     shown(one), shown(other), things);
}

bool are_times(std::span<const double> values) {
  // A time that is not known is often written as 0.
  const auto all_are = [&](auto test) {
    return std::ranges::all_of(values, [&](double value) { return value == 0 || test(value); }) &&
           std::ranges::any_of(values, test);
  };
  for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
    if (all_are([unit](double value) { return value >= 6e8 * unit && value <= 2.2e9 * unit; }))
      return true;
  }
  constexpr double kTimeOfDay = 1e6;  // The digits hhmmss after a date.
  return all_are(is_calendar_date) ||
         all_are([](double value) { return is_calendar_date(std::trunc(value / kTimeOfDay)); });
}

std::optional<NodeSide> parse_side(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "source") return NodeSide::kSource;
  return word == "target" ? std::optional(NodeSide::kTarget) : std::nullopt;
}

}  // namespace tgc::io
