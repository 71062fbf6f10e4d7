// The checks on what was read, whatever it was read from.
#include "tgc/input_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "src/io/bytes/spellings.hpp"
#include "src/io/bytes/text.hpp"
#include "src/io/node_names.hpp"
#include "src/io/table/header.hpp"
#include "src/io/table/id_like.hpp"
#include "src/io/table/request.hpp"

namespace tgc {
namespace {

/// With spaces for its no-break spaces, and none of those at its ends.
std::string with_plain_spaces(std::string name) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (std::size_t at = 0; (at = name.find(kNoBreakSpace, at)) != std::string::npos;) {
    const bool inside = at > 0 && at + kNoBreakSpace.size() < name.size();
    name[at] = ' ';
    name.erase(at + (inside ? 1 : 0), kNoBreakSpace.size() - (inside ? 1 : 0));
  }
  return name;
}

/// Only the first fault of each kind is told.
void check_side(const NodeNames& names, std::vector<std::string>& warnings) {
  if (io::all_small_ids(names)) return;
  // Most look-ups are spared by knowing the lengths of the ids that are plain numbers.
  std::bitset<32> integer_lengths;
  std::bitset<32> float_lengths;
  std::vector<Node> suspects;
  std::optional<std::string> mark;
  for (Node node = 0; node < names.size(); ++node) {
    const std::string name = names[node];
    const std::size_t length = std::min(name.size(), integer_lengths.size() - 1);
    if (io::is_canonical_integer(name)) {
      integer_lengths.set(length);
    } else if (io::is_gap_mark(name)) {
      mark = name;
    } else if (io::parse_number(name) || name.find('\xA0') != std::string::npos) {
      if (name.ends_with(".0")) float_lengths.set(length);
      suspects.push_back(node);
    }
  }
  if (mark) {
    warnings.push_back(fmt::format(
        "{} is read as a node; if it marks a missing id, remove its rows", io::shown(*mark)));
  }
  for (const Node node : suspects) {
    const std::string name = names[node];
    const std::optional<std::string> integer = io::plain_integer(name);
    const auto is_other = [&](const std::string& other) {
      return other != name && names.find(other);
    };
    std::string other = with_plain_spaces(name);
    if (integer && integer_lengths[integer->size()] && is_other(*integer)) other = *integer;
    if (integer && float_lengths[integer->size() + 2] && is_other(*integer + ".0")) {
      other = *integer + ".0";
    }
    if (!is_other(other)) continue;
    warnings.push_back(io::spelled_apart(other, name, "nodes"));
    return;
  }
}

/// What two spellings of one class have in common.
std::string class_key(const std::string& name) {
  if (io::is_canonical_integer(name)) return name;
  if (const auto integer = io::plain_integer(name)) return *integer;
  if (const auto number = io::parse_number(name); number && std::abs(*number) < 0x1p53) {
    return fmt::to_string(*number);
  }
  std::string key = with_plain_spaces(name);
  key.erase(key.find_last_not_of(' ') + 1).erase(0, key.find_first_not_of(' '));
  // Single letters and symbols such as "Co" and "CO" differ by their case alone.
  return key.size() > 2 ? io::lower_case(key) : key;
}

bool looks_like_no_label(const std::string& name, std::span<const std::string> classes,
                         bool mark_is_given) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"n/a",       "n.a.",       "#n/a",   "<na>", "nan",       "null",    "(null)",
       "<null>",    "[null]",     "none",   "nil",  "undefined", "missing", "unknown",
       "unlabeled", "unlabelled", "?",      ".",    "--",        "#nv",     "#value!",
       "#ref!",     "#div/0!",    "#name?", "#num!"});
  if (io::is_gap_mark(name) || name == "na" || name == "NaT" ||
      std::ranges::count(kWords, io::lower_case(name)) > 0) {
    return true;
  }
  if (name == "-") return std::ranges::count(classes, "+") == 0;
  // Two classes may well be -1 and 1, and several may be a scale around 0.
  const auto is_negative = [](const std::string& other) {
    return io::parse_number(other).value_or(0) < 0;
  };
  const std::string plain = io::plain_integer(name).value_or("");
  const bool is_sentinel =
      plain == "-1" || plain == "-100" ||
      (plain.starts_with("-9") && plain.find_first_not_of("-9") == std::string::npos);
  return is_sentinel && !mark_is_given && classes.size() > 2 &&
         std::ranges::count_if(classes, is_negative) == 1;
}

}  // namespace

std::vector<std::string> check_ids(const NodeNames& names) {
  std::vector<std::string> warnings;
  check_side(names.of_side(NodeSide::kSource), warnings);
  check_side(names.of_side(NodeSide::kTarget), warnings);
  return warnings;
}

