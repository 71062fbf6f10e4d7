#include "src/io/bytes/input_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <new>
#include <system_error>
#include <utility>

#include "src/io/bytes/text.hpp"

namespace tgc::io {

/// The file's bytes, inflated if they are gzipped. zlib's own gzread is of no use here, since it
/// drops in silence whatever follows the gzip data.
class InputFile::Stream {
 public:
  explicit Stream(std::string path)
      : path_(std::move(path)), file_(std::fopen(path_.c_str(), "rbe"), std::fclose) {
    if (!file_) fail_in(path_, "cannot open: " + std::generic_category().message(errno));
    if (struct stat status{}; fstat(descriptor(), &status) == 0 && S_ISREG(status.st_mode)) {
      size_ = status.st_size;
    }
    fill(kGzipMagic.size());
    gzipped_ = waiting_ == kGzipMagic;
    constexpr int kGzipOnly = 16;
    if (gzipped_ && inflateInit2(&inflater_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { inflateEnd(&inflater_); }

  /// Gives fewer than `count` bytes only at the end.
  std::size_t read(char* out, std::size_t count) {
    if (gzipped_) return inflate_to(out, count);
    const std::size_t known = waiting_.copy(out, count);
    waiting_.remove_prefix(known);
    return known + read_raw(out + known, count - known);
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  [[nodiscard]] std::optional<std::size_t> plain_size() const {
    return gzipped_ ? std::nullopt : size_;
  }
  [[nodiscard]] std::optional<double> share() const {
    if (!size_ || *size_ == 0) return std::nullopt;
    const auto used = static_cast<double>(taken_ - waiting_.size());
    return std::min(1.0, used / static_cast<double>(*size_));
  }

 private:
  static constexpr std::string_view kGzipMagic = "\x1F\x8B";
  static constexpr std::size_t kBufferBytes = std::size_t{1} << 17;

  std::size_t read_raw(char* out, std::size_t count) {
    const std::size_t got = std::fread(out, 1, count, file_.get());
    if (std::ferror(file_.get()) != 0) {
      fail_in(path_, "cannot read: " + std::generic_category().message(errno));
    }
    taken_ += got;
    return got;
  }

  /// False if nothing is waiting and the file has ended.
  bool fill(std::size_t count = kBufferBytes) {
    if (!waiting_.empty()) return true;
    buffer_.resize(count);
    waiting_ = {buffer_.data(), read_raw(buffer_.data(), count)};
    return !waiting_.empty();
  }

  /// Files that were joined have several gzip members, and tools may pad the last.
  bool start_member() {
    constexpr std::string_view kPadding("\0 \t\r\n", 5);
    while (fill() && kPadding.find(waiting_[0]) != std::string_view::npos)
      waiting_.remove_prefix(1);
    if (waiting_.empty()) return false;
    if (waiting_[0] != kGzipMagic[0]) {
      fail_in(path_,
              "other bytes follow the gzip data; if rows were appended, compress them too, as in "
              "`gzip -c rows >> file`");
    }
    inflateReset(&inflater_);
    return in_member_ = true;
  }

  std::size_t inflate_to(char* out, std::size_t count) {
    std::size_t got = 0;
    while (got < count && (in_member_ || start_member())) {
      fill();
      const auto room = static_cast<uInt>(std::min<std::size_t>(count - got, UINT_MAX));
      inflater_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(waiting_.data()));
      inflater_.avail_in = static_cast<uInt>(waiting_.size());
      inflater_.next_out = reinterpret_cast<Bytef*>(out + got);
      inflater_.avail_out = room;
      const int status = inflate(&inflater_, Z_NO_FLUSH);
      waiting_.remove_prefix(waiting_.size() - inflater_.avail_in);
      got += room - inflater_.avail_out;
      in_member_ = status != Z_STREAM_END;
      if (status == Z_OK || status == Z_STREAM_END) continue;
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      fail_in(path_,
              status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is corrupt");
    }
    return got;
  }

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::optional<std::size_t> size_;  ///< Of a regular file.
  std::size_t taken_ = 0;
  std::string buffer_;
  std::string_view waiting_;  ///< The bytes of `buffer_` that have not been used.
  bool gzipped_ = false;
  bool in_member_ = true;
  z_stream inflater_{};
};

FileBytes FileBytes::of(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

InputFile::InputFile(const std::filesystem::path& path, std::function<void(double)> progress)
    : path_(path.string()),
      stream_(std::make_unique<Stream>(path_)),
      progress_(std::move(progress)) {}

InputFile::InputFile(InputFile&&) noexcept = default;
InputFile& InputFile::operator=(InputFile&&) noexcept = default;
InputFile::~InputFile() = default;

std::optional<std::size_t> InputFile::plain_size() const { return stream_->plain_size(); }

FileBytes InputFile::read_all() {
  if (const auto size = plain_size()) {
    void* mapped = mmap(nullptr, *size, PROT_READ, MAP_PRIVATE, stream_->descriptor(), 0);
    if (mapped != MAP_FAILED) {
      return {std::shared_ptr<void>(mapped, [length = *size](void* at) { munmap(at, length); }),
              {static_cast<const char*>(mapped), *size}};
    }
  }
  std::string bytes;
  while (!at_end()) append_to(bytes, std::size_t{1} << 20);
  return FileBytes::of(std::move(bytes));
}

std::string_view InputFile::peek(std::size_t count) {
  if (peeked_.size() < count) read_to(peeked_, count - peeked_.size());
  return std::string_view(peeked_).substr(0, count);
}

void InputFile::append_to(std::string& text, std::size_t count) {
  const std::size_t known = std::min(count, peeked_.size());
  text.append(peeked_, 0, known);
  peeked_.erase(0, known);
  read_to(text, count - known);
}

void InputFile::read_to(std::string& text, std::size_t count) {
  if (at_end_) return;
  const std::size_t before = text.size();
  text.resize(before + count);
  const std::size_t got = stream_->read(text.data() + before, count);
  text.resize(before + got);
  at_end_ = got < count;
  if (const auto share = stream_->share(); share && progress_) progress_(at_end_ ? 1 : *share);
}

}  // namespace tgc::io
