// The tuned constants of all-nodes clustering from single nodes. One set serves every graph. Those
// of the cuts that improve a region are in region.cpp.
//
// A checkpoint holds the sets that seeds gave, so raise the number of its format after changing
// which seeds are solved or what they give.
#pragma once

#include <array>

#include "tgc/graph.hpp"

namespace tgc::all_nodes {

// The defaults that follow from the graph.

/// The default cap, in largest communities. Their size is only an estimate, so it leaves room.
inline constexpr double kDefaultRoom = 1.2;
/// A graph is small when it has at most this many edges, and this many full sets would cover it.
/// Every solve can then afford to be over all of it.
inline constexpr Offset kMostEdgesSolvedWhole = 100'000;
inline constexpr Offset kMostCapsSolvedWhole = 64;
/// A set is agreed once this many seeds support it. A small graph can afford to ask more.
inline constexpr Node kQuorum = 3;
inline constexpr Node kSmallGraphQuorum = 12;
/// A round has about a seed for each cluster, within these bounds. More would solve seeds that its
/// own sets cover, and fewer would leave threads and ranks idle.
inline constexpr Node kSmallestRound = 64;
inline constexpr Node kLargestRound = 4096;

// From a seed to its set.

/// The chance that PageRank's walk goes on. Compact clusters suit a short range, and long thin ones
/// a long range, so seeds take turns. Pushes cost more as the range grows, and keep to one.
inline constexpr std::array kWholeAlphas{0.9, 0.95, 0.99};
inline constexpr double kLocalAlpha = 0.95;
/// The residual of a diffusion over the whole graph, which need only put the nodes in order.
inline constexpr double kDiffusionTol = 1e-4;
/// A push's reach is counted in entries. The first is this many times the seed's own, or times the
/// least if that is more, so that a leaf sees past its neighbour.
inline constexpr double kFirstReach = 32;
inline constexpr double kLeastSeedEntries = 16;
/// Each stage's reach is this many times the last, so all cost little more than the last alone.
inline constexpr double kReachGrowth = 3;
/// A region is taken for a cluster, and not for the edge of the pushes, once the reach is this many
/// times its entries and its normalized cut is under that.
inline constexpr double kClearMargin = 12;
inline constexpr double kClearCut = 0.5;
/// Once the pushes have reached this many caps of nodes, every size of region has been tried.
inline constexpr double kMostCapsReached = 1.5;
/// At this many times the entries reached, a longer reach has stopped finding new nodes.
inline constexpr double kExhaustedReach = 1000;
/// A local cut may add the nodes with this share of their weight in the region. That bounds the
/// added volume by a multiple of the region's cut, whatever hubs it meets.
inline constexpr double kLeastLinkShare = 0.2;
/// The gap of a cut as a lane. It only proposes a set, which is then measured exactly.
inline constexpr double kLaneGap = 1e-2;

// From sets to clusters.

/// In quorums: the votes around a node after which agreement is no longer awaited.
inline constexpr Node kMostCover = 2;
/// Clusters from sets with this much support are anchors, which are never merged with each other.
inline constexpr Node kAnchorSupport = 3;
/// A cluster with under this share of the nodes of its closest neighbour is a fragment of it.
inline constexpr double kFragmentShare = 0.1;
/// A community can stand alone when at most this share of its volume leaves it.
inline constexpr double kSeparateCut = 0.05;

}  // namespace tgc::all_nodes
