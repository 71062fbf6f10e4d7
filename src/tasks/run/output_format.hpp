// The format that an output gets from the ending of its name.
#pragma once

#include <cstdint>
#include <string>

#include "tgc/task_options.hpp"

namespace tgc::tasks {

/// What an output holds.
enum class Content : std::uint8_t {
  kTable,
  kGraph,
  kMatrix,  ///< Numbers in rows of one length, each of which belongs to a node.
  kText,
  kAny  ///< Its format does not follow its name.
};

/// "parquet", "npy", "npz", "tgc", "mtx" or "metis" if `path` ends so, since a reader would take it
/// for that. Any other ending gives "", which stands for the output's usual format.
std::string format_by_ending(const std::string& path);

/// Throws UsageError if that format cannot hold the content, and ResourceError if it cannot be
/// written here.
void check_output_format(const Option& output, Content content);

}  // namespace tgc::tasks
