// Reads every column of a table of nodes, for export.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/io/absent_nodes.hpp"
#include "src/io/node_names.hpp"
#include "src/io/table/table.hpp"
#include "src/io/table/titles.hpp"
#include "src/io/text_coder.hpp"
#include "tgc/export.hpp"
#include "tgc/naming.hpp"

namespace tgc {
namespace {

/// The columns in which tgc's results have numbers.
constexpr auto kNumberNames =
    std::to_array<std::string_view>({"confidence", "value", "multiplier", "score", "probability"});

using io::is_among;

class AttributeColumn {
 public:
  AttributeColumn(std::string title, bool of_numbers, Node nodes)
      : title_(std::move(title)),
        numbers_(of_numbers ? nodes : 0, NAN),
        codes_(of_numbers ? 0 : nodes, kUnlabelled) {}

  void add(const io::RowCursor& row, std::size_t column, Node node) {
    if (row.text(column).empty()) return;
    bool agrees = false;
    if (numbers_.empty()) {
      const std::int32_t code = coder_.code(row.text(column));
      agrees = codes_[node] == kUnlabelled || codes_[node] == code;
      codes_[node] = code;
    } else {
      const double number = row.number(column);
      agrees = std::isnan(numbers_[node]) || numbers_[node] == number;
      numbers_[node] = number;
    }
    if (agrees) return;
    row.fail(fmt::format("node {} has the {} {} here, but another above; it can have only one",
                         io::shown(row.text(0)), title_, io::shown(row.text(column))));
  }

  NodeAttribute finish() && {
    if (!numbers_.empty()) return {title_, std::move(numbers_)};
    std::vector<std::int32_t> clusters;
    for (std::string_view text : coder_.texts()) {
      // A data frame writes its integers so, once one of them is missing.
      if (text.ends_with(".0")) text.remove_suffix(2);
      clusters.push_back(io::parse_small_id(text).value_or(-1));
    }
    if (!is_among(title_, io::kClusterNames) || std::ranges::count(clusters, -1) > 0) {
      return {title_, sort_classes({coder_.texts(), std::move(codes_)})};
    }
    for (std::int32_t& code : codes_) code = code == kUnlabelled ? code : clusters[code];
    return {title_, std::move(codes_)};
  }

 private:
  std::string title_;
  std::vector<double> numbers_;
  std::vector<std::int32_t> codes_;
  io::TextCoder coder_;
};

}  // namespace

ResultAttributes read_attributes(const std::filesystem::path& path, const NodeNames& names,
                                 Readings* log) {
  io::TableInput input(path);
  io::Head head = input.head(io::kLabelSchema, io::TableRequest::of(names));
  io::Dialect dialect = io::detect_dialect(head, io::kLabelSchema);
  const std::size_t labels_at = dialect.positions[1];
  const std::vector<std::string> titles =
      dialect.header.empty() ? std::vector<std::string>{"node", "label"} : dialect.header;
  const std::vector<std::string_view> roles(titles.begin(), titles.end());

  if (dialect.positions[0] == io::kAbsent) io::fail_in(input.path(), "no column names the nodes");
  dialect.warnings.clear();  // They are about which column to take, and all are taken.

  std::vector<io::Column> schema{io::kLabelSchema[0]};
  std::vector<AttributeColumn> columns;
  dialect.positions.resize(1);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    const bool is_label = at == labels_at;
    if (at == dialect.positions[0] || at == dialect.side ||
        (!is_label && is_among(titles[at], io::kIndexNames)))
      continue;
    dialect.positions.push_back(at);
    schema.push_back({.names = {&roles[at], 1}, .may_be_left_off = true, .is_extra = !is_label});
    // A table of `node,value` may well hold labels.
    const bool of_numbers =
        is_among(titles[at], kNumberNames) && !(is_label && titles[at] == "value");
    columns.emplace_back(titles[at].empty() ? "label" : titles[at], of_numbers, names.size());
  }

  io::Table table(std::move(input), std::move(head), schema, std::move(dialect));
  std::int64_t listed = 0;
  std::int64_t absent = 0;
  table.for_each_row([&](const io::RowCursor& row) {
    const std::optional<Node> node = row.find(0, names);
    ++listed;
    absent += node ? 0 : 1;
    if (!node) return;
    for (std::size_t at = 0; at < columns.size(); ++at) columns[at].add(row, at + 1, *node);
  });

  ResultAttributes read;
  if (auto warning = io::check_absent_nodes(table.path(), absent, listed)) {
    read.warnings.push_back(std::move(*warning));
  }
  for (AttributeColumn& column : columns) read.attributes.push_back(std::move(column).finish());
  io::add_reading(log, table.reading());
  return read;
}

}  // namespace tgc
