// The readers' choice of columns, for a table that the caller holds.
#include "src/io/table/dialect.hpp"
#include "tgc/input_checks.hpp"

namespace tgc {

ColumnChoice choose_columns(const TableHead& head, TableKind kind, const TableOptions& options,
                            const NodeNames* nodes) {
  io::TableRequest request = nodes != nullptr ? io::TableRequest::of(*nodes) : io::TableRequest();
  request.options = options;
  request.flags = kind == TableKind::kLabels ? io::TableRequest::Flags::kLabels
                                             : io::TableRequest::Flags::kGraph;
  const io::Head first = io::Head::of_columns(head, request);
  const bool of_points = kind == TableKind::kPoints;
  const io::Schema schema = kind == TableKind::kEdges ? io::Schema(io::kEdgeSchema)
                            : of_points               ? io::kPointColumns
                                                      : io::kLabelSchema;
  const io::Dialect dialect =
      of_points ? io::detect_point_dialect(first, false) : io::detect_dialect(first, schema);

  ColumnChoice choice{{}, dialect.reading(head.source, schema, of_points ? 1 : io::kAbsent)};
  choice.reading.format = "table";
  choice.reading.warnings = dialect.warnings;
  for (const std::size_t position : dialect.positions) {
    choice.places.push_back(position == io::kAbsent ? std::nullopt : std::optional(position));
  }
  return choice;
}

}  // namespace tgc
