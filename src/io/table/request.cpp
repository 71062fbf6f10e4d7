#include "src/io/table/request.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tgc::io {

std::string spell_option(bool keywords, std::string_view name, std::string_view value) {
  if (!keywords) {
    if (value.empty()) return fmt::format("--{}", name);
    const bool plain = value.find_first_of(" \t\\\"#$&()*;<>?[]`{|}~") == std::string_view::npos;
    return fmt::format("--{0} {2}{1}{2}", name, value, plain ? "" : "'");
  }
  std::string keyword(name);
  std::ranges::replace(keyword, '-', '_');
  if (value.empty()) return keyword + "=";
  const bool raw = value.find('\\') != std::string_view::npos;
  return fmt::format("{}={}\"{}\"", keyword, raw ? "r" : "", value);
}

bool TableRequest::is_node(std::string_view name) const {
  return nodes != nullptr && (nodes->find(name) || nodes->find(name, NodeSide::kTarget));
}

std::string TableRequest::option(std::string_view name, std::string_view value) const {
  return spell_option(options.keywords,
                      fmt::format("{}{}", flags == Flags::kLabels ? "label-" : "", name), value);
}

std::string TableRequest::advise_header(bool is_header) const {
  if (flags != Flags::kNone) return "use " + option("header", is_header ? "yes" : "no");
  return is_header ? "give its columns their usual names" : "put a header above it";
}

std::string TableRequest::advise_columns(std::span<const std::string> columns) const {
  if (flags == Flags::kNone) return "give the columns their usual names in a header";
  return "use " + option("columns", fmt::format("{}", fmt::join(columns, ",")));
}

}  // namespace tgc::io
