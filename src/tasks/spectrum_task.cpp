// spectrum: the smallest eigenpairs of a Laplacian.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

class SpectrumTask final : public SolverTask {
  [[nodiscard]] About about() const override {
    return {"spectrum", "Find the smallest eigenvalues and eigenvectors of the Laplacian",
            "tgc spectrum edges.csv -k 16 --vectors vectors.npy"};
  }

  void declare_own() override {
    options.add("-k", &count_, "How many eigenpairs").require();
    options.choice("--laplacian", chosen_.laplacian, {"normalized", "combinatorial"},
                   "Which Laplacian");
    options
        .add("--tol", &chosen_.tol,
             "The largest residual, as a share of the largest eigenvalue found")
        .at_most(1);
    options.add("--regularisation", &chosen_.regularisation,
                "For normalized: add this many mean degrees to every degree");
    options.choice("--solver", chosen_.solver, {"auto", "lanczos", "lobpcg"},
                   "Which eigensolver; auto takes LOBPCG for a few pairs or tiny eigenvalues");
    options.add("--max-iterations", &chosen_.max_iterations, "Stop after this many steps");
    if (!options.with_files()) return;
    options.output("--vectors", vectors_,
                   "Write the eigenvectors as .npy, .npz or .parquet, with a row for each node");
    options.output("--vector-nodes", vector_nodes_, "Write the node of each of those rows");
  }

  void check_own() override {
    if (count_ == 0) throw UsageError(options["k"].name + " must be at least 1");
  }

  [[nodiscard]] Content content_of(std::string_view key) const override {
    return key == "vectors" ? Content::kMatrix : Content::kTable;
  }

  void columns(Entries& table) const override {
    std::vector<std::int32_t> index(result_.values.size());
    std::iota(index.begin(), index.end(), 0);
    table.add("index", std::move(index), "From 0, by ascending eigenvalue");
    table.add("eigenvalue", result_.values, "A repeated one has a row for each repeat");
    table.add("residual", result_.residuals, "The norm of L v minus the eigenvalue times v");
  }

  void figures(Entries& report) const override {
    report.add("solver", result_.solver,
               "What ran: lanczos, lobpcg, dense, or none if all are zero eigenvalues");
    report.add("iterations", result_.iterations, "The eigensolver's steps");
    report.add("nullity", result_.nullity, "The number of exact zero eigenvalues, even beyond k");
    report.add("largest_residual", largest_residual(), "The largest of the residuals");
    report.add("workspace_bytes", result_.workspace_bytes, "The most that the solver held");
    report.add("eigenvalues", result_.values, "The eigenvalues");
  }

  [[nodiscard]] JobShape shape(const Graph& graph) const override {
    // The solver refuses too large a count for that reason, and not for its memory.
    if (count_ > graph.nodes()) return SpectrumShape();
    if (chosen_.regularisation > 0) return SpectrumShape{count_, 0};
    return SpectrumShape{count_, static_cast<Node>(connected_components(graph).sizes.size())};
  }

  Solved solve(Call& call, const PreparedGraph& graph) override {
    chosen_.seed = seed_;
    chosen_.control = call.control();
    result_ = spectrum(graph, count_, chosen_);
    return Solved::of(result_);
  }

  void write_more(Call& call) override {
    if (vectors_.given()) {
      std::vector<std::string> titles(count_);
      for (std::int32_t at = 0; at < count_; ++at) titles[at] = fmt::format("vector_{}", at);
      call.write_matrix(vectors_, result_.vectors, call.names(), titles, "npy");
    }
    call.write_rows(vector_nodes_, [&](io::TableWriter& out) {
      const NodeNames names = call.names();
      io::NodeRows rows(out, names, {});
      for (Node node = 0; node < names.size(); ++node) rows.add(node);
    });
    call.keep("vectors", std::move(result_.vectors));
  }

  [[nodiscard]] std::string summary(const Call& call) const override {
    return fmt::format(
        "{} eigenvalues up to {:.6g}, residuals up to {:.1e}; {} iterations on {} (solver {}), "
        "{:.2f} s",
        count_, result_.values.back(), largest_residual(), result_.iterations, result_.device.kind,
        result_.solver, call.elapsed());
  }

  [[nodiscard]] double largest_residual() const {
    return result_.residuals.empty() ? 0 : std::ranges::max(result_.residuals);
  }

  std::int32_t count_ = 0;
  File vectors_;
  File vector_nodes_;
  SpectrumOptions chosen_;
  SpectrumResult result_;
};

}  // namespace

std::unique_ptr<Definition> make_spectrum_task() { return std::make_unique<SpectrumTask>(); }

}  // namespace tgc::tasks
