// The tuned constants of the default all-nodes clustering. One set serves every graph and device.
//
// A checkpoint holds what they gave, so raise the number of its format after changing one.
#pragma once

namespace tgc::all_nodes {

struct Recipe {
  // Moves

  /// The most sweeps on a level before it is contracted. Coarser levels mend more than more would.
  int sweeps = 6;
  /// The most on the way back. Few rows are awake by then, and a weak structure needs them all.
  int sweeps_back = 24;
  /// Sweeps end once no more than this share of the rows move, and so do contractions and rounds of
  /// seeds.
  double least_moved = 0.01;

  // Pieces

  /// The resolution of the first communities. At 1, modularity gains by splitting at random one
  /// that holds most of the graph. Much below, it joins blocks that are only weakly apart.
  double first_resolution = 0.95;
  /// The resolution at which a community is split, as if it were the whole graph. A seed can join
  /// pieces but cannot split one, so it is as high as it can be: near 1 a dense core shatters.
  double split_resolution = 0.7;
  /// Where much leaves the communities, a core shatters sooner. The resolution is at most this many
  /// times the share that stays inside.
  double most_per_inside = 1.25;
  /// The steps of the walk that measures firmness. With more, a few dangling nodes would decide it.
  int mixing_steps = 8;

  // Seeds

  /// A tie is a clear bottleneck when it is cut for under this share of its two ends' firmness.
  /// Neighbours in an even cloud of points come to a half or more.
  float bottleneck = 0.45F;
  /// A set costs (conductance + floor) * exp(growth * its share of the volume). The normalized cut
  /// has a growth of about 1, and prefers halves of the graph to anything finer.
  float growth = 4;
  /// Below this a lower conductance counts for little, so well separated clusters stay apart.
  float floor = 0.05F;
  /// A set is agreed when the sets of its own seeds have this mean Jaccard index with it. Sets that
  /// slide along an even cloud reach about a half.
  double least_agreement = 0.4;

  // The way back

  /// Its resolution, as a share of the lower of two: that at which sets stop growing, and that
  /// which fits the clusters. Moves then shorten the boundaries, and do not even out the sizes.
  double gentler = 0.7;
  /// A cluster is a fragment of a neighbour that takes half of its cut and over `floor` of its
  /// volume, if it has under this share of that neighbour's volume.
  float fragment = 0.02F;
  /// The steps of the LP. The groups that it cuts off are small, and show within a few hops.
  int cut_steps = 20;
};

}  // namespace tgc::all_nodes
