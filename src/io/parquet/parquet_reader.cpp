// A Parquet file, or a folder of them, as a ColumnSource.
#include <fcntl.h>
#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <exception>
#include <map>
#include <mutex>
#include <system_error>

#include "src/io/bytes/column_source.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/parquet/received_batch.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

/// Each holds a page of every column, and more would only wait for the socket.
constexpr int kMostDecoders = 8;

/// A Parquet file is read from its end, so what comes from a pipe or from gzip is kept in memory.
Descriptor seekable_file(InputFile& file) {
  const auto cause = [] { return std::generic_category().message(errno); };
  if (file.plain_size()) {
    Descriptor again(open(file.path().c_str(), O_RDONLY | O_CLOEXEC));
    if (again.number() < 0) fail_in(file.path(), "cannot open: " + cause());
    return again;
  }
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  Descriptor copy = Descriptor::in_memory();
  for (std::string piece; !piece.empty() || !file.at_end();) {
    if (piece.empty()) file.append_to(piece, kPieceBytes);
    const ssize_t written = write(copy.number(), piece.data(), piece.size());
    if (written < 0) {
      throw ResourceError(fmt::format("{}: cannot hold it in memory: {}", file.path(), cause()));
    }
    piece.erase(0, written);
  }
  return copy;
}

class ParquetSource final : public ColumnSource {
 public:
  ParquetSource(const std::string& path, const Descriptor& first,
                std::span<const std::string> parts, std::function<void(double)> progress)
      : head_{path, {}, {}},
        parts_(std::ssize(parts)),
        progress_(std::move(progress)),
        process_(std::in_place, path, first, [this] { report_progress(); }) {
    process_->send("read");
    process_->send_numbers(std::array{parts_, std::int64_t{kPreviewRows}});
    process_->send(path);
    for (const std::string& part : parts) process_->send(part);
    receive_head();
  }

  [[nodiscard]] const TableHead& head() const override { return head_; }
  [[nodiscard]] std::int64_t rows() const override { return rows_; }
  [[nodiscard]] std::string format() const override { return "parquet"; }
  [[nodiscard]] std::int64_t parts() const override { return parts_; }

  void for_each(std::span<const std::size_t> places, bool side_by_side,
                const std::function<void(const ColumnBatch&)>& visit) override {
    const std::int64_t threads = std::min(omp_get_max_threads(), kMostDecoders);
    process_.value().send_numbers(std::array{threads, std::int64_t{side_by_side ? 0 : 1}});
    const Request request = ask_for(places);
    std::mutex mutex;
    std::exception_ptr failure;
    // After a visit has failed, the rows before its batch may still hold an earlier fault.
    std::int64_t end = rows_;
    // Threads take turns to receive, so that the child's decoding overlaps their visits.
#pragma omp parallel if (side_by_side && rows_ > std::ssize(head_.rows))
    {
      ReceivedBatch received;
      std::unique_lock lock(mutex);
      while (first_missing_ < end) {
        std::int64_t failed_row = -1;  // A failure to receive ends everything.
        try {
          ColumnBatch batch = received.receive(*process_, request.widths);
          count_in(batch);
          if (batch.first_row >= end) continue;
          lock.unlock();
          failed_row = batch.first_row;
          batch.columns = received.columns(request.places);
          visit(batch);
          lock.lock();
        } catch (...) {
          if (!lock.owns_lock()) lock.lock();
          if (failed_row >= end) continue;
          failure = std::current_exception();
          end = failed_row;
        }
      }
    }
    process_.reset();  // Its memory is free before the caller needs the most.
    if (failure) std::rethrow_exception(failure);
  }

 private:
  struct Request {
    std::vector<std::size_t> widths;
    std::vector<ArrayPlace> places;
  };

  void report_progress() const {
    if (progress_) progress_(rows_read_ / std::max(static_cast<double>(rows_), 1.0));
  }

  void count_in(const ColumnBatch& batch) {
    process_->expect(batch.first_row >= first_missing_ && batch.rows <= rows_ - batch.first_row);
    rows_read_ += batch.rows;
    early_.emplace(batch.first_row, batch.rows);
    while (const auto next = early_.extract(first_missing_)) first_missing_ += next.mapped();
    if (first_missing_ == rows_) process_->await_reply();
    report_progress();
  }

  void receive_head() {
    Frame sizes;
    Frame lengths;
    Frame title;
    process_->await_reply();
    process_->receive(sizes);
    process_->receive(lengths);
    process_->expect(sizes.as<std::int64_t>().size() == 2);
    rows_ = sizes.as<std::int64_t>()[0];
    for (const std::size_t length : lengths.as<std::size_t>()) {
      process_->receive(title);
      widths_.push_back(std::max<std::size_t>(length, 1));
      for (std::size_t item = 0; item < widths_.back(); ++item) {
        places_.push_back({widths_.size() - 1, item});
        head_.titles.push_back(length == 0 ? std::string(title.text())
                                           : fmt::format("{}.{}", title.text(), item));
      }
    }
    ReceivedBatch received;
    std::string room;
    while (std::ssize(head_.rows) < sizes.as<std::int64_t>()[1]) {
      const std::int64_t count = received.receive(*process_, widths_).rows;
      const std::vector<BatchColumn> columns = received.columns(places_);
      for (std::int64_t row = 0; row < count; ++row) {
        std::vector<std::string>& cells = head_.rows.emplace_back();
        for (const BatchColumn& column : columns) cells.emplace_back(cell_text(column, row, room));
      }
    }
  }

  /// An array is sent once, however many places of its lists are wanted.
  Request ask_for(std::span<const std::size_t> places) {
    Request request;
    std::vector<std::int64_t> arrays;
    std::vector<std::optional<std::size_t>> sent_as(widths_.size());
    for (const std::size_t place : places) {
      const auto [array, item] = places_.at(place);
      if (!sent_as[array]) {
        sent_as[array] = arrays.size();
        arrays.push_back(static_cast<std::int64_t>(array));
        request.widths.push_back(widths_[array]);
      }
      request.places.push_back({*sent_as[array], item});
    }
    process_->send_numbers(arrays);
    return request;
  }

  TableHead head_;
  std::int64_t parts_;
  std::int64_t rows_ = 0;
  std::int64_t rows_read_ = 0;
  std::int64_t first_missing_ = 0;
  std::map<std::int64_t, std::int64_t> early_;  ///< The first row and size of batches beyond it.
  std::vector<std::size_t> widths_;             ///< Of each of the file's arrays.
  std::vector<ArrayPlace> places_;              ///< Of each column.
  std::function<void(double)> progress_;
  std::optional<ArrowProcess> process_;
};

}  // namespace

std::unique_ptr<ColumnSource> open_parquet(const std::string& path, InputFile first,
                                           std::span<const std::string> parts,
                                           const std::function<void(double)>& progress) {
  return std::make_unique<ParquetSource>(path, seekable_file(first), parts, progress);
}

}  // namespace tgc::io