std::vector<std::string> check_weights(std::span<const double> weights,
                                       const TableOptions& options) {
  if (!options.columns.empty() || !io::are_times(weights)) return {};
  const auto [least, most] = std::ranges::minmax(weights);
  if (least == most) return {};
  return {
      fmt::format("the weights, {:.0f} to {:.0f}, look like timestamps; to leave them out, name "
                  "only the source "
                  "and the target in {}, and to keep them, name all three",
                  least, most, io::spell_option(options.keywords, "columns"))};
}

std::vector<std::string> check_classes(std::span<const std::string> classes,
                                       const LabelReadOptions& options) {
  std::vector<std::string> warnings;
  std::map<std::string, std::string_view> spelling_of;
  bool told = false;
  for (const std::string& name : classes) {
    if (looks_like_no_label(name, classes, !options.unlabelled.empty())) {
      const bool keywords = options.table.keywords;
      warnings.push_back(fmt::format(
          "{} is read as a class; if it marks a node with no label, use {}", io::shown(name),
          keywords && io::is_whole_number(name) ? "unlabelled=" + name
                                                : io::spell_option(keywords, "unlabelled", name)));
    }
    const auto [first, is_new] = spelling_of.try_emplace(class_key(name), name);
    if (is_new || first->second == name || std::exchange(told, true)) continue;
    warnings.push_back(io::spelled_apart(first->second, name, "classes"));
  }
  return warnings;
}

std::vector<std::string> check_agreement(const NodeNames& nodes,
                                         std::span<const std::string> classes,
                                         const NodeNames& true_nodes,
                                         std::span<const std::string> true_classes) {
  std::vector<std::string> warnings;
  const bool both_plain = io::all_small_ids(nodes) && io::all_small_ids(true_nodes);
  for (Node node = 0; !both_plain && node < true_nodes.size(); ++node) {
    if (nodes.find(true_nodes, node)) continue;
    const auto other = io::other_spelling(nodes.of_side(true_nodes.side(node)), true_nodes[node]);
    if (!other) continue;
    warnings.push_back(io::spelled_apart(*other, true_nodes[node], "nodes"));
    break;
  }
  std::map<std::string, std::string_view> spelling_of;
  const std::set<std::string_view> exact(true_classes.begin(), true_classes.end());
  for (const std::string& name : true_classes) spelling_of.try_emplace(class_key(name), name);
  for (const std::string& name : classes) {
    const auto other = spelling_of.find(class_key(name));
    if (other == spelling_of.end() || exact.contains(name)) continue;
    warnings.push_back(io::spelled_apart(name, other->second, "classes"));
    break;
  }
  return warnings;
}

std::vector<std::string> check_coordinates(const Points& points, const TableOptions& options) {
  if (points.sparse() != nullptr) return {};
  std::vector<io::ColumnStart> columns(points.dimensions());
  std::vector<double> row(points.dimensions());
  for (Node point = 0; point < std::min<Node>(points.size(), kPreviewRows); ++point) {
    points.read(point, row);
    for (std::size_t at = 0; at < row.size(); ++at) columns[at].push_back(row[at]);
  }
  const std::size_t at = io::find_id_like(columns);
  if (at == io::kAbsent) return {};
  return {fmt::format("column {} {}; if it holds ids, use {}", at + 1, io::why_id_like(columns[at]),
                      io::spell_option(options.keywords, "columns", std::to_string(at + 1)))};
}

std::vector<std::string> check_first_edge(const TableHead& head) {
  if (!io::starts_with_header(io::Head::of_columns(head, {}), io::kEdgeSchema)) return {};
  return {
      fmt::format("{}: the first row is read as an edge, but looks like a header; if it is, "
                  "remove it",
                  head.source)};
}

std::vector<std::string> check_distances(std::span<const double> distances, std::int32_t k) {
  std::int64_t descending = 0;
  std::int64_t others = 0;
  for (std::size_t first = 0; k > 1 && first + k <= distances.size(); first += k) {
    std::span<const double> list = distances.subspan(first, k);
    // A short list is filled out with zeros.
    while (list.size() > 1 && list.back() == 0) list = list.first(list.size() - 1);
    if (std::ranges::adjacent_find(list, std::not_equal_to()) == list.end()) continue;
    ++(std::ranges::is_sorted(list, std::greater()) ? descending : others);
  }
  // Short lists in no order descend by chance, but hardly all of them.
  if (descending == 0 || others > descending / 100) return {};
  return {
      "the distances descend in each row, as similarities do, so the first neighbour gets the "
      "lightest edge; if they are similarities, turn them into distances, such as 1 - similarity"};
}

bool is_unlabelled(std::string_view label, std::string_view mark) {
  if (label.empty() || label == mark) return true;
  const std::optional<double> number = mark.empty() ? std::nullopt : io::parse_number(mark);
  return number && std::abs(*number) < 0x1p53 && io::parse_number(label) == number;
}

}  // namespace tgc
