// The list of kernels, and the passes that a launch of one consists of.
#pragma once

#include <utility>
#include <vector>

#include "kernels/device/kernel_list.hpp"
#include "kernels/ops/arithmetic.hpp"
#include "kernels/ops/certificate.hpp"
#include "kernels/ops/conjugate.hpp"
#include "kernels/ops/degrees.hpp"
#include "kernels/ops/lanes.hpp"
#include "kernels/ops/multigrid.hpp"
#include "kernels/ops/multipliers.hpp"
#include "kernels/ops/pdhg.hpp"
#include "kernels/ops/simplex.hpp"
#include "kernels/ops/spectral.hpp"
#include "kernels/ops/tall.hpp"
#include "kernels/ops/walk.hpp"

namespace tgc {

/// To add a kernel on cells, write its struct under kernels/ops and name it here.
using CellKernels = KernelList<
    // The multi-class cut
    SimplexStep, FindSimplexLevel, ProjectOnSimplex, StepShifts, MeasureSimplex,
    // The cut with constraints
    StepValues, StepEdges<false>, StepEdges<true>, StepMultipliers, SumDoubles, CertifyEdges,
    // The cut
    PdhgStep, PdhgRestartFills, PdhgRestartValues, PdhgLoad, MeasureEdges, MeasureNodes,
    // Linear systems
    CgProduct, CgInner, CgResidual, CgDirection, FirstJacobiStep, JacobiStep, Restrict, Prolong,
    // Eigenpairs
    ExactProduct, ChebyshevStep<float>, ChebyshevStep<double>, SumMoments, SumSquares,
    Narrow<float>, Narrow<double>, Widen, ScaleRows<float>, ScaleRows<double>, Relax<float>,
    Relax<double>, Transfer<float>, Transfer<double>,
    // Features
    SumRows<DenseTerms>, SumRows<TransposedTerms>, SumRows<SparseTerms>, SumRows<NeighbourTerms>,
    // Any algorithm
    CopyLanes, ExtractLane, SumWeights, Invert, WalkStep>;

// A kernel is compiled for any number of lanes, at each SIMD level and for a GPU. One that always
// has the same number may be named below as well, which spares most of those copies.

template <class K>
concept OneLaneKernel =
    KernelList<FindSimplexLevel, StepValues, StepEdges<false>, StepEdges<true>, StepMultipliers,
               SumDoubles, CertifyEdges, ExtractLane, SumWeights, Invert, WalkStep>::kHas<K>;

/// These have the lanes of a panel, and keep nothing for each entry.
template <class K>
concept PanelKernel =
    KernelList<ExactProduct, ChebyshevStep<float>, ChebyshevStep<double>, SumMoments, SumSquares,
               Narrow<float>, Narrow<double>, Widen, ScaleRows<float>, ScaleRows<double>,
               Relax<float>, Relax<double>, Transfer<float>, Transfer<double>>::kHas<K>;

/// Any kernel, with what a schedule needs to know of it.
struct Kernel : PackedKernel {
  enum class Form { kMap, kRows, kItems };

  /// From a kernel on cells. It is implicit, since a plan is written as a list of kernels.
  template <class K>
  requires CellKernels::kHas<K> Kernel(const K& kernel)
      : PackedKernel(CellKernels::pack(kernel)),
        form(RowsKernel<K> ? Form::kRows : Form::kMap),
        sums(K::kSums) {}

  /// From an item kernel. Their list is in kernels/device/items.hpp, so that only those who use
  /// such kernels compile it.
  Kernel(PackedKernel packed, Offset count, Offset visits)
      : PackedKernel(std::move(packed)), form(Form::kItems), items(count), effort(visits) {}

  Form form;
  int sums = 0;
  Offset items = 0;
  Offset effort = 0;  ///< About how many array elements all items or cells visit. Only a hint.
};

struct Launch {
  Kernel kernel;
  Rows rows{};
  int lanes = 1;
  View<double> totals{};  ///< Where a map's sums go, at `sum * lanes + lane`.
};

/// Every device adds in one order, so all give the same bits: down each of a unit's 32 columns,
/// then across the columns.
enum class PassKind {
  kShortRows,  ///< A unit is a slice of 32 whole rows.
  kSegments,   ///< A unit is a segment of a long row. It leaves partial sums.
  kLongRows,   ///< A unit is 32 long rows, each finished from its segments' sums.
  kTiles,      ///< A unit is a tile of a map. It leaves partial sums.
  kTotals,     ///< A unit is one sum of a map, over all tiles.
  kItems,      ///< A unit is 32 items.
};

/// Work whose units are independent. Partial sums are at `(unit * sums + sum) * lanes + lane`.
struct Pass {
  PassKind kind;
  Offset units;
  Launch launch;
};

/// The passes of a list of launches, in order, and the doubles of scratch that their sums need.
struct Schedule {
  std::vector<Pass> passes;
  Offset scratch = 0;

  explicit Schedule(const std::vector<Launch>& launches) {
    passes.reserve(launches.size());
    for (const Launch& launch : launches) append(launch);
  }

 private:
  void append(const Launch& launch) {
    const Kernel& kernel = launch.kernel;
    const Rows& rows = launch.rows;
    const auto add = [&](PassKind kind, Offset units) {
      if (units > 0) passes.push_back({kind, units, launch});
    };
    const auto reserve = [&](Offset units) {
      scratch = greater(scratch, units * kernel.sums * launch.lanes);
    };
    if (kernel.form == Kernel::Form::kItems) {
      add(PassKind::kItems, whole_slices(kernel.items) / kSliceWidth);
    } else if (kernel.form == Kernel::Form::kRows) {
      add(PassKind::kShortRows, rows.short_slices());
      add(PassKind::kSegments, rows.segments());
      add(PassKind::kLongRows, rows.long_slices());
      reserve(rows.segments());
    } else {
      add(PassKind::kTiles, rows.tiles());
      add(PassKind::kTotals, kernel.sums);
      reserve(rows.tiles());
    }
  }
};

}  // namespace tgc
