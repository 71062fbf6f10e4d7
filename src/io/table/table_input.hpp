// A table that has been opened, in whatever form, and whose columns are not yet chosen.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "src/io/bytes/chunks.hpp"
#include "src/io/bytes/column_source.hpp"
#include "src/io/table/head.hpp"

namespace tgc::io {

/// For tables of points, whose first lines are put back together and must not count as one row.
inline constexpr std::size_t kMaxWideRecordBytes = 4 * kMaxRecordBytes;

/// Text, Parquet or a NumPy array, told apart by their content; or a folder of parts.
class TableInput {
 public:
  using Progress = std::function<void(double)>;

  explicit TableInput(const std::filesystem::path& path, Progress progress = {},
                      std::size_t longest_record = kMaxRecordBytes);
  explicit TableInput(InputFile file, Progress progress = {},
                      std::size_t longest_record = kMaxRecordBytes);
  explicit TableInput(std::unique_ptr<ColumnSource> columns);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Head head(Schema schema, TableRequest request) const;

  /// Null for text.
  [[nodiscard]] ColumnSource* columns() const { return columns_.get(); }

  // The rest is for text.

  /// At least two whole lines, if there are as many, from the first part that has them.
  [[nodiscard]] const std::string& first_lines() const { return first_lines_; }
  [[nodiscard]] const std::vector<std::string>& parts() const { return parts_; }
  [[nodiscard]] std::size_t leading_part() const { return leading_; }
  /// The text of a part from its start. Each may be taken once.
  Chunks take_part(std::size_t part);

  /// About as many rows as the size suggests, or 0 for a pipe.
  [[nodiscard]] Offset likely_rows() const;

 private:
  void open(InputFile file);
  [[nodiscard]] InputFile open_part(std::size_t part) const;

  std::string path_;
  std::vector<std::string> parts_;
  Progress progress_;
  std::size_t longest_record_ = kMaxRecordBytes;
  std::unique_ptr<ColumnSource> columns_;
  std::size_t leading_ = 0;
  std::optional<Chunks> leading_text_;
  std::string first_lines_;
};

/// At least two lines, however long, which stay in `chunks`.
std::string peek_lines(Chunks& chunks);

}  // namespace tgc::io
