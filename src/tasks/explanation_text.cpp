#include "src/tasks/explanation_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace tgc::tasks {
namespace {

std::string percent(double share) {
  const std::string text = fmt::format("{:.1f}%", 100 * share);
  return share > 0 && text == "0.0%" ? "<0.1%" : text;
}

class ExplanationWriter {
 public:
  ExplanationWriter(const ExplainResult& result, const NodeNames& names,
                    std::span<const std::string> classes)
      : result_(result), names_(names), classes_(classes) {}

  [[nodiscard]] std::string verdict(std::string_view status) const {
    const std::string node = names_.title(result_.reasons.front().node);
    if (result_.label == kUnlabelled) return fmt::format("node {} is unreached", node);
    if (result_.node_status == NodeStatus::kGiven) {
      return fmt::format("node {} was given the class {}", node, shown(result_.label));
    }
    std::string text =
        fmt::format("node {} has the class {} ({}", node, shown(result_.label), status);
    if (result_.confidence) text += fmt::format(", confidence {:.2f}", *result_.confidence);
    return text + ")";
  }

  [[nodiscard]] std::string labels() const {
    const std::vector<ClassEvidence>& all = result_.evidence;
    if (std::ranges::all_of(all, [](const ClassEvidence& one) { return one.given == 0; })) {
      return without_labels();
    }
    if (all.front().weight == 0) return "\n  The given labels were not weighed.";
    std::string text = "\n  Weight of the given labels: " +
                       by_class(&ClassEvidence::weight, [](const ClassEvidence& one) {
                         return percent(one.weight) + " for";
                       });
    const auto own = std::ranges::find(all, result_.label, &ClassEvidence::label);
    if (own == all.end() || own->weight < kTie * all.front().weight) {
      text += result_.node_status == NodeStatus::kGiven
                  ? "\n  The other labels favour another class than the given one."
                  : "\n  Alone they favour another class. Its own rests on the nodes around it, "
                    "the\n  calibration or any features.";
    }
    return text + listed(Role::kFor, "For") + listed(Role::kAgainst, "Against");
  }

  [[nodiscard]] std::string features() const {
    std::string text = listed(Role::kSimilar, "Given labels with the most similar features");
    if (const std::optional<FeatureUse>& use = result_.features) {
      text += fmt::format("\n  Over all nodes, the features have {:.0f}% of the say.",
                          100 * use->weight);
    }
    return text;
  }

  [[nodiscard]] std::string neighbours() const {
    const std::string text = by_class(&ClassEvidence::neighbours, [](const ClassEvidence& one) {
      return fmt::format("{} of", one.neighbours);
    });
    return text.empty() ? "\n  It has no neighbours." : "\n  Neighbours: " + text;
  }

 private:
  /// The classes that fit on a line.
  static constexpr std::size_t kMostShown = 4;
  /// Weights as close as this are the same but for the solver's error.
  static constexpr double kTie = 1 - 1e-6;

  [[nodiscard]] std::string shown(std::int32_t label) const {
    return label == kUnlabelled ? "no class" : fmt::format("'{}'", classes_[label]);
  }

  [[nodiscard]] std::string without_labels() const {
    if (result_.node_status == NodeStatus::kGiven) return "\n  No other label is in its component.";
    if (result_.label == kUnlabelled) return "\n  No given label is in its component.";
    return "\n  No given label is in its component, so the edges did not give it its class.";
  }

  /// The classes that have any `amount`, the most first.
  template <class Amount>
  [[nodiscard]] std::string by_class(
      Amount ClassEvidence::*amount,
      const std::function<std::string(const ClassEvidence&)>& spell) const {
    std::vector<ClassEvidence> some = result_.evidence;
    std::erase_if(some, [&](const ClassEvidence& one) { return one.*amount == 0; });
    std::ranges::stable_sort(some, std::greater(), amount);
    std::vector<std::string> parts;
    std::size_t left_out = 0;
    for (const ClassEvidence& one : some) {
      if (parts.size() < kMostShown || one.label == result_.label) {
        parts.push_back(fmt::format("{} {}", spell(one), shown(one.label)));
      } else {
        ++left_out;
      }
    }
    if (left_out > 0) {
      parts.push_back(fmt::format("and {} more {}", left_out, left_out == 1 ? "class" : "classes"));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string listed(Role role, std::string_view title) const {
    std::string text;
    for (const Reason& reason : result_.reasons) {
      if (reason.role != role) continue;
      const double weight = reason.weight.value_or(0);
      text += role == Role::kSimilar ? fmt::format("\n    {:6.2f}", weight)
                                     : fmt::format("\n    {:>6}", percent(weight));
      text += fmt::format("  node {} of {}", names_.title(reason.node), shown(reason.label));
      if (reason.hops) {
        text += *reason.hops == 1 ? ", a neighbour"
                                  : fmt::format(", by a way of {} edges", *reason.hops);
      }
    }
    return text.empty() ? text : fmt::format("\n  {}:{}", title, text);
  }

  const ExplainResult& result_;
  const NodeNames& names_;
  std::span<const std::string> classes_;
};

}  // namespace

std::string explanation_text(const ExplainResult& result, std::string_view status,
                             const NodeNames& names, std::span<const std::string> classes) {
  const ExplanationWriter writer(result, names, classes);
  return writer.verdict(status) + writer.labels() + writer.features() + writer.neighbours();
}

}  // namespace tgc::tasks
