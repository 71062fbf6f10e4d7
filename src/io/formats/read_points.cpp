// Reads points, and lists of their neighbours, from tables of text and from NumPy's files.
#include "src/io/formats/read_points.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "kernels/device/host_array.hpp"
#include "src/base/points.hpp"
#include "src/io/bytes/npy.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/id_coder.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"
#include "tgc/graph_file.hpp"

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

/// At least two lines, however long, which stay in `chunks`.
std::string first_lines(Chunks& chunks) {
  std::string head(chunks.head_lines());
  if (count_lines(head) > 1) return head;
  head.clear();
  for (std::string text; count_lines(head) < 2 && chunks.next(text) != 0;) head += text;
  chunks.put_back(head, 1);
  return head;
}

TablePart parse_point_rows(const Table& table, RowCursor rows, IdCoder& coder,
                           const CellReader& read_cell) {
  TablePart part;
  while (rows.next()) {
    part.lines.push_back(rows.line());
    if (table.has(0)) part.ids.push_back(coder.code(rows.name(0)));
    for (std::size_t column = 1; column < table.schema().size(); ++column) {
      part.values.push_back(read_cell(rows, column));
    }
  }
  part.values.shrink_to_fit();
  return part;
}

/// Replaces the codes in `ids`, which are those of all `parts`, by the points' numbers.
NodeNames name_points(const std::string& path, IdCoder& coder, std::span<Node> ids,
                      std::span<const TablePart> parts) {
  NodeNames names = coder.number({ids});
  std::vector<std::int64_t> line_of(names.size());
  auto id = ids.begin();
  for (const TablePart& part : parts) {
    for (const std::int64_t line : part.lines) {
      if (line_of[*id] != 0) {
        fail_at(path, line,
                fmt::format("the id {} is on line {} too", shown(names[*id]), line_of[*id]));
      }
      line_of[*id++] = line;
    }
  }
  return names;
}

NamedPoints read_matrix(const std::filesystem::path& path, bool may_list_itself) {
  InputFile file(path);
  if (const std::optional<Points> array = read_array(file)) {
    return {*array, NodeNames(array->size()), {}};
  }
  WideText text(std::move(file));
  const Dialect dialect = detect_point_dialect(text.chunks.path(), text.head, may_list_itself);
  std::vector<Column> schema(dialect.positions.size(), {kCoordinateRole});
  schema[0] = {kIdRole};
  Table table(std::move(text.chunks), schema, dialect);
  return read_point_rows(table, &RowCursor::number);
}

NamedPoints read_lists(const std::filesystem::path& path) {
  NamedPoints lists = read_matrix(path, true);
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

std::optional<Points> read_array(InputFile& file) {
  const std::string path = file.path();
  const std::string_view head = file.peek(kNpyMagic.size());
  const std::string format = head == kNpyMagic             ? "npy"
                             : head.starts_with(kZipMagic) ? "npz"
                                                           : format_of(path);
  if (format == "npz") return read_npz_points(std::move(file));
  if (format == "npy") return NpyArray(file.read_all(), path).points();
  return std::nullopt;
}

// The first lines are put back together, and must not count as one long row.
WideText::WideText(InputFile file) : chunks(std::move(file), 4 * kMaxRecordBytes) {
  chunks.refuse_foreign_format();
  head = first_lines(chunks);
}

NamedPoints read_point_rows(Table& table, const CellReader& read_cell) {
  const std::string& path = table.path();
  const Offset columns = std::ssize(table.schema()) - 1;
  IdCoder coder;
  std::vector<TablePart> parts =
      table.chunks().parse_each<TablePart>([&](std::string_view text, std::int64_t first_line) {
        return parse_point_rows(table, {table, text, first_line}, coder, read_cell);
      });
  Offset rows = 0;
  std::vector<Node> ids;
  for (const TablePart& part : parts) {
    rows += std::ssize(part.lines);
    ids.insert(ids.end(), part.ids.begin(), part.ids.end());
  }
  if (rows == 0) fail_at(path, 1, "the file is empty: it lists no points");

  const auto values = std::make_shared<HostArray<double>>(rows * columns);
  constexpr int kBytes = sizeof(double);
  NamedPoints result{.points = {}, .names = NodeNames(), .warnings = table.dialect().warnings};
  try {
    result.points = {
        values->data(), {{'f', kBytes}, rows, columns, columns * kBytes, kBytes}, values};
  } catch (const InputError& error) {
    fail_in(path, error.what());
  }
  result.names =
      ids.empty() ? NodeNames(result.points.size()) : name_points(path, coder, ids, parts);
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

NamedPoints read_points(const std::filesystem::path& path, const TableOptions& /*options*/,
                        Readings* /*log*/) {
  NamedPoints result = io::read_matrix(path, false);
  check_points(result.points, Metric::kEuclidean, path.string() + ": ");
  return result;
}

NamedNeighbours read_neighbours(const std::filesystem::path& path,
                                const std::filesystem::path& distances,
                                const TableOptions& /*options*/, Readings* /*log*/) {
  const NamedPoints numbers = io::read_lists(path);
  const Node points = numbers.points.size();
  const auto k = static_cast<std::int32_t>(numbers.points.dimensions());
  NamedNeighbours result{
      {points, k, io::listed_nodes(numbers, path), {}}, numbers.names, numbers.warnings};
  check_lists(result.lists, path.string() + ": ");
  if (distances.empty()) return result;

  const NamedPoints lengths = io::read_lists(distances);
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
  return result;
}

}  // namespace tgc
