#include "src/cluster/per_node/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/base/random.hpp"
#include "src/base/run/pacer.hpp"
#include "src/cluster/per_node/parameters.hpp"
#include "src/cluster/per_node/set_pool.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "src/cluster/sets/collective.hpp"

namespace tgc::all_nodes {
namespace {

/// The nodes that have an edge, shuffled.
std::vector<Node> seed_order(std::span<const double> degrees, std::uint64_t seed) {
  std::vector<Node> order;
  for (Node node = 0; node < std::ssize(degrees); ++node) {
    if (degrees[node] > 0) order.push_back(node);
  }
  shuffle_nodes(order, seed);
  return order;
}

std::uint64_t fingerprint_of(const Graph& graph, const Settings& settings, SeedCuts cuts,
                             bool as_lanes, std::uint64_t seed) {
  return fingerprint_of_run(
      graph, fmt::format("{} {} {} {} {}", settings.balance, static_cast<int>(cuts), as_lanes,
                         settings.quorum, seed));
}

class Rounds {
 public:
  Rounds(const PreparedGraph& graph, std::span<const double> degrees, const Settings& settings,
         const AllNodesOptions& options, const Watch& watch, AllNodesResult& result)
      : options_(options),
        watch_(watch),
        result_(result),
        nodes_(graph.graph().nodes()),
        rank_(options.ranks != nullptr ? options.ranks->rank() : 0),
        size_(options.ranks != nullptr ? options.ranks->size() : 1),
        skips_(settings.quorum > 0),
        keeps_file_(rank_ == 0 && !options.checkpoint.empty()),
        graph_(graph.graph()),
        settings_(settings),
        fingerprint_(fingerprint_of(graph_, settings, settings.cuts,
                                    settings.cuts == SeedCuts::kLanes, options.seed)),
        order_(seed_order(degrees, options.seed)),
        solver_(graph, degrees, settings, watch),
        pool_(graph.graph(), settings.quorum) {}

  void run() {
    resume();
    Stopwatch unsaved;
    while (passed_ < std::ssize(order_) && result_.status == Status::kDone) {
      const double open = solve_round();
      const bool last = passed_ == std::ssize(order_) || result_.status != Status::kDone;
      on_all_ranks(options_.ranks, [&] {
        if (keeps_file_ && (last || unsaved.seconds() >= options_.checkpoint_seconds)) {
          write_checkpoint(options_.checkpoint, encode(fingerprint_, passed_, pool_.sets()));
          unsaved = Stopwatch();
        }
        return std::string();
      });
      const double left = 1 - passed_ / static_cast<double>(order_.size());
      watch_.report({.stage = "seeds",
                     .iterations = result_.seeds,
                     .gap = open * left,
                     .share = 1 - open * left});
    }
    result_.sets = pool_.sets();
  }

 private:
  void resume() {
    const std::vector<std::string> files = on_all_ranks(options_.ranks, [&] {
      return keeps_file_ ? read_checkpoint(options_.checkpoint) : std::string();
    });
    Pacer pacer(watch_, Pacer::kGrace);
    std::optional<Saved> saved = decode(files.front(), fingerprint_, nodes_);
    if (!saved && options_.cuts == SeedCuts::kAuto) {
      saved = decode_automatic(files.front(), graph_, settings_, options_.seed);
    }
    if (saved) {
      passed_ = saved->passed;
      for (SeedSet& set : saved->sets) {
        if (pacer.stops_at(Pacer::kVisit * record(std::move(set)))) break;
      }
      result_.resumed = result_.seeds;
    } else if (!files.front().empty()) {
      result_.warnings.push_back(started_anew(options_.checkpoint));
    }
    // No round follows a stop, so the file keeps the sets that were not reached.
    result_.status = first_stop(options_.ranks, pacer.stopped());
  }

  Offset record(SeedSet set) {
    result_.seeds += set.votes;
    return pool_.add(std::move(set));
  }

