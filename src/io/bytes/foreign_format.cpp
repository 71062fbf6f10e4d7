// Recognises files that are not delimited text, and says what to do with them.
#include <fmt/format.h>

#include <array>

#include "src/io/bytes/chunks.hpp"
#include "src/io/bytes/text.hpp"

namespace tgc::io {
namespace {

constexpr std::string_view kNoTable = "not a text table";
constexpr std::string_view kUnpack = "which tgc does not read; unpack it, or use gzip";
constexpr std::string_view kUsePython =
    "which the command line does not read; load it in Python, where tgc takes NetworkX and igraph "
    "graphs and pandas tables, or save it as CSV or Parquet";

struct Signature {
  std::string_view start;
  std::string_view what;
  std::string_view advice;
};

constexpr std::array kSignatures{
    Signature{"%%MatrixMarket", "a Matrix Market file", kNoTable},
    Signature{"%MatrixMarket", "a Matrix Market file", kNoTable},
    Signature{"\x93NUMPY", "a NumPy .npy file", kNoTable},
    Signature{"\x89TGC", "a .tgc graph", kNoTable},
    Signature{"PK\x03\x04", "a zip archive, such as .npz or .xlsx", kNoTable},
    Signature{"PAR1\x15", "a Parquet file", kNoTable},
    Signature{"\xFD\x37zXZ", "compressed with xz", kUnpack},
    Signature{"\x28\xB5\x2F\xFD", "compressed with zstd", kUnpack},
    Signature{"BZh91AY", "compressed with bzip2", kUnpack},
    Signature{"<graphml", "a GraphML file", kUsePython},
    Signature{"<gexf", "a GEXF file", kUsePython},
    Signature{"<?xml", "GraphML or other XML", kUsePython},
    Signature{"*Vertices", "a Pajek file", kUsePython},
    Signature{"*vertices", "a Pajek file", kUsePython},
    Signature{"{\"", "a JSON file", kUsePython},
};

/// GML has `graph [` at the start of a line, after at most a few lines about its origin.
bool opens_gml_graph(std::string_view head) {
  constexpr std::string_view kWord = "graph";
  head = head.substr(0, 4096);
  for (auto at = head.find(kWord); at != std::string_view::npos; at = head.find(kWord, at + 1)) {
    const std::size_t next = head.find_first_not_of(" \t\r\n", at + kWord.size());
    if (next == std::string_view::npos || head[next] != '[') continue;
    const bool alone = head.find_first_of(" \t\r\n", next) == next + 1;
    if (alone && (at == 0 || is_line_end(head[at - 1]))) return true;
  }
  return false;
}

}  // namespace

void Chunks::refuse_foreign_format() const {
  const std::string_view text = head();
  for (const auto& [start, what, advice] : kSignatures) {
    if (text.starts_with(start)) fail_at(path(), 1, fmt::format("this is {}, {}", what, advice));
  }
  if (opens_gml_graph(text)) fail_at(path(), 1, fmt::format("this is a GML file, {}", kUsePython));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      text.find('\0') < text.find_first_of("\r\n")) {
    fail_at(path(), 1, "this is not UTF-8 text (it may be UTF-16, or binary); save it as UTF-8");
  }
}

}  // namespace tgc::io
