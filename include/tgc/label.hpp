// Labels every node from a few given labels, for any number of classes. See
// docs/methods/labelling.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/class_sizes.hpp"
#include "tgc/features.hpp"
#include "tgc/io.hpp"
#include "tgc/multiclass_cut.hpp"
#include "tgc/prepared_graph.hpp"
#include "tgc/run.hpp"
#include "tgc/spectrum.hpp"

namespace tgc {

struct LabelProblem {
  /// For each node a class from 0, or kUnlabelled. Every class needs a label.
  std::vector<std::int32_t> labels;
  std::int32_t classes = 2;
  ClassSizes sizes{};
  std::vector<std::string> names{};  ///< Empty, or one for each class. Only messages use them.
  Features features{};               ///< Only the method "auto" takes any.
};

/// The most classes of a node whose probabilities a result can list.
inline constexpr std::int32_t kMostListedClasses = 48;

struct Labelling;

struct LabelOptions {
  std::string method = "auto";                   ///< One of `label_methods()`.
  Laplacian laplacian = Laplacian::kNormalized;  ///< For "spreading".
  double alpha = 0.99;  ///< For "spreading": how far labels travel, from 1e-6 to under 1.
  /// For "cut": the price of a cut edge, where a given label is worth 1. The default, a quarter of
  /// 1 / the largest degree, is too low for any given label to be worth giving up.
  std::optional<double> mu{};
  /// For "eigenmap": by default a fifth of a component's labels, up to 100, and at least one for
  /// each of its classes. For "sgt": by default 80, beside the constant one.
  std::optional<std::int32_t> eigenvectors{};
  double holdout = 0;      ///< The share of the labels that estimates the error; under 1.
  double delta = 0.05;     ///< The chance, between 0 and 1, that the holdout's bound is wrong.
  std::uint64_t seed = 0;  ///< Picks the held-out labels.
  Control control{};

  // The rest are for "auto" alone.

  std::int32_t top = 0;  ///< How many of each node's likeliest classes the result lists.
  /// Accepts as many nodes as leave this share of them right, and marks the others kUncertain.
  std::optional<double> precision{};
  /// An earlier result to start from, which must outlive the call. Nodes and classes keep their
  /// numbers, new nodes follow the old ones, and a number that is no class stands for one that has
  /// gone. Only `labels` is needed, but without `confidence` and `node_status` nothing is saved.
  /// Its count `given` may include labels whose nodes have left the graph.
  const Labelling* start = nullptr;
};

enum class NodeStatus : std::uint8_t {
  kGiven,
  kInferred,
  /// Its component has no label and no features. It has the label kUnlabelled and confidence 0.
  kUnreached,
  kUncertain,  ///< It has a label, which could not be accepted at the precision that was asked.
};

/// How a run without some of the labels did on those.
struct Holdout {
  Node held_out = 0;  ///< Those that the run reached.
  Node wrong = 0;
  Node unlabelled = 0;  ///< The nodes with no given label that the run reached.
  double error = 0;     ///< wrong / held_out
  /// If the given labels are a uniform sample of the nodes, then with probability 1 - delta that
  /// run was wrong on at most this share of `unlabelled`.
  double error_bound = 1;
};

/// A class, a confidence and a status for each node.
struct Labelling {
  std::vector<std::int32_t> labels;
  /// From 0 to 1, and 1 for a given label. From `label` with the method "auto" it is the
  /// probability that the label is right. Otherwise it only ranks the nodes.
  std::vector<float> confidence;
  std::vector<NodeStatus> node_status;
  std::vector<Node> class_counts;
  Node given = 0;
  Node inferred = 0;
  Node unreached = 0;
  Node uncertain = 0;  ///< These do not count as inferred.
};

/// The share of some nodes' labels that is right, as far as the held-out labels tell.
struct Estimate {
  double expected = 1;
  double low = 1, high = 1;  ///< The truth is as likely to lie under as over these, at 5% each.
};

/// What the confidence rests on.
struct Calibration {
  Node held_out = 0;       ///< The labels that were predicted without themselves.
  Node right = 0;          ///< How many of those predictions were right.
  bool cautious = false;   ///< Whether they were too few, so that it is mostly a cautious guess.
  bool at_chance = false;  ///< Whether they were predicted hardly better than by chance.
  Estimate accuracy;       ///< Of all nodes that were labelled.
};

/// The nodes that were accepted at a precision.
struct Acceptance {
  double share = 0;      ///< Of all nodes that were labelled.
  double threshold = 1;  ///< About the least confidence among them.
  Estimate precision;
  double chance = 1;  ///< That they have the precision that was asked.
};

/// A class whose labels show that it is much smaller than diffusion would make it.
struct RareClass {
  std::int32_t label;
  double
      share;  ///< Its estimated share of the nodes in the largest component with several classes.
};

/// How a result differs from the one that it started from.
struct Changes {
  Node labels_added = 0;
  Node labels_withdrawn = 0;  ///< A label that was corrected counts in both.
  Node newly_labelled = 0;    ///< Nodes that had no class.
  std::vector<Node> flipped;  ///< Nodes that had a class, and now have another or none.
  bool local = false;         ///< Whether it was enough to update the surroundings of the changes.
};

struct LabelResult : Labelling {
  Status status = Status::kDone;
  std::vector<SizeBounds> sizes;  ///< What `class_counts` meets. Empty when none were asked for.
  std::optional<Holdout> holdout;
  std::int64_t iterations = 0;
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
  /// For "auto": the relative gap to which its last cut LP was solved. It is 0 when no node could
  /// gain by moving, and 1 when the run was stopped before the cut.
  std::optional<double> gap;
  std::optional<FeatureUse> features;  ///< Set when the problem has features.
  /// For each node in turn, its `top` likeliest classes and their probabilities, the greatest
  /// first. An unreached node has kUnlabelled and 0. There may be fewer than were asked for.
  std::int32_t top = 0;
  std::vector<std::int32_t> top_labels;
  std::vector<float> top_probabilities;
  std::optional<Calibration> calibration;  ///< Set when "auto" has solved for some node.
  std::optional<Acceptance> acceptance;    ///< Set when a precision was asked.
  std::vector<RareClass> rare;
  std::optional<Changes> changes;  ///< Set when there was a start.
};

/// Given labels are kept. A class appears only in components that hold one of its labels, unless
/// there are features or the sizes force otherwise. Throws InputError for bad labels, fewer than
/// two classes and sizes that cannot be met, and UsageError for bad options.
LabelResult label(const PreparedGraph& graph, const LabelProblem& problem,
                  const LabelOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
LabelResult label(const Graph& graph, const LabelProblem& problem,
                  const LabelOptions& options = {});

/// The names that LabelOptions::method takes.
std::vector<std::string> label_methods();

/// "given", "inferred", "unreached" or "uncertain".
std::string_view to_string(NodeStatus status);

}  // namespace tgc
