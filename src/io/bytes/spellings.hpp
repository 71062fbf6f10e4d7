// The ways in which exports spell one number, a time, and the lack of a value.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tgc/io.hpp"

namespace tgc::io {

/// Whether it is what R, pandas, a database or a spreadsheet writes for no value, such as `NA`.
bool is_gap_mark(std::string_view text);

/// Whether it spells a whole number in any way, such as "7", "7.0" or "7e+00".
bool is_whole_number(std::string_view text);

/// The integer that `text` spells, as a program prints it.
std::optional<std::string> plain_integer(std::string_view text);

/// A name among `names` that spells the same number as `name` in another way.
std::optional<std::string> other_spelling(const NodeNames& names, std::string_view name);

/// Says that two spellings are different `things`, such as "nodes".
std::string spelled_apart(std::string_view one, std::string_view other, std::string_view things);

/// Whether all are Unix times of one unit from about 1990 to 2040, or all dates such as 20240131.
bool are_times(std::span<const double> values);

/// "source" or "target" in any case.
std::optional<NodeSide> parse_side(std::string_view text);

}  // namespace tgc::io
