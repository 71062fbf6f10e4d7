#include "src/tasks/run/write_table.hpp"

#include <algorithm>

namespace tgc::tasks {
namespace {

using io::CellType;
using io::TableWriter;

struct ColumnWriter {
  std::size_t rows = 0;
  CellType type = CellType::kText;
  std::function<void(std::size_t)> write;
};

template <class Number>
ColumnWriter number_writer(TableWriter& out, const Entry& column,
                           const std::vector<Number>& values) {
  const auto write = [&](std::size_t row) {
    const Number value = values[row];
    if constexpr (std::is_floating_point_v<Number>) {
      out.put(value);
    } else if (column.words.empty() && !(column.has_gaps && value < 0)) {
      out.put(std::int64_t{value});
    } else {
      out.put(value < 0 ? std::string_view() : column.words[value]);
    }
  };
  const CellType type = std::is_same_v<Number, float>    ? CellType::kFloat
                        : std::is_same_v<Number, double> ? CellType::kDouble
                                                         : io::type_of(column.words);
  return {values.size(), type, write};
}

/// The narrowest that holds every item. Only numbers are ever missing from all rows.
CellType type_of_items(const List& items) {
  const auto any = [&]<class Type>(const Type& /*of*/) {
    return std::ranges::any_of(items, [](const Value& item) { return item.get_if<Type>(); });
  };
  if (any(std::string())) return CellType::kText;
  if (any(bool())) return CellType::kTruth;
  const bool whole = !any(double()) && std::ranges::any_of(items, &Value::is_number);
  return whole ? CellType::kInteger : CellType::kDouble;
}

ColumnWriter node_writer(TableWriter& out, const Entry& column, const NodeNames& names) {
  const auto& nodes = *column.value.get_if<std::vector<Node>>();
  const auto write = [&](std::size_t row) {
    const Node node = nodes[row];
    out.put(node < 0 ? "" : column.titled ? names.title(node) : names[node]);
  };
  const bool has_words = column.titled && names.bipartite();
  return {nodes.size(), has_words ? CellType::kText : io::type_of(names), write};
}

ColumnWriter column_writer(TableWriter& out, const Entry& column, const NodeNames& names) {
  const Value& held = column.value;
  if (column.of_nodes) return node_writer(out, column, names);
  if (const auto* in = held.get_if<std::vector<std::int8_t>>())
    return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<Node>>()) return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<float>>()) return number_writer(out, column, *in);
  if (const auto* in = held.get_if<std::vector<double>>()) return number_writer(out, column, *in);
  const auto write = [&out, &items = held.list()](std::size_t row) {
    const auto* number = items[row].get_if<double>();
    number != nullptr ? out.put(*number) : out.put(items[row].spelling());
  };
  return {held.list().size(), type_of_items(held.list()), write};
}

}  // namespace

void write_table(TableWriter& out, const Entries& table, const NodeNames& names) {
  const bool of_nodes = table.front().name == "node";
  std::vector<ColumnWriter> writers;
  std::vector<io::Heading> headings;
  for (auto column = table.begin() + (of_nodes ? 1 : 0); column != table.end(); ++column) {
    writers.push_back(column_writer(out, *column, names));
    headings.push_back({column->name, writers.back().type});
  }
  const auto write_cells = [&](std::size_t row) {
    for (const ColumnWriter& writer : writers) writer.write(row);
  };
  if (!of_nodes) {
    out.start(headings);
    for (std::size_t row = 0; row < writers.front().rows; ++row) {
      write_cells(row);
      out.end_row();
    }
    return;
  }
  io::NodeRows rows(out, names, std::move(headings));
  const auto* some = table.front().value.get_if<std::vector<Node>>();
  const std::size_t count = some != nullptr ? some->size() : names.size();
  for (std::size_t row = 0; row < count; ++row) {
    const Node node = some != nullptr ? (*some)[row] : static_cast<Node>(row);
    rows.start_row(node);
    write_cells(row);
    rows.end_row(node);
  }
}

}  // namespace tgc::tasks
