#include "src/io/bytes/record.hpp"

#include <algorithm>

#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

std::size_t line_end_from(std::string_view text, std::size_t at) {
  while (at < text.size() && !is_line_end(text[at])) ++at;
  return at;
}

std::size_t skip_padding(std::string_view text, std::size_t at, char separator) {
  while (at < text.size() && (text[at] == ' ' || (text[at] == '\t' && separator != '\t'))) ++at;
  return at;
}

Mark mark_of(std::string_view line) {
  const auto is_mark = [](char c) { return c == '#' || c == '%'; };
  if (line.empty() || !is_mark(line[0])) return Mark::kNone;
  const bool apart =
      line.size() == 1 || is_blank(line[1]) || is_line_end(line[1]) || is_mark(line[1]);
  return apart ? Mark::kComment : Mark::kTag;
}

}  // namespace

std::size_t Record::take_quoted(std::string_view text, std::size_t at) {
  const std::size_t first = at + 1;
  std::size_t close = text.find('"', first);
  bool doubled = false;
  while (close != std::string_view::npos && text.substr(close).starts_with("\"\"")) {
    doubled = true;
    close = text.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    quoting_ = Quoting::kUnclosed;
    return text.size();
  }
  std::string_view field = text.substr(first, close - first);
  if (doubled) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t k = 0; k < field.size(); k += field[k] == '"' ? 2 : 1) plain += field[k];
    field = plain;
  }
  fields_.push_back(field);
  return close + 1;
}

void Record::split(std::string_view text, char separator) {
  fields_.clear();
  unescaped_.clear();
  quoting_ = Quoting::kGood;
  std::size_t at = skip_padding(text, 0, separator);
  mark_ = mark_of(text.substr(at));

  const auto body = mark_ == Mark::kNone ? text : text.substr(0, line_end_from(text, at));
  const char also = separator == kBlanks ? '\t' : separator;
  const auto ends_record = [&](std::size_t k) { return k == body.size() || is_line_end(body[k]); };
  const auto ends_field = [&](std::size_t k) {
    return ends_record(k) || body[k] == separator || body[k] == also;
  };
  while (mark_ != Mark::kComment) {
    if (at < body.size() && body[at] == '"') {
      at = take_quoted(body, at);
      if (separator != kBlanks) at = skip_padding(body, at, separator);
      if (!ends_field(at)) {
        quoting_ = Quoting::kTextAfterQuote;
        break;
      }
    } else {
      const std::size_t first = at;
      while (!ends_field(at)) ++at;
      std::size_t last = at;
      while (last > first && is_blank(body[last - 1])) --last;
      fields_.push_back(body.substr(first, last - first));
    }
    if (ends_record(at)) break;
    at = skip_padding(body, at + 1, separator);
    if (separator == kBlanks && ends_record(at)) break;
  }
  at = line_end_from(text, at);
  raw_ = text.substr(0, at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
}

std::size_t Record::filled() const {
  std::size_t count = fields_.size();
  while (count > 0 && fields_[count - 1].empty()) --count;
  return count;
}

std::int64_t count_lines(std::string_view text) {
  if (text.empty()) return 0;
  // Byte-wide sums without branches, over stretches too short to overflow them, vectorise well.
  constexpr std::size_t kStretch = 240;
  const char* bytes = text.data();
  std::int64_t lines = is_line_end(text.back()) ? 1 : 0;
  for (std::size_t first = 0; first + 1 < text.size(); first += kStretch) {
    const std::size_t last = std::min(first + kStretch, text.size() - 1);
    std::uint8_t ends = 0;
    for (std::size_t k = first; k < last; ++k) {
      const int feed = bytes[k] == '\n' ? 1 : 0;
      const int carriage = bytes[k] == '\r' ? 1 : 0;
      const int alone = bytes[k + 1] != '\n' ? 1 : 0;
      ends += feed | (carriage & alone);
    }
    lines += ends;
  }
  return lines;
}

std::size_t whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // It may be half of a CRLF.
  return text.find_last_of("\r\n") + 1;
}

std::size_t whole_records(std::string_view text, char separator) {
  text = text.substr(0, whole_lines(text));
  if (text.find('"') == std::string_view::npos) return text.size();

  Record record;
  std::size_t length = 0;
  for (; length < text.size(); length += record.raw().size()) {
    record.split(text.substr(length), separator);
    if (record.quoting() == Quoting::kUnclosed && record.mark() == Mark::kNone) break;
  }
  return length;
}

}  // namespace tgc::io
