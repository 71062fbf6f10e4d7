// Reads rows of `label,share` or `label,low,high`.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "src/io/bytes/text.hpp"
#include "src/io/table/table.hpp"
#include "tgc/class_sizes.hpp"

namespace tgc {
namespace {

constexpr std::array kSizeSchema{
    io::Column{io::kLabelNames}, io::Column{io::kSizeNames},
    io::Column{.names = io::kHighNames, .required = false, .may_be_left_off = true}};

/// Reads the numbers of one file, and works out their unit. A fraction or a percentage is a share,
/// and a whole number above 1 is a count. A 0 or a 1 follows the header or the other rows.
class SizeNumbers {
 public:
  explicit SizeNumbers(const io::Dialect& dialect) {
    if (dialect.header.empty()) return;
    const std::string name = io::lower_case(dialect.header[dialect.positions[1]]);
    const auto mentions = [&](std::string_view word) {
      return name.find(word) != std::string::npos;
    };
    percent_column_ = mentions("percent") || mentions("%");
    if (mentions("count")) counts_line_ = 0;
    if (mentions("share") || mentions("fraction")) shares_line_ = 0;
  }

  double read(const io::RowCursor& row, std::size_t column) {
    std::string_view field = row.name(column);
    const std::string name = io::shown(field);
    const bool marked = field.ends_with('%');
    double value = 0;
    if (marked) {
      field.remove_suffix(1);
      while (!field.empty() && io::is_blank(field.back())) field.remove_suffix(1);
      value = io::parse_number_or_decimal_comma(field).value_or(NAN);
    } else {
      value = row.number(column);
    }
    if (!(value >= 0)) row.fail(fmt::format("the size {} is not a number of 0 or more", name));
    const bool percent = marked || percent_column_;
    if (percent && value > 100) row.fail(fmt::format("the size {} is over 100%", name));
    const bool whole = value == std::floor(value);
    if (!percent && value > 1 && !whole) {
      row.fail(
          fmt::format("the size {} is neither a share, at most 1, nor a whole count; write a "
                      "percentage with %",
                      name));
    }
    if (percent || !whole) {
      shares_line_ = shares_line_.value_or(row.line());
    } else if (value > 1) {
      counts_line_ = counts_line_.value_or(row.line());
    }
    if (shares_line_ && counts_line_) {
      const auto place = [&](std::int64_t line) {
        return line == 0 ? "the header" : row.table().place(line);
      };
      row.fail(
          fmt::format("{} has a share, but {} has a count; use one unit, and write a "
                      "percentage with %",
                      place(*shares_line_), place(*counts_line_)));
    }
    return percent ? value / 100 : value;
  }

  /// Where every number is 0 or 1, an exact 1 is a count: as a share it leaves the others nothing.
  [[nodiscard]] ClassSizes::Unit unit(const std::vector<ClassSize>& listed) const {
    const bool ones = std::ranges::any_of(listed, [](const ClassSize& s) { return s.low == 1; });
    return counts_line_ || (!shares_line_ && ones) ? ClassSizes::Unit::kCounts
                                                   : ClassSizes::Unit::kShares;
  }

 private:
  bool percent_column_ = false;
  /// The first line that shows each unit; 0 is the header.
  std::optional<std::int64_t> shares_line_, counts_line_;
};

}  // namespace

ClassSizes read_class_sizes(const std::filesystem::path& path, std::span<const std::string> classes,
                            Readings* log) {
  std::map<std::string_view, std::int32_t> label_of;
  for (std::int32_t label = 0; label < std::ssize(classes); ++label) {
    label_of[classes[label]] = label;
  }
  io::Table table(path, kSizeSchema);
  // A first row whose size is no plain number can pass for a header, and would be lost.
  const io::Dialect& dialect = table.dialect();
  if (dialect.guessed && label_of.contains(dialect.header[dialect.positions[0]])) {
    io::fail_at(table.head().path, table.head().rows[0].line,
                "this is read as a header; if it is a row, write its size like those below it");
  }
  SizeNumbers numbers(dialect);
  std::vector<std::int64_t> line_of(classes.size());
  ClassSizes sizes;
  table.for_each_row([&](const io::RowCursor& row) {
    const std::string name = io::shown(row.name(0));
    const auto found = label_of.find(row.name(0));
    if (found == label_of.end()) {
      row.fail(fmt::format("unknown class {}: no node has that label", name));
    }
    std::int64_t& line = line_of[found->second];
    if (line != 0)
      row.fail(fmt::format("class {} already has a size on {}", name, table.place(line)));
    line = row.line();
    const bool has_high = !row.text(2).empty();
    const double low = has_high && row.text(1).empty() ? 0 : numbers.read(row, 1);
    const double high = has_high ? numbers.read(row, 2) : low;
    if (low > high) {
      row.fail(fmt::format("the low size {} is above the high size {}", io::shown(row.text(1)),
                           io::shown(row.text(2))));
    }
    sizes.listed.push_back({found->second, low, high});
  });
  if (sizes.listed.empty()) io::fail_in(table.path(), "no class has a size");
  sizes.unit = numbers.unit(sizes.listed);
  io::add_reading(log, table.reading());
  return sizes;
}

}  // namespace tgc
