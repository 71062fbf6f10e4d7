// Whether the columns taken from a table are those of its edges.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/doubts.hpp"
#include "src/io/table/titles.hpp"

namespace tgc::io {
namespace {

/// Edge lists have up to this many columns with no header: KONECT's have a weight and a time.
constexpr std::size_t kWidestPlainList = 4;

/// Whether the rows are the top of a symmetric matrix, after `skipped` columns of names.
bool starts_symmetric_matrix(PreviewRows rows, std::size_t width, std::size_t skipped) {
  const std::size_t side = width - skipped;
  if (rows.size() > side || rows.size() < std::min(side, kPreviewRows / 10)) return false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      const auto entry = parse_number_or_decimal_comma(rows[row].field(skipped + column));
      if (!entry || entry != parse_number_or_decimal_comma(rows[column].field(skipped + row))) {
        return false;
      }
    }
  }
  return true;
}

class EdgeDoubts {
 public:
  EdgeDoubts(const Head& head, PreviewRows rows, Dialect& dialect)
      : head_(head), rows_(rows), dialect_(dialect) {}

  void check() {
    if (rows_.empty()) return;
    const bool ids_known = has_header() && !dialect_.guessed;
    if (!ids_known && (is_other_shape() || has_fractional_ids())) return;
    if (!has_header()) return check_surplus();
    if (dialect_.guessed && has_rival_ids()) return;
    has_weight() ? check_weight_taken() : check_weight_ignored();
  }

 private:
  [[nodiscard]] bool has_header() const { return !dialect_.header.empty(); }
  [[nodiscard]] bool has_weight() const { return dialect_.positions[2] != kAbsent; }
  [[nodiscard]] const std::string& title(std::size_t at) const { return dialect_.header[at]; }

  [[nodiscard]] std::string format(std::string_view name) const {
    return spell_option(head_.request.options.keywords, "format", name);
  }

  [[nodiscard]] std::string advice(std::size_t weight) const {
    std::vector names{dialect_.name_of(dialect_.positions[0]),
                      dialect_.name_of(dialect_.positions[1])};
    if (weight != kAbsent) names.push_back(dialect_.name_of(weight));
    return head_.request.advise_columns(names);
  }

  [[nodiscard]] std::int64_t line() const { return head_.rows[0].line; }

  bool warn(std::string_view text) {
    dialect_.warnings.push_back(located(head_.path, line(), text));
    return true;
  }

