// Finds the given labels that are most likely to be wrong. See docs/methods/probabilities.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tgc/label.hpp"

namespace tgc {

struct AuditOptions {
  /// The parts in which the labels are hidden, each for one labelling. By default 10 on a small
  /// graph, and 2 on a large one.
  std::optional<std::int32_t> folds{};
  std::uint64_t seed = 0;  ///< Deals the labels to the folds.
  Control control{};
};

/// A given label, and what the other labels make of its node.
struct AuditedLabel {
  Node node;
  std::int32_t given;
  /// The likeliest class, which may be the given one. It is kUnlabelled if the label could not be
  /// checked: it is the only one of its class, no other label reaches it, or the run was stopped.
  std::int32_t suggested;
  /// The chance that the label is wrong, if a tenth of all labels are. So it is 0.1 if unchecked.
  float score;
};

struct AuditResult {
  Status status = Status::kDone;
  std::vector<AuditedLabel> labels;  ///< All of them, the most suspect first.
  Node suspect = 0;                  ///< Those that are more likely wrong than right.
  Node unchecked = 0;
  std::int32_t folds = 0;
  std::int64_t iterations = 0;
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
};

/// Throws as `label` does, and UsageError for a problem with class sizes.
AuditResult audit(const PreparedGraph& graph, const LabelProblem& problem,
                  const AuditOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
AuditResult audit(const Graph& graph, const LabelProblem& problem,
                  const AuditOptions& options = {});

}  // namespace tgc
