// The user's choice comes first. Otherwise known names pick their columns, and the required columns
// that are left over take the first free ones.
#include "src/io/table/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/table/doubts.hpp"
#include "src/io/table/header.hpp"
#include "src/io/table/titles.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

class ColumnPicker {
 public:
  ColumnPicker(const Head& head, Schema schema)
      : head_(head), schema_(schema), found_(find_header(head, schema)), titles_(found_.titles) {
    data_.assign(found_.below.begin(), found_.below.end());
    std::erase_if(data_, [&](const PreviewRow& row) { return row.fields == titles_.fields; });
    dialect_.separator = head.separator;
    dialect_.header = titles_.fields;
    dialect_.body = titles_.end;
    dialect_.width = has_header()    ? titles_.fields.size()
                     : data_.empty() ? required_columns(schema)
                                     : data_[0].filled;
    dialect_.positions.assign(schema.size(), kAbsent);
    dialect_.warnings = found_.warnings;
  }

  Dialect pick() && {
    const bool of_nodes = std::ranges::any_of(
        schema_, [](const Column& column) { return column.names[0] == kNodeNames[0]; });
    const std::size_t side = of_nodes ? find_side(head_, titles_, data_) : kAbsent;
    if (head_.request.bipartite == true) dialect_.side = side;
    if (head_.names_columns()) {
      pick_given();
    } else if (is_labels(schema_) && is_one_column(head_.rows) &&
               find_column(titles_, kNodeNames) == kAbsent) {
      dialect_.positions[1] = 0;
    } else if (has_header()) {
      pick_by_header();
    } else {
      pick_by_position();
    }
    if (side != kAbsent && !dialect_.takes(side)) take_side(side);
    if (!head_.names_columns()) {
      if (is_edges(schema_)) doubt_edge_columns(head_, data_, dialect_);
      if (is_labels(schema_)) doubt_label_columns(head_, data_, dialect_);
    }
    dialect_.numeric_ids =
        is_numeric_column(data_, dialect_.positions[0] == kAbsent ? 0 : dialect_.positions[0]);
    return std::move(dialect_);
  }

 private:
  [[nodiscard]] bool has_header() const { return !titles_.fields.empty(); }

  void pick_given() {
    const std::vector<std::string>& columns = head_.request.options.columns;
    if (columns.size() < required_columns(schema_) || columns.size() > schema_.size() ||
        std::ranges::count(columns, "") > 0) {
      throw UsageError(fmt::format("{} takes {}, not '{}'", head_.request.option("columns"),
                                   is_labels(schema_) ? "NODE,LABEL" : "SOURCE,TARGET[,WEIGHT]",
                                   fmt::join(columns, ",")));
    }
    if (head_.rows.empty()) return pick_by_position();
    if (!has_header()) dialect_.width = data_[0].fields.size();
    std::ranges::copy(head_.given_places(titles_, dialect_.width), dialect_.positions.begin());
  }

  void pick_by_position() {
    dialect_.width = std::max(required_columns(schema_), dialect_.width);
    for (std::size_t k = 0; k < std::min(schema_.size(), dialect_.width); ++k) {
      dialect_.positions[k] = k;
    }
  }

  void pick_by_header() {
    bool ids_named = false;
    for (std::size_t k = 0; k < schema_.size(); ++k) {
      const std::size_t position = dialect_.positions[k] = find_column(titles_, schema_[k].names);
      if (position == kAbsent) continue;
      ids_named = ids_named || schema_[k].required;
      if (std::ranges::count(titles_.fields, titles_.fields[position]) > 1) {
        fail_at(head_.path, titles_.line,
                "two columns are named " + shown(titles_.fields[position]));
      }
    }
    prefer_ids_to_names();

    std::size_t free = passes_over_first() ? 1 : 0;
    for (std::size_t k = 0; k < schema_.size(); ++k) {
      if (dialect_.positions[k] != kAbsent) continue;
      free = next_free(free);
      if (!schema_[k].required) {
        if (!ids_named && free < dialect_.width && is_numeric_column(data_, free)) {
          dialect_.positions[k] = free;
        }
        continue;
      }
      if (free >= dialect_.width) {
        fail_at(head_.path, titles_.line,
                fmt::format("the header has no {} column", schema_[k].names[0]));
      }
      dialect_.positions[k] = free;
      dialect_.guessed = true;
    }
  }

  [[nodiscard]] std::size_t next_free(std::size_t from) const {
    while (dialect_.takes(from)) ++from;
    return from;
  }

