// verify: rechecks what `cut` gave.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/tasks/run/json.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "src/tasks/two_classes.hpp"
#include "tgc/error.hpp"
#include "tgc/verify.hpp"

namespace tgc::tasks {
namespace {

/// A cut that found no labelling has no objective.
double objective_in(const Value& value) { return value.is_null() ? HUGE_VAL : value.number(); }

class VerifyTask final : public Definition {
  [[nodiscard]] About about() const override {
    return {"verify", "Recheck a cut's result against its flows, without the solver",
            "tgc verify edges.csv --labels labels.csv --result result.csv --flows flows.csv "
            "--from-report cut.json"};
  }

  void declare() override {
    graph_.declare(options);
    classes_.declare(options);
    options.input("--result", result_, "The result of `tgc cut`").require();
    options.input("--flows", flows_, "The flows of `tgc cut --flows`").require();
    options.add("--tol", &tol_, "The largest gap to accept").at_most(kForever);
    if (!options.with_files()) return;
    options.input("--from-report", cut_report_,
                  "The cut's report. It supplies the problem's flags and --tol, unless they are "
                  "given. With constraints it also supplies the multipliers, and the objective "
                  "that the labels must have");
  }

  void check() override {
    graph_.check(options);
    classes_.check();
  }

  [[nodiscard]] Content content_of(std::string_view /*key*/) const override {
    return Content::kText;
  }

  void figures(Entries& report) const override {
    classes_.figures(report);
    report.add("mu", verdict_.mu, "The price of a cut edge").when(priced_);
    report.add("objective", verdict_.objective, "The objective of the result's labels")
        .when(priced_);
    report.add("lower_bound", verdict_.lower_bound, "The bound that the flows prove").when(priced_);
    report.add("gap", verdict_.gap, "As for `cut`").when(priced_);
    report
        .add("labels_gap", verdict_.labels_gap,
             "With constraints: the gap between the labels and the bound, which --tol does not "
             "limit")
        .when(priced_ && constrained());
    report.add("relaxed_objective", verdict_.relaxed_objective, "With constraints: as for `cut`")
        .when(priced_ && constrained());
    report.add("violation", verdict_.violation, "With constraints: as for `cut`")
        .when(priced_ && constrained());
    report.add("accepted", verdict_.accepted, "Whether the certificate holds");
    report.add("reason", verdict_.reason, "Why it does not").when(!verdict_.accepted);
  }

  Outcome run(Call& call) override {
    if (cut_report_.given()) adopt_report();
    graph_.read(call);
    classes_.read(call);
    const CutResult claim = result_.supply ? supplied_claim() : read_claim(call);
    call.end_phase("read");
    if (const auto stray = std::ranges::find(claim.labels, 0); stray != claim.labels.end()) {
      verdict_.reason =
          fmt::format("{} labels node '{}' neither '{}' nor '{}'", result_.path,
                      call.names().title(static_cast<Node>(stray - claim.labels.begin())),
                      classes_.sides.positive, classes_.sides.negative);
    } else {
      judge(call, claim);
    }
    call.report_figures();
    if (!verdict_.accepted) {
      return {.summary = "certificate rejected: " + verdict_.reason, .failed = true};
    }
    const bool labelled = !claim.labels.empty();
    call.print(fmt::format(
        "verified: {}{}, lower bound {:.12g}, gap {:.3g} <= {}{}\n",
        labelled ? fmt::format("objective {:.12g}", verdict_.objective) : "no labelling",
        constrained() ? fmt::format(", relaxed {:.12g}", verdict_.relaxed_objective) : "",
        verdict_.lower_bound, verdict_.gap, tol_,
        constrained() && labelled
            ? fmt::format(" for the values and {:.3g} for the labels", verdict_.labels_gap)
            : ""));
    return {};
  }

