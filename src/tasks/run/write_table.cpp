#include "src/tasks/run/write_table.hpp"

namespace tgc::tasks {
namespace {

struct ColumnWriter {
  std::size_t rows = 0;
  std::function<void(std::size_t)> write;
};

template <class Number>
ColumnWriter number_writer(CsvWriter& out, const Entry& column, const std::vector<Number>& values) {
  const auto write = [&](std::size_t row) {
    const Number value = values[row];
    if constexpr (std::is_floating_point_v<Number>) {
      out.number(value);
    } else if (column.words.empty() && !(column.has_gaps && value < 0)) {
      out.integer(value);
    } else {
      out.text(value < 0 ? std::string_view() : column.words[value]);
    }
  };
  return {values.size(), write};
}

ColumnWriter column_writer(CsvWriter& out, const Entry& column, const NodeNames& names) {
  const Value& held = column.value;
  if (column.of_nodes) {
    const auto& nodes = *held.get_if<std::vector<Node>>();
    return {nodes.size(),
            [&](std::size_t row) { out.text(nodes[row] < 0 ? "" : names[nodes[row]]); }};
  }
  if (const auto* in = held.get_if<std::vector<std::int8_t>>())
    return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<Node>>()) return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<float>>()) return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<double>>()) return number_writer(out, column, *in);
  if (held.is_null()) {
    return {static_cast<std::size_t>(names.size()),
            [&](std::size_t node) { out.text(names[static_cast<Node>(node)]); }};
  }
  const auto write = [&out, &items = held.list()](std::size_t row) {
    const auto* number = items[row].get_if<double>();
    number != nullptr ? out.number(*number) : out.text(items[row].spelling());
  };
  return {held.list().size(), write};
}

}  // namespace

void write_table(CsvWriter& out, const Entries& table, const NodeNames& names) {
  std::vector<ColumnWriter> writers;
  for (const Entry& column : table) {
    out.text(column.name);
    writers.push_back(column_writer(out, column, names));
  }
  out.end_row();
  for (std::size_t row = 0; row < writers.front().rows; ++row) {
    for (const ColumnWriter& writer : writers) writer.write(row);
    out.end_row();
  }
}

}  // namespace tgc::tasks
