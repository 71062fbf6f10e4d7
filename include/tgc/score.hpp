// Compares a labelling with the truth.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tgc/graph.hpp"
#include "tgc/io.hpp"
#include "tgc/predictions.hpp"

namespace tgc {

struct ClassScore {
  std::string name;
  Node nodes = 0;      ///< Scored nodes that truly have this class.
  Node predicted = 0;  ///< Scored nodes that were given it.
  Node correct = 0;
  double precision = 0;                       ///< correct / predicted; 0 when it was never given.
  double recall = 0;                          ///< correct / nodes; 0 when no scored node has it.
  double f1 = 0;                              ///< The harmonic mean of the two.
  std::optional<double> average_precision{};  ///< Of the nodes ranked by this class's probability.
};

/// Nodes of like confidence, and their means.
struct ReliabilityBin {
  Node nodes = 0;
  double confidence = 0;
  double accuracy = 0;
};

/// The scored nodes that have a label and are not uncertain.
struct AcceptedScore {
  Node nodes = 0;
  double share = 0;
  std::optional<double> accuracy{};  ///< Unless there are none.
};

struct Score {
  Node nodes = 0;       ///< Those scored: they have a true class, and were not left out.
  Node wrong = 0;       ///< Includes the unlabelled.
  Node unlabelled = 0;  ///< Scored nodes with no prediction.
  double accuracy = 0;
  /// Adjusted mutual information, normalised by the mean of the two entropies: 1 for the same
  /// partition under any names, about 0 for chance. The unlabelled form one more group.
  double ami = 0;
  std::vector<ClassScore> classes;  ///< The true classes in their order, then any others predicted.
  double macro_f1 = 0;  ///< The mean F1 of the classes that a scored node has or was given.

  // Only `score_predictions` sets the rest, as far as its input allows.

  /// Of the positive class, or of the rarer of two, or else the mean over the classes.
  std::optional<double> average_precision{};
  /// The mean distance between confidence and accuracy in `reliability`.
  std::optional<double> calibration_error{};
  /// The scored nodes that have a label, in ten bins of equal size, the least sure first.
  std::vector<ReliabilityBin> reliability{};
  std::optional<AcceptedScore> accepted{};  ///< Set when some node is uncertain.

  /// The adjusted Rand index, which both functions set: like `ami`, but from the pairs of nodes
  /// that the two partitions put together or apart.
  double ari = 0;
};

struct ScoreOptions {
  /// What ranks the nodes for each class. A class that a node does not list has the probability 0,
  /// or, of two classes, what the other leaves. By default each node lists its label's confidence.
  Probabilities probabilities{};
  /// Unless it is empty, this class is scored against all others together. If that merges classes
  /// of the predictions, their confidence is not judged for calibration.
  std::string positive{};
};

/// Classes are matched by name. Nodes that have a label in `given` are left out.
/// Throws InputError when the sizes differ, a label is out of range, or no node is left to score.
Score score(const Labels& predicted, const Labels& truth, const Labels& given = {});

/// The same, with the figures that judge how sure the predictions are. It also throws InputError
/// for a confidence or probability that is not from 0 to 1, and a class that a node lists twice.
Score score_predictions(const Predictions& predicted, const Labels& truth, const Labels& given = {},
                        const ScoreOptions& options = {});

}  // namespace tgc
