// What `label` says of how far its result can be trusted: the options --probabilities, --top and
// --precision, and the figures of the calibration.
#pragma once

#include <span>
#include <string>

#include "src/tasks/run/call.hpp"
#include "tgc/label.hpp"

namespace tgc::tasks {

class LabelTrust {
 public:
  void declare(Options& options, LabelOptions& chosen);
  /// Sets the chosen `top`.
  void check(Options& options, LabelOptions& chosen);

  static void figures(Entries& report, const LabelResult& result, const LabelOptions& chosen,
                      std::span<const std::string> classes);
  /// Writes or keeps the likeliest classes, which it takes from the result.
  void write(Call& call, LabelResult& result, std::span<const std::string> classes) const;
  /// What a summary says, with a semicolon before each part.
  [[nodiscard]] static std::string remarks(const LabelResult& result,
                                           std::span<const std::string> classes);

 private:
  File file_;
  bool wanted_ = false;  ///< In memory, it stands in for the file.
  std::int32_t top_ = 3;
};

}  // namespace tgc::tasks
