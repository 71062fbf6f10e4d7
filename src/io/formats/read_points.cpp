// Reads points, and lists of their neighbours, from tables of text and from NumPy's files.
#include "src/io/formats/read_points.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <mutex>

#include "kernels/device/host_array.hpp"
#include "src/base/points.hpp"
#include "src/io/bytes/npy.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"
#include "tgc/graph_file.hpp"
#include "tgc/input_checks.hpp"

namespace tgc {
namespace io {
namespace {

constexpr auto kIdRole = std::to_array<std::string_view>({"id"});
constexpr auto kCoordinateRole = std::to_array<std::string_view>({"coordinate"});

/// The rows of one chunk.
struct TablePart {
  std::vector<double> values;
  std::vector<Node> ids;
  std::vector<std::int64_t> lines;
};

TablePart parse_point_rows(const Table& table, RowCursor& rows, IdCoder& coder,
                           const CellReader& read_cell) {
  TablePart part;
  while (rows.next()) {
    part.lines.push_back(rows.line());
    if (table.has(0)) part.ids.push_back(coder.code(rows.name(0), rows.side()));
    for (std::size_t column = 1; column < table.schema().size(); ++column) {
      part.values.push_back(read_cell(rows, column));
    }
  }
  part.values.shrink_to_fit();
  return part;
}

/// Replaces the codes in `ids`, which are those of all `parts`, by the points' numbers.
NodeNames name_points(const Table& table, IdCoder& coder, std::span<Node> ids,
                      std::span<const TablePart> parts) {
  NodeNames names = coder.number({ids});
  std::vector<std::int64_t> line_of(names.size());
  auto id = ids.begin();
  for (const TablePart& part : parts) {
    for (const std::int64_t line : part.lines) {
      if (line_of[*id] != 0) {
        throw InputError(
            table.located(line, fmt::format("the id {} is on {} too", shown(names.title(*id)),
                                            table.place(line_of[*id]))));
      }
      line_of[*id++] = line;
    }
  }
  return names;
}

NamedPoints read_matrix(const std::filesystem::path& path, bool may_list_itself,
                        const TableOptions& options, Readings* log) {
  std::variant<Points, TableInput> opened = open_matrix(path, log, !options.columns.empty());
  if (const Points* array = std::get_if<Points>(&opened)) {
    if (!options.columns.empty()) {
      throw UsageError(spell_option(options.keywords, "columns") + " does not apply to .npz files");
    }
    NamedPoints named{*array, NodeNames(array->size()), {}};
    if (may_list_itself) return named;
    for (const std::string& warning : check_coordinates(*array, options)) {
      named.warnings.push_back(located(path.string(), 0, warning));
    }
    return named;
  }
  auto& input = std::get<TableInput>(opened);
  Head head = input.head(kPointColumns, {options, TableRequest::Flags::kGraph});
  Dialect dialect = detect_point_dialect(head, may_list_itself);
  std::vector<Column> schema(dialect.positions.size(), {kCoordinateRole});
  schema[0] = {kIdRole};
  Table table(std::move(input), std::move(head), schema, std::move(dialect));
  return read_point_rows(table, &RowCursor::number, log);
}

NamedPoints read_lists(const std::filesystem::path& path, const TableOptions& options,
                       Readings* log) {
  NamedPoints lists = read_matrix(path, true, options, log);
  if (lists.points.sparse() != nullptr) {
    fail_in(path.string(), "lists of neighbours are a dense matrix, and this one is sparse");
  }
  return lists;
}

std::vector<double> all_values(const Points& matrix) {
  std::vector<double> values(matrix.size() * matrix.dimensions());
  for (Node row = 0; row < matrix.size(); ++row) {
    matrix.read(row, std::span(values).subspan(row * matrix.dimensions()));
  }
  return values;
}

std::vector<Node> listed_nodes(const NamedPoints& matrix, const std::filesystem::path& path) {
  const std::vector<double> values = all_values(matrix.points);
  std::vector<Node> nodes(values.size(), kNoNeighbour);
  for (Offset at = 0; at < std::ssize(values); ++at) {
    const double value = values[at];
    const bool whole = std::abs(value) <= 0x1p53 && value == std::trunc(value);
    const auto node =
        whole ? matrix.names.find(std::to_string(static_cast<std::int64_t>(value))) : std::nullopt;
    if (!node && value != kNoNeighbour) {
      const NodeNames& names = matrix.names;
      throw InputError(fmt::format("{}: point {} has the neighbour {}, but the points are {} to {}",
                                   path.string(),
                                   names[static_cast<Node>(at / matrix.points.dimensions())], value,
                                   names[0], names[names.size() - 1]));
    }
    nodes[at] = node.value_or(kNoNeighbour);
  }
  return nodes;
}

}  // namespace

std::variant<Points, TableInput> open_matrix(const std::filesystem::path& path, Readings* log,
                                             bool as_table) {
  if (std::error_code unknown; std::filesystem::is_directory(path, unknown)) {
    return TableInput(path, {}, kMaxWideRecordBytes);
  }
  InputFile file(path);
  const std::string_view head = file.peek(kNpyMagic.size());
  const std::string format = head == kNpyMagic             ? "npy"
                             : head.starts_with(kZipMagic) ? "npz"
                                                           : format_of(path);
  if (format != "npz" && (format != "npy" || as_table)) {
    return TableInput(std::move(file), {}, kMaxWideRecordBytes);
  }
  Points array = format == "npz" ? read_npz_points(std::move(file))
                                 : NpyArray(file.read_all(), path.string()).points();
  add_reading(log, {.source = path.string(), .format = format, .numbers = array.dimensions()});
  return array;
}

NamedPoints read_point_rows(Table& table, const CellReader& read_cell, Readings* log) {
  const std::string& path = table.path();
  const Offset columns = std::ssize(table.schema()) - 1;
  IdCoder coder(table.dialect().side != kAbsent);
  std::vector<TablePart> parts;
  std::mutex mutex;
  table.for_each_chunk(true, [&](RowCursor& cursor) {
    TablePart part = parse_point_rows(table, cursor, coder, read_cell);
    const std::scoped_lock lock(mutex);
    if (!part.lines.empty()) parts.push_back(std::move(part));
  });
  std::ranges::sort(parts, {}, [](const TablePart& part) { return part.lines[0]; });
  Offset rows = 0;
  std::vector<Node> ids;
  for (const TablePart& part : parts) {
    rows += std::ssize(part.lines);
    ids.insert(ids.end(), part.ids.begin(), part.ids.end());
  }
  if (rows == 0) fail_at(path, 1, "the file is empty: it lists no points");

  const auto values = std::make_shared<HostArray<double>>(rows * columns);
  constexpr int kBytes = sizeof(double);
  NamedPoints result{.points = {}, .names = NodeNames(), .warnings = {}};
  add_reading(log, table.reading(1), result.warnings);
  try {
    result.points = {
        values->data(), {{'f', kBytes}, rows, columns, columns * kBytes, kBytes}, values};
  } catch (const InputError& error) {
    fail_in(path, error.what());
  }
  result.names =
      ids.empty() ? NodeNames(result.points.size()) : name_points(table, coder, ids, parts);
  Offset row = 0;
  for (TablePart& part : parts) {
    for (Offset own = 0; own < std::ssize(part.lines); ++own, ++row) {
      std::copy_n(&part.values[own * columns], columns,
                  &(*values)[(ids.empty() ? row : ids[row]) * columns]);
    }
    part = {};
  }
  return result;
}

}  // namespace io

NamedPoints read_points(const std::filesystem::path& path, const TableOptions& options,
                        Readings* log) {
  NamedPoints result = io::read_matrix(path, false, options, log);
  for (const std::string& warning : check_ids(result.names)) {
    result.warnings.push_back(io::located(path.string(), 0, warning));
  }
  check_points(result.points, Metric::kEuclidean, path.string() + ": ");
  return result;
}

NamedNeighbours read_neighbours(const std::filesystem::path& path,
                                const std::filesystem::path& distances, const TableOptions& options,
                                Readings* log) {
  const NamedPoints numbers = io::read_lists(path, options, log);
  const Node points = numbers.points.size();
  const auto k = static_cast<std::int32_t>(numbers.points.dimensions());
  NamedNeighbours result{
      {points, k, io::listed_nodes(numbers, path), {}}, numbers.names, numbers.warnings};
  check_lists(result.lists, path.string() + ": ");
  if (distances.empty()) return result;

  const NamedPoints lengths = io::read_lists(distances, options, log);
  if (lengths.points.size() != points || lengths.points.dimensions() != k) {
    throw InputError(fmt::format("{}: there are {} rows of {} distances, but {} has {} rows of {}",
                                 distances.string(), lengths.points.size(),
                                 lengths.points.dimensions(), path.string(), points, k));
  }
  for (Node point = 0; point < points; ++point) {
    if (lengths.names[point] == result.names[point]) continue;
    throw InputError(fmt::format("{}: the ids are not those of {}, which has {}",
                                 distances.string(), path.string(), result.names[point]));
  }
  result.lists.distances = io::all_values(lengths.points);
  std::ranges::copy(lengths.warnings, std::back_inserter(result.warnings));
  check_lists(result.lists, distances.string() + ": ");
  for (const std::string& warning : check_distances(result.lists.distances, k)) {
    result.warnings.push_back(io::located(distances.string(), 0, warning));
  }
  return result;
}

}  // namespace tgc
