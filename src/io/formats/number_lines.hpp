// Lines of numbers between blanks, with `%` comments: the text of Matrix Market and METIS.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "src/io/bytes/chunks.hpp"
#include "src/io/bytes/text.hpp"
#include "tgc/io.hpp"

namespace tgc::io {

/// A cursor over the lines of one chunk. Every fault throws InputError with the path and line.
class NumberLines {
 public:
  /// `text` is whole lines, and the byte after it must be readable and zero.
  NumberLines(std::string_view path, std::string_view text, std::int64_t first_line)
      : path_(path), at_(text.data()), end_(at_ + text.size()), line_(first_line) {}

  /// Moves past comments. False at the end of the chunk.
  bool start_line();

  /// Whether the line has another field.
  bool more() {
    while (is_blank(*at_)) ++at_;
    return !ends_line(at_);
  }

  /// Moves past the line's end, before which no field may be left.
  void end_line();

  /// Each takes a field. `role` names it in messages.
  std::string_view word(std::string_view role);
  std::int64_t count(std::string_view role);  ///< A whole number from 0 on.
  Node node(Node nodes);                      ///< From 1 to `nodes` in the file; from 0 here.
  double value();                             ///< Finite.
  double weight();                            ///< Finite and not negative.

  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[nodiscard]] bool ends_line(const char* at) const { return at == end_ || is_line_end(*at); }
  [[nodiscard]] bool ends_field(const char* at) const { return is_blank(*at) || ends_line(at); }

  /// The fast path: takes a field of up to 15 digits and nothing else.
  bool take_digits(std::int64_t& value);

  std::string_view path_;
  const char* at_;
  const char* end_;
  std::int64_t line_;
};

/// Gives `parse` the first line that is neither blank nor a comment, and takes it from `chunks`.
/// Returns its number.
std::int64_t take_header(Chunks& chunks, const std::function<void(NumberLines&)>& parse);

/// Calls `spell(text, node)` for every node, on all threads, and writes the texts in order.
void write_node_lines(OutputFile& file, const Graph& graph,
                      const std::function<void(std::string&, Node)>& spell);

}  // namespace tgc::io
