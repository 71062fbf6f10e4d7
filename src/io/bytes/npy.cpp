#include "src/io/bytes/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "src/base/fingerprint.hpp"
#include "src/base/number_types.hpp"
#include "src/io/bytes/text.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::string_view kCorruptNpy = "the .npy header is corrupt";

template <class Value, class Number>
bool holds_exactly(Number number) {
  if constexpr (std::is_integral_v<Number>) {
    return std::in_range<Value>(number);
  } else {
    constexpr auto kLowest = static_cast<Number>(std::numeric_limits<Value>::min());
    return number >= kLowest && number < -kLowest && number == std::trunc(number);
  }
}

}  // namespace

NpyArray::NpyArray(FileBytes bytes, std::string name)
    : items_(std::move(bytes)), name_(std::move(name)) {
  const std::string_view all = items_.view;
  if (!all.starts_with(kNpyMagic)) fail(all.empty() ? "the file is empty" : "not a .npy file");
  if (all.size() < 12) fail("the .npy file is cut off");
  const auto byte = [&](std::size_t at) -> std::size_t {
    return static_cast<unsigned char>(all[at]);
  };
  if (byte(6) < 1 || byte(6) > 3) fail(fmt::format("unknown .npy version {}", byte(6)));
  const std::size_t start = byte(6) == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at > 8; --at) length = length << 8 | byte(at - 1);
  if (length > all.size() - start) fail("the .npy file is cut off");
  parse_header(all.substr(start, length));
  items_.view.remove_prefix(start + length);

  bool vast = false;
  for (const std::int64_t extent : shape_) vast |= __builtin_mul_overflow(size_, extent, &size_);
  if (const std::size_t held = items_.view.size() / item_bytes_;
      vast || std::cmp_greater(size_, held)) {
    fail(fmt::format("the .npy file is cut off: its header claims {} items, and it holds {}",
                     fmt::join(shape_, " x "), held));
  }
  if (const std::size_t extra = items_.view.size() - size_ * item_bytes_; extra > 0) {
    fail(fmt::format("{} bytes follow the array; a .npy file must hold one array", extra));
  }
}

/// The header is a Python dictionary: `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2),
/// }`.
void NpyArray::parse_header(std::string_view header) {
  const auto after = [&](std::string_view key) {
    std::size_t at = header.find(key);
    if (at != std::string_view::npos) at = header.find_first_not_of("'\": ", at + key.size());
    if (at == std::string_view::npos) fail(kCorruptNpy);
    return header.substr(at);
  };
  const std::string_view type = after("descr");
  if (type.starts_with('[')) fail("the array holds records; save a plain array of numbers");
  parse_type(type.substr(0, type.find_first_of("'\"")));

  const std::string_view order = after("fortran_order");
  fortran_order_ = order.starts_with("True");
  std::string_view sizes = after("shape");
  if (!(fortran_order_ || order.starts_with("False")) || !sizes.starts_with('(')) fail(kCorruptNpy);
  for (sizes.remove_prefix(1);;) {
    // Python 2 marked long integers with an L.
    sizes.remove_prefix(std::min(sizes.find_first_not_of("L, "), sizes.size()));
    if (sizes.starts_with(')')) return;
    std::int64_t& size = shape_.emplace_back();
    const auto parsed = std::from_chars(sizes.begin(), sizes.end(), size);
    if (parsed.ec != std::errc{} || size < 0) fail(kCorruptNpy);
    sizes = {parsed.ptr, sizes.end()};
  }
}

void NpyArray::parse_type(std::string_view type) {
  if (type.size() < 2 || type.find_first_of("<>|=") != 0) fail(kCorruptNpy);
  if (type[1] == 'O') fail("the array holds pickled Python objects; save a plain array of numbers");
  swapped_ = (type[0] == '<' || type[0] == '>') && type[0] != kNativeOrder;
  boolean_ = type.substr(1) == "b1";
  kind_ = boolean_ ? 'u' : type[1];
  int count = 0;
  const bool sized = std::from_chars(type.begin() + 2, type.end(), count).ptr == type.end();
  const bool is_text = (kind_ == 'S' || kind_ == 'U') && count > 0;
  if (!sized || !(is_text || is_number_type({kind_, count}))) {
    fail(fmt::format("the type {} is not float16, float32, float64, an integer or bool",
                     shown(type)));
  }
  item_bytes_ = static_cast<std::size_t>(count) * (kind_ == 'U' ? 4 : 1);
}

