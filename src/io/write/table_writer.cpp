#include "src/io/write/table_writer.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/node_names.hpp"

namespace tgc::io {

std::optional<std::int64_t> parse_long_id(std::string_view name) {
  if (!is_canonical_integer(name)) return std::nullopt;
  std::int64_t value = 0;
  const auto parsed = std::from_chars(name.data(), name.data() + name.size(), value);
  return parsed.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

CellType type_of(const NodeNames& names) {
  for (Node node = 0; !all_small_ids(names) && node < names.size(); ++node) {
    if (!parse_long_id(names[node])) return CellType::kText;
  }
  return CellType::kInteger;
}

CellType type_of(std::span<const std::string> names) {
  const auto is_text = [](const std::string& name) { return !parse_long_id(name); };
  return std::ranges::any_of(names, is_text) ? CellType::kText : CellType::kInteger;
}

void CsvTable::start(std::span<const Heading> headings) {
  for (const Heading& heading : headings) out_->text(heading.title);
  out_->end_row();
}

NodeRows::NodeRows(TableWriter& out, NodeNames names, std::vector<Heading> between)
    : out_(&out), names_(std::move(names)) {
  between.insert(between.begin(), {"node", type_of(names_)});
  if (names_.bipartite()) between.push_back({"side", CellType::kText});
  out.start(between);
}

void NodeRows::end_row(Node node) {
  if (names_.bipartite()) out_->put(to_string(names_.side(node)));
  out_->end_row();
}

}  // namespace tgc::io
