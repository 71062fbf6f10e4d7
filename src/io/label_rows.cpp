#include "src/io/label_rows.hpp"

#include <fmt/format.h>

#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/text.hpp"
#include "tgc/input_checks.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {

Table open_labels(const std::filesystem::path& path, const TableOptions& options,
                  const NodeNames* nodes) {
  TableRequest request = nodes != nullptr ? TableRequest::of(*nodes) : TableRequest();
  request.options = options;
  request.flags = TableRequest::Flags::kLabels;
  return {ogb_file(path, "node-label").value_or(path), kLabelSchema, request};
}

void LabelCollector::add(const RowCursor& row, Node node) {
  if (node == std::ssize(given_)) given_.emplace_back();
  const std::string_view label = row.text(1);
  if (is_unlabelled(label, mark_)) {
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
