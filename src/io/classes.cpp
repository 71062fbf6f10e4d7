// The order of named classes, and their sides in a cut.
#include "src/io/classes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "src/io/bytes/text.hpp"
#include "tgc/error.hpp"
#include "tgc/naming.hpp"

namespace tgc {
namespace {

std::string list_classes(std::span<const std::string> classes) {
  constexpr std::size_t kShown = 10;
  return fmt::format("'{}'{}", fmt::join(classes.first(std::min(classes.size(), kShown)), "', '"),
                     classes.size() > kShown ? ", ..." : "");
}

/// For each node the entry of `by_class` for its class, or `none`.
template <class Value>
std::vector<Value> by_node(const Labels& labels, const std::vector<Value>& by_class, Value none) {
  io::check_labels(labels);
  std::vector<Value> values(labels.of_node.size());
  std::ranges::transform(labels.of_node, values.begin(), [&](std::int32_t label) {
    return label == kUnlabelled ? none : by_class[label];
  });
  return values;
}

}  // namespace

void io::check_labels(const Labels& labels, std::string_view subject) {
  const auto classes = std::ssize(labels.classes);
  for (const std::int32_t label : labels.of_node) {
    if (label >= kUnlabelled && label < classes) continue;
    throw InputError(fmt::format("{} {} is not one of {} classes", subject, label, classes));
  }
}

Labels sort_classes(Labels labels) {
  const bool numbers = std::ranges::all_of(labels.classes, [](const std::string& name) {
    return std::isfinite(io::parse_number(name).value_or(NAN));
  });
  std::vector<std::tuple<double, std::string, std::size_t>> order;
  order.reserve(labels.classes.size());
  for (const std::string& name : labels.classes) {
    order.emplace_back(numbers ? io::parse_number(name).value_or(0) : 0, name, order.size());
  }
  std::ranges::sort(order);

  std::vector<std::int32_t> rank(order.size());
  for (std::int32_t place = 0; place < std::ssize(order); ++place) {
    auto& [value, name, index] = order[place];
    rank[index] = place;
    labels.classes[place] = std::move(name);
  }
  labels.of_node = by_node(labels, rank, kUnlabelled);
  return labels;
}

std::string name_of_rest(std::string_view positive) {
  return positive == "rest" ? "other" : "rest";
}

Labels one_against_rest(Labels labels, const std::string& positive) {
  std::vector<std::int32_t> merged;
  merged.reserve(labels.classes.size());
  for (const std::string& label : labels.classes) merged.push_back(label == positive ? 0 : 1);
  labels.of_node = by_node(labels, merged, kUnlabelled);
  labels.classes = {positive, name_of_rest(positive)};
  return labels;
}

std::vector<std::int8_t> Sides::of(const Labels& result) const {
  std::vector<std::int8_t> sides;
  sides.reserve(result.classes.size());
  for (const std::string& label : result.classes) {
    sides.push_back(label == positive ? 1 : label == negative ? -1 : 0);
  }
  return by_node<std::int8_t>(result, sides, 0);
}

std::vector<double> Sides::costs(const Labels& known) const {
  std::vector<double> signs;
  signs.reserve(known.classes.size());
  for (const std::string& label : known.classes) signs.push_back(label == positive ? 1 : -1);
  return by_node(known, signs, 0.0);
}

Sides choose_sides(std::span<const std::string> classes, const std::optional<std::string>& positive,
                   std::string_view option) {
  if (classes.empty()) throw InputError("no node has a label");
  if (classes.size() > 2 && !positive) {
    throw InputError(
        fmt::format("a cut has two sides, but there are {} classes ({}); add {} to cut one of "
                    "them from the rest",
                    classes.size(), list_classes(classes), option));
  }
  const std::string chosen = positive.value_or(classes.back());
  if (std::ranges::count(classes, chosen) == 0) {
    throw InputError(fmt::format("the positive class '{}' is not among the classes ({})", chosen,
                                 list_classes(classes)));
  }
  if (classes.size() == 2) return {chosen, classes[classes[0] == chosen ? 1 : 0]};
  return {chosen, name_of_rest(chosen)};
}

}  // namespace tgc
