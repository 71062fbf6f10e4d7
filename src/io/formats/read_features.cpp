// Reads the nodes' features from a table of text or from NumPy's files.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "src/base/points.hpp"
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

FeatureRows read_feature_rows(InputFile file, const NodeNames& nodes) {
  if (const std::optional<Points> array = read_array(file)) return {{*array, NodeNames(), {}}};
  WideText text(std::move(file));
  const Dialect dialect = detect_feature_dialect(text.chunks.path(), text.head, nodes);
  std::vector<std::string> roles{"id"};
  for (const std::size_t position : std::span(dialect.positions).subspan(1)) {
    roles.push_back("feature in " + column_title(dialect, position));
  }
  const std::vector<std::string_view> names(roles.begin(), roles.end());
  std::vector<Column> schema;
  schema.reserve(names.size());
  for (const std::string_view& name : names) schema.push_back({std::span(&name, 1)});
  Table table(std::move(text.chunks), schema, dialect);
  const auto read_cell = [&](const RowCursor& row, std::size_t column) {
    // Where commas mark decimals, "1.200" may well be a thousand and two hundred.
    if (dialect.decimal_commas && dialect.separator == ';' &&
        row.text(column).find('.') != std::string_view::npos) {
      row.fail(fmt::format("the {} is {}, but other numbers have decimal commas; write all alike",
                           names[column], shown(row.text(column))));
    }
    return read_feature(row, column, names[column]);
  };
  return {read_point_rows(table, read_cell), table.has(0)};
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
                              Readings* /*log*/) {
  const io::FeatureRows read = io::read_feature_rows(io::InputFile(path), graph.names);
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