  /// Whether the header repeats the names that the rows start with.
  [[nodiscard]] bool names_both_ways() const {
    if (!has_header() || rows_.size() >= dialect_.width || rows_.size() < 3) return false;
    if (is_numeric(title(1)) && dialect_.width <= kWidestPlainList) return false;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].fields[0] != title(row + 1)) return false;
    }
    return true;
  }

  bool is_other_shape() {
    const std::size_t width = dialect_.width;
    const bool symmetric = width > 2 && starts_symmetric_matrix(rows_, width, 0);
    if (names_both_ways() || (symmetric && width > 3)) {
      fail_at(head_.path, line(),
              fmt::format("this is a matrix with {} columns, and not a row for each edge; use {}, "
                          "or for edges {}",
                          width, format("matrix"), advice(dialect_.positions[2])));
    }
    const auto is_all_ids = [](const PreviewRow& row) {
      return std::ranges::all_of(std::span(row.fields).first(row.filled), is_whole_number);
    };
    const bool numbered =
        !has_header() ||
        (is_numeric(title(1)) && counts_columns({dialect_.header, dialect_.header.size()}));
    if (numbered && (rows_.size() == 2 || rows_.size() == 3) && width > kWidestPlainList + 1 &&
        std::ranges::all_of(rows_.first(2), is_all_ids)) {
      fail_at(
          head_.path, line(),
          fmt::format("there are {} rows of {} numbers; if each column is an edge, use {}, and "
                      "otherwise {}",
                      rows_.size(), width, format("edge-index"), advice(dialect_.positions[2])));
    }
    if (!symmetric || has_header() || rows_[0].fields[0] != rows_[1].field(1)) return false;
    return warn(fmt::format("read as 3 edges; if it is a matrix, use {}, and otherwise {}",
                            format("matrix"), advice(2)));
  }

  bool has_fractional_ids() {
    for (std::size_t k = 0; k < 2; ++k) {
      const std::size_t position = dialect_.positions[k];
      const ColumnFacts facts = facts_of(rows_, position);
      if (!facts.fractions || !is_numeric_column(rows_, position)) continue;
      return warn(fmt::format(
          "{} holds fractions, but is read as the {}; choose the columns with {}, or for points "
          "use {}",
          dialect_.title_of(position), kEdgeSchema[k].names[0], head_.request.option("columns"),
          format("points")));
    }
    return false;
  }

  void check_surplus() {
    const std::size_t width = dialect_.width;
    if (width <= kEdgeSchema.size()) return;
    if (width == kWidestPlainList && holds_times(rows_, width - 1)) return;
    warn(
        fmt::format("the rows have {} fields and no header, and the first 3 are read as an edge "
                    "and its weight; "
                    "if that is right, {}, and otherwise name other columns, or use {} or {}",
                    width, advice(2), format("matrix"), format("edge-index")));
  }

  /// The ids were taken by their place, which is safe if no other column could be meant.
  bool has_rival_ids() {
    const std::size_t source = dialect_.positions[0];
    const std::size_t target = dialect_.positions[1];
    const bool promised = is_id_title(title(source)) && is_id_title(title(target));
    for (std::size_t position = 0; position < dialect_.width; ++position) {
      const std::string& name = title(position);
      const bool is_index = is_among(name, kIndexNames) && column_key(name) != "index";
      if (dialect_.takes(position) || is_index || is_weight_title(name)) continue;
      if (promised && !is_id_title(name) && column_key(name) != "id") continue;
      return warn(
          fmt::format("{} is read as the source and {} as the target, while {} is ignored; if that "
                      "is right, {}, and otherwise name other columns",
                      dialect_.title_of(source), dialect_.title_of(target),
                      dialect_.title_of(position), advice(dialect_.positions[2])));
    }
    return false;
  }

  void check_weight_taken() {
    const std::size_t weight = dialect_.positions[2];
    if (is_weight_title(title(weight)) || is_numeric(title(weight))) return;
    const std::size_t source = dialect_.positions[0];
    const std::string key = column_key(title(source));
    const bool may_be_key = key == "id" || key == "index" || is_id_title(title(weight));
    if (may_be_key && !facts_of(rows_, weight).fractions && !is_measure_title(title(weight))) {
      const std::array rest{dialect_.name_of(dialect_.positions[1]), dialect_.name_of(weight)};
      warn(fmt::format(
          "{} is read as the source; if it only numbers the rows, {}, and otherwise {}",
          dialect_.title_of(source), head_.request.advise_columns(rest), advice(weight)));
      return;
    }
    warn(fmt::format("{} is read as the weight; if that is right, {}, and otherwise {}",
                     dialect_.title_of(weight), advice(weight), advice(kAbsent)));
  }

  /// Of the numbers that are ignored, the first column may be the weights, and so may one that is
  /// named like them or holds fractions.
  void check_weight_ignored() {
    std::size_t likeliest = kAbsent;
    int best = 0;
    bool is_first = true;
    for (std::size_t position = 0; position < dialect_.width; ++position) {
      const std::string& name = title(position);
      if (dialect_.takes(position) || is_among(name, kIndexNames)) continue;
      const bool first = std::exchange(is_first, false);
      if (is_id_title(name) || is_among(name, kNodeNames) || !is_numeric_column(rows_, position)) {
        continue;
      }
      const int merit = is_weight_title(name)                 ? 3
                        : facts_of(rows_, position).fractions ? 2
                        : first                               ? 1
                                                              : 0;
      if (merit <= best) continue;
      best = merit;
      likeliest = position;
    }
    if (likeliest == kAbsent) return;
    warn(fmt::format("{} is ignored; if it holds the weights, {}, and otherwise {}",
                     dialect_.title_of(likeliest), advice(likeliest), advice(kAbsent)));
  }

  const Head& head_;
  PreviewRows rows_;
  Dialect& dialect_;
};

}  // namespace

void doubt_edge_columns(const Head& head, PreviewRows rows, Dialect& dialect) {
  if (head.request.flags != TableRequest::Flags::kNone) EdgeDoubts(head, rows, dialect).check();
}

}  // namespace tgc::io
