// A task's columns as the rows of a file.
#pragma once

#include "src/io/write/table_writer.hpp"
#include "src/tasks/run/definition.hpp"

namespace tgc::tasks {

/// Writes a header and the rows. The columns must be of one length. If the first is `node`, a
/// bipartite graph adds its `side`.
void write_table(io::TableWriter& out, const Entries& table, const NodeNames& names);

}  // namespace tgc::tasks
