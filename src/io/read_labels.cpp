// Reads rows of `node,label`, and of results, which say more of each node.
#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "src/io/bytes/text.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/table/preview.hpp"
#include "src/io/table/table.hpp"
#include "src/io/text_coder.hpp"
#include "tgc/io.hpp"
#include "tgc/naming.hpp"
#include "tgc/predictions.hpp"

namespace tgc {
namespace {

using io::kLabelSchema;

constexpr std::array kPredictionSchema{
    kLabelSchema[0], kLabelSchema[1],
    io::Column{.names = io::kConfidenceNames, .required = false, .is_extra = true},
    io::Column{.names = io::kStatusNames, .required = false, .is_extra = true}};

/// Gathers the labels of nodes that are numbered from 0 in any way.
class LabelCollector {
 public:
  explicit LabelCollector(Node nodes) : given_(nodes) {}

  /// Takes the row's label for `node`, which may be the next new number.
  void add(const io::RowCursor& row, Node node) {
    if (node == std::ssize(given_)) given_.emplace_back();
    const std::string_view label = row.text(1);
    if (label.empty()) return;
    const std::int32_t index = classes_.code(label);
    Given& given = given_[node];
    if (given.index == kUnlabelled) given = {index, row.line()};
    if (given.index != index) {
      row.fail(fmt::format("node {} has the label {} here, but {} on line {}",
                           io::shown(row.text(0)), io::shown(label),
                           io::shown(classes_.texts()[given.index]), given.line));
    }
  }

  [[nodiscard]] Labels finish() const {
    Labels labels{classes_.texts(), {}};
    labels.of_node.reserve(given_.size());
    for (const Given& given : given_) labels.of_node.push_back(given.index);
    return sort_classes(std::move(labels));
  }

 private:
  struct Given {
    std::int32_t index = kUnlabelled;
    std::int64_t line = 0;
  };

  std::vector<Given> given_;
  io::TextCoder classes_;
};

/// `values` in the order of the nodes, where `nodes` has the node of each. It may be empty.
template <class Value>
std::vector<Value> in_node_order(const std::vector<Value>& values, std::span<const Node> nodes) {
  std::vector<Value> ordered(values.size());
  for (std::size_t place = 0; place < values.size(); ++place) ordered[nodes[place]] = values[place];
  return ordered;
}

/// Takes the row's confidence for the node at `place`. False if it has a label and no valid one.
bool take_confidence(const io::RowCursor& row, Node place, std::vector<double>& confidence) {
  if (place == std::ssize(confidence)) confidence.push_back(0);
  if (row.text(1).empty()) return true;
  confidence[place] = io::parse_number_or_decimal_comma(row.text(2)).value_or(-1);
  return confidence[place] >= 0 && confidence[place] <= 1;
}

/// The nodes are those that the table lists. Its schema is one of the two above.
NamedPredictions read_listed(io::Table& table) {
  const auto has = [&](std::size_t column) {
    return column < table.schema().size() && table.has(column);
  };
  io::IdCoder coder;
  std::vector<Node> codes;  // In order of first appearance, as are the columns until the end.
  std::unordered_map<Node, Node> place_of_code;
  LabelCollector collector(0);
  NamedPredictions result;
  auto& [labels, confidence, uncertain] = result.predictions;
  table.for_each_row([&](const io::RowCursor& row) {
    const Node code = coder.code(row.name(0));
    const auto [entry, is_new] = place_of_code.try_emplace(code, static_cast<Node>(codes.size()));
    if (is_new) codes.push_back(code);
    collector.add(row, entry->second);
    if (has(2) && result.warnings.empty() &&
        !take_confidence(row, entry->second, result.predictions.confidence)) {
      result.warnings.push_back(io::located(
          table.path(), row.line(),
          fmt::format("the confidence {} is no number from 0 to 1, so the column is ignored",
                      io::shown(row.text(2)))));
    }
    if (has(3) && is_new)
      result.predictions.uncertain.push_back(row.text(3) == "uncertain" ? 1 : 0);
  });
  if (!result.warnings.empty()) confidence.clear();

  result.names = coder.number({codes});
  labels = collector.finish();
  labels.of_node = in_node_order(labels.of_node, codes);
  confidence = in_node_order(confidence, codes);
  uncertain = in_node_order(uncertain, codes);
  return result;
}

}  // namespace

Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                   const LabelReadOptions& /*options*/, Readings* /*log*/) {
  LabelCollector collector(names.size());
  io::Table(path, kLabelSchema).for_each_row([&](const io::RowCursor& row) {
    collector.add(row, row.node(0, names));
  });
  return collector.finish();
}

NamedLabels read_labels(const std::filesystem::path& path, const LabelReadOptions& /*options*/,
                        Readings* /*log*/) {
  io::Table table(path, kLabelSchema);
  NamedPredictions read = read_listed(table);
  return {std::move(read.names), std::move(read.predictions.labels)};
}

NamedPredictions read_predictions(const std::filesystem::path& path, Readings* /*log*/) {
  io::Table table(path, kLabelSchema);
  table.widen(kPredictionSchema);
  NamedPredictions read = read_listed(table);
  const io::Dialect& dialect = table.dialect();
  const io::PreviewRow header{dialect.header, dialect.header.size()};
  read.of_clusters = io::find_column(header, io::kClusterNames) == dialect.positions[1];
  return read;
}

EarlierResult read_earlier_result(const std::filesystem::path& path, const NodeNames& names,
                                  Readings* /*log*/) {
  io::Table table(path, kLabelSchema);
  table.widen(kPredictionSchema);
  LabelCollector collector(names.size());
  EarlierResult result;
  if (table.has(2)) result.confidence.resize(names.size());
  if (table.has(3)) result.given.resize(names.size());
  std::vector<bool> listed(names.size());
  table.for_each_row([&](const io::RowCursor& row) {
    ++result.listed;
    const bool given = table.has(3) && row.text(3) == "given";
    result.all_given += given ? 1 : 0;
    const std::optional<Node> node = names.find(row.name(0));
    if (!node) {
      ++result.absent;
      return;
    }
    if (listed[*node]) row.fail(fmt::format("node {} is listed twice", io::shown(row.text(0))));
    listed[*node] = true;
    collector.add(row, *node);
    if (table.has(2) && !row.text(1).empty()) {
      const double confidence = row.number(2);
      if (confidence < 0 || confidence > 1) row.fail("the confidence is not from 0 to 1");
      result.confidence[*node] = static_cast<float>(confidence);
    }
    if (table.has(3)) result.given[*node] = given ? 1 : 0;
  });
  result.labels = collector.finish();
  return result;
}

Predictions NamedPredictions::onto(const NodeNames& others) const {
  const auto& [labels, confidence, uncertain] = predictions;
  Predictions moved{{labels.classes, std::vector(others.size(), kUnlabelled)},
                    std::vector<double>(confidence.empty() ? 0 : others.size()),
                    std::vector<std::int8_t>(uncertain.empty() ? 0 : others.size())};
  for (Node node = 0; node < names.size(); ++node) {
    const std::optional<Node> place = others.find(names[node]);
    if (!place) continue;
    moved.labels.of_node[*place] = labels.of_node[node];
    if (!confidence.empty()) moved.confidence[*place] = confidence[node];
    if (!uncertain.empty()) moved.uncertain[*place] = uncertain[node];
  }
  return moved;
}

}  // namespace tgc
