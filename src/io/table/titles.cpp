#include "src/io/table/titles.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <vector>

#include "src/io/bytes/text.hpp"
#include "src/io/table/columns.hpp"
#include "tgc/naming.hpp"

namespace tgc::io {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// The words of `user_id`, `userId` or `User ID`, in lower case.
std::vector<std::string> words_of(std::string_view title) {
  std::vector<std::string> words;
  char before = ' ';
  const auto parts_words = [](char c) {
    return std::string_view(" _-.:").find(c) != std::string_view::npos;
  };
  for (const char c : title) {
    const bool hump = c >= 'A' && c <= 'Z' && before >= 'a' && before <= 'z';
    if (!parts_words(c)) {
      if (hump || parts_words(before)) words.emplace_back();
      words.back() += lower_case({&c, 1});
    }
    before = c;
  }
  return words;
}

}  // namespace

std::string column_key(std::string_view title) {
  std::string key = lower_case(title);
  if (const std::size_t colon = key.find(':'); colon != std::string::npos) {
    const std::string kind = key.substr(colon + 1, key.find_first_of("({", colon) - colon - 1);
    if (kind == "start_id") return "source";
    if (kind == "end_id") return "target";
    if (kind == "id") return "id";
    if (is_one_of(kind, {"float", "double", "int", "long", "short", "byte", "string", "boolean"})) {
      key.resize(colon);
    }
  }
  if (key == "_start") return "source";
  if (key == "_end") return "target";
  std::erase_if(key,
                [](char c) { return std::string_view(" _-.:~").find(c) != std::string::npos; });
  return key;
}

bool is_among(std::string_view title, std::span<const std::string_view> names) {
  return std::ranges::find(names, column_key(title)) != names.end();
}

std::size_t find_title(std::span<const std::string> titles,
                       std::span<const std::string_view> names) {
  std::size_t found = kAbsent;
  auto best = names.end();
  for (std::size_t position = 0; position < titles.size(); ++position) {
    const auto name = std::find(names.begin(), best, column_key(titles[position]));
    if (name == best) continue;
    best = name;
    found = position;
  }
  return found;
}

bool is_id_title(std::string_view title) {
  std::vector<std::string> words = words_of(title);
  // A join tells two columns of one name apart as `id_x` and `id_y`.
  if (words.size() > 1 && is_one_of(words.back(), {"x", "y", "a", "b"})) words.pop_back();
  if (words.size() < 2) return false;
  return words[0] == "id" ? !std::ranges::any_of(words[1], is_digit)
                          : is_one_of(words.back(), {"id", "ids", "uuid", "uid", "guid", "key"});
}

bool is_weight_title(std::string_view title) {
  return is_among(title, kWeightNames) ||
         std::ranges::any_of(words_of(title), [](const std::string& word) {
           return is_one_of(word, {"w", "wt", "weight", "score", "count", "sim", "similarity",
                                   "strength", "affinity", "capacity", "rating"});
         });
}

bool is_measure_title(std::string_view title) {
  return is_weight_title(title) ||
         is_one_of(column_key(title), {"distance", "dist", "length", "cost", "amount", "time"});
}

bool is_class_title(std::string_view title) {
  const std::vector<std::string> words = words_of(title);
  if (words.size() > 1 && is_one_of(words[0], {"is", "has"})) return true;
  return !words.empty() && (names_classes(words.back()) || is_one_of(words.back(), {"type", "y"}));
}

}  // namespace tgc::io

std::optional<std::size_t> tgc::find_column(std::span<const std::string> header, ColumnRole role) {
  constexpr std::array<std::span<const std::string_view>, 5> kNames{
      io::kSourceNames, io::kTargetNames, io::kWeightNames, io::kNodeNames, io::kLabelNames};
  const std::size_t place = io::find_title(header, kNames.at(static_cast<std::size_t>(role)));
  return place == io::kAbsent ? std::nullopt : std::optional(place);
}

bool tgc::names_classes(std::string_view column) {
  return io::is_among(column, io::kLabelNames) ||
         io::is_one_of(io::column_key(column), {"target", "truth"});
}
