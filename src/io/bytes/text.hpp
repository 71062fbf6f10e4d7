// Questions about one field of text, and messages about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tgc::io {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The whole of `text` as a double, NaN and infinities included.
std::optional<double> parse_number(std::string_view text);

/// Like parse_number, with a comma allowed in place of the point.
std::optional<double> parse_number_or_decimal_comma(std::string_view text);

/// "true" or "false" in any case, as data frames write an indicator.
std::optional<bool> parse_truth(std::string_view text);

/// With its ASCII capitals made small.
std::string lower_case(std::string_view text);

/// Whether `text` is an integer of any size as a program prints it: not "007", "+7" or "-0".
bool is_canonical_integer(std::string_view text);

/// The order of nodes' names: by their bytes, or `by_value` if they are canonical integers.
bool name_less(std::string_view a, std::string_view b, bool by_value);

/// Whether a spreadsheet would evaluate a cell that holds `text`.
bool is_formula(std::string_view text);

/// Whether `text` is well-formed UTF-8 with no zero byte.
bool is_utf8(std::string_view text);

/// `text` for a message: in quotes, shortened, and with unprintable bytes spelled out.
std::string shown(std::string_view text);

/// `path:line: text`. The line 0 is left out.
std::string located(std::string_view path, std::int64_t line, std::string_view text);

/// Each throws InputError, whose message starts with the place of the fault.
[[noreturn]] void fail_at(std::string_view path, std::int64_t line, std::string_view cause);
[[noreturn]] void fail_in(std::string_view path, std::string_view cause);

}  // namespace tgc::io
