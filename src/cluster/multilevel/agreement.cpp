#include "src/cluster/multilevel/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "src/base/graph/device_arrays.hpp"
#include "src/cluster/multilevel/seeds.hpp"
#include "src/cluster/sets/overlap.hpp"

namespace tgc::all_nodes {
namespace {

constexpr Node kFree = -1;
/// A smaller piece counts as having this many nodes, at which a clique is still firm.
constexpr float kFewestNodesCounted = 7;
/// Each round joins some rows, and real graphs need a few dozen at most.
constexpr int kMostRounds = 64;

/// The sets of one round of seeds, and how far they agree.
class Round {
 public:
  Round(const Run& run, const Level& level, std::span<const float> bottleneck,
        std::optional<Node> cap)
      : recipe_(run.recipe),
        cost_{level.unit.weight(level.total_volume), recipe_.floor, 0},
        unit_(level.unit),
        volume_(level.volume.download()),
        nodes_(level.nodes.download()),
        degree_(level.count()),
        seed_of_(level.count(), kFree) {
    const auto all = static_cast<float>(std::reduce(nodes_.begin(), nodes_.end()));
    if (!cap) cost_.growth = recipe_.growth * all / (all + recipe_.unseen_nodes);
    grown_ =
        grow_sets(run, level, bottleneck, cost_, cap.value_or(std::numeric_limits<Node>::max()));
    level.device().read(
        level.graph.degree.data, degree_.size() * sizeof(float), [&](const void* host) {
          std::copy_n(static_cast<const float*>(host), degree_.size(), degree_.begin());
        });
    for (Node seed = 0; seed < seeds(); ++seed) seed_of_[grown_.seeds[seed]] = seed;
    for (Node seed = 0; seed < seeds(); ++seed) views_.push_back(weigh(seed));
  }

  [[nodiscard]] Node seeds() const { return static_cast<Node>(grown_.seeds.size()); }
  [[nodiscard]] double open_volume() const { return sum_of(volume_, grown_.seeds); }

  /// For each row, the row that leads its cluster. Nothing if no set is agreed.
  [[nodiscard]] std::optional<Partition> accept() const {
    std::vector<Node> order = every_node(seeds());
    std::erase_if(order, [&](Node seed) {
      return rows_of(seed).size() == 1 || views_[seed].agreement < recipe_.least_agreement;
    });
    if (order.empty()) return std::nullopt;
    std::ranges::stable_sort(order, {}, [&](Node seed) { return views_[seed].doubt; });
    Partition leader(volume_.size(), kFree);
    for (const Node seed : order) {
      double covered = 0;
      for (const Node row : rows_of(seed)) covered += leader[row] == kFree ? 0 : volume_[row];
      if (covered >= kMostCovered * sum_of(volume_, rows_of(seed))) continue;
      Node first = kFree;
      for (const Node row : rows_of(seed)) {
        if (leader[row] == kFree) leader[row] = first = first == kFree ? row : first;
      }
    }
    for (Node row = 0; row < std::ssize(leader); ++row) {
      if (leader[row] == kFree && nodes_[row] > 0) leader[row] = row;
    }
    return leader;
  }

  /// Appends the sets, with the pieces that each row stands for. A seed that found only itself
  /// counts in the first round alone.
  void list_sets(const PartMembers& pieces, bool first_round, std::vector<SeedSet>& sets) const {
    const auto list = [&](std::span<const Node> rows, float cut, Node support) {
      const SetCost normalized{cost_.total_volume, 0, 0};
      const float volume = unit_.weight(static_cast<Offset>(sum_of(volume_, rows)));
      SeedSet& set =
          sets.emplace_back(SeedSet{{}, 1, support, cut > 0 ? normalized(cut, volume) : 0});
      for (const Node row : rows) {
        set.nodes.insert(set.nodes.end(), pieces[row].begin(), pieces[row].end());
      }
      std::ranges::sort(set.nodes);
    };
    // Sets that are very nearly the same nearly always have the same largest row. A hub may be that
    // of very many, so each is compared with only a few.
    constexpr std::size_t kMostCompared = 8;
    std::unordered_map<Node, std::vector<std::pair<Node, std::size_t>>> listed;
    for (Node row = 0; row < std::ssize(volume_); ++row) {
      const Node seed = seed_of_[row];
      if (volume_[row] == 0 || (!first_round && (seed == kFree || rows_of(seed).size() == 1))) {
        continue;
      }
      if (seed == kFree) {
        list({&row, 1}, degree_[row], 1);
        continue;
      }
      auto& alike = listed[largest_row(seed)];
      const auto same = std::ranges::find_if(
          alike, [&](const auto& other) { return overlap(seed, other.first) > kSameSet; });
      if (same == alike.end()) {
        if (alike.size() == kMostCompared) alike.pop_back();
        alike.emplace_back(seed, sets.size());
        list(rows_of(seed), grown_.sets[seed].cut, views_[seed].support);
      } else {
        SeedSet& set = sets[same->second];
        set.support = std::max(set.support, ++set.votes);
      }
    }
  }