Points::Element NpyArray::number_type() const {
  if (kind_ == 'S' || kind_ == 'U') fail("the array holds text, not numbers");
  return {kind_, static_cast<int>(item_bytes_)};
}

FileBytes NpyArray::straightened() const {
  if (!swapped_ && !(fortran_order_ && shape_.size() > 1)) return items_;
  std::string items(items_.view.size(), '\0');
  for (std::int64_t item = 0; item < size_; ++item) {
    std::int64_t from = item;
    if (fortran_order_) {
      from = 0;
      std::int64_t rest = item;
      for (auto axis = shape_.rbegin(); axis != shape_.rend(); rest /= *axis++) {
        from = from * *axis + rest % *axis;
      }
    }
    char* place = items.data() + item * item_bytes_;
    items_.view.copy(place, item_bytes_, from * item_bytes_);
    if (swapped_) std::reverse(place, place + item_bytes_);
  }
  return FileBytes::of(std::move(items));
}

template <class Value>
std::vector<Value> NpyArray::values() const {
  if (shape_.size() > 2) fail(fmt::format("the array has {} dimensions", shape_.size()));
  const FileBytes items = straightened();
  std::vector<Value> values(size_);
  with_number_type(number_type(), [&]<class Item>(Item /*example*/) {
    for (std::size_t at = 0; at < values.size(); ++at) {
      const auto number = load_number<Item>(items.view.data() + at * sizeof(Item));
      if constexpr (std::is_integral_v<Value>) {
        if (!holds_exactly<Value>(number)) {
          fail(fmt::format("item {} is {}, not an integer of {} bits", at, number,
                           8 * sizeof(Value)));
        }
      }
      values[at] = static_cast<Value>(number);
    }
  });
  return values;
}

template std::vector<double> NpyArray::values() const;
template std::vector<std::int32_t> NpyArray::values() const;
template std::vector<std::int64_t> NpyArray::values() const;

NpyArray::Matrix NpyArray::matrix() const {
  if (shape_.empty()) fail("the array is one number, and not a row for each point");
  if (size_ == 0) fail("the array is empty");
  const Points::Element type = number_type();
  const std::int64_t rows = shape_[0];
  const std::int64_t columns = size_ / rows;
  const bool by_columns = fortran_order_ && !swapped_ && shape_.size() == 2;
  const FileBytes items = by_columns ? items_ : straightened();
  const Points::Layout layout{type, rows, columns, (by_columns ? 1 : columns) * type.bytes,
                              (by_columns ? rows : 1) * type.bytes};
  return {items, layout};
}

Points NpyArray::points() const {
  const auto [items, layout] = matrix();
  try {
    return {items.view.data(), layout, items.owner};
  } catch (const InputError& error) {
    fail(error.what());
  }
}

std::string NpyArray::text() const {
  if (kind_ != 'S' && kind_ != 'U') fail("the array holds numbers, not text");
  std::string text(items_.view);
  std::erase(text, '\0');
  return text;
}

void NpyArray::fail(std::string_view cause) const { fail_in(name_, cause); }

std::string npy_preamble(std::string_view type, std::span<const std::int64_t> shape) {
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", kNativeOrder,
                  type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  // With its ten leading bytes the header is 128 long, which aligns the data and fits any matrix.
  constexpr char kLength = 118;
  header.resize(kLength - 1, ' ');
  return std::string(kNpyMagic) + std::string{1, 0, kLength, 0} + header + '\n';
}

}  // namespace tgc::io

void tgc::write_npy(OutputFile& file, std::span<const double> values, std::int64_t columns) {
  if (columns < 1 || std::ssize(values) % columns != 0) {
    throw UsageError(fmt::format("{} values do not fill rows of {}", values.size(), columns));
  }
  file.write(io::npy_preamble("f8", std::array{std::ssize(values) / columns, columns}));
  file.write(bytes_of(values));
}
