// Edge lists: rows of `source,target[,weight]`.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <mutex>

#include "src/io/bytes/text.hpp"
#include "src/io/formats/edge_records.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/table/table.hpp"

namespace tgc::io {
namespace {

constexpr std::size_t kWeightColumn = 2;
/// A pair with no other edge is remarkable only if at most one edge in this many is another such.
constexpr Offset kEdgesForEachLonePair = 4;

std::optional<char> separator_of_format(std::string_view format) {
  if (format == "csv") return ',';
  if (format == "tsv") return '\t';
  return format == "spaces" ? std::optional(kBlanks) : std::nullopt;
}

/// What the comments at the top of SNAP's and KONECT's edge lists say about them.
struct Preamble {
  bool bipartite = false;  ///< Both columns count from 1, each through nodes of its own.
  std::int64_t rows = 0;   ///< How many the file should have; 0 if it does not say.
  std::int64_t rows_line = 0;
};

Preamble read_preamble(std::string_view head) {
  Preamble preamble;
  bool konect = false;
  Record comment;
  Record record;
  for (std::int64_t line = 1; head.starts_with("% ") || head.starts_with('#'); ++line) {
    comment.split(head, kBlanks);
    record.split(comment.raw().substr(1), kBlanks);
    head.remove_prefix(comment.raw().size());
    const auto& words = record.fields();
    std::string_view rows;
    if (line == 1 && comment.raw()[0] == '%' && words.size() == 2) {  // % sym unweighted
      preamble.bipartite = words[0] == "bip";
      konect = words[0] == "sym" || words[0] == "asym";
    } else if (line == 2 && konect && words.size() == 3) {  // % rows nodes nodes
      rows = words[0];
    } else if (words.size() == 4 && words[0] == "Nodes:" && words[2] == "Edges:") {
      rows = words[3];
    }
    if (const auto count = parse_small_id(rows)) {
      preamble.rows = *count;
      preamble.rows_line = line;
    }
  }
  return preamble;
}

/// Reads a canonical integer of up to nine digits and moves past it.
bool take_plain_id(const char*& at, Node& id) {
  const char* first = at;
  std::uint32_t value = 0;
  for (; is_digit(*at); ++at) value = value * 10 + (*at - '0');
  id = static_cast<Node>(value);
  return at - first == 1 || (at - first > 1 && at - first <= 9 && *first != '0');
}

bool take_separator(const char*& at, char separator) {
  const bool found = *at == separator || (separator == kBlanks && *at == '\t');
  if (found) ++at;
  return found;
}

/// The fast path: takes lines of exactly two small ids and, if `weighted`, a valid weight. It stops
/// before any other line, and leaves that to the general reader.
void take_plain_rows(RowCursor& rows, char separator, bool weighted, EdgeList& edges) {
  const std::string_view text = rows.rest();
  const char* const end = text.data() + text.size();
  const char* taken = text.data();
  std::int64_t lines = 0;
  for (const char* at = taken;; taken = at, ++lines) {
    Node source = 0;
    Node target = 0;
    double weight = 1;
    if (!take_plain_id(at, source) || !take_separator(at, separator)) break;
    if (!take_plain_id(at, target)) break;
    if (weighted) {
      if (!take_separator(at, separator)) break;
      const auto parsed = std::from_chars(at, end, weight);
      if (parsed.ec != std::errc{} || !std::isfinite(weight) || weight < 0) break;
      at = parsed.ptr;
    }
    if (!is_line_end(*at)) break;
    at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    edges.sources.push_back(source);
    edges.targets.push_back(target);
    if (weighted) edges.weights.push_back(weight);
  }
  rows.skip(taken - text.data(), lines);
}

/// Appends a batch's column if every cell is a number that passes the test.
template <class Value, class Test>
bool take_plain_column(const BatchColumn& column, Offset rows, std::vector<Value>& out, Test test) {
  const auto take = [&]<class Values>(const Values& values) {
    if constexpr (std::is_same_v<Values, TextValues>) {
      return false;
    } else {
      const auto cells = values.first(rows);
      int faults = 0;
      for (const auto cell : cells) faults |= test(cell) ? 0 : 1;
      if (faults == 0) out.assign(cells.begin(), cells.end());
      return faults == 0;
    }
  };
  return column.valid.empty() && std::visit(take, column.values);
}

/// Appends a batch's column if every cell is a small id, or else is text in ASCII.
bool take_plain_ids(const BatchColumn& column, Offset rows, std::vector<Node>& codes,
                    WaitingIds& waiting) {
  const auto is_small_id = []<class Cell>(Cell cell) {
    if constexpr (std::is_integral_v<Cell>) {
      return cell >= 0 && cell <= INT32_MAX;
    } else {
      return cell >= 0 && cell < 0x1p31F && cell == std::trunc(cell);
    }
  };
  const auto* texts = std::get_if<TextValues>(&column.values);
  if (texts == nullptr) return take_plain_column(column, rows, codes, is_small_id);
  signed char least = 1;
  for (const char byte : texts->bytes) least = std::min(least, static_cast<signed char>(byte));
  const auto starts = texts->starts.first(rows + 1);
  if (least < 1 || !column.valid.empty() || std::ranges::adjacent_find(starts) != starts.end())
    return false;
  for (Offset row = 0; row < rows; ++row) waiting.add((*texts)[row], codes);
  return true;
}

/// The same fast path for a whole batch of columns, or none of it.
bool take_plain_batch(const RowCursor& rows, bool weighted, EdgePart& part) {
  const auto is_weight = [](auto cell) {
    return cell >= 0 && static_cast<double>(cell) < HUGE_VAL;
  };
  const Offset count = rows.batch()->rows;
  EdgeList& edges = part.edges;
  if (take_plain_ids(rows.stored(0), count, edges.sources, part.sources) &&
      take_plain_ids(rows.stored(1), count, edges.targets, part.targets) &&
      (!weighted ||
       take_plain_column(rows.stored(kWeightColumn), count, edges.weights, is_weight))) {
    return true;
  }
  part = {};
  return false;
}

/// Whether the file has the wanted columns, in their usual order, and no others.
bool has_plain_columns(const Dialect& dialect) {
  if (dialect.width > dialect.positions.size()) return false;
  for (std::size_t column = 0; column < dialect.width; ++column) {
    if (dialect.positions[column] != column) return false;
  }
  return true;
}

double weight_in_row(const RowCursor& row) {
  const double weight = row.number(kWeightColumn);
  if (weight < 0) row.fail(fmt::format("the weight {} is negative", row.text(kWeightColumn)));
  return weight;
}

/// Reads them in no fixed order.
void read_edge_rows(Table& table, EdgeRecords& records, std::vector<std::string>& warnings) {
  const bool weighted = table.has(kWeightColumn);
  const bool plain = has_plain_columns(table.dialect());
  std::mutex mutex;
  // Room is kept for them, since growing copies.
  records.edges = reserved_records(table.input().likely_rows(), weighted);
  std::int64_t first_doubtful = INT64_MAX;
  table.for_each_chunk(true, [&](RowCursor& rows) {
    EdgePart part;
    EdgeList& edges = part.edges;
    std::int64_t doubtful = INT64_MAX;
    const bool stored = rows.batch() != nullptr;
    const bool taken = stored && take_plain_batch(rows, weighted, part);
    while (!taken) {
      if (plain && !stored) take_plain_rows(rows, table.dialect().separator, weighted, edges);
      if (!rows.next()) break;
      if (rows.doubtful()) doubtful = std::min(doubtful, rows.line());
      part.sources.add(rows.name(0), edges.sources);
      part.targets.add(rows.name(1), edges.targets);
      if (weighted) edges.weights.push_back(weight_in_row(rows));
    }
    records.code_waiting(part);
    const std::scoped_lock lock(mutex);
    append(records.edges, edges);
    first_doubtful = std::min(first_doubtful, doubtful);
  });
  if (first_doubtful != INT64_MAX) {
    warnings.push_back(table.located(
        first_doubtful, "read as an edge; if it is a comment or a header, start it with \"# \""));
  }
}

/// Whether the id is a word and a number, such as "u17", and a later row has the same word.
bool has_kin(std::string_view id, PreviewRows later) {
  const auto stem = [](std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
  };
  return stem(id) != id && std::ranges::any_of(later, [&](const PreviewRow& row) {
           return std::ranges::find(row.fields, stem(id), stem) != row.fields.end();
         });
}

/// Whether a first row of words, or of 0, 1 and 2, stands apart from the rest as a header would.
bool stands_apart(const PreviewRow& first, const Table& table, const NamedGraph& read) {
  const std::vector<std::size_t>& positions = table.dialect().positions;
  const PreviewRows later = PreviewRows(table.head().rows).subspan(1);
  const auto has_point = [&](const PreviewRow& row) {
    return row.field(positions[kWeightColumn]).find('.') != std::string_view::npos;
  };
  // A data frame writes every float with a point.
  if (table.has(kWeightColumn) && first.field(positions[kWeightColumn]) == "2" &&
      later.size() > 2 && std::ranges::all_of(later, has_point)) {
    return true;
  }
  const std::string_view source = first.field(positions[0]);
  const std::string_view target = first.field(positions[1]);
  if (!has_number(first) && (has_kin(source, later) || has_kin(target, later))) return false;
  if (has_number(first) && !std::ranges::all_of(first.fields, is_numeric)) return false;

  const Graph& graph = read.graph;
  const auto is_in_lone_pair = [&](Node node) {
    const auto others = graph.neighbours(node).nodes();
    return others.size() == 1 && graph.neighbours(others[0]).nodes().size() == 1;
  };
  const std::optional<Node> node = read.names.find(source);
  if (!node || !is_in_lone_pair(*node)) return false;
  Offset paired = 0;
  for (Node other = 0; other < graph.nodes(); ++other) paired += is_in_lone_pair(other) ? 1 : 0;
  return std::max<Offset>(paired / 2 - 1, 1) * kEdgesForEachLonePair <= graph.edges();
}

}  // namespace

NamedGraph read_edge_list(TableInput input, const ReadOptions& options, Readings* log) {
  const std::string& start = input.first_lines();
  if (options.table.header != HasHeader::kYes && is_attribute_list(start)) {
    return read_attribute_list(std::move(input), options, log);
  }
  const Preamble preamble = read_preamble(start);
  const bool guessed = options.format == "auto" && options.table.columns.empty();
  if (guessed && preamble.bipartite && !options.bipartite) {
    fail_at(
        input.path(), 1,
        fmt::format("this KONECT graph is bipartite, and numbers each side from 1; use {}, or if "
                    "the sides have different ids, --format edges",
                    spell_option(options.table.keywords, "bipartite")));
  }
  const TableRequest request{options.table, TableRequest::Flags::kGraph,
                             separator_of_format(options.format)};
  Head head = input.head(kEdgeSchema, request);
  if (guessed && !options.bipartite && is_blank(head.separator) && has_metis_shape(start) &&
      head.header == HasHeader::kAuto &&
      !(head.last_comment && is_known_header(*head.last_comment, kEdgeSchema))) {
    fail_at(input.path(), 1,
            "this looks like a METIS graph; say which it is with --format metis "
            "or --format edges");
  }
  Dialect dialect = detect_dialect(head, kEdgeSchema);
  Table table(std::move(input), std::move(head), kEdgeSchema, std::move(dialect));
  Reading reading = table.reading();
  EdgeRecords records(options);
  read_edge_rows(table, records, reading.warnings);
  if (const Offset rows = std::ssize(records.edges.sources); preamble.rows > rows) {
    reading.warnings.push_back(
        located(table.head().path, preamble.rows_line,
                fmt::format("the comment speaks of {} edges, and the file has {}; is it cut off?",
                            preamble.rows, rows)));
  }
  const bool is_array = reading.format == "npy";  // PyTorch Geometric lists both directions.
  NamedGraph result = std::move(records).finish(std::move(reading), log, is_array);
  if (const PreviewRow* first = table.possible_header();
      first != nullptr && stands_apart(*first, table, result)) {
    result.warnings.push_back(located(
        table.head().path, first->line,
        fmt::format("this row is read as an edge, but is unlike the others; if it is a header, {}, "
                    "and otherwise {}",
                    request.advise_header(true), request.advise_header(false))));
  }
  return result;
}

}  // namespace tgc::io
