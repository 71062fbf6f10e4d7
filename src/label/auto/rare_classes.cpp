// Diffusion gives every class the same mass, so a class that has few nodes but as many labels as
// the others spills over them. Where the held-out labels prove that, the class leaves the contest,
// and a regression of its own gives each row its probability.
#include <cmath>

#include "src/label/auto/diffusion.hpp"
#include "src/label/auto/stages.hpp"
#include "src/label/trust/rarity.hpp"

namespace tgc {
namespace {

/// The main component's slots of a value that has one for every component.
std::vector<double> of_main(const AutoState& state, const Buffer<double>& values, int lanes) {
  const std::vector<double> all = values.download();
  const auto first = all.begin() + Offset{state.rare.main} * lanes;
  return {first, first + lanes};
}

/// Whether the lane's rows are well apart from the others, and hold few labels of other classes.
/// They are then one cluster, in which the class's labels happen to lie together.
bool is_a_cluster(AutoState& state, int lane, double share) {
  const AutoParameters& parameters = state.parameters;
  const Boundary boundary(state, CutLevel(state));
  if (of_main(state, boundary.cut, state.lanes)[lane] >=
      parameters.separate * of_main(state, boundary.volume, state.lanes)[lane]) {
    return false;
  }
  // A label lies among the rows if it is predicted to have their class, or by the share of its
  // edges that lead to them.
  double held_out = 0;
  double predicted = 0;
  for (const HeldOutLabel& label : state.evidence.labels) {
    if (label.component != state.rare.main || label.lane == lane) continue;
    ++held_out;
    if (label.best({}).lane == lane) ++predicted;
  }
  const GroupTerms<float> by_rival{state.given, state.lanes, boundary.leaving, {}, boundary.rival};
  const std::vector<double> leaving =
      sum_groups(state.device(), state.classes, by_rival).download();
  double joined = 0;
  for (int label = 0; label < state.classes; ++label) joined += leaving[label * state.lanes + lane];
  const auto given =
      static_cast<double>(state.given_rows.size() - state.count_labels(state.given)[lane]);
  return std::max(predicted, joined / given * held_out) <
         std::max(parameters.intruding * share * held_out, 2.0);
}

/// A class that has far more rows than its labels allow.
struct Suspect {
  int lane;
  double taken, likely;  ///< Shares of the main component.
};

std::vector<Suspect> find_suspects(AutoState& state) {
  const AutoParameters& parameters = state.parameters;
  const int lanes = state.lanes;
  const std::vector<ShareBounds> bounds =
      bound_shares(state.evidence.labels, state.evidence.margins, lanes, state.rare.main);
  const GroupTerms<float> by_label{
      .group = state.component, .lanes = lanes, .labels = state.labels};
  const std::vector<double> rows =
      of_main(state, sum_groups(state.device(), state.components, by_label), lanes);
  const double all = of_main(state, state.nodes, 1)[0];
  const AutoParameters::Spill& spill = lanes == 2 ? parameters.spill_of_two : parameters.spill;
  std::vector<Suspect> suspects;
  for (int lane = 0; lane < lanes; ++lane) {
    const double taken = rows[lane] / all;
    const double least = std::max({spill.over_likely * bounds[lane].likely,
                                   spill.over_most * bounds[lane].most, spill.over_even / lanes});
    if (taken < least || is_a_cluster(state, lane, taken)) continue;
    suspects.push_back({lane, taken, bounds[lane].likely});
  }
  // Some class must be left to take the rows.
  if (std::ssize(suspects) + std::ranges::count(rows, 0.0) == lanes) suspects.clear();
  return suspects;
}

/// The class's own folds, pooled for each row. A held-out label's row lacks its own fold.
Buffer<float> walk_from_class(AutoState& state, int lane, bool near, View<const Offset> places) {
  const AutoParameters& parameters = state.parameters;
  Buffer<float> pooled = zeros<float>(state.device(), state.rows());
  Diffusion diffusion(state, {.rate = near ? parameters.rare_near_rate : parameters.far_rate,
                              .folds = parameters.folds,
                              .first_lane = lane,
                              .lanes = 1});
  const auto pool = [&](const LaneBatch& batch, View<const float> solution) {
    PoolOwnFolds kernel{state.view(), state.rare.main,
                        batch,        parameters.noise_floor,
                        solution,     near ? View<const float>(state.mass) : View<const float>(),
                        pooled};
    state.on_rows(kernel);
    kernel.given = state.given_view();
    kernel.places = places;
    run_each(state.device(), places.size, kernel);
  };
  diffusion.solve_labels(parameters.diffusion_error, pool);
  return pooled;
}

/// Fits the class's regression. If that finds it rare too, the class joins the state's rare ones,
/// and its lane of `scores` gets its probabilities.
void try_as_rare(AutoState& state, const ScoreMatrix& logits, const Suspect& suspect,
                 ScoreMatrix& scores) {
  const int lane = suspect.lane;
  Device& device = state.device();
  const Node main = state.rare.main;
  std::vector<const HeldOutLabel*> labels;
  std::vector<Offset> listed;
  for (const HeldOutLabel& label : state.evidence.labels) {
    if (label.component != main) continue;
    labels.push_back(&label);
    listed.push_back(label.place);
  }
  const Buffer<Offset> places(device, listed);

  const bool by_walks = !state.evidence.of_features;
  Buffer<float> score;
  Buffer<float> nearness;
  if (by_walks) {
    score = walk_from_class(state, lane, false, places);
    nearness = walk_from_class(state, lane, true, places);
  } else {
    score = Buffer<float>(device, state.rows());
    state.on_rows(MeasureLead{state.view(), main, lane, logits, score});
  }
  const auto mean_of = [&](bool squared) {
    const GroupTerms<float> terms{.group = state.component, .values = score, .squared = squared};
    return of_main(state, sum_groups(device, state.components, terms), 1)[0] /
           of_main(state, state.nodes, 1)[0];
  };
  const double mean = mean_of(false);
  const double spread =
      std::max(std::sqrt(std::max(mean_of(true) - mean * mean, 0.0)), InvertSpread::kLeastSpread);
  const RareSigns signs{score, static_cast<float>(mean), static_cast<float>(1 / spread), nearness,
                        state.mass};

  Buffer<Offset> cells = zeros<Offset>(device, SignCells::kCount);
  Buffer<float> of_labels(device, places.size() * RareSigns::kCount);
  run_all(device, {each(state.rows(), CountSigns{state.component, main, signs, cells}),
                   each(places.size(), ReadSigns{state.given_rows, places, signs, of_labels})});
  RareEvidence evidence{{}, {}, {}, suspect.likely};
  cells.read([&](std::span<const Offset> counts) {
    for (int cell = 0; cell < SignCells::kCount; ++cell) {
      if (counts[cell] > 0) evidence.rows.emplace_back(SignCells::centre_of(cell), counts[cell]);
    }
  });
  const std::vector<float> values = of_labels.download();
  for (std::size_t at = 0; at < labels.size(); ++at) {
    const HeldOutLabel& label = *labels[at];
    RareSigns::Values& own = (label.lane == lane ? evidence.own : evidence.others).emplace_back();
    std::copy_n(&values[at * own.size()], own.size(), own.begin());
    if (!by_walks) own[0] = signs.squashed(label.logits[lane] - label.best({}, lane).score);
  }
  const AutoParameters& parameters = state.parameters;
  const RareFit fit =
      fit_rare_class(evidence, by_walks ? parameters.rare_by_walks : parameters.rare_by_features);
  if (state.watch.stopped() ||
      fit.share > std::min(parameters.rare_share, parameters.rare_part * suspect.taken)) {
    return;
  }
  state.on_rows(RateRareClass{state.view(), main, lane, signs, fit.model, scores});
  state.result.rare.push_back({lane, fit.share});
  state.rare.mask |= std::uint64_t{1} << lane;
  ++state.rare.count;
}

}  // namespace

void set_aside_rare_classes(AutoState& state, Scored& scored) {
  Evidence& evidence = state.evidence;
  if (evidence.labels.empty() || state.shares_lanes() || !state.result.sizes.empty() ||
      state.watch.stopped()) {
    return;
  }
  const std::vector<Suspect> suspects = find_suspects(state);
  for (std::size_t at = 0; at < suspects.size() && !state.watch.stopped(); ++at) {
    const Stage part = Stage::of_items(state.watch, at, suspects.size());
    const Stage stage(state.watch, "rare classes", 0, 1);
    try_as_rare(state, scored.logits, suspects[at], scored.scores);
  }
  if (state.rare.count == 0) return;
  run_each(state.device(), state.lanes,
           DropSlots{state.rare.main, state.rare.mask, state.lanes, state.slot_class});
  // A row that a rare class encloses needs a class among the others too.
  state.fixed.copy_from(state.given);
  state.on_rows(ChooseLabels{state.view(), scored.scores, state.labels});
  if (state.classes - state.rare.count > 1) count_margins(state, scored.logits);
}

}  // namespace tgc
