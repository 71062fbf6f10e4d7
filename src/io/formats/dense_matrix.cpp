// An adjacency matrix with every entry written out, with or without its nodes' names.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "src/io/bytes/text.hpp"
#include "src/io/formats/edge_records.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

constexpr auto kRowNameRole = std::to_array<std::string_view>({"node"});
constexpr auto kEntryRole = std::to_array<std::string_view>({"weight"});

bool is_matrix_entry(std::string_view field) { return is_numeric(field) || parse_truth(field); }

/// The first position is that of the rows' names, if they have any.
Dialect matrix_dialect(const Head& head) {
  PreviewRows rows = head.rows;
  if (rows.empty()) fail_at(head.path, 1, "the file is empty: it holds no matrix");
  const std::size_t above = head.stored ? 0 : count_title_rows(rows);
  PreviewRow titles;
  if (above > 0) titles.end = rows[above - 1].end;
  rows = rows.subspan(above);
  const PreviewRow& first = rows[0];
  const std::span<const std::string> after_first =
      std::span(first.fields).first(first.filled).subspan(1);
  const bool has_names =
      first.fields[0].empty() || !std::ranges::all_of(after_first, is_matrix_entry);
  // In a symmetric matrix, a first row of 0, 1, 2 would have the same first column.
  const bool numbered = first.filled > 2 && counts_columns(first) && is_numeric(first.fields[0]) &&
                        !counts_rows(rows, 0);
  if (head.header == HasHeader::kYes ||
      (head.header == HasHeader::kAuto && (has_names || numbered))) {
    titles = first;
    rows = rows.subspan(1);
    if (rows.empty()) fail_at(head.path, 1, "the file is empty: it holds no matrix");
    if (titles.fields.size() + 1 == rows[0].filled) titles.name_first_column();
  }
  Dialect dialect{.separator = head.separator, .header = titles.fields, .body = titles.end};
  dialect.width = titles.fields.empty() ? rows[0].filled : titles.filled;
  const bool named_rows = !is_matrix_entry(rows[0].fields[0]) ||
                          (!titles.fields.empty() &&
                           (titles.fields[0].empty() || rows[0].fields[0] == titles.field(1)) &&
                           !is_numeric(titles.fields[0]));
  if (!named_rows) dialect.positions.push_back(kAbsent);
  for (std::size_t at = 0; at < dialect.width; ++at) dialect.positions.push_back(at);
  return dialect;
}

double matrix_entry(const RowCursor& row, std::size_t column) {
  if (!row.stored_number(column)) {
    if (row.text(column) == "0") return 0;
    if (const auto truth = parse_truth(row.text(column))) return *truth ? 1 : 0;
  }
  const double weight = row.number(column);
  if (weight < 0) row.fail(fmt::format("the weight {} is negative", row.text(column)));
  return weight;
}

void require_distinct(std::vector<std::string> names, const std::string& path, const char* what) {
  std::ranges::sort(names);
  if (!names.empty() && names[0].empty())
    fail_in(path, fmt::format("one of the {} has no name", what));
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
    fail_in(path, fmt::format("two {} are named {}", what, shown(*twice)));
  }
  if (!std::ranges::all_of(names, is_utf8))
    fail_in(path, "this is not UTF-8 text; save it as UTF-8");
}

std::vector<std::string> numbers_below(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t at = 0; at < count; ++at) names[at] = std::to_string(at);
  return names;
}

}  // namespace

NamedGraph read_dense_matrix(TableInput input, const ReadOptions& options, Readings* log) {
  Head head = input.head(kPointColumns, {options.table});
  Dialect dialect = matrix_dialect(head);
  const std::size_t width = dialect.positions.size() - 1;
  std::vector<std::string> columns = dialect.header;
  if (!columns.empty()) {
    columns.resize(dialect.width);
    columns.erase(columns.begin(), columns.end() - static_cast<std::ptrdiff_t>(width));
  }
  std::vector<Column> schema(width + 1, {kEntryRole});
  schema[0] = {kRowNameRole};
  dialect.header.clear();  // A row of numbers may equal it.
  Table table(std::move(input), std::move(head), schema, std::move(dialect));

  EdgeRecords records(options);
  EdgeList& edges = records.edges;
  std::vector<std::string> rows;
  Node height = 0;
  table.for_each_row([&](const RowCursor& row) {
    if (table.has(0)) rows.emplace_back(row.name(0));
    for (std::size_t column = 0; column < width; ++column) {
      const double weight = matrix_entry(row, column + 1);
      if (weight == 0) continue;
      edges.sources.push_back(height);
      edges.targets.push_back(static_cast<Node>(column));
      edges.weights.push_back(weight);
    }
    ++height;
  });

  const std::string& path = table.path();
  if (!options.bipartite) {
    if (std::cmp_not_equal(height, width)) {
      fail_in(path, fmt::format("the matrix is {} x {}, and a graph's must be square; if its rows "
                                "and columns are different nodes, use {}",
                                height, width, spell_option(options.table.keywords, "bipartite")));
    }
    if (rows.empty()) rows = columns;
    if (columns.empty()) columns = rows;
  }
  if (rows.empty()) rows = numbers_below(height);
  if (columns.empty()) columns = numbers_below(width);
  require_distinct(rows, path, "rows");
  require_distinct(columns, path, "columns");
  for (const std::string& name : rows) records.lone_sources.push_back(records.source(name));
  for (const std::string& name : columns) records.lone_targets.push_back(records.target(name));
  for (Node& row : edges.sources) row = records.lone_sources[row];
  for (Node& column : edges.targets) column = records.lone_targets[column];

  NamedGraph result = std::move(records).finish(table.reading(1), log, /*may_mirror=*/true);
  if (!options.bipartite && result.names.size() != height) {
    fail_in(path,
            fmt::format("the rows and the columns have different names; if they are different "
                        "nodes, use {}",
                        spell_option(options.table.keywords, "bipartite")));
  }
  return result;
}

}  // namespace tgc::io
