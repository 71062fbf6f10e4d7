#include "src/cluster/multilevel/moves.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "src/base/graph/device_arrays.hpp"

namespace tgc::all_nodes {
namespace {

/// The turns of a sweep. With fewer, too many neighbours would move on each other's old parts.
constexpr int kTurns = 8;
/// A level with more rows outgrows a core's cache, and deals its slices into this many decks.
constexpr Offset kMostRowsInOneDeck = 8192;
constexpr int kDecks = 4;
/// A sweep over more takes so long that a stop is heeded after each turn.
constexpr Offset kEntriesInAQuickSweep = Offset{1} << 25;
/// An entry costs a look at its neighbour's part and a tally.
constexpr Offset kOfferEffort = 4;

class Mover {
 public:
  Mover(const Recipe& recipe, const Level& level, const Moving& how, Parts& parts)
      : level_(level),
        parts_(parts),
        part_volume_(level.sum_by_part(parts, level.volume)),
        awake_(level.device(), level.count()),
        target_(level.device(), level.count()),
        offered_(level.device(), level.graph.rows.segments()),
        offered_weights_(level.device(), 2 * level.graph.rows.segments()),
        moved_(level.device()) {
    rule_ = {.part = parts,
             .volume = level.volume,
             .part_volume = part_volume_,
             .degree = level.graph.degree,
             .unit = level.unit,
             .resolution = how.resolution,
             .total_volume = level.total_volume,
             .anchored = how.anchored,
             .fragments = {recipe.floor, recipe.minor, recipe.tiny}};
    WakeRows wake{.awake = awake_};
    if (how.fences != nullptr) {
      wake.fence = rule_.fence = how.fences->of_row;
      wake.open = how.fences->open;
      rule_.fence_volume = how.fences->volume;
    }
    run_each(level.device(), level.count(), wake, 2);
  }

  Offset sweep(std::uint32_t salt, const Watch& watch) {
    const int decks = level_.count() > kMostRowsInOneDeck ? kDecks : 1;
    const int hand_bits = std::countr_zero<unsigned>(kTurns / decks);
    rule_.salt = salt;
    std::vector<Launch> launches;
    for (int turn = 0; turn < kTurns; ++turn) {
      add_turn({decks, hand_bits, turn % decks, turn / decks, salt}, launches);
      if (level_.graph.entries() < kEntriesInAQuickSweep) continue;
      run_all(level_.device(), std::exchange(launches, {}));
      if (watch.stopped()) break;
    }
    run_all(level_.device(), launches);
    return moved_.take();
  }

 private:
  void add_turn(const Turn& turn, std::vector<Launch>& launches) {
    const Rows& rows = level_.graph.rows;
    const Moves moves{rows, turn, awake_, target_};
    const SegmentOffers offers{offered_, offered_weights_};
    const Offset shorts = turn.short_items(rows);
    const Offset longs = rows.count - rows.short_count;
    const Offset walk = std::min<Offset>(level_.strip_effort(), kLongestShortRow);
    const Offset segment_walk = kUsualSegmentEffort / kTurns;
    launches.insert(
        launches.end(),
        {each(shorts, OfferMoves{moves, false, rule_, offers}, kOfferEffort * walk),
         each(rows.segments(), OfferMoves{moves, true, rule_, offers}, kOfferEffort * segment_walk),
         each(longs, ChooseLongMoves{moves, rule_, offers}, 4),
         each(shorts, MakeMoves{moves, false, level_.volume, parts_, part_volume_, moved_.sum()},
              4),
         each(longs, MakeMoves{moves, true, level_.volume, parts_, part_volume_, moved_.sum()}, 2),
         each(shorts, WakeNeighbours{moves, false, parts_}, walk),
         each(rows.segments(), WakeNeighbours{moves, true, parts_}, segment_walk)});
  }

  const Level& level_;
  Parts& parts_;
  Buffer<Offset> part_volume_;
  Buffer<std::uint8_t> awake_;
  Buffer<Node> target_, offered_;
  Buffer<float> offered_weights_;
  Total moved_;
  MoveRule rule_{};
};

}  // namespace

Offset move_rows(const Run& run, const Level& level, const Moving& how, Parts& parts) {
  if (level.linked == 0) return 0;
  Mover mover(run.recipe, level, how, parts);
  Offset all = 0;
  for (int sweep = 0; sweep < how.sweeps && !run.watch.stopped(); ++sweep) {
    const Offset moved = mover.sweep(run.salt(sweep), run.watch);
    all += moved;
    if (static_cast<double>(moved) <= run.recipe.least_moved * static_cast<double>(level.linked)) {
      break;
    }
  }
  return all;
}

}  // namespace tgc::all_nodes
