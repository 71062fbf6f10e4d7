// A text file in pieces that can be parsed side by side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "src/io/bytes/input_file.hpp"

namespace tgc::io {

/// A file is parsed in chunks of about this size, cut between records whatever the thread count.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t kChunkBytes = 512;  // So that short inputs have several.
#else
inline constexpr std::size_t kChunkBytes = std::size_t{1} << 19;
#endif
inline constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class Chunks {
 public:
  /// Reads the first chunk, and drops a byte-order mark.
  explicit Chunks(InputFile file, std::size_t longest_record = kMaxRecordBytes);

  [[nodiscard]] const std::string& path() const { return file_.path(); }

  /// What has been read and not yet handed out, and the front of it that is whole lines.
  [[nodiscard]] std::string_view head() const { return pending_; }
  [[nodiscard]] std::string_view head_lines() const;

  /// Throws InputError if the file plainly is something other than a table or lines of numbers, so
  /// that it is never misread. Call it before anything is handed out.
  void refuse_foreign_format() const;

  /// Passes over whole lines at the front of `head`.
  void skip(std::size_t bytes);

  /// From now on a record goes on over line ends within quotes.
  void heed_quotes(char separator) { separator_ = separator; }

  /// Moves the next whole records into `text` and returns their first line, or 0 at the end.
  std::int64_t next(std::string& text);

  /// Undoes `next` for the lines `rest` at the end of its text, which start at `line`.
  void put_back(std::string_view rest, std::int64_t line);

  /// Visits the chunks on all threads, in no fixed order. A zero byte follows each. Of the
  /// exceptions thrown, the one from earliest in the file is passed on.
  void for_each(const std::function<void(std::string_view text, std::int64_t first_line)>& visit);

  /// The same, but returns what `parse(text, first_line)` made of each, in the order of the file.
  template <class Part, class Parse>
  std::vector<Part> parse_each(Parse parse) {
    std::mutex mutex;
    std::map<std::int64_t, Part> by_line;
    for_each([&](std::string_view text, std::int64_t first_line) {
      Part part = parse(text, first_line);
      const std::scoped_lock lock(mutex);
      by_line[first_line] = std::move(part);
    });
    std::vector<Part> parts;
    for (auto& entry : by_line) parts.push_back(std::move(entry.second));
    return parts;
  }

 private:
  InputFile file_;
  std::size_t longest_record_;
  std::optional<char> separator_;
  std::string pending_;
  std::int64_t pending_line_ = 1;
};

}  // namespace tgc::io
