// The rows of a table of labels, under the user's options.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/io/table/table.hpp"
#include "src/io/text_coder.hpp"

namespace tgc::io {

/// Opens a table of labels, or the one in the folder of an OGB data set. `nodes` may be null.
Table open_labels(const std::filesystem::path& path, const TableOptions& options,
                  const NodeNames* nodes);

/// If the table is a result, its unreached nodes are to have no label.
void heed_statuses(Table& table);

/// Gathers the labels of nodes that are numbered from 0 in any way.
class LabelCollector {
 public:
  explicit LabelCollector(Node nodes, std::string unlabelled = {})
      : given_(nodes), mark_(std::move(unlabelled)) {}

  /// Takes the row's label for `node`, which may be the next new number.
  void add(const RowCursor& row, Node node);

  [[nodiscard]] Labels finish() const;

  /// How `table` was read into `labels`.
  [[nodiscard]] Reading reading(const Table& table, const Labels& labels) const;

 private:
  struct Given {
    std::int32_t index = kUnlabelled;
    std::int64_t line = 0;
  };

  std::vector<Given> given_;
  std::string mark_;
  TextCoder classes_;
  std::int64_t unlabelled_ = 0;
};

}  // namespace tgc::io
