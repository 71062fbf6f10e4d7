// The public eigensolver: checks the request, writes down the null space, and picks a solver.
#include "tgc/spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/base/run/fallback.hpp"
#include "src/solvers/spectral/memory.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

void check_spectrum_request(const Graph& graph, int count, const SpectrumOptions& options) {
  if (count < 1) {
    throw UsageError(fmt::format("the number of eigenpairs must be at least 1, not {}", count));
  }
  if (!(options.tol >= 0 && options.tol < 1)) {
    throw UsageError(fmt::format("tol must be at least 0 and under 1, not {}", options.tol));
  }
  if (!std::isfinite(options.regularisation) || options.regularisation < 0) {
    throw UsageError(fmt::format("the regularisation must be finite and at least 0, not {}",
                                 options.regularisation));
  }
  if (options.regularisation > 0 && options.laplacian != Laplacian::kNormalized) {
    throw UsageError("regularisation applies only to the normalized Laplacian");
  }
  if (options.max_iterations < 0) throw UsageError("the iteration limit must be at least 0");
  if (count > graph.nodes()) {
    throw InputError(fmt::format("{} eigenpairs were asked for, but the graph has only {} nodes",
                                 count, graph.nodes()));
  }
}

EigenMethod method_of(Eigensolver solver) {
  if (solver == Eigensolver::kAuto) return EigenMethod::kAuto;
  return solver == Eigensolver::kLanczos ? EigenMethod::kLanczos : EigenMethod::kLobpcg;
}

void require_room(const EigenTask& task, int count, EigenMethod method) {
  const Graph& graph = task.state.graph();
  const bool gpu = task.state.info().kind == "cuda";
  const MemoryEstimate need =
      place(spectrum_footprints({graph.nodes(), graph.edges()}, count, task.wanted,
                                method == EigenMethod::kDense, gpu),
            gpu);
  // Asking the system would take longer than the solve of a small component.
  if (need.least.host + need.least.gpu < 1e7) return;
  const AvailableMemory available = available_memory(gpu ? DeviceKind::kCuda : DeviceKind::kCpu);
  if (available.holds(need.least)) return;
  throw ResourceError(fmt::format("{} eigenpairs do not fit: {}; ask for fewer", count,
                                  memory_shortage(need, available).value_or("")));
}

/// What to change, for a solve that has not converged. It is empty if only more time is known to
/// help.
std::string advice(const EigenTask& task, const SpectrumResult& result) {
  // With weights that span fewer orders of magnitude, neither solver has been seen to stall.
  constexpr double kWideOrders = 6;
  if (result.status != Status::kLimit) return {};
  const bool stalled = result.iterations < task.options.max_iterations && !task.watch.stopped();
  std::string text;
  if (stalled) text = "; the residuals have stopped falling, so raise tol";
  // Under this share of the norm, the highest wanted value needs thousands of Lanczos steps.
  constexpr double kTinyShare = 1e-6;
  const bool tiny =
      result.values.back() < kTinyShare * task.matrix.norm_bound() * task.matrix.unit();
  if (stalled && result.solver == "lanczos") {
    text += " or choose the solver lobpcg, which suits tiny eigenvalues";
  } else if (stalled && result.solver == "lobpcg" && !tiny) {
    text += " or choose the solver lanczos, which suits close eigenvalues";
  }
  const auto weights = task.matrix.graph().weights();
  if (weights.empty()) return text;
  const auto [lightest, heaviest] = std::ranges::minmax(weights);
  const double orders = std::log10(heaviest) - std::log10(lightest);
  if (orders < kWideOrders) return text;
  return text + fmt::format(
                    "; the weights span {:.0f} orders of magnitude, so it may help to raise or "
                    "drop those under {:.2g}{}",
                    orders, heaviest * std::pow(10, -kWideOrders),
                    task.matrix.normalized() ? ", or to add regularisation" : "");
}

