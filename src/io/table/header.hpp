// Finds the header among the first rows of a table of ids.
#pragma once

#include <string>
#include <vector>

#include "src/io/table/head.hpp"

namespace tgc::io {

struct FoundHeader {
  PreviewRow titles;  ///< With no fields if there is no header.
  PreviewRows below;
  std::vector<std::string> warnings = {};
};

/// Throws InputError where a header stands below data.
FoundHeader find_header(const Head& head, Schema schema);

/// Whether the first row plainly is one, whatever `head` says.
bool starts_with_header(const Head& head, Schema schema);

}  // namespace tgc::io
