#include "src/io/table/table_input.hpp"

#include <algorithm>
#include <utility>

#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/npy.hpp"
#include "src/io/bytes/record.hpp"
#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

/// The magic, and the first byte of a page or a footer. A gene of that name may start a text.
constexpr std::string_view kParquetStart = "PAR1\x15";

}  // namespace

std::string peek_lines(Chunks& chunks) {
  std::string head(chunks.head_lines());
  if (count_lines(head) > 1) return head;
  head.clear();
  for (std::string text; count_lines(head) < 2 && chunks.next(text) != 0;) head += text;
  chunks.put_back(head, 1);
  return head;
}

TableInput::TableInput(const std::filesystem::path& path, Progress progress,
                       std::size_t longest_record)
    : path_(path.string()),
      parts_(table_parts(path)),
      progress_(std::move(progress)),
      longest_record_(longest_record) {
  // Spark writes parts that are empty, or hold only the header.
  std::size_t fullest = 0;
  for (std::size_t part = 0, most = 0; part < parts_.size(); ++part) {
    leading_ = part;
    open(open_part(part));
    if (columns_ || parts_.size() == 1 || take_preview(first_lines_, ',').rows.size() > 1) return;
    if (first_lines_.size() <= most) continue;
    most = first_lines_.size();
    fullest = part;
  }
  leading_ = fullest;
  open(open_part(fullest));
}

TableInput::TableInput(InputFile file, Progress progress, std::size_t longest_record)
    : path_(file.path()),
      parts_{path_},
      progress_(std::move(progress)),
      longest_record_(longest_record) {
  open(std::move(file));
}

TableInput::TableInput(std::unique_ptr<ColumnSource> columns)
    : path_(columns->head().source), parts_{path_}, columns_(std::move(columns)) {}

void TableInput::open(InputFile file) {
  if (file.peek(kParquetStart.size()) == kParquetStart) {
    // Even a part with no rows has the signature.
    if (leading_ > 0) fail_in(parts_[0], "this part is cut off, or is not Parquet as others are");
    columns_ = open_parquet(path_, std::move(file), parts_, progress_);
  } else if (parts_.size() == 1 && file.peek(kNpyMagic.size()) == kNpyMagic) {
    columns_ = array_columns(NpyArray(file.read_all(), path_), false, progress_);
  } else {
    Chunks& chunks = leading_text_.emplace(std::move(file), longest_record_);
    chunks.refuse_foreign_format();
    first_lines_ = peek_lines(chunks);
  }
}

InputFile TableInput::open_part(std::size_t part) const {
  if (!progress_) return InputFile(parts_[part]);
  return InputFile(parts_[part], [hear = progress_, part, all = parts_.size()](double share) {
    hear((static_cast<double>(part) + share) / static_cast<double>(all));
  });
}

Chunks TableInput::take_part(std::size_t part) {
  if (part == leading_ && leading_text_) return *std::exchange(leading_text_, std::nullopt);
  Chunks chunks(open_part(part), longest_record_);
  chunks.refuse_foreign_format();
  return chunks;
}

Head TableInput::head(Schema schema, TableRequest request) const {
  if (columns_) return Head::of_columns(columns_->head(), std::move(request));
  Head head = Head::of_text(parts_[leading_], first_lines_, schema, std::move(request));
  if (head.header != HasHeader::kAuto || parts_.size() == 1 || head.rows.empty()) return head;

  // Names with which two parts start are a header.
  const PreviewRow& first = head.rows[0];
  if (has_number(first) && !counts_columns(first)) return head;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    if (part == leading_) continue;
    Chunks other{InputFile(parts_[part]), longest_record_};
    const Preview preview = take_preview(peek_lines(other), head.separator);
    if (preview.rows.empty()) continue;
    if (preview.rows[0].fields == first.fields) head.header = HasHeader::kYes;
    break;
  }
  return head;
}

Offset TableInput::likely_rows() const {
  if (columns_) return columns_->rows();
  constexpr Offset kShortestRow = 8;  // Bounds the cost of a poor guess.
  Offset bytes = 0;
  for (const std::string& part : parts_) {
    std::error_code no_size;
    const auto size = static_cast<Offset>(std::filesystem::file_size(part, no_size));
    bytes += no_size ? 0 : size;
  }
  return bytes / std::max(std::ssize(first_lines_) / (count_lines(first_lines_) + 1), kShortestRow);
}

}  // namespace tgc::io
