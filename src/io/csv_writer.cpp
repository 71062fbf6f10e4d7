// Writes CSV that the readers take back unchanged.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "src/io/bytes/text.hpp"
#include "tgc/error.hpp"
#include "tgc/io.hpp"

namespace tgc {
namespace {

/// Besides what RFC 4180 asks: whatever a reader could trim, skip, or take for the separator.
bool needs_csv_quotes(std::string_view field) {
  if (field.empty()) return false;
  const auto is_special = [](char c) {
    return c == ',' || c == '"' || c == ';' || c == '\t' || io::is_line_end(c);
  };
  return field[0] == '#' || field[0] == '%' || field[0] == ' ' || field.back() == ' ' ||
         std::ranges::any_of(field, is_special);
}

void check_written_count(std::string_view what, std::size_t given, Offset wanted) {
  if (static_cast<Offset>(given) == wanted) return;
  throw UsageError(fmt::format("expected {} {}, got {}", wanted, what, given));
}

}  // namespace

CsvWriter::CsvWriter(OutputFile& file, bool spreadsheet_safe, char separator)
    : file_(&file), spreadsheet_safe_(spreadsheet_safe), separator_(separator) {}

void CsvWriter::start_field() {
  if (row_started_) row_ += separator_;
  row_started_ = true;
}

CsvWriter& CsvWriter::text(std::string_view field) {
  start_field();
  const bool quoted = needs_csv_quotes(field);
  if (quoted) row_ += '"';
  if (io::is_formula(field)) {
    if (spreadsheet_safe_) {
      row_ += '\'';
    } else if (!first_formula_) {
      first_formula_ = field;
    }
  }
  for (const char c : field) {
    if (c == '"') row_ += '"';
    row_ += c;
  }
  if (quoted) row_ += '"';
  return *this;
}

CsvWriter& CsvWriter::number(double field) {
  start_field();
  fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}"), field);
  return *this;
}

CsvWriter& CsvWriter::number(float field) {
  start_field();
  fmt::format_to(std::back_inserter(row_), FMT_COMPILE("{}"), field);
  return *this;
}

CsvWriter& CsvWriter::integer(std::int64_t field) {
  start_field();
  row_ += std::to_string(field);
  return *this;
}

void CsvWriter::end_row() {
  row_ += '\n';
  file_->write(row_);
  row_.clear();
  row_started_ = false;
}

void write_graph(CsvWriter& out, const Graph& graph, const NodeNames& names) {
  check_written_count("names", names.size(), graph.nodes());
  const bool weighted = !graph.weights().empty();
  const auto write_row = [&](Node low, Node high, double weight) {
    out.text(names[low]).text(names[high]);
    if (weighted) out.number(weight);
    out.end_row();
  };
  out.text("source").text("target");
  if (weighted) out.text("weight");
  out.end_row();
  graph.for_each_edge(write_row);
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (graph.neighbours(node).empty()) write_row(node, node, 0);
  }
}

void write_labels(CsvWriter& out, const Labels& labels, const NodeNames& names) {
  check_written_count("labels", labels.of_node.size(), names.size());
  out.text("node").text("label").end_row();
  for (Node node = 0; node < names.size(); ++node) {
    if (labels.of_node[node] == kUnlabelled) continue;
    out.text(names[node]).text(labels.classes.at(labels.of_node[node])).end_row();
  }
}

void write_flows(CsvWriter& out, const Graph& graph, const NodeNames& names,
                 std::span<const double> flows) {
  check_written_count("names", names.size(), graph.nodes());
  check_written_count("flows", flows.size(), graph.edges());
  out.text("source").text("target").text("flow").end_row();
  std::size_t edge = 0;
  graph.for_each_edge([&](Node low, Node high, double /*weight*/) {
    const double flow = flows[edge++];
    if (flow != 0) out.text(names[low]).text(names[high]).number(flow).end_row();
  });
}

}  // namespace tgc
