#include "src/io/bytes/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include "src/io/bytes/text.hpp"

namespace tgc::io {

FileBytes FileBytes::of(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

InputFile::InputFile(const std::filesystem::path& path, std::function<void(double)> progress)
    : path_(path.string()),
      descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(gzdopen(descriptor_, "rb"), gzclose),
      progress_(std::move(progress)) {
  if (!file_) fail_in(path_, "cannot open: " + std::generic_category().message(errno));
  gzbuffer(file_.get(), 1U << 17);
}

std::optional<std::size_t> InputFile::plain_size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return gzdirect(file_.get()) != 0 ? std::optional<std::size_t>(status.st_size) : std::nullopt;
}

FileBytes InputFile::read_all() {
  if (const auto size = plain_size()) {
    void* mapped = mmap(nullptr, *size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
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
  const std::size_t got = gzfread(text.data() + before, 1, count, file_.get());
  const std::error_code cause(errno, std::generic_category());
  text.resize(before + got);
  at_end_ = got < count;

  if (struct stat file{}; progress_ && fstat(descriptor_, &file) == 0 && file.st_size > 0) {
    const auto place = static_cast<double>(gzoffset(file_.get()));
    progress_(at_end_ ? 1 : std::clamp(place / static_cast<double>(file.st_size), 0.0, 1.0));
  }

  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_OK) return;
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_ERRNO) fail_in(path_, "cannot read: " + cause.message());
  fail_in(path_, status == Z_BUF_ERROR ? "the gzip data is cut off" : "the gzip data is corrupt");
}

}  // namespace tgc::io
