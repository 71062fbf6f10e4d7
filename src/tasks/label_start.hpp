// The option `label --start-result`, and the account of what has changed since that result.
#pragma once

#include <string>
#include <vector>

#include "src/tasks/run/call.hpp"
#include "tgc/label.hpp"

namespace tgc::tasks {

class LabelStart {
 public:
  void declare(Options& options);
  void check() const;

  /// Returns null without the option. `classes` are those of the present labels.
  const Labelling* read(Call& call, const std::vector<std::string>& classes);

  void figures(Entries& report, const LabelResult& result) const;
  /// Writes or keeps the nodes whose class has changed.
  void write(Call& call, const LabelResult& result) const;
  /// What a summary says of the changes, after a semicolon.
  [[nodiscard]] static std::string remarks(const LabelResult& result);

 private:
  /// In memory it is a record with the fields of an EarlierResult, and `classes` and `codes`.
  File file_;
  File changes_;
  Labelling start_;
  std::vector<std::string> classes_;  ///< The present ones, and then those that have gone.
  Node absent_ = 0;
};

}  // namespace tgc::tasks