  /// This rank's sets, or the one byte of the status that stopped it.
  std::string solve_share(std::span<const Node> seeds) {
    std::vector<Node> mine;
    for (Offset index = rank_; index < std::ssize(seeds); index += size_) {
      mine.push_back(seeds[index]);
    }
    std::vector<SeedSet> sets;
    for (Region& region : solver_.solve(mine)) {
      sets.push_back({std::move(region.nodes), 1, 0, region.normalized_cut});
    }
    if (const std::optional<Status> status = watch_.stopped()) return {static_cast<char>(*status)};
    return encode(fingerprint_, 0, sets);
  }

  /// Returns the share of its nodes that were not skipped.
  double solve_round() {
    // Where no seed is skipped the result does not depend on the rounds, so they may follow the
    // ranks.
    const Node round = std::max(std::min(nodes_ / result_.cap, kLargestRound),
                                kSmallestRound * (skips_ ? 1 : size_));
    std::vector<Node> seeds;
    Node next = passed_;
    for (; next < std::ssize(order_) && std::ssize(seeds) < round; ++next) {
      if (!skips_ || !pool_.covers(order_[next])) seeds.push_back(order_[next]);
    }
    std::vector<Saved> shares;
    for (const std::string& bytes :
         on_all_ranks(options_.ranks, [&] { return solve_share(seeds); })) {
      if (bytes.size() == 1) {
        result_.status = static_cast<Status>(bytes.front());
        return 1;
      }
      std::optional<Saved> share = decode(bytes, fingerprint_, nodes_);
      if (!share) throw InputError("the ranks were given different graphs or options");
      shares.push_back(std::move(*share));
    }
    for (Offset index = 0; index < std::ssize(seeds); ++index) {
      record(std::move(shares[index % size_].sets[index / size_]));
    }
    return static_cast<double>(seeds.size()) / (next - std::exchange(passed_, next));
  }

  const AllNodesOptions& options_;
  const Watch& watch_;
  AllNodesResult& result_;
  Node nodes_;
  int rank_;
  int size_;
  bool skips_;
  bool keeps_file_;
  const Graph& graph_;
  const Settings& settings_;
  std::uint64_t fingerprint_;
  std::vector<Node> order_;
  SeedSolver solver_;
  SetPool pool_;
  Node passed_ = 0;  ///< Places in `order_`.
};

}  // namespace

void run_rounds(const PreparedGraph& graph, std::span<const double> degrees,
                const Settings& settings, const AllNodesOptions& options, const Watch& watch,
                AllNodesResult& result) {
  Rounds(graph, degrees, settings, options, watch, result).run();
}

std::optional<Saved> decode_automatic(std::string_view bytes, const Graph& graph,
                                      const Settings& settings, std::uint64_t seed) {
  if (!is_format_one(bytes)) return std::nullopt;
  for (const bool on_gpu : {false, true}) {
    const SeedCuts on_small = on_gpu ? SeedCuts::kLanes : SeedCuts::kWhole;
    const SeedCuts cuts = settings.small ? on_small : SeedCuts::kAuto;
    if (auto saved =
            decode(bytes, fingerprint_of(graph, settings, cuts, on_gpu, seed), graph.nodes())) {
      return saved;
    }
  }
  return std::nullopt;
}

Footprint sets_footprint(const GraphSize& size, double cap, bool skips) {
  // Seeds are skipped where the sets have covered the graph about this many times.
  constexpr double kMostCovers = 24;
  const double round = std::max<double>(size.nodes, kSmallestRound * cap);
  // With no seed skipped, each one's set may differ from all others.
  const double kept = skips ? kMostCovers * size.nodes + round : size.nodes * cap;
  // A set is in the pool, in the lists of its nodes, and in the checkpoint or the result. Those
  // of a round are encoded and decoded too. Each node has a list, and may be a seed.
  return on_host(size, 192) + Footprint{16 * kept + 8 * round};
}

}  // namespace tgc::all_nodes