 private:
  struct Standing {
    /// The mean Jaccard index between the set and those that its rows grew, weighed by volume.
    double agreement = 0;
    Node support = 0;
    double doubt = 0;  ///< Less is more convincing.
  };

  static double sum_of(std::span<const Offset> values, std::span<const Node> rows) {
    Offset sum = 0;
    for (const Node row : rows) sum += values[row];
    return static_cast<double>(sum);
  }

  [[nodiscard]] std::span<const Node> rows_of(Node seed) const { return grown_.sets[seed].rows; }
  [[nodiscard]] Node largest_row(Node seed) const {
    return std::ranges::max(rows_of(seed), {}, [&](Node row) { return nodes_[row]; });
  }

  /// The Jaccard index of two seeds' sets, by their nodes.
  [[nodiscard]] double overlap(Node seed, Node other) const {
    const auto theirs = rows_of(other);
    auto next = theirs.begin();
    double shared = 0;
    for (const Node row : rows_of(seed)) {
      while (next != theirs.end() && *next < row) ++next;
      if (next != theirs.end() && *next == row) shared += static_cast<double>(nodes_[row]);
    }
    return jaccard(shared, sum_of(nodes_, rows_of(seed)), sum_of(nodes_, theirs));
  }

  [[nodiscard]] Standing weigh(Node seed) const {
    const double volume = sum_of(volume_, rows_of(seed));
    Standing standing;
    for (const Node row : rows_of(seed)) {
      const double index = seed_of_[row] == kFree ? 0 : overlap(seed, seed_of_[row]);
      standing.agreement += index * (static_cast<double>(volume_[row]) / volume);
      standing.support += index > kCoincidingSet ? 1 : 0;
    }
    standing.doubt = cost_(grown_.sets[seed].cut, unit_.weight(static_cast<Offset>(volume))) /
                     standing.agreement;
    return standing;
  }

  const Recipe& recipe_;
  SetCost cost_;
  VolumeUnit unit_;
  // For each row.
  std::vector<Offset> volume_, nodes_;
  std::vector<float> degree_;
  std::vector<Node> seed_of_;
  GrownSets grown_;
  std::vector<Standing> views_;  ///< For each seed.
};

}  // namespace

Agreed agree_on_clusters(const Run& run, const Level& pieces, std::vector<float> firmness,
                         std::optional<Node> cap) {
  Device& device = pieces.device();
  std::vector<float> bottleneck = std::move(firmness);
  const Recipe& recipe = run.recipe;
  const std::vector<Offset> nodes = pieces.nodes.download();
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    const float slack =
        (cap ? recipe.slack_with_balance : recipe.slack) +
        recipe.slack_in_nodes / std::max(static_cast<float>(nodes[row]), kFewestNodesCounted);
    bottleneck[row] = recipe.bottleneck * std::max(bottleneck[row] - slack, 0.0F);
  }
  Agreed agreed{pieces.alone(), {}};
  std::optional<Level> joined;
  Offset seeds = 0;
  for (int index = 0; index < kMostRounds; ++index) {
    const Level& level = joined ? *joined : pieces;
    const Round round(run, level, bottleneck, cap);
    if (run.watch.stopped()) break;
    if (index == 0)
      agreed.unsettled = round.open_volume() / std::max(1.0 * level.total_volume, 1.0);
    round.list_sets({agreed.clusters.download(), static_cast<Node>(level.count())}, index == 0,
                    agreed.sets);
    seeds += round.seeds();
    const double left = 1.0 / (index + 2);
    run.watch.report({.stage = "seeds", .iterations = seeds, .gap = left, .share = 1 - left});
    const std::optional<Partition> leaders = round.accept();
    if (!leaders) break;
    Buffer<Node> coarse_row;
    Level next(level, Parts(device, *leaders), coarse_row);
    run_each(device, pieces.count(), Renumber{coarse_row, agreed.clusters}, 2);
    std::vector<float> weakest(next.count(), std::numeric_limits<float>::max());
    coarse_row.read([&](std::span<const Node> rows) {
      for (std::size_t row = 0; row < rows.size(); ++row) {
        if (rows[row] >= 0) weakest[rows[row]] = std::min(weakest[rows[row]], bottleneck[row]);
      }
    });
    bottleneck = std::move(weakest);
    const auto fewer = static_cast<double>(level.linked - next.linked);
    joined = std::move(next);
    if (fewer < run.recipe.least_moved * round.seeds()) break;
  }
  compact(device, joined ? joined->count() : pieces.count(), agreed.clusters);
  return agreed;
}

}  // namespace tgc::all_nodes
