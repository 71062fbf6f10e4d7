// The checks on columns that tgc chose by itself. Each adds warnings to the dialect, and none for a
// clean table. `rows` are the first ones below the header.
#pragma once

#include "src/io/table/dialect.hpp"

namespace tgc::io {

/// Throws InputError for a table that plainly is a matrix, or has a column for each edge.
void doubt_edge_columns(const Head& head, PreviewRows rows, Dialect& dialect);

void doubt_label_columns(const Head& head, PreviewRows rows, Dialect& dialect);

}  // namespace tgc::io
