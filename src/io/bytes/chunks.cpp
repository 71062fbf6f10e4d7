#include "src/io/bytes/chunks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/text.hpp"

namespace tgc::io {

Chunks::Chunks(InputFile file, std::size_t longest_record)
    : file_(std::move(file)), longest_record_(longest_record) {
  file_.append_to(pending_, kChunkBytes);
  if (pending_.starts_with(kByteOrderMark)) pending_.erase(0, kByteOrderMark.size());
}

std::string_view Chunks::head_lines() const {
  return file_.at_end() ? head() : head().substr(0, whole_lines(head()));
}

void Chunks::skip(std::size_t bytes) {
  pending_line_ += count_lines(head().substr(0, bytes));
  pending_.erase(0, bytes);
}

std::int64_t Chunks::next(std::string& text) {
  text = pending_;
  std::size_t length = 0;
  while (length == 0 && !file_.at_end()) {
    if (text.size() > longest_record_) {
      fail_at(path(), pending_line_,
              fmt::format("the row is longer than {} MiB{}", longest_record_ >> 20,
                          separator_ ? "; is a quote left open?" : ""));
    }
    // Doubling keeps the rescans of a long row in proportion to its length.
    file_.append_to(
        text, std::min(std::max(kChunkBytes, text.size()), longest_record_ + 1 - text.size()));
    length = separator_ ? whole_records(text, *separator_) : whole_lines(text);
  }
  if (file_.at_end()) length = text.size();
  pending_.assign(text, length);
  text.resize(length);
  const std::int64_t first_line = pending_line_;
  pending_line_ += count_lines(text);
  return text.empty() ? 0 : first_line;
}

void Chunks::put_back(std::string_view rest, std::int64_t line) {
  pending_.insert(0, rest);
  pending_line_ = line;
}

void Chunks::for_each(const std::function<void(std::string_view, std::int64_t)>& visit) {
  std::mutex mutex;
  std::exception_ptr failure;
  std::int64_t failed_line = 0;
  // Threads take turns to read, so that reading and inflating overlap the others' parsing.
#pragma omp parallel if (!file_.at_end())
  {
    std::string text;
    std::unique_lock lock(mutex);
    while (!failure) {
      const std::int64_t line = pending_line_;
      try {
        if (next(text) == 0) break;
        lock.unlock();
        visit(text, line);
        lock.lock();
      } catch (...) {
        if (!lock.owns_lock()) lock.lock();
        if (!failure || line < failed_line) {
          failure = std::current_exception();
          failed_line = line;
        }
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tgc::io
