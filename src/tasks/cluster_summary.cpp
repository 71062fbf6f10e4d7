#include "src/tasks/cluster_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "src/tasks/run/write_table.hpp"
#include "tgc/describe.hpp"

namespace tgc::tasks {
namespace {

/// Each listed node or cluster has a column of its own, so no name can be taken for a separator.
Entries summary_columns(std::span<const ClusterDescription> rows,
                        const std::vector<std::string>& names) {
  using Row = ClusterDescription;
  Entries table;
  const auto add = [&](std::string_view name, auto field) -> Entry& {
    std::vector<std::decay_t<std::invoke_result_t<decltype(field), const Row&>>> column(
        rows.size());
    std::ranges::transform(rows, column.begin(), field);
    return table.add(name, std::move(column), "");
  };
  add("cluster", &Row::cluster).coded(names);
  add("size", &Row::size);
  add("volume", &Row::volume);
  add("cut", &Row::cut);
  add("conductance", &Row::conductance);
  for (int place = 0; place < Row::kCentral; ++place) {
    const auto central = [place](const Row& row) { return row.central[place]; };
    Entry& column = add(fmt::format("central_{}", place + 1), central);
    column.of_nodes = column.titled = true;
  }
  for (int place = 0; place < Row::kNearest; ++place) {
    const auto nearest = [place](const Row& row) { return row.nearest[place]; };
    add(fmt::format("nearest_{}", place + 1), nearest).coded(names).has_gaps = true;
    add(fmt::format("tie_{}", place + 1), [place](const Row& row) { return row.ties[place]; });
  }
  return table;
}

}  // namespace

void ClusterSummary::declare(Options& options) {
  const std::string contents =
      " a row for each cluster, with its size, volume, cut and conductance, its most central nodes "
      "and its nearest clusters";
  if (options.with_files()) {
    options.output("--summary", file_, "Write" + contents);
  } else {
    options.add("--summary", &wanted_, "Give the result a table of" + contents);
  }
}

void ClusterSummary::write(Call& call, std::span<const std::int32_t> clusters,
                           const std::vector<std::string>& names) const {
  const auto table = [&] {
    return summary_columns(describe_clusters(call.input.graph, clusters), names);
  };
  call.write_rows(file_, [&](io::TableWriter& out) { write_table(out, table(), call.names()); });
  if (!wanted_) return;
  Value columns;
  for (Entry& column : table()) columns[column.name] = std::move(column.value);
  call.keep("summary", std::move(columns));
}

}  // namespace tgc::tasks
