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
  /// A community is split whatever its firmness if its conductance is this many times that of all.
  /// Modularity leaves such ones in sparse graphs, made of scraps of the true clusters.
  double poor = 2;
  /// The steps of the walk that measures firmness. With more, a few dangling nodes would decide it.
  int mixing_steps = 8;
  /// With less of the volume in doubt, neither another split nor the last cut repays its passes.
  double least_in_doubt = 0.05;

  // Seeds

  /// A tie is a clear bottleneck when it is cut for under this share of the lower firmness of its
  /// ends. Neighbours in an even cloud of points come to more.
  float bottleneck = 0.5F;
  /// The short walk gives this firmness even to a piece that has next to none, so it is deducted.
  float slack = 0.12F;
  /// The same with a balance, which asks for the best cuts within its cap.
  float slack_with_balance = 0.2F;
  /// Any few neighbours are firm by chance, so this over a piece's nodes is deducted too.
  float slack_in_nodes = 2.2F;
  /// A set costs (conductance + floor) * exp(growth * its share of the volume). The normalized cut
  /// has a growth of about 1, and prefers halves of the graph to anything finer.
  float growth = 4;
  /// That share is taken as if the graph had this many more nodes. A large share of a tiny graph is
  /// still a small cluster.
  float unseen_nodes = 10;
  /// Below this a lower conductance counts for little, so well separated clusters stay apart.
  float floor = 0.05F;
  /// A set is agreed when the sets of its own seeds have this mean Jaccard index with it. Sets that
  /// slide along an even cloud reach about a half.
  double least_agreement = 0.4;

  // The way back

  /// Its resolution, as a share of the lower of two: that at which sets stop growing, and that
  /// which fits the clusters. Moves then shorten the boundaries, and do not even out the sizes.
  double gentler = 0.7;
  /// A whole cluster joins a neighbour only if over `floor` of its volume leads there, and it has
  /// under this share of that neighbour's volume. Modularity would join small equals by chance.
  float minor = 0.15F;
  /// Under this share it need not even gain, if half of its cut leads there.
  float tiny = 0.02F;
  /// The steps of the LP. The groups that it cuts off are small, and show within a few hops.
  int cut_steps = 20;
};

}  // namespace tgc::all_nodes
