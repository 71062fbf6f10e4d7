#include "src/io/label_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/text.hpp"
#include "tgc/input_checks.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {
namespace {

constexpr std::array kStatusSchema{
    kLabelSchema[0], kLabelSchema[1],
    Column{.names = kStatusNames, .required = false, .is_extra = true}};
constexpr auto kStatusWords =
    std::to_array<std::string_view>({"given", "inferred", "unreached", "uncertain"});

/// Whether the table is a result with its column of statuses.
bool has_statuses(const Table& table) {
  const std::vector<std::string>& header = table.dialect().header;
  const std::size_t position = find_column({header, header.size()}, kStatusNames);
  return position != kAbsent && std::ranges::any_of(table.head().rows, [&](const PreviewRow& row) {
           return std::ranges::count(kStatusWords, row.field(position)) > 0;
         });
}

/// Among integer classes, Python's frame of a result gives an unreached node the label -1.
bool is_unreached(const RowCursor& row) {
  const std::size_t last = row.table().schema().size() - 1;
  return last > 1 && row.table().has(last) && row.text(last) == "unreached";
}

}  // namespace

Table open_labels(const std::filesystem::path& path, const TableOptions& options,
                  const NodeNames* nodes) {
  TableRequest request = nodes != nullptr ? TableRequest::of(*nodes) : TableRequest();
  request.options = options;
  request.flags = TableRequest::Flags::kLabels;
  return {ogb_file(path, "node-label").value_or(path), kLabelSchema, request};
}

void heed_statuses(Table& table) {
  if (has_statuses(table)) table.widen(kStatusSchema);
}

void LabelCollector::add(const RowCursor& row, Node node) {
  if (node == std::ssize(given_)) given_.emplace_back();
  const std::string_view label = row.text(1);
  if (is_unlabelled(label, mark_) || (label == "-1" && is_unreached(row))) {
    ++unlabelled_;
    return;
  }
  const std::int32_t index = classes_.code(label);
  Given& given = given_[node];
  if (given.index == kUnlabelled) given = {index, row.line()};
  if (given.index == index) return;

  const Table& table = row.table();
  const PreviewRow* first = table.possible_header();
  row.fail(fmt::format("node {} has the label {} here, but {} on {}{}", shown(row.text(0)),
                       shown(label), shown(classes_.texts()[given.index]), table.place(given.line),
                       first != nullptr && first->line == given.line
                           ? "; if that is a header, " + table.head().request.advise_header(true)
                           : ""));
}

Labels LabelCollector::finish() const {
  Labels labels{classes_.texts(), {}};
  labels.of_node.reserve(given_.size());
  for (const Given& given : given_) labels.of_node.push_back(given.index);
  return sort_classes(std::move(labels));
}

Reading LabelCollector::reading(const Table& table, const Labels& labels) const {
  Reading read = table.reading();
  if (!table.has(0)) read.columns.insert(read.columns.begin(), {"node", ""});
  for (const std::string& name : labels.classes) read.classes.push_back({name});
  for (const std::int32_t label : labels.of_node) {
    if (label != kUnlabelled) ++read.classes[label].nodes;
  }
  read.unlabelled = unlabelled_;
  return read;
}

}  // namespace tgc::io
