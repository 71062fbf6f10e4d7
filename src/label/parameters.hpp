// The tuned constants of the default labelling, by stage. One set serves every graph and device.
#pragma once

#include <array>

namespace tgc {

struct AutoParameters {
  // Diffusion.

  /// A label is judged by the folds that lack it. Four fill a SIMD register. It is 1, 2 or 4.
  int folds = 4;
  /// The chance that a step ends a far walk: low enough to cross any small-world graph.
  double far_rate = 0.003;
  /// Near walks show what hinges on the closest label. 0 leaves them out, as a long graph does,
  /// where they earn nothing.
  double near_rate = 0.1;
  /// Where the far walks are solved in this many steps, the graph mixes faster than near walks end,
  /// and a class's labels all say the same. Two folds of far walks then serve.
  int mixing_steps = 12;
  /// Where a row is more hops than this from every label, all rates fall with the square of its
  /// distance, so that far walks still reach it.
  double reach = 36;
  /// The solver's error, in a diffusion that averages 1, for two classes. More classes differ by
  /// more, so it grows with the root of their number.
  double diffusion_error = 0.004;
  /// The share of the first error that may remain, which is the stricter test on small graphs.
  double diffusion_reduction = 2e-3;
  /// A lower diffusion is taken for the solver's error.
  float noise_floor = 1e-3F;

  // Calibration.

  /// Damped Newton steps; more change no label. 0 keeps the prior.
  int calibration_steps = 16;
  /// Ridge penalties on leaving the prior. A bias is cheaper, as classes do differ in their spread.
  float weight_ridge = 0.7F;
  float bias_ridge = 0.35F;
  /// The same for the disagreement of the near folds, whose prior is 0 and whose values are small.
  /// Where some labels lie among other classes, the regression learns to distrust what rests on one
  /// label. 0 leaves it out.
  float disagreement_ridge = 3;

  // MBO.

  /// What depends on the sizes, and on how fast the graph mixes.
  struct MboSchedule {
    /// The prior weights of the two ranges, which stand where no label can be held out.
    float far_weight;
    float near_weight;
    int rounds;
    double rate;           ///< Of the walks that average the beliefs.
    float sharpness;       ///< Multiplies scores of unit spread before the softmax.
    float prior_weight;    ///< Keeps the logits as a weak pull, so that rounds do not drift.
    bool by_root = false;  ///< Whether walks stop by the root of a row's degree, or by the degree.
  };
  /// Taking a little of the near range away leaves what does not hinge on the nearest label. More
  /// or longer rounds would let large classes swallow small ones.
  MboSchedule free{.far_weight = 2,
                   .near_weight = -0.2F,
                   .rounds = 3,
                   .rate = 0.1,
                   .sharpness = 5,
                   .prior_weight = 0.1F};
  /// Where the graph mixes fast, the logits are mostly noise around the labels, and the classes
  /// show only in the averages of soft beliefs.
  MboSchedule mixing{.far_weight = 2,
                     .near_weight = 0,
                     .rounds = 3,
                     .rate = 0.1,
                     .sharpness = 3,
                     .prior_weight = 0.04F};
  /// Sizes undo the near range's bias, so it counts fully, and beliefs may travel further and stay
  /// softer. The root lets rows of low degree count for more, as they do in the sizes.
  MboSchedule tight{.far_weight = 1,
                    .near_weight = 1,
                    .rounds = 4,
                    .rate = 0.03,
                    .sharpness = 3,
                    .prior_weight = 0.1F,
                    .by_root = true};
  /// Beliefs are sharpened again at once, so a rough solve serves.
  double mbo_reduction = 2e-2;
  /// Sizes that fix this share of the nodes leave no room for a class to collapse.
  double tight_share = 0.9;

  // Cuts.

