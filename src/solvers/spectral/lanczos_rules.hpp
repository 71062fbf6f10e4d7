// The decisions of Lanczos, as pure functions of counts and Ritz pairs.
#pragma once

#include <limits>
#include <vector>

#include "src/solvers/spectral/chebyshev_filter.hpp"
#include "src/solvers/spectral/krylov_basis.hpp"
#include "src/solvers/spectral/solvers.hpp"

namespace tgc {

/// Room for the wanted vectors twice, since a later round may have to replace all that are found.
int basis_panels(int wanted);

/// How many eigenvalues the filter should leave undamped. Those beyond the wanted ones widen the
/// gap that sets the pace.
double undamped_count(int wanted);

/// A filter whose gain is about 4 at `reach`, or of degree 1 where a filter would not pay.
ChebyshevFilter filter_for(const EigenTask& task, double reach, double tolerance);

/// What a random block is filtered with first. While it is nearly all noise, Lanczos steps could do
/// little better than a higher degree does, which needs neither doubles nor a place in the basis.
ChebyshevFilter opening_filter(const EigenTask& task, const ChebyshevFilter& filter);

/// What a round starts from.
struct LanczosRound {
  ChebyshevFilter filter{};
  std::vector<double> locked;  ///< The values of the pairs that have converged, ascending.
  /// No eigenvalue under this has been missed.
  double complete_to = -std::numeric_limits<double>::infinity();
  // Both change once a true residual has belied its estimate, and the first also for repeats.
  bool uses_floats = true;
  double caution = 1;  ///< How far under the tolerance the estimates must be.
};

/// What the Ritz pairs of a round say so far.
struct LanczosOutlook {
  int visible = 0;       ///< Those that stand clear of what the filter damps.
  int goal = 0;          ///< The leading ones that must converge, if so many are visible.
  int converged = 0;     ///< The leading ones that have.
  bool enough = false;   ///< Whether those of the goal and those found include all that are wanted.
  bool crowded = false;  ///< Whether the block may have missed repeats of a converged one.
  /// Like the round's, by these pairs alone.
  double complete_to = -std::numeric_limits<double>::infinity();
  double highest = 0;  ///< Of the wanted values in sight.
  /// The largest estimated residual of the goal.
  double worst = std::numeric_limits<double>::infinity();
  double leak = 1;  ///< The largest residual over its gain, among them.
};

/// Rounding keeps bringing new repeats of an eigenvalue into the basis, and Ritz vectors of nearly
/// one value mix the converged ones with those. This rotates each such group so that its residuals
/// ascend.
RitzPairs untangled(const EigenTask& task, const ChebyshevFilter& filter, RitzPairs pairs);

LanczosOutlook assess(const EigenTask& task, const LanczosRound& round, const RitzPairs& pairs);

/// Whether the next step may filter in floats.
bool floats_suffice(const EigenTask& task, const LanczosRound& round,
                    const LanczosOutlook& outlook);

}  // namespace tgc
