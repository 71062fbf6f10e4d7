// Reads rows of `node,label`, and of results, which say more of each node.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "src/io/bytes/text.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/label_rows.hpp"
#include "tgc/input_checks.hpp"
#include "tgc/predictions.hpp"

namespace tgc {
namespace {

using io::kLabelSchema;
using io::LabelCollector;

constexpr std::array kPredictionSchema{
    kLabelSchema[0], kLabelSchema[1],
    io::Column{.names = io::kConfidenceNames, .required = false, .is_extra = true},
    io::Column{.names = io::kStatusNames, .required = false, .is_extra = true}};

/// Whether a first row that was read as a label has a class of its own which is unlike the others.
bool is_odd_first_row(const io::PreviewRow& first, const io::Table& table, const Reading& read) {
  const std::string_view own = first.field(table.dialect().positions[1]);
  std::int64_t others = 0;
  bool any_number = false;
  bool any_single = false;
  for (const auto& [name, nodes] : read.classes) {
    if (name == own && nodes > 1) return false;
    if (name == own) continue;
    ++others;
    any_number = any_number || io::is_numeric(name);
    any_single = any_single || nodes == 1;
  }
  if (others == std::ssize(read.classes) || others == 0) return false;
  if (io::has_number(first)) return io::is_numeric(own) && !any_number;
  // A graph vouches for the node. Without one, only the counts can tell.
  return table.head().request.nodes == nullptr && others > 1 && !any_single;
}

void check_given(const io::Table& table, const LabelReadOptions& options, const Labels& labels,
                 Reading& read) {
  if (const io::PreviewRow* first = table.possible_header();
      first != nullptr && table.has(0) && is_odd_first_row(*first, table, read)) {
    read.warnings.push_back(io::located(
        table.head().path, first->line,
        fmt::format("this row is read as a label, but no other has its class; if it is a header, "
                    "{}, and otherwise {}",
                    table.head().request.advise_header(true),
                    table.head().request.advise_header(false))));
  }
  for (const std::string& warning : check_classes(labels.classes, options)) {
    read.warnings.push_back(io::located(table.path(), 0, warning));
  }
}

/// Finds the node of each row of a single column: row i is the node named i, or i + 1 where the
/// graph's format numbers from 1.
class NumberedRows {
 public:
  explicit NumberedRows(const NodeNames& names) : sources_(names.of_side(NodeSide::kSource)) {
    const io::Numbering numbering = io::numbering_of(names);
    first_ = numbering == io::Numbering::kPlain ? 0 : 1;
  }

  std::optional<Node> next() {
    const std::optional<Node> node = sources_.find(std::to_string(first_ + rows_++));
    found_ += node ? 1 : 0;
    return node;
  }

  /// One row too many or too few would shift every label, and a list of nodes is no labels at all.
  void check(const io::Table& table, const LabelReadOptions& options) const {
    if (found_ == sources_.size() && (rows_ == found_ || options.skip_unknown)) return;
    std::string advice = "give rows of node,label";
    if (found_ == sources_.size()) {
      advice = fmt::format("if the other rows are nodes with no edge, use {}",
                           io::spell_option(options.table.keywords, "skip-unknown"));
    }
    if (rows_ == sources_.size() + 1 && table.possible_header() != nullptr) {
      advice = fmt::format("if the first row is a header, {}; {}",
                           table.head().request.advise_header(true), advice);
    }
    io::fail_in(
        table.path(),
        fmt::format("the label is missing, unless the single column holds the labels of "
                    "the nodes {} to {}; but the graph has {} nodes, {} of them among those; {}",
                    first_, first_ + rows_ - 1, sources_.size(), found_, advice));
  }

