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

/// Whether Lanczos repays the nested order: its panels outgrow the caches, or it takes many steps.
bool repays_nesting(const EigenTask& task) {
  constexpr Node kCachedRows = 1 << 17;
  constexpr int kManyPairs = 64;
  return task.matrix.graph().nodes() > kCachedRows || task.wanted > kManyPairs;
}

}  // namespace

void solve_iteratively(const EigenTask& task, EigenMethod method, SpectrumResult& result) {
  Device& device = task.state.device();
  std::optional<LaidOutMatrix> laid_out;
  const bool gpu = task.state.info().kind == "cuda";
  // A step of LOBPCG on a single panel is so cheap that Lanczos at best draws level on a CPU.
  const bool few = !gpu && block_columns(task.wanted) == kPanelWidth;
  if (method == EigenMethod::kLanczos || (method == EigenMethod::kAuto && !few)) {
    const double share = gpu ? kLanczosReachOnGpu : kLanczosReach;
    const double least_reach = method == EigenMethod::kAuto ? share * task.matrix.norm_bound() : 0;
    const bool nested = !gpu && repays_nesting(task);
    result.solver = "lanczos";
    laid_out.emplace(device, task.matrix, nested, task.pacer);
    if (solve_by_lanczos(task, *laid_out, least_reach, result)) return;
    if (!nested) laid_out.reset();
  }
  result.solver = "lobpcg";
  if (!laid_out) laid_out.emplace(device, task.matrix, true, task.pacer);
  solve_by_lobpcg(task, *laid_out, method, result);
}

}  // namespace tgc