void write_null_space(const LaplacianMatrix& matrix, SpectrumResult& result) {
  const Offset count = std::ssize(result.values);
  std::ranges::copy_n(matrix.null_residuals().data(), std::min<Offset>(count, matrix.nullity()),
                      result.residuals.begin());
  const std::vector<Node>& component = matrix.components().of_node;
  for (Node node = 0; node < std::ssize(component); ++node) {
    if (component[node] >= count) continue;
    result.vectors[node * count + component[node]] = matrix.null_entries()[node];
  }
}

/// Makes positive each vector's first entry of about the largest magnitude. Symmetry often ties the
/// largest entries, and rounding must not decide between them.
void fix_signs(std::vector<double>& vectors, std::size_t count) {
  std::vector<double> largest(count);
  std::vector<double> sign(count);
  for (std::size_t row = 0; row < vectors.size(); row += count) {
    for (std::size_t k = 0; k < count; ++k) {
      largest[k] = std::max(largest[k], std::abs(vectors[row + k]));
    }
  }
  for (std::size_t row = 0; row < vectors.size(); row += count) {
    for (std::size_t k = 0; k < count; ++k) {
      if (std::abs(vectors[row + k]) >= 0.99 * largest[k] && sign[k] == 0) {
        sign[k] = std::copysign(1.0, vectors[row + k]);
      }
    }
  }
  for (std::size_t row = 0; row < vectors.size(); row += count) {
    for (std::size_t k = 0; k < count; ++k) vectors[row + k] *= sign[k];
  }
}

}  // namespace

SpectrumResult spectrum_by(EigenMethod method, const PreparedGraph& graph, int count,
                           const SpectrumOptions& options) {
  PreparedGraph::State& state = graph.state();
  const Watch watch(options.control, state);
  check_spectrum_request(graph.graph(), count, options);
  const Node nodes = graph.graph().nodes();
  const LaplacianMatrix matrix(graph.graph(), options.laplacian, options.regularisation);
  Pacer pacer(watch);
  const EigenTask task{state, matrix, options, watch, pacer, std::max(count - matrix.nullity(), 0)};
  if (method == EigenMethod::kAuto && solves_densely(nodes, task.wanted)) {
    method = EigenMethod::kDense;
  }
  require_room(task, count, method);

  state.device().reset_peak();
  SpectrumResult result;
  result.values.resize(count);
  result.residuals.resize(count);
  result.vectors.resize(static_cast<std::size_t>(nodes) * count);
  write_null_space(matrix, result);
  try {
    if (task.wanted > 0 && method == EigenMethod::kDense) {
      result.solver = "dense";
      solve_densely(task, result);
    } else if (task.wanted > 0) {
      solve_iteratively(task, method, result);
    }
  } catch (const Stopped& stopped) {
    result.status = stopped.status;
    result.warnings.emplace_back(
        "the solve was stopped before it had any estimate: beyond the null space the vectors are "
        "stand-ins, whose values say nothing of the lowest eigenvalues");
    write_wavelets(task, result);
  }
  fix_signs(result.vectors, count);
  for (double& value : result.values) value = std::max(0.0, value) * matrix.unit();
  for (double& residual : result.residuals) residual *= matrix.unit();

  if (result.status != Status::kOptimal && result.warnings.empty()) {
    result.warnings.push_back(fmt::format(
        "the eigenpairs have not converged: after {} iterations a residual is {:.2g}, and the "
        "tolerance asks for {:.2g}{}",
        result.iterations, std::ranges::max(result.residuals),
        task.tolerance(result.values.back() / matrix.unit()) * matrix.unit(),
        advice(task, result)));
  }
  result.nullity = matrix.nullity();
  result.device = state.info();
  result.workspace_bytes = state.peak_bytes();
  result.seconds = watch.seconds();
  return result;
}

SpectrumResult spectrum(const PreparedGraph& graph, int count, const SpectrumOptions& options) {
  if (graph.state().may_fall_back()) {
    return with_fallback(graph, options, [&](const auto& on, const auto& rest) {
      return spectrum(on, count, rest);
    });
  }
  return spectrum_by(method_of(options.solver), graph, count, options);
}

SpectrumResult spectrum(const Graph& graph, int count, const SpectrumOptions& options) {
  check_spectrum_request(graph, count, options);
  return spectrum(PreparedGraph(graph), count, options);
}

}  // namespace tgc