 private:
  NodeNames sources_;
  std::int64_t first_ = 0;
  std::int64_t rows_ = 0;
  Node found_ = 0;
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

/// The nodes are those that the table lists. Only the schema above gives more than labels.
NamedPredictions read_listed(io::Table& table, const std::string& unlabelled, Reading& reading) {
  const auto has = [&](std::size_t column) {
    return (column < 2 || table.schema().size() == kPredictionSchema.size()) && table.has(column);
  };
  io::IdCoder coder(table.dialect().side != io::kAbsent);
  std::vector<Node> codes;  // In order of first appearance, as are the columns until the end.
  std::unordered_map<Node, Node> place_of_code;
  LabelCollector collector(0, unlabelled);
  NamedPredictions result;
  auto& [labels, confidence, uncertain] = result.predictions;
  table.for_each_row([&](const io::RowCursor& row) {
    const auto next = static_cast<Node>(codes.size());
    const Node code = has(0) ? coder.code(row.name(0), row.side()) : next;
    const auto [entry, is_new] = place_of_code.try_emplace(code, next);
    if (is_new) codes.push_back(code);
    collector.add(row, entry->second);
    if (has(2) && result.warnings.empty() &&
        !take_confidence(row, entry->second, result.predictions.confidence)) {
      result.warnings.push_back(table.located(
          row.line(),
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
  reading = collector.reading(table, labels);
  return result;
}

}  // namespace

Labels read_labels(const std::filesystem::path& path, const NodeNames& names,
                   const LabelReadOptions& options, Readings* log) {
  io::Table table = io::open_labels(path, options.table, &names);
  io::heed_statuses(table);
  LabelCollector collector(names.size(), options.unlabelled);
  NumberedRows numbered(names);
  std::int64_t rows = 0;
  std::int64_t skipped = 0;
  table.for_each_row([&](const io::RowCursor& row) {
    const std::optional<Node> node = !table.has(0)          ? numbered.next()
                                     : options.skip_unknown ? row.find(0, names)
                                                            : row.node(0, names);
    ++rows;
    node ? collector.add(row, *node) : void(++skipped);
  });
  if (!table.has(0)) numbered.check(table, options);
  if (skipped == rows && rows > 0) io::fail_in(table.path(), "lists none of the graph's nodes");

  Labels labels = collector.finish();
  Reading reading = collector.reading(table, labels);
  reading.skipped = skipped;
  if (!table.has(0) && io::numbering_of(names) == io::Numbering::kForgotten) {
    reading.warnings.push_back(
        io::located(table.path(), 0,
                    "the graph's nodes start at 1, so the first row is taken as that of node 1"));
  }
  check_given(table, options, labels, reading);
  io::add_reading(log, std::move(reading));
  return labels;
}

NamedLabels read_labels(const std::filesystem::path& path, const LabelReadOptions& options,
                        Readings* log) {
  io::Table table = io::open_labels(path, options.table, nullptr);
  io::heed_statuses(table);
  Reading reading;
  NamedPredictions read = read_listed(table, options.unlabelled, reading);
  check_given(table, options, read.predictions.labels, reading);
  for (const std::string& warning : check_ids(read.names)) {
    reading.warnings.push_back(io::located(table.path(), 0, warning));
  }
  io::add_reading(log, std::move(reading));
  return {std::move(read.names), std::move(read.predictions.labels)};
}

NamedPredictions read_predictions(const std::filesystem::path& path, Readings* log) {
  io::Table table(path, kLabelSchema);
  table.widen(kPredictionSchema);
  Reading reading;
  NamedPredictions read = read_listed(table, "", reading);
  const io::Dialect& dialect = table.dialect();
  const io::PreviewRow header{dialect.header, dialect.header.size()};
  read.of_clusters = io::find_column(header, io::kClusterNames) == dialect.positions[1];
  io::add_reading(log, std::move(reading), read.warnings);
  return read;
}

EarlierResult read_earlier_result(const std::filesystem::path& path, const NodeNames& names,
                                  Readings* log) {
  io::Table table(path, kLabelSchema, io::TableRequest::of(names));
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
    const std::optional<Node> node = row.find(0, names);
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
  Reading reading = collector.reading(table, result.labels);
  reading.skipped = result.absent;
  io::add_reading(log, std::move(reading));
  return result;
}

Predictions NamedPredictions::onto(const NodeNames& others) const {
  const auto& [labels, confidence, uncertain] = predictions;
  Predictions moved{{labels.classes, std::vector(others.size(), kUnlabelled)},
                    std::vector<double>(confidence.empty() ? 0 : others.size()),
                    std::vector<std::int8_t>(uncertain.empty() ? 0 : others.size())};
  for (Node node = 0; node < names.size(); ++node) {
    const std::optional<Node> place = others.find(names, node);
    if (!place) continue;
    moved.labels.of_node[*place] = labels.of_node[node];
    if (!confidence.empty()) moved.confidence[*place] = confidence[node];
    if (!uncertain.empty()) moved.uncertain[*place] = uncertain[node];
  }
  return moved;
}

}  // namespace tgc
