// Names and attributes of nodes, checked and spelled for XML.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/export.hpp"

namespace tgc::io {

/// `text` for an element or between double quotes. Throws InputError, which calls it `what`, if
/// XML 1.0 cannot hold it.
std::string xml_text(std::string_view text, std::string_view what);

struct XmlAttribute {
  enum class Type : std::uint8_t { kText, kInteger, kNumber };

  std::string title;  ///< It differs from the others, and from those that the formats keep.
  Type type = Type::kText;
  std::function<std::string(Node)> value;  ///< Empty for a node that has none.
};

/// The result refers to `attributes`. It throws as `export_graph` does.
std::vector<XmlAttribute> xml_attributes(std::span<const NodeAttribute> attributes, Node nodes);

}  // namespace tgc::io