  void judge(Call& call, const CutResult& claim) {
    CutProblem& problem = classes_.problem;
    verdict_ = constrained()
                   ? verify_constrained(call.input.graph, problem, claim, tol_, claim.objective)
                   : verify(call.input.graph, problem, claim.labels, claim.flows, tol_);
    priced_ = true;
    call.end_phase("solve");
    if (verdict_.overloaded_low >= 0) {
      const NodeNames names = call.names();
      verdict_.reason =
          fmt::format("between '{}' and '{}', {}", names.title(verdict_.overloaded_low),
                      names.title(verdict_.overloaded_high), verdict_.reason);
    }
    if (!problem.mu) verdict_.reason += "; if the cut had a --mu, give it or --from-report";
    problem.mu = verdict_.mu;
  }

  /// Runs `use` on the cut's report, and names `key` if that is missing or of the wrong type.
  template <class Use>
  auto from_report(std::string_view key, const Use& use) const {
    try {
      return use(earlier_.find(key));
    } catch (const UsageError&) {
      throw InputError(fmt::format("{}: the report has no usable {}", cut_report_.path, key));
    }
  }

  void adopt_report() {
    earlier_ = read_report(cut_report_.path);
    const auto adopt = [&](const std::string& key, bool needed) {
      if (options[key].is_given()) return;
      from_report("options/" + key, [&](const Value& value) {
        if (needed || !value.is_null()) options[key].set(value);
      });
    };
    for (const char* key : {"mu", "positive", "tol"}) adopt(key, true);
    for (const char* key : {"budget", "average_margin", "margin", "balance", "constraints"}) {
      adopt(key, false);
    }
  }

  [[nodiscard]] CutResult read_claim(Call& call) const {
    CutResult claim;
    const Labels labels = read_labels(call, result_, "result");
    claim.labels = classes_.sides.of(labels);
    claim.flows = told(call, "flows",
                       [&](Readings* log) { return read_flows(flows_.path, call.input, log); });
    if (!constrained()) return claim;
    if (!cut_report_.given()) {
      throw UsageError("with constraints, --from-report must supply the multipliers");
    }
    const Constraints& constraints = classes_.problem.constraints;
    const auto number = [](const Value& value) { return value.number(); };
    claim.objective = from_report("objective", objective_in);
    if (labels.classes.empty() && std::isinf(claim.objective)) claim.labels.clear();
    claim.relaxed = read_node_column(result_.path, call.names(), "value");
    claim.multipliers = {from_report("multipliers/budget", number),
                         from_report("multipliers/balance", number)};
    if (constraints.margin) {
      claim.multipliers.nodes = read_node_column(result_.path, call.names(), "multiplier");
    }
    from_report("multipliers/rows", [&](const Value& rows) {
      List listed = rows.list();
      listed.resize(constraints.rows.size());
      for (const Value& row : listed) claim.multipliers.rows.push_back(row.find("value").number());
    });
    return claim;
  }

  /// In memory, the result is a record of `signs`, `objective`, `values` and `multipliers`.
  [[nodiscard]] CutResult supplied_claim() const {
    Value given = result_.supply();
    CutResult claim;
    claim.labels = given["signs"].take_numbers<std::int8_t>();
    claim.flows = flows_.supply().take_numbers<double>();
    if (!constrained()) return claim;
    claim.objective = objective_in(given["objective"]);
    claim.relaxed = given["values"].take_numbers<double>();
    claim.multipliers = {given["multipliers/budget"].number(),
                         given["multipliers/balance"].number(),
                         given["multipliers/nodes"].take_numbers<double>(),
                         given["multipliers/rows"].take_numbers<double>()};
    return claim;
  }

  [[nodiscard]] bool constrained() const { return classes_.problem.constraints.any(); }

  GraphInput graph_;
  TwoClasses classes_;
  File result_;
  File flows_;
  File cut_report_;
  double tol_ = CutOptions().tol;
  Value earlier_;
  Verdict verdict_;
  bool priced_ = false;  ///< False when the result was rejected before it had an objective.
};

}  // namespace

std::unique_ptr<Definition> make_verify_task() { return std::make_unique<VerifyTask>(); }

}  // namespace tgc::tasks
