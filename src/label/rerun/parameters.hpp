// The tuned constants of a rerun from an earlier result.
#pragma once

namespace tgc::rerun {

// When a change is small. Past these, a solve gains more than a few tenths of a point.

inline constexpr double kMostNewLabels = 0.05;  ///< A share of the labels, or a single one.
inline constexpr int kFewestOldLabels = 4;      ///< Of a class that gains one.
inline constexpr double kLeastStrength = 0.15;  ///< Of the earlier labels, on average.
inline constexpr double kMostNewNodes = 0.05;
/// More outvoted nodes mean that many edges are new, or that the labelling never followed them.
inline constexpr double kMostOutvoted = 0.005;
inline constexpr double kFewNodes = 3;  ///< So that small graphs and classes may change at all.

// The neighbours' vote.

/// The share of a node's weight by which a rival must lead. A result says nothing of which edges
/// are new, and with less some nodes would flip where nothing has changed.
inline constexpr float kOutvoted = 0.35F;
/// A class with under `kSmallClass` of the nodes is exempt if it would lose more than this share.
inline constexpr double kMostOutvotedOfAClass = 0.03;
inline constexpr double kSmallClass = 0.13;
/// New nodes that are further than this from the old ones take their nearest label.
inline constexpr int kMostHops = 32;
/// Of a node whose component has come to hold labels of one class.
inline constexpr float kDecidedStrength = 0.7F;

// A new label that contradicts the earlier result. These make it take about as many of the nodes
// around it as a solve would.

inline constexpr double kRate = 0.1;
inline constexpr double kReduction = 0.02;
inline constexpr float kFloor = 0.05F;  ///< As a share of the mean diffusion.
inline constexpr float kLeastShare = 0.05F;
inline constexpr float kExtraShare = 0.65F;
/// Labels that take more than this share of the nodes, and this many, have found a large mistake,
/// which may reach further than their walks do.
inline constexpr double kMostTaken = 0.01;
inline constexpr double kFewTaken = 20;

}  // namespace tgc::rerun
