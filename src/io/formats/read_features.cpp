// Reads the nodes' features from a table of text or from NumPy's files.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/points.hpp"
#include "src/io/bytes/folder.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/read_points.hpp"
#include "tgc/error.hpp"
#include "tgc/match_features.hpp"

namespace tgc {
namespace io {
namespace {

struct FeatureRows {
  NamedPoints matrix;
  bool has_ids = false;
};

/// `role` is what messages call the cell.
double read_feature(const RowCursor& row, std::size_t column, std::string_view role) {
  const auto is_usable = [](double value) { return std::abs(value) <= kLargestCoordinate; };
  if (const auto stored = row.stored_number(column); stored && is_usable(*stored)) return *stored;
  const std::string_view field = row.name(column);
  if (const auto plain = parse_number(field); plain && is_usable(*plain)) return *plain;
  if (const auto truth = parse_truth(field)) return *truth ? 1 : 0;
  const std::optional<double> value = parse_number_or_decimal_comma(field);
  if (!value) row.fail(fmt::format("the {} is the text {}, not a number", role, shown(field)));
  if (!is_usable(*value)) {
    row.fail(fmt::format("the {} is {}; features are finite and at most {}", role, shown(field),
                         kLargestCoordinate));
  }
  return row.number(column);
}

FeatureRows read_feature_rows(const std::filesystem::path& given, const NodeNames& nodes,
                              Readings* log) {
  const std::filesystem::path path = ogb_file(given, "node-feat").value_or(given);
  std::variant<Points, TableInput> opened = open_matrix(path, log);
  if (const Points* array = std::get_if<Points>(&opened)) return {{*array, NodeNames(), {}}};
  auto& input = std::get<TableInput>(opened);
  TableRequest request = TableRequest::of(nodes);
  if (path.filename().string().starts_with("node-feat.csv")) {
    request.options = {.columns = {""}, .header = HasHeader::kNo};  // OGB's rows have no ids.
  }
  Head head = input.head(kPointColumns, request);
  const Dialect dialect = detect_feature_dialect(head);
  std::vector<std::string> roles{"id"};
  for (const std::size_t position : std::span(dialect.positions).subspan(1)) {
    roles.push_back("feature in " + dialect.title_of(position));
  }
  const std::vector<std::string_view> names(roles.begin(), roles.end());
  std::vector<Column> schema;
  schema.reserve(names.size());
  for (const std::string_view& name : names) schema.push_back({std::span(&name, 1)});
  Table table(std::move(input), std::move(head), schema, dialect);
  const auto read_cell = [&](const RowCursor& row, std::size_t column) {
    // Where commas mark decimals, "1.200" may well be a thousand and two hundred.
    if (dialect.decimal_commas && dialect.separator == ';' &&
        row.text(column).find('.') != std::string_view::npos) {
      row.fail(fmt::format("the {} is {}, but other numbers have decimal commas; write all alike",
                           names[column], shown(row.text(column))));
    }
    return read_feature(row, column, names[column]);
  };
  return {read_point_rows(table, read_cell, log), table.has(0)};
}

MatchedFeatures match_rows(const NamedGraph& graph, const FeatureRows& read) {
  const Points& rows = read.matrix.points;
  if (!read.has_ids) return match_features(graph, rows);
  NumberedIds ids{read.matrix.names, std::vector<Node>(rows.size())};
  std::iota(ids.nodes.begin(), ids.nodes.end(), 0);
  return match_features(graph, rows, ids);
}

}  // namespace
}  // namespace io

MatchedFeatures read_features(const std::filesystem::path& path, const NamedGraph& graph,
                              Readings* log) {
  const io::FeatureRows read = io::read_feature_rows(path, graph.names, log);
  MatchedFeatures matched;
  try {
    matched = io::match_rows(graph, read);
  } catch (const InputError& error) {
    io::fail_in(path.string(), error.what());
  }
  for (std::string& warning : matched.warnings) {
    warning = fmt::format("{}: {}", path.string(), warning);
  }
  const std::vector<std::string>& guesses = read.matrix.warnings;
  matched.warnings.insert(matched.warnings.begin(), guesses.begin(), guesses.end());
  return matched;
}

}  // namespace tgc
