#include "src/solvers/spectral/lanczos_rules.hpp"

#include <algorithm>
#include <cmath>

#include "src/solvers/spectral/panel_products.hpp"

namespace tgc {
namespace {

/// A residual of the filter lies mostly where the filter damps, and there the Laplacian's is
/// about half the norm over the gap in gain times as long.
double estimated_residual(const ChebyshevFilter& filter, double gain, double leak) {
  return leak * filter.radius * (filter.degree == 1 ? 1 : 1.2 / (gain - 1));
}

/// The values of the leading Ritz pairs that stand clear of what the filter damps.
std::vector<double> visible_values(const ChebyshevFilter& filter, const RitzPairs& pairs) {
  // Nearer to 1, a gain may be no more than the error of floats, and would converge slowly.
  constexpr double kLeastGain = 1.2;
  std::vector<double> values;
  for (const double gain : pairs.gains) {
    if (filter.degree == 1 || gain > kLeastGain) values.push_back(filter.value_at(gain));
  }
  return values;
}

}  // namespace

int basis_panels(int wanted) {
  // Fewer would leave so few steps between two restarts that those would slow the solve.
  constexpr int kSparePanels = 8;
  return 2 * panels_for(wanted) + kSparePanels;
}

double undamped_count(int wanted) { return 1.25 * wanted + 2.5 * kPanelWidth; }

ChebyshevFilter filter_for(const EigenTask& task, double reach, double tolerance) {
  // The logarithm of the gain at 0. Up to here a filter needs hardly more products than Lanczos on
  // the Laplacian itself.
  constexpr double kFreeGrowth = 3.5;
  // More would drown the wanted values in the rounding of floats.
  constexpr double kMostGrowth = 11;
  constexpr double kHighestDegree = 200;
  const double norm = task.matrix.top();
  const Graph& graph = task.matrix.graph();
  const int panels = basis_panels(task.wanted);
  const ChebyshevFilter plain = ChebyshevFilter::between(0, norm, 1);
  if (reach > 0.7 * norm || graph.nodes() - task.matrix.nullity() <= panels * kPanelWidth) {
    return plain;
  }
  // A step should spend as long on the matrix as on the basis. Both are counted in bytes a row.
  constexpr double kRowBytes = sizeof(double) * kPanelWidth;
  constexpr double kEdgeBytes = 2 * (sizeof(double) + sizeof(Node));
  const double product =
      kEdgeBytes * static_cast<double>(graph.edges()) / graph.nodes() + 3 * kRowBytes;
  const double balanced = 2 * kRowBytes * (panels + 4) / product;
  // The rounding of the largest gain must stay under the tolerance.
  const double most = std::clamp(std::log(tolerance / (0x1p-50 * norm)), 3.0, kMostGrowth);
  const double growth = growth_per_degree(reach, norm);
  const double degree = std::floor(
      std::min({std::max(kFreeGrowth / growth, balanced), most / growth, kHighestDegree}));
  if (degree < 2) return plain;
  return ChebyshevFilter::between(reach + (norm - reach) / (degree * degree), norm,
                                  static_cast<int>(degree));
}

ChebyshevFilter opening_filter(const EigenTask& task, const ChebyshevFilter& filter) {
  // The logarithm of the most by which the lowest vector may outgrow the damped part. That part
  // stays well above the rounding of floats, so no eigenvector vanishes from the block.
  constexpr double kMostLead = 11;
  // A random vector has the same part in each eigenvector: its length over the root of their
  // number.
  const double growth = kMostLead + std::log(task.matrix.graph().nodes()) / 2;
  const double degree = growth / growth_per_degree(filter.cut(), task.matrix.top());
  return {std::max(filter.degree, static_cast<int>(degree)), filter.centre, filter.radius};
}

RitzPairs untangled(const EigenTask& task, const ChebyshevFilter& filter, RitzPairs pairs) {
  // A group's width adds to the residuals of its mixtures, so it is this share of the tolerance.
  constexpr double kGroupWidth = 0.25;
  const std::vector<double> values = visible_values(filter, pairs);
  const Offset wanted = std::min<Offset>(task.wanted, std::ssize(values));
  for (Offset first = 0, last = 0; first < wanted; first = last) {
    const double end = values[first] + kGroupWidth * task.tolerance(values[first]);
    last = std::upper_bound(values.begin() + first, values.end(), end) - values.begin();
    if (last - first == 1) continue;
    auto leaks = pairs.leaks.middleCols(first, last - first);
    auto vectors = pairs.vectors.middleCols(first, last - first);
    const SmallMatrix turn =
        diagonalise(times(leaks.transpose(), leaks, task.pacer), nullptr, task.pacer).vectors;
    leaks = times(leaks, turn, task.pacer);
    vectors = times(vectors, turn, task.pacer);
  }
  return pairs;
}

LanczosOutlook assess(const EigenTask& task, const LanczosRound& round, const RitzPairs& pairs) {
  // Values within this many tolerances of each other may be repeats, for all that a block knows.
  constexpr double kRepeatWidth = 10;
  LanczosOutlook outlook;
  const std::vector<double> values = visible_values(round.filter, pairs);
  outlook.visible = static_cast<int>(values.size());
  while (outlook.goal < outlook.visible && !outlook.enough) {
    const double value = values[outlook.goal++];
    const double covered = std::max(value, round.complete_to);
    const auto locked = std::ranges::upper_bound(round.locked, covered + task.tolerance(covered)) -
                        round.locked.begin();
    outlook.enough = outlook.goal + locked >= task.wanted;
    outlook.highest = std::max(value, round.locked.empty() ? 0 : round.locked.back());
  }
  if (outlook.goal == 0) return outlook;

  const double tolerance = task.tolerance(outlook.highest);
  outlook.worst = outlook.leak = 0;
  for (int index = 0; index < outlook.goal; ++index) {
    const double leak = pairs.leaks.col(index).norm();
    outlook.worst =
        std::max(outlook.worst, estimated_residual(round.filter, pairs.gains[index], leak));
    outlook.leak = std::max(outlook.leak, leak / std::abs(pairs.gains[index]));
    if (round.caution * outlook.worst <= tolerance) ++outlook.converged;
  }
  for (int index = 0; index < outlook.converged && !outlook.crowded; ++index) {
    const int last = index + kPanelWidth - 1;
    outlook.complete_to = values[index];
    outlook.crowded =
        last < outlook.converged && values[last] - values[index] <= kRepeatWidth * tolerance;
  }
  return outlook;
}

/// A Ritz vector leans on the next block by about its present residual, so the products may get
/// rougher as it converges (Simoncini, 2005, "Variable accuracy of matrix-vector products in
/// projection methods for eigencomputation").
bool floats_suffice(const EigenTask& task, const LanczosRound& round,
                    const LanczosOutlook& outlook) {
  // What floats add to a residual. The roundings of the degrees add up like a random walk.
  const double error = 0x1p-23 * std::sqrt(round.filter.degree) * task.matrix.top();
  const double leak = outlook.enough ? std::min(outlook.leak, 1.0) : 1;
  return round.uses_floats && round.filter.degree > 1 &&
         error * leak <= task.tolerance(outlook.highest);
}

}  // namespace tgc
