// NetworkX's write_edgelist: two ids, and then the edge's attributes as a Python dictionary.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "src/io/bytes/record.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/formats/edge_records.hpp"
#include "src/io/formats/formats.hpp"
#include "src/io/table/titles.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

std::string_view trimmed(std::string_view text, std::string_view blanks = " \t\r\n") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  return trimmed(line);
}

bool is_remark(std::string_view line) {
  return line.empty() || ((line[0] == '#' || line[0] == '%') && !line.ends_with('}')) ||
         line.starts_with("# ");
}

struct AttributeLine {
  std::string_view ids;
  char separator = kBlanks;
  std::string_view attributes;  ///< Without the braces.
};

std::optional<AttributeLine> split_attribute_line(std::string_view line) {
  if (!line.ends_with('}')) return std::nullopt;
  for (std::size_t at = 1; (at = line.find('{', at)) != std::string_view::npos; ++at) {
    const char before = line[at - 1];
    // An id may be a GUID in braces, and an attribute's name is quoted.
    if (line[at + 1] != '}' && line[at + 1] != '\'' && line[at + 1] != '"') continue;
    if (std::string_view(" \t,;|").find(before) == std::string_view::npos) continue;
    std::string_view ids = trimmed(line.substr(0, at));
    char separator = before;
    if (!ids.empty() && std::string_view(",;|").find(ids.back()) != std::string_view::npos) {
      separator = ids.back();
      ids.remove_suffix(1);
    }
    return AttributeLine{ids, separator, line.substr(at + 1, line.size() - at - 2)};
  }
  return std::nullopt;
}

/// The first of `marks` that is outside all quotes and brackets, or the size of `text`.
std::size_t find_outermost(std::string_view text, std::string_view marks) {
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != 0) {
      at += c == '\\' ? 1 : 0;
      if (c == quote) quote = 0;
    } else if (depth == 0 && marks.find(c) != std::string_view::npos) {
      return at;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else {
      depth +=
          (c == '(' || c == '[' || c == '{' ? 1 : 0) - (c == ')' || c == ']' || c == '}' ? 1 : 0);
    }
  }
  return text.size();
}

template <class Visit>
void for_each_attribute(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const std::string_view entry = text.substr(0, find_outermost(text, ","));
    text.remove_prefix(std::min(text.size(), entry.size() + 1));
    const std::size_t colon = find_outermost(entry, ":");
    if (colon == entry.size()) continue;
    visit(trimmed(entry.substr(0, colon), " '\""), trimmed(entry.substr(colon + 1)));
  }
}

/// NumPy 2 shows a number as `np.float64(0.5)`.
std::optional<double> attribute_number(std::string_view value) {
  if (value.starts_with("np.") && value.ends_with(')')) {
    value = value.substr(0, value.size() - 1).substr(value.find('(') + 1);
  }
  return parse_number(trimmed(value, "'\""));
}

class AttributeListReader {
 public:
  AttributeListReader(TableInput input, const ReadOptions& options)
      : input_(std::move(input)), options_(options), records_(options) {}

  NamedGraph read(Readings* log) && {
    Reading reading{input_.path(), "networkx", std::ssize(input_.parts())};
    reading.columns = {{"source", "1"}, {"target", "2"}};
    choose_weight(reading);
    for (std::size_t part = 0; part < input_.parts().size(); ++part) {
      Chunks chunks = input_.take_part(part);
      chunks.for_each(
          [&](std::string_view text, std::int64_t line) { read_chunk(chunks.path(), text, line); });
    }
    std::vector<double>& weights = records_.edges.weights;
    if (weighted_rows_ > 0) {
      reading.columns.push_back({"weight", weight_});
    } else if (options_.table.columns.size() > 2) {
      fail_in(input_.path(), fmt::format("no edge has the attribute {}", shown(weight_)));
    } else {
      weights = std::vector<double>();
    }
    return std::move(records_).finish(std::move(reading), log);
  }

