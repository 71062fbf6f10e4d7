// The tuned constants of `suggest`, by stage. One set serves every graph and device.
#pragma once

#include "tgc/graph.hpp"

namespace tgc::suggesting {

// Samples.

/// The nodes that stand for the whole graph, and those among which the choice is made. Larger
/// samples gained no accuracy.
inline constexpr Node kMostTargets = 4096;
inline constexpr Node kMostCandidates = 2048;
/// The labels that are heard. Twice the targets leave few of those far from one.
inline constexpr Node kMostHeard = 8192;

// Probes.

/// The share of a walk's step that moves. The rest stays, which damps bipartite parts.
inline constexpr float kStepShare = 0.8F;
/// Enough steps to lift planted blocks out of the noise of millions of nodes. Twice as many gained
/// no accuracy.
inline constexpr int kProbeSteps = 28;
/// A level below the first only has to round off the aggregates' borders. It takes these few steps,
/// or more while they visit at most so many entries.
inline constexpr int kFewestSteps = 4;
inline constexpr Offset kCheapStepEntries = Offset{1} << 24;
/// Probes start on the first level where every row is within so many hops of its component's root,
/// so that their steps carry them over a good part of the graph. On a coarser one they would have
/// too few directions to spread a large batch.
inline constexpr int kProbeReach = 36;
/// A graph whose steps are not cheap gets no further group of probes once their weakest directions,
/// so many of them, hold at most this share of the variance. A few clear clusters need few probes.
inline constexpr int kSpareProbes = 6;
inline constexpr double kSpareVariance = 1e-3;

// Similarity.

/// A component whose probes have a smaller root mean square holds only rounding errors.
inline constexpr double kLeastProbe = 1e-11;
/// Each principal direction of the probes is divided by this power of its deviation. With 0 the
/// slowest directions hide the rest, and with 1 noise counts as much as they do.
inline constexpr double kWhitening = 0.6;
/// No direction is raised more than one with this share of the greatest variance.
inline constexpr double kLeastVariance = 1e-7;
/// The features' share of a squared distance. If they follow the edges, then once smoothed they
/// hold most of what the probes know. If they do not, either source may be the one that knows the
/// classes.
inline constexpr double kSmoothedShare = 0.9;
inline constexpr double kUnrelatedShare = 0.5;
/// Without features, a label tells this much of any node of its component, which would otherwise
/// stay unreached.
inline constexpr float kComponentCover = 0.25F;

// Choosing.

/// The vote for a class that no label has yet, where a label's own is at most 1. It makes a target
/// doubtful far from all labels.
inline constexpr float kUnseenVote = 0.02F;
/// The weight of a target on which all votes agree, where one on which none do has 1 more.
inline constexpr float kSettledWeight = 0.15F;
/// A gain is multiplied by this power of the candidate's neighbours. A hub's label is more often
/// that of the nodes around it, and reaches more of them.
inline constexpr double kHubPower = 0.5;

}  // namespace tgc::suggesting
