// How a table is to be read, and how it was. docs/guides/files.md gives the rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tgc {

enum class HasHeader : std::uint8_t { kAuto, kYes, kNo };

/// What the user says of a table. Whatever is left unsaid is worked out from its first rows.
struct TableOptions {
  /// The columns by name, or by number from 1: SOURCE, TARGET and any WEIGHT of a graph, and NODE
  /// and LABEL of labels. For points they are the ids, which may be "" for none, and then any
  /// coordinates.
  std::vector<std::string> columns = {};
  HasHeader header = HasHeader::kAuto;
  bool keywords = false;  ///< Whether messages advise Python's keywords in place of flags.
};

struct LabelReadOptions {
  TableOptions table = {};
  /// A label that means no label, like the empty one. A number stands for all its spellings.
  std::string unlabelled = {};
  bool skip_unknown = false;  ///< Whether rows of nodes that are not in the graph are left out.
};

/// How one input was read.
struct Reading {
  struct Column {
    std::string role;  ///< Such as "source" or "label".
    std::string name;  ///< From the header, or else the column's number from 1.
  };
  struct Class {
    std::string name;
    std::int64_t nodes = 0;
  };

  std::string source;  ///< The path.
  std::string format;  ///< Such as "csv", "tsv", "spaces", "parquet", "npy" or "mtx".
  std::int64_t parts = 1;
  bool header = false;
  std::vector<Column> columns = {};  ///< Empty for a format that has none.
  std::int64_t numbers = 0;          ///< How many more columns are coordinates or features.
  std::vector<std::string> ignored = {};

  bool symmetric = false;  ///< For a matrix: whether it holds each edge twice, with one weight.

  std::vector<Class> classes = {};
  std::int64_t unlabelled = 0;  ///< Rows with no label.
  std::int64_t skipped = 0;     ///< Rows of unknown nodes.

  /// Only from a reader whose result has no `warnings` of its own.
  std::vector<std::string> warnings = {};
};

/// A reader that is given one of these adds an entry for each file that it reads.
using Readings = std::vector<Reading>;

/// The reading in one line, without its warnings.
std::string to_string(const Reading& reading);

}  // namespace tgc
