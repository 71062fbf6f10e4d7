#include "src/cluster/all_nodes/staged_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "src/cluster/multilevel/stages.hpp"
#include "src/cluster/per_node/per_node.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "src/cluster/sets/collective.hpp"
#include "src/cluster/sets/finish.hpp"
#include "src/cluster/sets/measure.hpp"
#include "src/cluster/sets/ranking.hpp"
#include "src/cuts/two_class/region.hpp"

namespace tgc::all_nodes {
namespace {

Node votes_of(std::span<const SeedSet> sets) {
  Node votes = 0;
  for (const SeedSet& set : sets) votes += set.votes;
  return votes;
}

class StagedRun {
 public:
  StagedRun(const PreparedGraph& graph, const AllNodesOptions& options, const Watch& watch)
      : prepared_(graph),
        options_(options),
        run_{{}, watch, options.seed},
        nodes_(graph.graph().nodes()),
        leads_(options.ranks == nullptr || options.ranks->rank() == 0) {
    result_.cuts = options.cuts;
    result_.balance = options.balance.value_or(0);
    result_.cap = balance_cap(nodes_, result_.balance);
    if (options.ranks == nullptr && options.checkpoint.empty()) return;
    fingerprint_ = fingerprint_of_run(
        graph.graph(),
        fmt::format("{} {} {}", result_.balance, static_cast<int>(options.cuts), options.seed));
  }

  AllNodesResult run() && {
    const std::vector<std::string> given =
        on_all_ranks(options_.ranks, [&] { return std::to_string(fingerprint_); });
    if (std::ranges::count(given, given.front()) != std::ssize(given)) {
      throw InputError("the ranks were given different graphs or options");
    }
    step([&] { resume(); });
    Stage stage(run_.watch, "communities", 0, 0.45);
    step([&] { reach_communities(); });
    stage.next(0.95);
    step([&] { reach_clusters(); });
    stage.next("merging", 1);
    hand_out();
    return finish();
  }

 private:
  /// A step that is stopped sets the status, and no step follows.
  void step(const std::function<void()>& work) {
    if (result_.status != Status::kDone) return;
    on_all_ranks(options_.ranks, [&] {
      if (leads_) work();
      return std::string();
    });
    result_.status = first_stop(options_.ranks, leads_ ? stopped_ : run_.watch.stopped());
  }

  /// Whether the work so far was cut short.
  bool cut_short() {
    stopped_ = run_.watch.stopped();
    return stopped_.has_value();
  }

  const DeviceGraph& layout() { return prepared_.state().layout(); }
  const Level& finest() { return finest_ ? *finest_ : finest_.emplace(layout()); }

  void resume() {
    if (options_.checkpoint.empty()) return;
    const std::string bytes = read_checkpoint(options_.checkpoint);
    std::optional<SavedStages> found = decode_stages(bytes, fingerprint_, nodes_);
    if (options_.cuts == SeedCuts::kAuto && is_format_one(bytes)) {
      if (auto sets = inherit_sets(prepared_, options_, bytes, run_.watch)) {
        found.emplace().inherited = std::move(*sets);
      } else if (cut_short()) {
        return;
      }
    }
    if (found) {
      saved_ = std::move(*found);
      result_.resumed = votes_of(saved_.inherited) + votes_of(saved_.sets);
    } else if (!bytes.empty()) {
      result_.warnings.push_back(started_anew(options_.checkpoint));
    }
    unsaved_ = !found;
  }

  void save() {
    if (options_.checkpoint.empty() || !std::exchange(unsaved_, false)) return;
    write_checkpoint(options_.checkpoint, encode_stages(fingerprint_, saved_));
  }

  /// The nodes of each inherited set that can be a cluster start together.
  Parts first_parts() {
    if (saved_.inherited.empty()) return finest().alone();
    Partition parts(nodes_, kNoCluster);
    leave_rest_alone(parts, accept_sets(saved_.inherited, is_distinct, parts, 0));
    return upload_parts(layout(), parts);
  }

  Partition download(const Parts& parts) {
    Partition found = download_parts(layout(), parts);
    compact_parts(found);
    return found;
  }

  void reach_communities() {
    if (!saved_.communities.empty() || !saved_.clusters.empty() || nodes_ == 0) return;
    const Stopwatch clock;
    best_ = find_communities(run_, finest(), first_parts());
    if (cut_short()) return;
    saved_.communities = download(best_);
    unsaved_ = true;
    if (clock.seconds() >= options_.checkpoint_seconds) save();
  }

  void reach_clusters() {
    if (saved_.communities.empty()) return;
    best_ = upload_parts(layout(), saved_.communities);
    const std::optional<Node> cap = result_.balance > 0 ? std::optional(result_.cap) : std::nullopt;
    std::optional<Clustering> found =
        find_clusters(run_, finest(), best_, cap, options_.cuts == SeedCuts::kAuto);
    if (found) best_ = std::move(found->clusters);
    if (cut_short() || !found) return;
    saved_.communities = {};
    saved_.pieces = download_parts(layout(), found->pieces);
    saved_.clusters = download(finest().components(best_));
    saved_.sets = std::move(found->sets);
    unsaved_ = true;
  }

  /// Saves what is certain, and leaves rank 0's best clusters in `saved_` on all ranks.
  void hand_out() {
    const std::vector<std::string> all = on_all_ranks(options_.ranks, [&] {
      if (!leads_) return std::string();
      save();
      if (saved_.clusters.empty() && nodes_ > 0) {
        if (best_.size() == 0 && !saved_.communities.empty()) {
          best_ = upload_parts(layout(), saved_.communities);
        }
        saved_.clusters =
            best_.size() == 0 ? every_node(nodes_) : download(finest().components(best_));
        saved_.pieces = saved_.clusters;
      }
      if (options_.ranks == nullptr) return std::string();
      return encode_stages(fingerprint_, saved_);
    });
    best_ = {};
    finest_.reset();
    if (options_.ranks == nullptr) return;
    const auto resumed =
        on_all_ranks(options_.ranks, [&] { return std::to_string(result_.resumed); });
    result_.resumed = std::stoi(resumed.front());
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): rank 0 has just encoded it.
    if (!leads_) saved_ = *decode_stages(all.front(), fingerprint_, nodes_);
  }

  AllNodesResult finish() {
    result_.clusters = std::move(saved_.clusters);
    result_.sets = std::move(saved_.sets);
    if (options_.sets) measure_unions(prepared_.graph(), saved_.pieces, result_.sets);
    if (!saved_.inherited.empty()) {
      // Those are not made of whole pieces.
      spell_out(result_.sets, {saved_.pieces, nodes_});
      std::ranges::move(saved_.inherited, std::back_inserter(result_.sets));
      saved_.pieces = every_node(nodes_);
    }
    result_.seeds = votes_of(result_.sets);
    finish_result(prepared_.graph(), saved_.pieces, options_.sets, result_);
    return std::move(result_);
  }

  const PreparedGraph& prepared_;
  const AllNodesOptions& options_;
  Run run_;
  Node nodes_;
  bool leads_;
  std::uint64_t fingerprint_ = 0;
  std::optional<Level> finest_;
  SavedStages saved_;
  bool unsaved_ = false;  ///< Whether the file lacks some of that.
  Parts best_;            ///< The best clusters so far, even of a stage that was cut short.
  std::optional<Status> stopped_;
  AllNodesResult result_;
};

}  // namespace

AllNodesResult cluster_in_stages(const PreparedGraph& graph, const AllNodesOptions& options,
                                 const Watch& watch) {
  return StagedRun(graph, options, watch).run();
}

}  // namespace tgc::all_nodes
