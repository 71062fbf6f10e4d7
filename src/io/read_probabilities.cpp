// Reads rows of `node,label,probability`.
#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>

#include "src/io/bytes/text.hpp"
#include "src/io/table/table.hpp"
#include "tgc/predictions.hpp"

namespace tgc {

Probabilities read_probabilities(const std::filesystem::path& path, const NodeNames& names,
                                 Readings* log) {
  static constexpr std::array kSchema{io::Column{io::kNodeNames}, io::Column{io::kLabelNames},
                                      io::Column{io::kProbabilityNames}};
  Probabilities read;
  std::map<std::string, std::int32_t, std::less<>> index_of;
  io::Table table(path, kSchema);
  table.for_each_row([&](const io::RowCursor& row) {
    const std::string_view label = row.text(1);
    if (label.empty()) return;
    const double value = row.number(2);
    if (value < 0 || value > 1) {
      row.fail(fmt::format("the probability {} is not from 0 to 1", io::shown(row.text(2))));
    }
    const std::optional<Node> node = row.find(0, names);
    if (!node) return;
    auto entry = index_of.find(label);
    if (entry == index_of.end()) {
      entry = index_of.emplace(label, static_cast<std::int32_t>(read.classes.size())).first;
      read.classes.emplace_back(label);
    }
    read.nodes.push_back(*node);
    read.labels.push_back(entry->second);
    read.values.push_back(value);
  });
  if (read.nodes.empty()) io::fail_in(path.string(), "lists none of the nodes that are scored");
  io::add_reading(log, table.reading());
  return read;
}

}  // namespace tgc
