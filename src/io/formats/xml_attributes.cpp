#include "src/io/formats/xml_attributes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "src/io/bytes/text.hpp"
#include "src/io/classes.hpp"
#include "tgc/error.hpp"

namespace tgc::io {
namespace {

XmlAttribute xml_values(const std::string& name, const Labels& labels) {
  check_labels(labels);
  std::vector<std::string> texts;
  texts.reserve(labels.classes.size());
  for (const std::string& text : labels.classes) texts.push_back(xml_text(text, name));
  return {{}, XmlAttribute::Type::kText, [&labels, texts = std::move(texts)](Node node) {
            return labels.of_node[node] == kUnlabelled ? "" : texts[labels.of_node[node]];
          }};
}

XmlAttribute xml_values(const std::string& /*name*/, const std::vector<std::int32_t>& numbers) {
  return {{}, XmlAttribute::Type::kInteger, [&numbers](Node node) {
            return numbers[node] < 0 ? "" : std::to_string(numbers[node]);
          }};
}

template <std::floating_point Number>
XmlAttribute xml_values(const std::string& name, const std::vector<Number>& numbers) {
  // The schemas and the programs that read them spell infinity differently.
  if (std::ranges::any_of(numbers, [](Number number) { return std::isinf(number); })) {
    throw InputError(fmt::format("the attribute {} has an infinite number", shown(name)));
  }
  return {{}, XmlAttribute::Type::kNumber, [&numbers](Node node) {
            return std::isnan(numbers[node]) ? "" : fmt::to_string(numbers[node]);
          }};
}

std::size_t length_of(const Labels& labels) { return labels.of_node.size(); }
std::size_t length_of(const auto& numbers) { return numbers.size(); }

}  // namespace

std::string xml_text(std::string_view text, std::string_view what) {
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\n' && c != '\r';
  };
  const bool has_noncharacter = text.find("\xEF\xBF\xBE") != std::string_view::npos ||
                                text.find("\xEF\xBF\xBF") != std::string_view::npos;
  if (std::ranges::any_of(text, is_control) || has_noncharacter || !is_utf8(text)) {
    throw InputError(
        fmt::format("XML cannot hold the {} {}: it allows only UTF-8 with no control character, "
                    "U+FFFE or U+FFFF",
                    what, shown(text)));
  }
  std::string escaped;
  for (const char c : text) {
    if (c == '&') {
      escaped += "&amp;";
    } else if (c == '<') {
      escaped += "&lt;";
    } else if (c == '>') {
      escaped += "&gt;";
    } else if (c == '"') {
      escaped += "&quot;";
    } else if (c == '\t' || is_line_end(c)) {
      // As they stand, a parser would turn these into spaces.
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::vector<XmlAttribute> xml_attributes(std::span<const NodeAttribute> attributes, Node nodes) {
  std::set<std::string> taken{"id", "label"};
  const bool has_class = std::ranges::any_of(
      attributes, [](const NodeAttribute& one) { return lower_case(one.name) == "class"; });
  std::vector<XmlAttribute> spelled;
  for (const NodeAttribute& attribute : attributes) {
    const std::string& name = attribute.name;
    if (name.empty()) throw UsageError("an attribute has no name");
    const auto spell = [&](const auto& values) {
      if (std::cmp_equal(length_of(values), nodes)) return xml_values(name, values);
      throw UsageError(fmt::format("the attribute {} has {} values for {} nodes", shown(name),
                                   length_of(values), nodes));
    };
    std::string title = lower_case(name) == "label" && !has_class ? "class" : name;
    while (!taken.insert(lower_case(title)).second) title += '_';
    spelled.emplace_back(std::visit(spell, attribute.values)).title =
        xml_text(title, "column name");
  }
  return spelled;
}

}  // namespace tgc::io
