// Edges as columns: a row of sources, a row of targets, and perhaps a row of weights.
#include <fmt/format.h>

#include <cmath>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/edge_records.hpp"
#include "src/io/formats/formats.hpp"

namespace tgc::io {
namespace {

/// NumPy's savetxt writes integers as 1.0e+01.
std::string id_in_index(std::string_view field) {
  return field.find('e') == std::string_view::npos || field.find('.') == std::string_view::npos
             ? std::string(field)
             : plain_integer(field).value_or(std::string(field));
}

void take_index_row(const Record& row, std::size_t index, std::size_t skipped, EdgeRecords& records,
                    const std::function<void(const std::string&)>& fail) {
  EdgeList& edges = records.edges;
  if (index > 2) fail("an edge index has 2 rows, or 3 with weights, and this is a fourth");
  if (row.quoting() != Quoting::kGood) fail("a quote is not closed, or text follows it");
  if (!is_utf8(row.raw())) fail("this is not UTF-8 text; save the file as UTF-8");
  if (index > 0 && row.filled() != edges.sources.size() + skipped) {
    fail(fmt::format("the row has {} fields, and the first has {}", row.filled(),
                     edges.sources.size() + skipped));
  }
  for (const std::string_view field :
       std::span(row.fields()).first(row.filled()).subspan(skipped)) {
    if (field.empty()) fail("a field is empty");
    if (index == 0) edges.sources.push_back(records.source(id_in_index(field)));
    if (index == 1) edges.targets.push_back(records.target(id_in_index(field)));
    if (index < 2) continue;
    const double weight = parse_number_or_decimal_comma(field).value_or(NAN);
    if (!std::isfinite(weight)) fail("the weight " + shown(field) + " is not a finite number");
    if (weight < 0) fail(fmt::format("the weight {} is negative", field));
    edges.weights.push_back(weight);
  }
}

}  // namespace

NamedGraph read_edge_index(TableInput input, const ReadOptions& options, Readings* log) {
  if (input.columns() != nullptr || input.parts().size() > 1) {
    fail_in(input.path(), "an edge index is one file of text, or a .npy array");
  }
  const Head head = input.head(kEdgeSchema, {options.table, TableRequest::Flags::kGraph});
  std::size_t rows_above = head.rows.empty() ? 0 : count_title_rows(head.rows);
  const PreviewRow first = head.rows.empty() ? PreviewRow() : head.rows[rows_above];
  // A data frame writes its index before each row, under no name.
  const bool indexed = head.header != HasHeader::kNo && first.field(0).empty() &&
                       first.field(1) == "0" && counts_columns(first);
  const bool header = indexed || head.header == HasHeader::kYes;
  rows_above += header ? 1 : 0;
  Reading reading{.source = input.path(), .format = "edge-index", .header = header};
  EdgeRecords records(options);
  Chunks chunks = input.take_part(0);
  chunks.heed_quotes(head.separator);
  std::size_t rows = 0;
  Record row;
  std::string text;
  for (std::int64_t line = 0; (line = chunks.next(text)) != 0;) {
    for (std::size_t at = 0; at < text.size();
         at += row.raw().size(), line += count_lines(row.raw())) {
      row.split(std::string_view(text).substr(at), head.separator);
      if (row.mark() == Mark::kTag && row.filled() == first.filled) {
        fail_at(
            input.path(), line,
            "the row starts like a comment; put its first id in quotes, or start it with \"# \"");
      }
      if (row.mark() != Mark::kNone || row.filled() == 0) continue;
      if (rows_above > 0) {
        --rows_above;
        continue;
      }
      take_index_row(row, rows++, indexed ? 1 : 0, records,
                     [&](const std::string& cause) { fail_at(input.path(), line, cause); });
    }
  }
  if (rows == 1)
    fail_in(input.path(), "an edge index has 2 rows, or 3 with weights, and this has 1");
  if (rows == 3 && !indexed && head.header == HasHeader::kAuto && counts_columns(first)) {
    reading.warnings.push_back(located(input.path(), 1,
                                       "0, 1, ... is read as the sources; if it is a header, " +
                                           head.request.advise_header(true)));
  }
  return std::move(records).finish(std::move(reading), log, /*may_mirror=*/true);
}

}  // namespace tgc::io
