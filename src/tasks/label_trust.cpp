#include "src/tasks/label_trust.hpp"

#include <fmt/format.h>

#include <cmath>

#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

/// An estimate is good to a point or so, and its further digits would differ between machines.
double rounded_share(double share) { return std::round(1e4 * share) / 1e4; }

Record with_estimate(Record record, const Estimate& estimate) {
  record.push_back({"expected", rounded_share(estimate.expected)});
  record.push_back({"low", rounded_share(estimate.low)});
  record.push_back({"high", rounded_share(estimate.high)});
  return record;
}

std::string estimate_text(const Estimate& estimate) {
  return fmt::format("about {:.0f}% right ({:.0f}% to {:.0f}%)",
                     std::floor(100 * estimate.expected + 0.25), std::floor(100 * estimate.low),
                     std::ceil(100 * estimate.high));
}

}  // namespace

void LabelTrust::declare(Options& options, LabelOptions& chosen) {
  (options.with_files()
       ? options.output("--probabilities", file_,
                        "Write node,label,probability for each node's likeliest classes")
       : options.add("--probabilities", &wanted_,
                     "List each node's likeliest classes, with their probabilities"))
      .only_for("method", {"auto"});
  options.add("--top", &top_, "How many classes of each node the probabilities list")
      .only_for("method", {"auto"});
  options
      .add("--precision", &chosen.precision,
           "Accept as many nodes as leave this share right, and mark the others uncertain")
      .at_most(1)
      .only_for("method", {"auto"});
}

void LabelTrust::check(Options& options, LabelOptions& chosen) {
  Option& top = options["top"];
  const bool lists = wanted_ || file_.given();
  if (top.is_given() && !lists) {
    throw UsageError(fmt::format("{} needs {}", top.name, options["probabilities"].name));
  }
  if (top_ < 1) throw UsageError(fmt::format("{} must be at least 1, not {}", top.name, top_));
  if (chosen.precision == 0.0) throw UsageError(options["precision"].name + " must be above 0");
  if (!lists) top.leave_unused();
  chosen.top = lists ? top_ : 0;
}

void LabelTrust::figures(Entries& report, const LabelResult& result, const LabelOptions& chosen,
                         std::span<const std::string> classes) {
  const Calibration calibration = result.calibration.value_or(Calibration());
  report
      .add("calibration",
           with_estimate({{"held_out", calibration.held_out},
                          {"right", calibration.right},
                          {"cautious", calibration.cautious},
                          {"at_chance", calibration.at_chance}},
                         calibration.accuracy),
           "For auto: how many labels were `held_out` to calibrate the confidence, and were "
           "predicted `right`; whether so few left it `cautious`; whether they were `at_chance`; "
           "and the `expected` accuracy, with the `low` and `high` ends of a 90% interval")
      .when(result.calibration.has_value());
  const Acceptance acceptance = result.acceptance.value_or(Acceptance());
  report.add("uncertain", result.uncertain, "With a precision: the nodes that were not accepted")
      .when(result.acceptance.has_value());
  report
      .add("precision",
           with_estimate({{"asked", chosen.precision},
                          {"accepted", result.inferred},
                          {"accepted_share", acceptance.share},
                          {"threshold", rounded_share(acceptance.threshold)},
                          {"chance", rounded_share(acceptance.chance)}},
                         acceptance.precision),
           "The precision that was `asked`; the nodes `accepted`, their `accepted_share` of all "
           "that were labelled, and the `threshold` on their confidence; the `chance` that they "
           "have that precision; and their `expected` precision, from `low` to `high`")
      .when(result.acceptance.has_value());
  List rare;
  for (const RareClass& one : result.rare) {
    rare.emplace_back(Record{{"label", classes[one.label]}, {"share", one.share}});
  }
  report
      .add("rare_classes", std::move(rare),
           "The `label` and estimated `share` of each class that its labels show to be rare")
      .when(!result.rare.empty());
}

void LabelTrust::write(Call& call, LabelResult& result,
                       std::span<const std::string> classes) const {
  if (result.top == 0) return;
  call.write_rows(file_, [&](io::TableWriter& out) {
    const NodeNames names = call.names();
    io::NodeRows rows(out, names,
                      {{"label", io::type_of(classes)}, {"probability", io::CellType::kFloat}});
    for (Node node = 0; node < names.size(); ++node) {
      if (result.labels[node] == kUnlabelled) continue;
      for (Offset at = Offset{node} * result.top; at < Offset{node + 1} * result.top; ++at) {
        rows.add(node, classes[result.top_labels[at]], result.top_probabilities[at]);
      }
    }
  });
  call.keep("top_codes", std::move(result.top_labels));
  call.keep("top_probabilities", std::move(result.top_probabilities));
}

std::string LabelTrust::remarks(const LabelResult& result, std::span<const std::string> classes) {
  std::string text;
  const std::optional<Calibration>& calibration = result.calibration;
  if (calibration && result.status == Status::kDone) {
    text = calibration->cautious ? "; too few labels to calibrate, so the confidence is cautious"
                                 : "; " + estimate_text(calibration->accuracy);
  }
  if (result.acceptance && result.inferred > 0) {
    text += fmt::format("; {:.1f}% accepted, {}", 100 * result.acceptance->share,
                        estimate_text(result.acceptance->precision));
  }
  for (const RareClass& rare : result.rare) {
    text += fmt::format("; '{}' is rare, at about {:.2g}%", classes[rare.label], 100 * rare.share);
  }
  return text;
}

}  // namespace tgc::tasks