  /// A row gains conductance * (base + growth * conductance) times its degree by keeping its class.
  struct Cut {
    float base;
    float growth;
    float ceiling;   ///< A class of this conductance or more keeps all its rows.
    int hops;        ///< How far the cut can move a boundary.
    double gap;      ///< At which its LP ends.
    int iterations;  ///< At which it ends anyway.
  };
  /// The fidelity is just enough that few labels need not collapse. It has a chance only where
  /// classes are well separated already, and the final cuts polish what it finds.
  Cut loose_cut{
      .base = 0.3F, .growth = 0, .ceiling = 0.03F, .hops = 128, .gap = 0.05, .iterations = 1000};
  /// A collapse also lowers the cut. So the loose cut is kept only if it saves this share of its
  /// component's cut, and if each class holds this many times its labels' volume, and this much of
  /// an even share.
  double loose_saving = 0.5;
  double loose_spread = 10;
  double loose_even_share = 0.04;
  /// A long graph tries it on the first level with at most this many entries, where that is cheap.
  int coarse_entries = 1 << 17;
  /// A row with under this share of the mean degree weighs nothing in any solver's test, so it is
  /// told to follow most of its neighbours.
  float light_mass = 1e-3F;
  /// A base above 1 stops a class from vanishing. Where many edges join classes anyway, a cheaper
  /// cut says less, so the fidelity grows. The band is thin, so its LP takes hundreds of
  /// iterations.
  Cut final_cut{
      .base = 1.1F, .growth = 60, .ceiling = 1, .hops = 12, .gap = 1e-3, .iterations = 5000};
  /// A second one starts from the first one's lower conductances. A third moves almost nothing.
  int cuts = 2;

  // Confidence.

  /// Beside the logits, which count once. MBO scores are as sure of a wrong cluster as of a right
  /// one, so they count less. The neighbours' vote counts more, as it is only from -1 to 1.
  float mbo_weight = 0.5F;
  float vote_weight = 2;

  // Probabilities. A labelling's *skill* is its accuracy on a scale from 0, for chance, to 1.

  /// What is expected of a labelling before any label is held out.
  struct Expectation {
    /// The skill is `slope` times the excess over `no_skill` of the mean root of the labels' leads.
    double slope, no_skill;
    /// The final labels beat the held-out predictions by a logit of `head_start`, and by
    /// `overruling` times the share of the logits' labels that the later stages overruled.
    double overruling, head_start;
  };
  Expectation by_graph{.slope = 0.65, .no_skill = 1.05, .overruling = 4, .head_start = 0.1};
  Expectation with_features{.slope = 0.42, .no_skill = 0.05, .overruling = 3, .head_start = 0.1};
  double least_skill = 0.1;   ///< That is expected; and as little is expected to be lacking.
  double belief_labels = 10;  ///< The held-out labels that the expectation is worth.
  double caution = 0.85;      ///< Lowers it where no label can be held out.
  /// A label with no rival, as in a component with a single label, is about as often right as one
  /// whose lead has this normal score.
  double unopposed_rank = 1;
  /// Multiplies the rivals' scores, whose softmax shares out the doubt.
  float rival_sharpness = 1;
  /// With fewer held-out labels, the accuracy is known only to 20 points either way.
  int fewest_held_out = 20;
  /// The held-out labels are at chance if the skill is under `least_skill`, or under `poor_skill`
  /// while they beat chance by fewer standard deviations than this. It is high because two labels
  /// that lie close predict each other, and so count twice.
  double over_chance = 4.5;
  double poor_skill = 0.3;

  // Rare classes.

  /// A class is suspect if it took this many times its likely share, the most that its labels
  /// allow, and an even share. More classes give more false alarms, and each of them spills less.
  struct Spill {
    double over_likely, over_most, over_even;
  };
  Spill spill_of_two{.over_likely = 1.7, .over_most = 1.35, .over_even = 0.3};
  Spill spill{.over_likely = 5, .over_most = 5, .over_even = 0.7};
  /// It is rare if its own regression then leaves it under `rare_share`, and under `rare_part` of
  /// what it took. With twenty labels a class, chance can halve the estimate of a common class.
  double rare_share = 0.13;
  double rare_part = 0.4;
  /// A suspect is only a cluster if its conductance is under `separate`, and it holds under
  /// `intruding` times its share of the other classes' labels.
  double separate = 0.02;
  double intruding = 0.3;
  double rare_near_rate = 0.1;
  /// The prior weights of the signs.
  std::array<float, 3> rare_by_walks{1, 1.5F, 0};
  std::array<float, 3> rare_by_features{4, 0, 0};

  // A solve that starts from an earlier result.

  /// After a small change, a row keeps its class unless another leads that by this much.
  float inertia = 1.5F;
};

}  // namespace tgc
