// The bytes of a file or pipe, gzipped or not.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tgc::io {

/// A whole binary file, read-only, that starts at a multiple of 8. Copies share their storage.
struct FileBytes {
  std::shared_ptr<const void> owner;
  std::string_view view;

  static FileBytes of(std::string bytes);
};

/// Reads front to back and never seeks. Every failure throws InputError.
class InputFile {
 public:
  /// `progress` hears the share that has been read, unless the file is a pipe or is mapped.
  explicit InputFile(const std::filesystem::path& path, std::function<void(double)> progress = {});
  InputFile(InputFile&&) noexcept;
  InputFile& operator=(InputFile&&) noexcept;
  ~InputFile();

  /// Appends `count` bytes to `text`, or fewer at the end of the file.
  void append_to(std::string& text, std::size_t count);

  /// The next `count` bytes, or fewer at the end of the file, which `append_to` will give again.
  std::string_view peek(std::size_t count);

  /// The size of a regular file that is not gzipped.
  [[nodiscard]] std::optional<std::size_t> plain_size() const;

  /// The whole file, of which nothing has been taken. A plain one is mapped, and any other is read.
  FileBytes read_all();

  [[nodiscard]] bool at_end() const { return at_end_ && peeked_.empty(); }
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  class Stream;

  void read_to(std::string& text, std::size_t count);

  std::string path_;
  std::unique_ptr<Stream> stream_;
  std::function<void(double)> progress_;
  std::string peeked_;
  bool at_end_ = false;
};

}  // namespace tgc::io