 private:
  void choose_weight(Reading& reading) {
    const std::vector<std::string>& columns = options_.table.columns;
    const auto option = [&](std::string_view value) {
      return spell_option(options_.table.keywords, "columns", value);
    };
    if (!columns.empty() &&
        (columns.size() < 2 || columns.size() > 3 || columns[0] != "1" || columns[1] != "2")) {
      throw UsageError(fmt::format("for an edge list with attributes, give {} or {}", option("1,2"),
                                   option("1,2,ATTRIBUTE")));
    }
    std::vector<std::string> names;
    std::string numeric;
    for (std::string_view text = input_.first_lines();
         !text.empty() && names.size() < kPreviewRows;) {
      const auto line = split_attribute_line(take_line(text));
      for_each_attribute(line ? line->attributes : "", [&](auto name, auto value) {
        if (std::ranges::count(names, name) > 0 || !is_utf8(name)) return;
        names.emplace_back(name);
        if (numeric.empty() && attribute_number(value)) numeric = name;
      });
    }
    const std::size_t known = find_title(names, kWeightNames);
    if (columns.empty()) weight_ = known == kAbsent ? "weight" : names[known];
    if (columns.size() == 3) weight_ = columns[2];
    if (columns.empty() && known == kAbsent && !numeric.empty()) {
      reading.warnings.push_back(located(
          input_.path(), 0,
          fmt::format(
              "the attribute {} is ignored; if it holds the weights, use {}, and otherwise {}",
              shown(numeric), option("1,2," + numeric), option("1,2"))));
    }
    std::erase(names, weight_);
    reading.ignored = std::move(names);
  }

  void read_chunk(const std::string& path, std::string_view text, std::int64_t number) {
    EdgeList part;
    Offset weighted = 0;
    Record ends;
    for (; !text.empty(); ++number) {
      const std::string_view line = take_line(text);
      if (is_remark(line)) continue;
      const auto fail = [&](const std::string& cause) { fail_at(path, number, cause); };
      if (!is_utf8(line)) fail("this is not UTF-8 text; save the file as UTF-8");
      const std::optional<AttributeLine> split = split_attribute_line(line);
      if (!split)
        fail_at(path, number, "the row does not end in {attributes}, as the first one does");
      if (!split->ids.empty()) ends.split(split->ids, split->separator);
      if (split->ids.empty() || ends.filled() != 2 || ends.fields()[0].empty() ||
          ends.quoting() != Quoting::kGood) {
        fail(
            fmt::format("expected two ids before the attributes, found {}; if ids hold blanks, "
                        "write the file with a tab as the delimiter",
                        shown(split->ids)));
      }
      part.sources.push_back(records_.source(ends.fields()[0]));
      part.targets.push_back(records_.target(ends.fields()[1]));
      double weight = 1;  // NetworkX's own default.
      for_each_attribute(weight_.empty() ? "" : split->attributes, [&](auto name, auto value) {
        if (name != weight_) return;
        weight = attribute_number(value).value_or(NAN);
        if (!std::isfinite(weight)) fail("the weight " + shown(value) + " is not a finite number");
        if (weight < 0) fail(fmt::format("the weight {} is negative", value));
        ++weighted;
      });
      part.weights.push_back(weight);
    }
    const std::scoped_lock lock(mutex_);
    // The weights cost no memory until an edge has one.
    EdgeList& all = records_.edges;
    weighted_rows_ += weighted;
    weighted_rows_ > 0 ? all.weights.resize(all.sources.size(), 1) : part.weights.clear();
    append(all, part);
  }

  TableInput input_;
  const ReadOptions& options_;
  EdgeRecords records_;
  std::string weight_;  ///< The attribute's name, or empty for none.
  std::mutex mutex_;
  Offset weighted_rows_ = 0;
};

}  // namespace

bool is_attribute_list(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (is_remark(line)) continue;
    const std::optional<AttributeLine> split = split_attribute_line(line);
    if (!split || split->ids.empty()) return false;
    // A table may have such a column after its weights. Tuples as ids are NetworkX's, and refused.
    Record ends;
    ends.split(split->ids, split->separator);
    return ends.filled() == 2 || (ends.filled() > 2 && !parse_number(ends.fields()[2]));
  }
  return false;
}

NamedGraph read_attribute_list(TableInput input, const ReadOptions& options, Readings* log) {
  return AttributeListReader(std::move(input), options).read(log);
}

}  // namespace tgc::io
