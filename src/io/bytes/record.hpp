// Splits delimited text into records and fields, with the quoting of RFC 4180.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace tgc::io {

/// As a separator, any run of spaces and tabs.
inline constexpr char kBlanks = ' ';

/// What the first characters of a line say about it.
enum class Mark : std::uint8_t {
  kNone,
  kComment,  ///< `#` or `%`, then a blank, a second mark or nothing.
  kTag,      ///< `#` or `%` joined to text: a comment, or a name such as "#tag".
};

enum class Quoting : std::uint8_t { kGood, kUnclosed, kTextAfterQuote };

/// One line, or several when a quoted field holds line breaks. A marked line is never continued,
/// so that a stray quote in a comment does no harm.
class Record {
 public:
  /// Reads the record at the front of `text`, which must outlive the fields. Unquoted fields lose
  /// their outer blanks. A comment has no fields.
  void split(std::string_view text, char separator);

  [[nodiscard]] const std::vector<std::string_view>& fields() const { return fields_; }

  /// The number of fields up to the last that is not empty.
  [[nodiscard]] std::size_t filled() const;

  /// All that was read, with the line end.
  [[nodiscard]] std::string_view raw() const { return raw_; }
  [[nodiscard]] Mark mark() const { return mark_; }
  [[nodiscard]] Quoting quoting() const { return quoting_; }

 private:
  /// Reads the field whose opening quote is at `at`, and returns the position after it.
  std::size_t take_quoted(std::string_view text, std::size_t at);

  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;  ///< Backs the fields that held doubled quotes.
  std::string_view raw_;
  Mark mark_ = Mark::kNone;
  Quoting quoting_ = Quoting::kGood;
};

/// The number of line ends in `text`: LF, CRLF or CR.
std::int64_t count_lines(std::string_view text);

/// The length of the front of `text` that holds only whole lines, or only whole records, whatever
/// follows `text`.
std::size_t whole_lines(std::string_view text);
std::size_t whole_records(std::string_view text, char separator);

}  // namespace tgc::io
