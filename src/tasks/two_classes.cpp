#include "src/tasks/two_classes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

/// In memory, each row is a record with the fields of a LinearRow.
std::vector<LinearRow> read_rows(Call& call, const File& input) {
  if (!input.supply) {
    return told(call, "constraints",
                [&](Readings* log) { return read_constraints(input.path, call.names(), log); });
  }
  std::vector<LinearRow> rows;
  const Value given = input.supply();
  for (Value row : given.list()) {
    LinearRow& read = rows.emplace_back(
        LinearRow{row["nodes"].take_numbers<Node>(), row["coefficients"].take_numbers<double>()});
    if (!row["lower"].is_null()) read.lower = row["lower"].number();
    if (!row["upper"].is_null()) read.upper = row["upper"].number();
    read.name = row["name"].spelling();
  }
  return rows;
}

}  // namespace

void TwoClasses::declare(Options& options) {
  Constraints& constraints = problem.constraints;
  options.input("--labels", labels, "Rows of node,label for the known nodes")
      .require(options.with_files());
  if (!options.with_files()) options.input("--costs", costs, "The vector c");
  options.add(
      "--mu", &problem.mu,
      "The price of a cut edge (default: 1 / the largest degree; 0 with a budget or margin)");
  declare_positive(options);
  options.add("--budget", &constraints.budget, "The most total variation: twice the cut's weight")
      .may_be_negative();
  options
      .add("--average-margin", &constraints.average_margin, "The least mean of the nodes' margins")
      .may_be_negative();
  options.add("--margin", &constraints.margin, "The least margin of any node").may_be_negative();
  options.add("--balance", &constraints.balance, "The least share of negative nodes").at_most(1);
  options.input(
      "--constraints", rows,
      "Linear rows, as row,node,coefficient; <=, >= or = in place of a node gives a bound");
}

void TwoClasses::declare_positive(Options& options) {
  options.add("--positive", &positive,
              "The positive class, against all others (default: the greater of two)");
}

void TwoClasses::check() const {
  if (labels.given() == costs.given()) throw UsageError("give either labels or costs");
  if (costs.given() && positive) throw UsageError("positive applies only to labels");
}

void TwoClasses::read(Call& call) {
  if (costs.given()) {
    sides = {"1", "-1"};
    problem.costs = costs.supply().take_numbers<double>();
  } else {
    const Labels known = read_labels(call, labels);
    try {
      sides = choose_sides(known.classes, positive,
                           call.with_files() ? "--positive NAME" : "positive=NAME");
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", name_of(labels, "labels"), error.what()));
    }
    positive = sides.positive;
    problem.costs = sides.costs(known);
    call.report["input/classes"] = std::ssize(known.classes);
    call.report["input/labelled"] =
        std::ssize(problem.costs) - std::ranges::count(problem.costs, 0);
    call.report["input/labelled_positive"] = std::ranges::count(problem.costs, 1);
  }
  if (rows.given()) problem.constraints.rows = read_rows(call, rows);
  Entries names;
  figures(names);
  call.report_figures(std::move(names));
}

void TwoClasses::figures(Entries& report) const {
  report.add("positive", sides.positive, "The positive class");
  report.add("negative", sides.negative, "The other class, or `rest` for several");
}

Entry& TwoClasses::label_column(Entries& table, std::vector<std::int8_t> signs,
                                std::string_view help) const {
  for (std::int8_t& sign : signs) sign = static_cast<std::int8_t>(sign > 0 ? 1 : sign < 0 ? 0 : -1);
  return table.add("label", std::move(signs), help).coded({sides.negative, sides.positive});
}

}  // namespace tgc::tasks
