#include "src/io/bytes/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

#include "tgc/error.hpp"

namespace tgc::io {
namespace {

constexpr bool continues_character(char c) { return (static_cast<unsigned char>(c) >> 6) == 2; }

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

std::optional<double> parse_number_or_decimal_comma(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return parse_number(text);
  if (comma + 1 == text.size()) return std::nullopt;
  std::string pointed(text);
  pointed[comma] = '.';
  return parse_number(pointed);
}

std::optional<bool> parse_truth(std::string_view text) {
  const std::string word = lower_case(text);
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_canonical_integer(std::string_view text) {
  if (text == "0") return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text[0] != '0' && std::ranges::all_of(text, is_digit);
}

bool name_less(std::string_view a, std::string_view b, bool by_value) {
  if (!by_value) return a < b;
  if (a.starts_with('-') != b.starts_with('-')) return a.starts_with('-');
  if (a.starts_with('-')) std::swap(a, b);
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

bool is_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text[0]) == std::string_view::npos) {
    return false;
  }
  const auto number = parse_number(text);
  return !number || !std::isfinite(*number);
}

bool is_utf8(std::string_view text) {
  // The lowest code point that needs this many bytes.
  constexpr std::array<char32_t, 5> kLowest{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    if (lead == 0) return false;
    if (lead < 0x80) continue;
    const int length = std::countl_one(lead);
    if (length < 2 || length > 4) return false;
    char32_t point = lead & (0x7FU >> length);
    for (int k = 1; k < length; ++k, ++at) {
      if (at == text.size() || !continues_character(text[at])) return false;
      point = (point << 6) | (static_cast<unsigned char>(text[at]) & 0x3FU);
    }
    const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
    if (point < kLowest[length] || point > 0x10FFFF || surrogate) return false;
  }
  return true;
}

std::string shown(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const bool utf8 = is_utf8(text);
  std::string out = "\"";
  for (const char c : text) {
    if (out.size() > kLongest && !(utf8 && continues_character(c))) return out + "...\"";
    const auto byte = static_cast<unsigned char>(c);
    const bool printable = byte >= ' ' && byte != 0x7F && (utf8 || byte < 0x80);
    out += printable ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return out + '"';
}

std::string located(std::string_view path, std::int64_t line, std::string_view text) {
  if (line == 0) return fmt::format("{}: {}", path, text);
  return fmt::format("{}:{}: {}", path, line, text);
}

void fail_at(std::string_view path, std::int64_t line, std::string_view cause) {
  throw InputError(located(path, line, cause));
}

void fail_in(std::string_view path, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", path, cause));
}

}  // namespace tgc::io
