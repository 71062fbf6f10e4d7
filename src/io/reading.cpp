// A reading in words.
#include "tgc/reading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/io/bytes/text.hpp"

namespace tgc {
namespace {

/// The report has the whole of a longer list.
constexpr std::size_t kMostListed = 12;

template <class Item, class Spell>
std::string short_list(const std::vector<Item>& items, Spell spell) {
  std::string text;
  for (std::size_t at = 0; at < std::min(items.size(), kMostListed); ++at) {
    text += (at == 0 ? "" : ", ") + spell(items[at]);
  }
  if (items.size() > kMostListed) text += fmt::format(" and {} more", items.size() - kMostListed);
  return text;
}

std::string column_in_words(const std::string& name) {
  return io::is_canonical_integer(name) ? "column " + name : io::shown(name);
}

std::string counted(std::int64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace

std::string to_string(const Reading& reading) {
  std::string text = fmt::format("{}: {}", reading.source, reading.format);
  if (reading.parts > 1) text += fmt::format(" in {} parts", reading.parts);
  if (reading.format == "csv" || reading.format == "tsv" || reading.format == "spaces") {
    text += reading.header ? " with a header" : " with no header";
  }
  if (reading.symmetric) text += ", symmetric";
  if (!reading.columns.empty()) {
    text += "; " + short_list(reading.columns, [](const Reading::Column& column) {
              if (column.name.empty()) return column.role + " by the row's number";
              return fmt::format("{} from {}", column.role, column_in_words(column.name));
            });
  }
  if (reading.numbers > 0)
    text += "; " + counted(reading.numbers, "column", "columns") + " of numbers";
  if (!reading.ignored.empty()) text += "; ignored " + short_list(reading.ignored, column_in_words);
  if (!reading.classes.empty()) {
    text += fmt::format("; {}: {}", counted(std::ssize(reading.classes), "class", "classes"),
                        short_list(reading.classes, [](const Reading::Class& each) {
                          return fmt::format("{} ({})", io::shown(each.name), each.nodes);
                        }));
  }
  if (reading.unlabelled > 0)
    text += "; " + counted(reading.unlabelled, "row", "rows") + " with no label";
  if (reading.skipped > 0) {
    text += "; skipped " + counted(reading.skipped, "row", "rows") + " of unknown nodes";
  }
  return text;
}

}  // namespace tgc
