#include "src/cluster/multilevel/seeds.hpp"

#include <algorithm>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {

GrownSets grow_sets(const Run& run, const Level& level, std::span<const float> bottleneck,
                    const SetCost& cost, Offset cap) {
  constexpr int kMembers = GrowSeedSets::kMostMembers;
  Device& device = level.device();
  const Buffer<float> clear(device, bottleneck);
  Buffer<Offset> place = zeros<Offset>(device, level.count() + 1);
  FindOpenTies find{level.graph.rows, level.volume, level.unit, clear, {}, {}, place};
  run_each(device, level.count(), find, level.strip_effort());
  const Offset count = scan(device, place);
  if (count == 0) return {};
  Buffer<Node> tied(device, count * Ties::kMost);
  Buffer<float> weights(device, count * Ties::kMost);
  find.place = place;
  find.ties = {tied, weights};
  find.open = {};
  run_each(device, level.count(), find, 4 * level.strip_effort());

  GrownSets grown;
  place.read([&](std::span<const Offset> places) {
    for (Node row = 0; row < level.count(); ++row) {
      if (places[row + 1] > places[row]) grown.seeds.push_back(row);
    }
  });
  const Offset widest = whole_slices(std::min(count, kSeedsInABatch));
  Buffer<Node> slot_row(device, widest * GrowSeedSets::kSlots);
  Buffer<float> slot_link(device, slot_row.size());
  Buffer<Node> members(device, widest * kMembers);
  Buffer<Node> lengths(device, widest);
  Buffer<float> cuts(device, widest);
  for (Offset first = 0; first < count; first += widest) {
    if (run.watch.stopped()) return {};
    const Offset batch = std::min(widest, count - first);
    const Buffer<Node> seeds(device, std::span<const Node>(grown.seeds).subspan(first, batch));
    run_each(device, batch,
             GrowSeedSets{seeds, place, find.ties, level.graph.degree, level.volume, level.nodes,
                          level.unit, cost, cap, slot_row, slot_link, members, lengths, cuts},
             Offset{kMembers} * GrowSeedSets::kSlots);
    const std::vector<Node> length = lengths.download();
    const std::vector<float> cut = cuts.download();
    members.read([&](std::span<const Node> all) {
      for (Offset item = 0; item < batch; ++item) {
        const auto own = all.subspan(item * kMembers, length[item]);
        grown.sets.push_back({{own.begin(), own.end()}, cut[item]});
        std::ranges::sort(grown.sets.back().rows);
      }
    });
  }
  return grown;
}

}  // namespace tgc::all_nodes
