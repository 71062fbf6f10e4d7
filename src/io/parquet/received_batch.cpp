#include "src/io/parquet/received_batch.hpp"

#include <algorithm>
#include <charconv>
#include <type_traits>

namespace tgc::io {
namespace {

template <class Start>
bool are_text_offsets(std::span<const Start> starts, std::size_t bytes) {
  return starts.front() >= 0 && std::cmp_equal(starts.back(), bytes) && bytes <= INT32_MAX &&
         std::ranges::is_sorted(starts);
}

}  // namespace

ColumnBatch ReceivedBatch::receive(ArrowProcess& process, std::span<const std::size_t> widths) {
  Frame frame;
  const auto receive_numbers = [&](std::size_t count) {
    process.receive(frame);
    process.expect(frame.as<std::int64_t>().size() == count);
    return frame.as<std::int64_t>();
  };
  process.await_reply();
  const auto place = receive_numbers(2);
  ColumnBatch batch{place[0], place[1], {}};
  rows_ = batch.rows;
  process.expect(rows_ > 0);
  arrays_.resize(widths.size());
  for (std::size_t at = 0; at < widths.size(); ++at) {
    Array& array = arrays_[at];
    const auto type = receive_numbers(2);
    array.kind = static_cast<char>(type[0]);
    array.size = type[1];
    array.width = widths[at];
    process.receive(array.valid);
    process.receive(array.numbers);
    const std::size_t count = rows_ * array.width;
    const bool is_text = array.kind == 't';
    process.expect(array.valid.text().empty() || array.valid.text().size() == (count + 7) / 8);
    process.expect(array.numbers.text().size() == (count + (is_text ? 1 : 0)) * array.size);
    if (!is_text) continue;
    process.receive(array.text);
    const std::size_t bytes = array.text.text().size();
    process.expect(array.size == sizeof(std::int32_t)
                       ? are_text_offsets(array.numbers.as<std::int32_t>(), bytes)
                       : are_text_offsets(array.numbers.as<std::int64_t>(), bytes));
  }
  return batch;
}

template <class Item>
Item* ReceivedBatch::scratch(std::size_t count) {
  if (scratch_used_ == scratch_.size()) scratch_.emplace_back();
  return reinterpret_cast<Item*>(scratch_[scratch_used_++].resize(count * sizeof(Item)));
}

template <class To, class From>
std::span<const To> ReceivedBatch::converted(const Array& array, std::size_t item) {
  const std::span<const From> all = array.numbers.as<From>();
  if constexpr (std::is_same_v<To, From>) {
    if (array.width == 1) return all;
  }
  const std::size_t count = all.size() / array.width;
  To* copy = scratch<To>(count);
  for (std::size_t row = 0; row < count; ++row) {
    copy[row] = static_cast<To>(+all[row * array.width + item]);
  }
  return {copy, count};
}

TextValues ReceivedBatch::spelled(std::span<const std::uint64_t> numbers) {
  constexpr std::size_t kMostDigits = 20;
  auto* starts = scratch<std::int32_t>(rows_ + 1);
  char* bytes = scratch<char>(rows_ * kMostDigits);
  starts[0] = 0;
  for (std::size_t row = 0; row < rows_; ++row) {
    char* start = bytes + starts[row];
    starts[row + 1] = std::to_chars(start, start + kMostDigits, numbers[row]).ptr - bytes;
  }
  return {{starts, rows_ + 1}, {bytes, static_cast<std::size_t>(starts[rows_])}};
}

decltype(BatchColumn::values) ReceivedBatch::values(const Array& array, std::size_t item) {
  using std::int32_t;
  using std::int64_t;
  if (array.kind == 't') {
    return TextValues{array.size == 4 ? converted<int32_t, int32_t>(array, 0)
                                      : converted<int32_t, int64_t>(array, 0),
                      array.text.text()};
  }
  if (array.kind == 'f') {
    if (array.size == 4) return converted<float, float>(array, item);
    return converted<double, double>(array, item);
  }
  if (array.kind == 'i') {
    if (array.size == 1) return converted<int32_t, std::int8_t>(array, item);
    if (array.size == 2) return converted<int32_t, std::int16_t>(array, item);
    if (array.size == 4) return converted<int32_t, int32_t>(array, item);
    return converted<int64_t, int64_t>(array, item);
  }
  if (array.size == 1) return converted<int32_t, std::uint8_t>(array, item);
  if (array.size == 2) return converted<int32_t, std::uint16_t>(array, item);
  if (array.size == 4) return converted<int64_t, std::uint32_t>(array, item);
  const auto as_signed = converted<int64_t, int64_t>(array, item);
  if (std::ranges::min(as_signed) >= 0) return as_signed;
  return spelled(converted<std::uint64_t, std::uint64_t>(array, item));
}

std::span<const std::uint8_t> ReceivedBatch::validity(const Array& array, std::size_t item) {
  const BatchColumn all{.values = {}, .valid = array.valid.as<std::uint8_t>()};
  if (all.valid.empty() || array.width == 1) return all.valid;
  const std::span bits(scratch<std::uint8_t>((rows_ + 7) / 8), (rows_ + 7) / 8);
  std::ranges::fill(bits, 0);
  for (std::size_t row = 0; row < rows_; ++row) {
    if (all.has(row * array.width + item)) bits[row / 8] |= 1U << (row % 8);
  }
  return bits;
}

std::vector<BatchColumn> ReceivedBatch::columns(std::span<const ArrayPlace> places) {
  scratch_used_ = 0;
  std::vector<BatchColumn> columns;
  for (const auto& [array, item] : places) {
    columns.push_back({values(arrays_[array], item), validity(arrays_[array], item)});
  }
  return columns;
}

}  // namespace tgc::io
