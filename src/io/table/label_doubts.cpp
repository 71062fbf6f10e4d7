// Whether the columns taken from a table are those of its nodes and their classes.
#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/doubts.hpp"
#include "src/io/table/titles.hpp"

namespace tgc::io {
namespace {

/// With fewer rows, a column in which no value repeats may well be one label for each class.
constexpr std::size_t kFewestTellingRows = 5;
/// One display name in this many may be shared.
constexpr std::size_t kNamesForANamesake = 10;

/// The further columns of tgc's own results.
constexpr auto kResultNames = std::to_array<std::string_view>(
    {"confidence", "status", "value", "multiplier", "probability", "side"});

class LabelDoubts {
 public:
  LabelDoubts(const Head& head, PreviewRows rows, Dialect& dialect)
      : head_(head),
        rows_(rows),
        dialect_(dialect),
        node_(dialect.positions[0]),
        label_(dialect.positions[1]) {}

  void check() {
    if (rows_.empty() || node_ == kAbsent) return;
    if (dialect_.header.empty()) return check_surplus();
    for (std::size_t position = 0; position < dialect_.width; ++position) {
      const bool is_index = position == 0 && is_among(title(0), kIndexNames);
      if (dialect_.takes(position) || is_index || is_among(title(position), kResultNames)) continue;
      if (!title(position).empty() || facts_of(rows_, position).given > 0)
        others_.push_back(position);
    }
    if (is_index_a_rival()) {
      warn_of_nodes(0);
    } else if (const std::size_t rival = rival_for_nodes(); rival != kAbsent) {
      warn_of_nodes(rival);
    } else if (const std::size_t other = rival_for_label(); other != kAbsent) {
      const std::string shifted =
          holds_nodes(label_) ? fmt::format(" (or if {} holds the nodes, {})",
                                            dialect_.title_of(label_), advice(label_, other))
                              : "";
      warn(fmt::format("the classes are read from {}; if {} holds them, {}{}, and otherwise {}",
                       dialect_.title_of(label_), dialect_.title_of(other), advice(node_, other),
                       shifted, advice(node_, label_)));
    }
  }

 private:
  [[nodiscard]] const std::string& title(std::size_t at) const { return dialect_.header[at]; }

  [[nodiscard]] std::string advice(std::size_t node, std::size_t label) const {
    return head_.request.advise_columns(
        std::array{dialect_.name_of(node), dialect_.name_of(label)});
  }

  void warn(std::string_view text) {
    dialect_.warnings.push_back(located(head_.path, head_.rows[0].line, text));
  }

  void warn_of_nodes(std::size_t rival) {
    warn(fmt::format(
        "the nodes are read from {} and the classes from {}, while {} is ignored; if that is "
        "right, {}, and otherwise name other columns",
        dialect_.title_of(node_), dialect_.title_of(label_), dialect_.title_of(rival),
        advice(node_, label_)));
  }

  void check_surplus() {
    if (dialect_.width <= kLabelSchema.size()) return;
    warn(fmt::format(
        "the rows have {} fields and no header, and the first 2 are read as a node and its class; "
        "if that is right, {}, and otherwise {}",
        dialect_.width, advice(node_, label_),
        dialect_.separator == kBlanks ? "put quotes around a class that holds a blank"
                                      : "name other columns"));
  }

  /// Whether each row has a node of its own there. Without a graph, the title must say so.
  [[nodiscard]] bool holds_nodes(std::size_t position) const {
    const auto names_node = [&](const PreviewRow& row) {
      return head_.request.is_node(row.field(position));
    };
    return facts_of(rows_, position).distinct == rows_.size() &&
           (head_.request.nodes == nullptr ? is_id_title(title(position))
                                           : std::ranges::all_of(rows_, names_node));
  }

  [[nodiscard]] bool copies_nodes(std::size_t position) const {
    return std::ranges::all_of(
        rows_, [&](const PreviewRow& row) { return row.field(position) == row.field(node_); });
  }

  /// Whether a data frame's index was passed over, though it may be the ids.
  [[nodiscard]] bool is_index_a_rival() const {
    if (dialect_.takes(0) || !is_among(title(0), kIndexNames) || is_among(title(node_), kNodeNames))
      return false;
    if (copies_nodes(0)) return false;
    return column_key(title(0)) == "index" ||
           (!is_id_title(title(node_)) && !counts_rows(rows_, 0) && holds_nodes(0));
  }

  /// A database's own key counts the rows, and stands before the ids that are meant.
  [[nodiscard]] std::size_t rival_for_nodes() const {
    const bool unnamed = !is_among(title(node_), kNodeNames) && !is_id_title(title(node_));
    const bool counted = counts_rows(rows_, node_);
    if (!unnamed && (column_key(title(node_)) != "id" || !counted)) return kAbsent;
    const auto rival = std::ranges::find_if(others_, [&](std::size_t position) {
      const bool is_before = counted && position < label_;
      if (!(is_before || is_id_title(title(position))) || copies_nodes(position)) return false;
      // After an index that only counts, even ids that the graph lacks may be the ones meant.
      const ColumnFacts facts = facts_of(rows_, position);
      return holds_nodes(position) || (is_before && is_among(title(node_), kIndexNames) &&
                                       facts.distinct == rows_.size() && !facts.fractions);
    });
    return rival == others_.end() ? kAbsent : *rival;
  }

  /// How much a column looks like classes. A name for them counts most, and then values that
  /// repeat.
  [[nodiscard]] int merit(std::size_t position) const {
    const ColumnFacts facts = facts_of(rows_, position);
    if (facts.distinct < 2 || facts.fractions) return 0;
    return 1 + (is_class_title(title(position)) ? 2 : 0) + (facts.distinct < facts.given ? 1 : 0);
  }

  [[nodiscard]] std::size_t rival_for_label() const {
    if (others_.empty()) return kAbsent;
    const std::size_t best =
        *std::ranges::max_element(others_, {}, [&](std::size_t at) { return merit(at); });
    const bool is_named = is_class_title(title(best)) && merit(best) > 0;
    const bool repeats = merit(best) > 1;
    if (!is_among(title(label_), kLabelNames)) {
      return is_class_title(title(label_)) && !repeats ? kAbsent : best;
    }
    // Gephi and its kin keep "Label" for the text that is drawn at a node, which may be empty.
    const ColumnFacts taken = facts_of(rows_, label_);
    // Neo4j's ":LABEL" is the kind of node, which all may share.
    if (taken.distinct == 1 && taken.given > 1 &&
        (is_named || (repeats && title(label_)[0] == ':')))
      return best;
    const bool like_gephi =
        column_key(title(node_)) == "id" &&
        (title(label_) == "Label" || taken.given >= kFewestTellingRows || taken.given == 0);
    const bool like_names = taken.distinct >= taken.given - taken.given / kNamesForANamesake &&
                            (taken.given > 1 || like_gephi);
    const bool fills_preview = taken.given + 1 >= kPreviewRows;
    return like_names && (is_named || (repeats && (like_gephi || fills_preview))) ? best : kAbsent;
  }

  const Head& head_;
  PreviewRows rows_;
  Dialect& dialect_;
  std::size_t node_;
  std::size_t label_;
  std::vector<std::size_t> others_;  ///< The ignored columns that could be meant.
};

}  // namespace

void doubt_label_columns(const Head& head, PreviewRows rows, Dialect& dialect) {
  LabelDoubts(head, rows, dialect).check();
}

}  // namespace tgc::io