  /// Whether the first column only numbers the rows, as data frames and databases write them.
  [[nodiscard]] bool passes_over_first() const {
    std::vector<std::size_t> instead;
    for (std::size_t k = 0; k < required_columns(schema_); ++k) {
      if (dialect_.positions[k] != kAbsent) continue;
      instead.push_back(next_free(instead.empty() ? 1 : instead.back() + 1));
    }
    if (instead.empty() || instead.back() >= titles_.filled) return false;
    const std::string key = column_key(titles_.fields[0]);
    if (key == "id") {
      return is_edges(schema_) && std::ranges::all_of(instead, [&](std::size_t position) {
               return is_id_title(titles_.fields[position]);
             });
    }
    if (!is_among(key, kIndexNames) || (key == "index" && !counts_rows(data_, 0))) return false;
    if (is_labels(schema_)) return dialect_.positions[0] != kAbsent || may_hold_nodes(instead[0]);
    if (key.empty()) return !titles_.fields[1].empty();  // An index of two levels is the edges.
    return std::ranges::none_of(instead, [&](std::size_t position) {
      return facts_of(data_, position).fractions || is_measure_title(titles_.fields[position]);
    });
  }

  [[nodiscard]] bool may_hold_nodes(std::size_t position) const {
    if (is_class_title(titles_.fields[position])) return false;
    const ColumnFacts facts = facts_of(data_, position);
    if (2 * facts.distinct <= facts.given && facts.given > 2) return false;
    if (head_.request.nodes == nullptr) return !facts.fractions;
    return 2 * nodes_in(position) >= nodes_in(0);
  }

  [[nodiscard]] std::ptrdiff_t nodes_in(std::size_t position) const {
    return std::ranges::count_if(
        data_, [&](const PreviewRow& row) { return head_.request.is_node(row.field(position)); });
  }

  /// A column "name" that holds none of the graph's nodes is for display, if ids stand beside it.
  void prefer_ids_to_names() {
    std::size_t& node = dialect_.positions[0];
    if (node == kAbsent || column_key(titles_.fields[node]) != "name" || nodes_in(node) > 0) return;
    for (std::size_t position = 0; position < titles_.filled; ++position) {
      if (!is_id_title(titles_.fields[position]) || nodes_in(position) == 0) continue;
      node = position;
      dialect_.guessed = true;
      return;
    }
  }

  void take_side(std::size_t position) {
    if (!head_.request.bipartite) {
      dialect_.side = position;
      return;
    }
    dialect_.warnings.push_back(
        located(head_.path, titles_.line,
                fmt::format("{} is ignored, since the graph was not read with {}",
                            dialect_.title_of(position),
                            spell_option(head_.request.options.keywords, "bipartite"))));
  }

  const Head& head_;
  Schema schema_;
  FoundHeader found_;
  const PreviewRow& titles_;
  std::vector<PreviewRow> data_;
  Dialect dialect_;
};

}  // namespace

Dialect detect_dialect(const Head& head, Schema schema) {
  return ColumnPicker(head, schema).pick();
}

std::size_t find_side(const Head& head, const PreviewRow& titles, PreviewRows below) {
  const std::size_t position = find_column(titles, kSideNames);
  if (position == kAbsent) return kAbsent;
  const auto has_side = [&](const PreviewRow& row) {
    return parse_side(row.field(position)).has_value();
  };
  const bool worded = std::ranges::any_of(below, has_side) &&
                      std::ranges::all_of(below, [&](const PreviewRow& row) {
                        return has_side(row) || row.field(position).empty();
                      });
  return worded || head.request.bipartite == true ? position : kAbsent;
}

bool Dialect::takes(std::size_t position) const {
  return position == side || std::ranges::find(positions, position) != positions.end();
}

std::string Dialect::name_of(std::size_t position) const {
  const std::string title = position < header.size() ? header[position] : "";
  const bool usable =
      !title.empty() && !is_numeric(title) && title.find_first_of(",'\r\n") == std::string::npos;
  return usable ? title : std::to_string(position + 1);
}

std::string Dialect::title_of(std::size_t position) const {
  const bool named = position < header.size() && !header[position].empty();
  return "column " + (named ? shown(header[position]) : std::to_string(position + 1));
}

Reading Dialect::reading(const std::string& source, Schema schema, std::size_t numbers_from) const {
  Reading read{source, separator == '\t' ? "tsv" : separator == kBlanks ? "spaces" : "csv"};
  read.header = !header.empty() || body > 0;
  const auto name = [&](std::size_t position) {
    const bool titled = position < header.size() && !is_numeric(header[position]);
    return titled && !header[position].empty() ? header[position] : std::to_string(position + 1);
  };
  std::vector<bool> taken(width);
  const auto take = [&](std::string_view role, std::size_t position) {
    if (position >= width) return;
    taken[position] = true;
    role.empty() ? void(++read.numbers)
                 : read.columns.push_back({std::string(role), name(position)});
  };
  for (std::size_t k = 0; k < positions.size(); ++k) {
    take(k < numbers_from ? schema[k].names[0] : "", positions[k]);
  }
  take(kSideNames[0], side);
  for (std::size_t position = 0; position < width; ++position) {
    if (!taken[position]) read.ignored.push_back(name(position));
  }
  return read;
}

}  // namespace tgc::io
