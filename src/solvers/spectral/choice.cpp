// The choice between Lanczos and LOBPCG, and of the layout on which they work.
//
// The products that Lanczos needs grow with the square root of the norm over the wanted values,
// while the steps of LOBPCG with multigrid do not. So the choice rests on a count of the
// eigenvalues that are tiny.
#include <optional>

#include "src/solvers/spectral/solvers.hpp"

namespace tgc {
namespace {

/// Lanczos is the faster while the wanted values reach this share of the norm.
constexpr double kLanczosReach = 2.5e-3;
/// The host builds the multigrid hierarchy, in the time of thousands of a GPU's products.
constexpr double kLanczosReachOnGpu = 1e-5;
/// The aggregates of a graph with no locality keep most of its edges, so they cost hundreds of
/// products. From this reach on, that is more than a whole Lanczos solve takes.
constexpr double kReachWithoutAggregates = 0.02;

/// Whether Lanczos repays the nested order: its panels outgrow the caches, or it takes many steps.
bool repays_nesting(const EigenTask& task) {
  constexpr Node kCachedRows = 1 << 17;
  constexpr int kManyPairs = 64;
  return task.matrix.graph().nodes() > kCachedRows || task.wanted > kManyPairs;
}

}  // namespace

void solve_iteratively(const EigenTask& task, EigenMethod method, SpectrumResult& result) {
  std::optional<LaidOutMatrix> laid_out;
  const auto lay_out = [&](bool nested) -> LaidOutMatrix& {
    return laid_out.emplace(task.state.device(), task.matrix, task.state.order(), nested,
                            task.pacer);
  };
  // It declines if the wanted values end under that share of the norm.
  const auto lanczos = [&](bool nested, double reach) {
    result.solver = "lanczos";
    return solve_by_lanczos(task, lay_out(nested), reach * task.matrix.norm_bound(), result);
  };
  const bool gpu = task.state.info().kind == "cuda";
  // A step of LOBPCG on a single panel is so cheap that Lanczos at best draws level on a CPU.
  const bool few = !gpu && block_columns(task.wanted) == kPanelWidth;
  const bool automatic = method == EigenMethod::kAuto;
  if (automatic || method == EigenMethod::kLanczos) {
    const bool leave_to_lobpcg = automatic && few;
    const bool nested = !gpu && repays_nesting(task);
    const bool spares_aggregates = (nested || leave_to_lobpcg) && task.state.expands();
    if (spares_aggregates && lanczos(false, kReachWithoutAggregates)) return;
    const double least_reach = gpu ? kLanczosReachOnGpu : kLanczosReach;
    if (!leave_to_lobpcg && lanczos(nested, automatic ? least_reach : 0)) return;
    if (leave_to_lobpcg || !nested) laid_out.reset();
  }
  result.solver = "lobpcg";
  solve_by_lobpcg(task, laid_out ? *laid_out : lay_out(true), method, result);
}

}  // namespace tgc
