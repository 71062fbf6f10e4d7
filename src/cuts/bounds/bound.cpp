// Theorems 1 and 2 over a range of average margins.
#include "tgc/bound.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "src/base/run/fallback.hpp"
#include "src/base/run/watch.hpp"
#include "src/cuts/bounds/eigenvalue_counter.hpp"
#include "src/cuts/bounds/error_bounds.hpp"
#include "src/cuts/constrained/constrained_cut.hpp"
#include "src/cuts/two_class/cut_search.hpp"
#include "src/solvers/lp/constraint_list.hpp"
#include "src/solvers/lp/duality_gap.hpp"
#include "src/solvers/spectral/memory.hpp"
#include "tgc/cut.hpp"

namespace tgc {
namespace {

constexpr std::array kTheorems{&MarginBound::corrected, &MarginBound::printed};

class MarginBounds {
 public:
  MarginBounds(const PreparedGraph& graph, std::span<const std::int8_t> known,
               const BoundOptions& options)
      : graph_(graph),
        known_(known),
        options_(options),
        watch_(options.control, graph.state()),
        nodes_(graph.graph().nodes()),
        weight_(weight_of_edges(graph.graph())),
        overrun_(2 * kLevelRounding * weight_),
        rows_(average_margin_grid(graph.graph(), options)),
        sample_(nodes_, known, options.delta, rows_.size()),
        counter_(graph, 4 * overrun_) {}

  BoundResult run() && {
    Stage stage(watch_, "cuts", 0, 0.7);
    cut_each();
    stage.next("eigenvalues", 1);
    count_eigenvalues();
    watch_.reach(1);
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      MarginBound& row = rows_[index];
      for (const auto theorem : kTheorems) conclude(row.mistakes, row.*theorem);
      row.printed_undivided = row.mistakes + row.printed.slack;
      if (says_more(row.corrected, rows_[result_.chosen].corrected)) result_.chosen = index;
    }
    for (const bool positive : *labellings_[result_.chosen]) {
      result_.labels.push_back(positive ? 1 : -1);
    }
    result_.margins = std::move(rows_);
    result_.eigenvalues = counter_.found();
    result_.device = graph_.device();
    result_.seconds = watch_.seconds();
    return std::move(result_);
  }

 private:
  /// Whether the call must stop, which is then its status.
  bool stopped() {
    result_.status = watch_.stopped().value_or(Status::kDone);
    return result_.status != Status::kDone;
  }

  /// The classes are nested, so each row starts from the labelling of the one before it.
  void cut_each() {
    MarginBound best;
    best.mistakes = nodes_ + 1;
    std::shared_ptr<const std::vector<bool>> kept;
    const auto offer = [&](const std::vector<std::int8_t>& labels, double budget) {
      const Node mistakes = sample_.mistakes(labels);
      const double variation = total_variation<std::int8_t>(graph_.graph(), labels);
      if (mistakes >= best.mistakes || variation > budget + overrun_) return;
      best.mistakes = mistakes;
      best.variation = variation;
      auto bits = std::make_shared<std::vector<bool>>(nodes_);
      for (Node node = 0; node < nodes_; ++node) (*bits)[node] = labels[node] > 0;
      kept = std::move(bits);
    };
    offer(std::vector<std::int8_t>(nodes_, -1), 0);
    offer(std::vector<std::int8_t>(nodes_, 1), 0);

    // At this price no cut costs as much as one mistake, so it only breaks ties toward less
    // variation. At 0 a loose budget would leave every unlabelled node negative.
    CutProblem problem{{known_.begin(), known_.end()}, 0.5 / std::max(weight_, 1e-280)};
    for (MarginBound& row : rows_) {
      if (best.mistakes > 0 && !stopped()) {
        const Stage stage = Stage::of_items(watch_, labellings_.size(), rows_.size());
        problem.constraints.budget = row.budget;
        CutOptions options;
        options.control = watch_.remaining();
        const CutResult found = cut(graph_, problem, options);
        if (!found.labels.empty()) offer(found.labels, row.budget);
        if (found.status != Status::kOptimal) stopped();
      }
      row.variation = best.variation;
      row.mistakes = best.mistakes;
      row.training_error = sample_.training_error(best.mistakes);
      row.corrected.threshold = 2 * row.budget;
      row.printed.threshold = 4 * row.budget;
      labellings_.push_back(kept);
    }
  }

  [[nodiscard]] Counting counting(Node mistakes, double threshold) const {
    if (counter_.passes_largest(threshold)) return Counting::kPastLargest;
    if (counter_.count(threshold)) return Counting::kCounted;
    const bool hopeless = sample_.bound(mistakes, counter_.at_least(threshold)).vacuous;
    return hopeless ? Counting::kHopeless : Counting::kGaveUp;
  }

