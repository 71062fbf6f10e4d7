// cluster: clusters with no labels, by all-nodes cuts or by eigenvectors.
#include <fmt/format.h>

#include <filesystem>

#include "src/cluster/all_nodes/staged_run.hpp"
#include "src/cluster/sets/checkpoint.hpp"
#include "src/tasks/cluster_summary.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

constexpr const char* kAllNodes = "all-nodes";

/// Beside the output, if that is or will be a file.
std::string default_checkpoint(const std::string& output, const Options& options) {
  std::error_code absent;
  if (output == "-" || output == "/dev/stdout" || output.starts_with("/dev/fd/") ||
      std::filesystem::is_other(output, absent)) {
    return "";
  }
  std::string path = output + ".checkpoint";
  for (const Option& option : options) {
    if (option.kind != Option::Kind::kOutput || !option.file->given()) continue;
    if (resolved_path(option.file->path) != resolved_path(path)) continue;
    throw UsageError(fmt::format("{} and the checkpoint are both {}; give each its own file",
                                 option.name, path));
  }
  return path;
}

void write_seed_sets(io::TableWriter& out, std::span<const SeedSet> sets, const NodeNames& names) {
  constexpr auto kInteger = io::CellType::kInteger;
  io::NodeRows rows(out, names, {{"set", kInteger}, {"votes", kInteger}, {"support", kInteger}});
  for (std::int64_t index = 0; index < std::ssize(sets); ++index) {
    const SeedSet& set = sets[index];
    for (const Node node : set.nodes) rows.add(node, index, set.votes, set.support);
  }
}

void write_levels(io::TableWriter& out, std::span<const std::vector<std::int32_t>> levels,
                  const NodeNames& names) {
  constexpr auto kInteger = io::CellType::kInteger;
  io::NodeRows rows(out, names, {{"level", kInteger}, {"cluster", kInteger}});
  for (std::int64_t level = 0; level < std::ssize(levels); ++level) {
    for (Node node = 0; node < std::ssize(levels[level]); ++node) {
      rows.add(node, level, levels[level][node]);
    }
  }
}

class ClusterTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"cluster", "Split a graph into clusters, with no labels",
            "tgc cluster edges.csv -o clusters.csv"};
  }

  [[nodiscard]] bool spreads() const override { return all_nodes(); }

  void declare_own() override {
    options
        .add("--method", &method_,
             "How to cluster (default: normalized-cut with k, else all-nodes)")
        .one_of({kAllNodes, "normalized-cut", "ratio-cut"});
    options.add("-k", &parts_, "For normalized-cut or ratio-cut: the number of clusters");
    options.add("--regularisation", &spectral_.regularisation,
                "For normalized-cut: mean degrees added to each degree, against small dangling "
                "clusters (default: the best of 0, 0.1 and 1)");
    options.add("--no-bound", &no_bound_, "Skip work that serves only the lower bound");
    summary_.declare(options);
    const auto for_all_nodes = [](Option& option) { option.only_for("method", {kAllNodes}); };
    for_all_nodes(
        options
            .add("--balance", &seeded_.balance,
                 "The least share of nodes outside each seed's set. With 0 the sets of auto choose "
                 "their own sizes (default: 0 for auto, and otherwise from the graph)")
            .at_most(1));
    options.choice("--cuts", seeded_.cuts, {"auto", "local", "whole", "lanes", "literal", "none"},
                   "For all-nodes: how a seed's set is found. auto grows it from a piece of the "
                   "contracted graph, and none leaves those cuts out. The others start from single "
                   "nodes: local works near the seed, whole diffuses over the whole graph, lanes "
                   "also cuts there, and literal is the paper's balanced cut");
    for_all_nodes(options.add("--all-seeds", &seeded_.all_seeds,
                              "Solve from every single node, even those that an agreed set holds"));
    if (options.with_files()) {
      for_all_nodes(
          options.output("--sets", sets_, "Write the overlapping sets as node,set,votes,support"));
      for_all_nodes(options.output(
          "--levels", levels_,
          "Write nested clusterings as node,level,cluster, the coarsest as level 0"));
    } else {
      for_all_nodes(options.add("--levels", &seeded_.levels,
                                "Find nested clusterings too, the coarsest first"));
    }
    for_all_nodes(options.output(
        "--checkpoint", checkpoint_,
        "A file to save progress in, resume from and keep. Without it, a result that goes to a "
        "file has one beside it, which is removed at the end"));
    for_all_nodes(options.add("--save-every", &seeded_.checkpoint_seconds,
                              "Seconds between saves of the checkpoint"));
  }

  void check_own() override {
    if (method_.empty()) method_ = all_nodes() ? kAllNodes : "normalized-cut";
    const auto refuse = [&](bool wrong, const char* message, const char* key) {
      if (!wrong) return;
      throw UsageError(
          fmt::format(fmt::runtime(message), options[key].name, options["method"].name, method_));
    };
    // The default of these two is harmless with any method, so `only_for` would be too strict.
    refuse(method_ != "normalized-cut" && spectral_.regularisation > 0.0,
           "{} applies only to {} normalized-cut", "regularisation");
    refuse(!all_nodes() && seeded_.cuts != SeedCuts::kAuto, "{} applies only to {} all-nodes",
           "cuts");
    refuse(all_nodes() && parts_, "{1} all-nodes takes no {0}; the balance bounds the sizes", "k");
    refuse(!all_nodes() && !parts_, "{1} {2} needs {0}", "k");
    refuse(parts_ == 0, "{} must be at least 1", "k");
    spectral_.criterion = by_ratio() ? Criterion::kRatioCut : Criterion::kNormalizedCut;
    if (all_nodes() && uses_format_one()) keep_released_search();
  }

  [[nodiscard]] std::string checkpoint_path() const {
    return checkpoint_.given() ? checkpoint_.path : default_checkpoint(common.output.path, options);
  }

  /// A checkpoint of format 1 may be of release be8d429, and so of its graph of the points. Cuts
  /// from single nodes still write that format.
  [[nodiscard]] bool uses_format_one() const {
    return !all_nodes::seeds_are_pieces(seeded_.cuts, seeded_.all_seeds) ||
           all_nodes::stems_from_format_one(checkpoint_path());
  }

  [[nodiscard]] Content content_of(std::string_view key) const override {
    return key == "checkpoint" ? Content::kAny : Content::kTable;
  }

  void columns(Entries& table) const override {
    table.add_nodes();
    table.add("cluster", result_.clusters, "Its cluster. They are numbered from 0 by falling size");
    table
        .add("confidence", from_seeds_.agreement,
             "For all-nodes: from 0 to 1, how well the seeds' sets agree with its cluster")
        .when(all_nodes());
  }

  void figures(Entries& report) const override {
    report.add("iterations", result_.iterations, "With k: the eigensolver's steps")
        .when(!all_nodes());
    report
        .add("lower_bound", result_.lower_bound,
             "With k: no k clusters have a lower criterion. It is null if it was skipped or did "
             "not converge")
        .when(!all_nodes());
    report.add("cap", from_seeds_.cap, "For all-nodes: the most nodes in a seed's set")
        .when(all_nodes());
    report.add("seeds", from_seeds_.seeds, "For all-nodes: the number of seeds solved")
        .when(all_nodes());
    report.add("resumed_seeds", from_seeds_.resumed, "How many of those came from the checkpoint")
        .when(all_nodes());
    report.add("sets", from_seeds_.distinct_sets, "The number of distinct sets that they found")
        .when(all_nodes());
    report.add("levels", std::ssize(from_seeds_.levels), "With levels: how many there are")
        .when(seeded_.levels);
    report.add("level", from_seeds_.level, "With levels: the one that equals the result")
        .when(seeded_.levels);
    report.add("cut", result_.criteria.cut, "The weight of the edges between clusters");
    report.add("ratio_cut", result_.criteria.ratio_cut,
               "The sum of each cluster's cut over its size");
    report.add("normalized_cut", result_.criteria.normalized_cut,
               "The sum of each cluster's cut over its volume");
    report.add("modularity", result_.criteria.modularity,
               "The share of the weight that is inside clusters, less what chance would put there");
    report.add("sizes", result_.sizes, "The clusters' sizes");
  }

  void read(Call& call) override {
    if (!all_nodes()) return;
    seeded_.levels = seeded_.levels || levels_.given();
    seeded_.sets = sets_.given() || !call.with_files();
    seeded_.checkpoint = checkpoint_path();
  }

  [[nodiscard]] JobShape shape(const Graph& graph) const override {
    if (all_nodes()) return AllNodesShape::of(seeded_);
    // The solver refuses too many clusters for that reason, and not for their memory.
    return ClusterShape::of(graph, *parts_ <= graph.nodes() ? *parts_ : 1, spectral_);
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    return all_nodes() ? solve_all_nodes(call, graph) : solve_spectral(call, graph);
  }

  Solved solve_spectral(Call& call, const PreparedGraph& graph) {
    spectral_.certify = !no_bound_;
    spectral_.seed = seed_;
    spectral_.control = call.control();
    result_ = spectral_cluster(graph, *parts_, spectral_);
    spectral_.regularisation = result_.regularisation;
    return Solved::of(result_);
  }

  Solved solve_all_nodes(Call& call, const PreparedGraph& graph) {
    seeded_.seed = seed_;
    seeded_.ranks = call.ranks();
    seeded_.control = call.control();
    from_seeds_ = all_nodes_cluster(graph, seeded_);
    seeded_.balance = from_seeds_.balance;
    seeded_.cuts = from_seeds_.cuts;
    result_.status = from_seeds_.status;
    result_.clusters = std::move(from_seeds_.clusters);
    result_.sizes = std::move(from_seeds_.sizes);
    result_.criteria = from_seeds_.criteria;
    if (result_.status == Status::kDone && !checkpoint_.given()) {
      call.remove_after_commit(seeded_.checkpoint);
    }
    return Solved::of(from_seeds_);
  }

  void write_more(Call& call) override {
    summary_.write(call, result_.clusters);
    call.write_rows(
        sets_, [&](io::TableWriter& out) { write_seed_sets(out, from_seeds_.sets, call.names()); });
    call.write_rows(levels_, [&](io::TableWriter& out) {
      write_levels(out, from_seeds_.levels, call.names());
    });
    if (!all_nodes() || call.with_files()) return;
    List levels;
    for (std::vector<std::int32_t>& level : from_seeds_.levels)
      levels.emplace_back(std::move(level));
    call.keep("levels", std::move(levels));
    List sets;
    for (SeedSet& set : from_seeds_.sets) {
      sets.emplace_back(Record{{"votes", set.votes},
                               {"support", set.support},
                               {"normalized_cut", set.normalized_cut}})["nodes"] =
          std::move(set.nodes);
    }
    call.keep("sets", std::move(sets));
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    const std::vector<Node>& sizes = result_.sizes;
    const std::string found = sizes.empty()
                                  ? "no clusters"
                                  : fmt::format("{} clusters of {} to {} nodes", sizes.size(),
                                                sizes.back(), sizes.front());
    if (all_nodes()) {
      const Node resumed = from_seeds_.resumed;
      const bool resumes = result_.status != Status::kDone && !seeded_.checkpoint.empty();
      return fmt::format(
          "{}, from {} seeds{}; modularity {:.3f}; cuts {}, balance {:.4g}; on {}, {:.2f} s{}",
          found, from_seeds_.seeds, resumed > 0 ? fmt::format(", {} of them resumed", resumed) : "",
          result_.criteria.modularity, options.find("cuts")->value().text(), from_seeds_.balance,
          from_seeds_.device.kind, call.elapsed(), resumes ? "; the same command resumes" : "");
    }
    const std::string bound =
        result_.lower_bound ? fmt::format(" (lower bound {:.4g})", *result_.lower_bound) : "";
    return fmt::format(
        "{}; cut {:.4g}, ratio cut {:.4g}{}, normalized cut {:.4g}{}; regularisation {:g}; on {}, "
        "{:.2f} s",
        found, result_.criteria.cut, result_.criteria.ratio_cut, by_ratio() ? bound : "",
        result_.criteria.normalized_cut, by_ratio() ? "" : bound, result_.regularisation,
        result_.device.kind, call.elapsed());
  }

  [[nodiscard]] bool all_nodes() const { return method_.empty() ? !parts_ : method_ == kAllNodes; }
  [[nodiscard]] bool by_ratio() const { return method_ == "ratio-cut"; }

  std::string method_;
  std::optional<std::int32_t> parts_;
  bool no_bound_ = false;
  ClusterSummary summary_;
  File sets_;
  File levels_;
  File checkpoint_;
  SpectralClusterOptions spectral_;
  AllNodesOptions seeded_;
  ClusterResult result_;       ///< Of either method.
  AllNodesResult from_seeds_;  ///< What all-nodes adds to that.
};

}  // namespace

std::unique_ptr<Definition> make_cluster_task() { return std::make_unique<ClusterTask>(); }

}  // namespace tgc::tasks