  /// The last row with a count that is unknown and could matter. No earlier one has fewer mistakes.
  [[nodiscard]] const MarginBound* last_open_row() const {
    const MarginBound* open = nullptr;
    for (const MarginBound& row : rows_) {
      for (const auto theorem : kTheorems) {
        if (counting(row.mistakes, (row.*theorem).threshold) == Counting::kGaveUp) open = &row;
      }
    }
    return open;
  }

  /// Four times the eigenvalues at hand, but no more than would make the row's bound vacuous.
  [[nodiscard]] Node next_count(const MarginBound& open) const {
    if (nodes_ <= EigenvalueCounter::kDenseNodes) return nodes_;
    const Node known = std::max(counter_.found(), counter_.at_least(0));
    if (known >= options_.max_eigenvalues) return counter_.found();
    Node enough = static_cast<Node>(std::min<std::int64_t>(
        {std::int64_t{4} * std::max(known, 2), options_.max_eigenvalues, nodes_}));
    for (Node too_few = known; too_few + 1 < enough;) {
      const Node middle = too_few + (enough - too_few) / 2;
      (sample_.bound(open.mistakes, middle).vacuous ? enough : too_few) = middle;
    }
    return enough;
  }

  void count_eigenvalues() {
    for (int round = 0; const MarginBound* open = last_open_row(); ++round) {
      const Stage stage = Stage::of_round(watch_, round);
      const Node wanted = next_count(*open);
      std::optional<std::string> failure;
      if (stopped()) {
        failure = "the run was stopped";
      } else if (wanted <= counter_.found()) {
        failure = fmt::format("more than the {} eigenvalues allowed would be needed",
                              options_.max_eigenvalues);
      } else {
        failure = counter_.find(wanted, options_.seed, watch_.remaining());
      }
      if (!stopped() && !failure) continue;
      if (!failure) return;
      result_.warnings.push_back(
          "some bounds are given as vacuous because their count was given up: " + *failure);
      return;
    }
  }

  void conclude(Node mistakes, SpectralBound& theorem) const {
    theorem.counting = counting(mistakes, theorem.threshold);
    const Node dimension = counter_.passes_largest(theorem.threshold)
                               ? nodes_
                               : counter_.count(theorem.threshold).value_or(nodes_);
    static_cast<ErrorBound&>(theorem) = sample_.bound(mistakes, dimension);
  }

  const PreparedGraph& graph_;
  std::span<const std::int8_t> known_;
  const BoundOptions& options_;
  Watch watch_;
  Node nodes_;
  double weight_;
  /// A labelling may pass its budget by this much rounding, so the thresholds allow for it too.
  double overrun_;
  std::vector<MarginBound> rows_;
  LabelSample sample_;
  EigenvalueCounter counter_;
  std::vector<std::shared_ptr<const std::vector<bool>>> labellings_;  ///< One for each row.
  BoundResult result_;
};

/// No more are computed than would make a bound vacuous, even with no mistake and any delta.
Node most_eigenvalues(Node nodes, const BoundShape& shape) {
  if (nodes <= EigenvalueCounter::kDenseNodes) return nodes;
  const Node labelled = std::clamp(shape.labelled, 1, nodes);
  const auto says_something = [&](Node count) {
    const double slack =
        error_slack(nodes, labelled, log_cardinality_bound(nodes, count), std::nextafter(1.0, 0.0));
    return slack * nodes < nodes - labelled;
  };
  const Node allowed = std::min(shape.max_eigenvalues, nodes);
  if (labelled == nodes) return allowed;
  Node count = 0;
  while (count < allowed && says_something(count)) ++count;
  return count;
}

}  // namespace

Footprints bound_footprints(const GraphSize& size, const BoundShape& shape, bool gpu) {
  const Footprint cuts =
      constrained_cut_footprints(size, {.constrained = true, .flows = false}, gpu).most;
  const Footprint pairs = any_spectrum_footprint(size, most_eigenvalues(size.nodes, shape), gpu);
  // The costs, the degrees that bound the eigenvalues, and each row's labelling as bits. It does
  // without the eigenvalues that do not fit.
  return {on_host(size, 16), on_host(size, 40) + in_turn(cuts, held_by_cuts(size) + pairs)};
}

BoundResult bound(const PreparedGraph& graph, std::span<const std::int8_t> known,
                  const BoundOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options,
                         [&](const auto& on, const auto& rest) { return bound(on, known, rest); });
  }
  if (options.max_eigenvalues < 0) throw UsageError("max_eigenvalues must be at least 0");
  return MarginBounds(graph, known, options).run();
}

BoundResult bound(const Graph& graph, std::span<const std::int8_t> known,
                  const BoundOptions& options) {
  return bound(PreparedGraph(graph), known, options);
}

std::string_view to_string(Counting counting) {
  constexpr std::array kNames{"counted", "past-largest", "hopeless", "gave-up"};
  return kNames.at(static_cast<std::size_t>(counting));
}

}  // namespace tgc
