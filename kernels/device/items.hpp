// The list of item kernels, and how to launch one.
//
// An item kernel is a trivially copyable struct with `run(memory, item)`, which a GPU calls in one
// thread for each item. Unlike a kernel on cells it is scalar, and may branch and scatter. Items
// run in any order, so they share a place only through the atomic methods of `memory`, and in a way
// that leaves the same result.
#pragma once

#include "kernels/device/device.hpp"
#include "kernels/device/launch.hpp"
#include "kernels/items/aggregation.hpp"
#include "kernels/items/arrays.hpp"
#include "kernels/items/banded_cut.hpp"
#include "kernels/items/breadth_first.hpp"
#include "kernels/items/buckets.hpp"
#include "kernels/items/calibration.hpp"
#include "kernels/items/coarse_cut.hpp"
#include "kernels/items/confidence.hpp"
#include "kernels/items/conjugate_gradients.hpp"
#include "kernels/items/diffusion.hpp"
#include "kernels/items/embedding.hpp"
#include "kernels/items/firmness.hpp"
#include "kernels/items/local_moves.hpp"
#include "kernels/items/mbo.hpp"
#include "kernels/items/one_class.hpp"
#include "kernels/items/parts.hpp"
#include "kernels/items/probabilities.hpp"
#include "kernels/items/push_relabel.hpp"
#include "kernels/items/random_columns.hpp"
#include "kernels/items/rare_classes.hpp"
#include "kernels/items/refinement.hpp"
#include "kernels/items/rerun.hpp"
#include "kernels/items/scores.hpp"
#include "kernels/items/seed_sets.hpp"
#include "kernels/items/shared_lanes.hpp"
#include "kernels/items/sizes.hpp"
#include "kernels/items/slices.hpp"
#include "kernels/items/suggest.hpp"
#include "kernels/items/union_find.hpp"
#include "kernels/items/witnesses.hpp"

namespace tgc {

/// To add an item kernel, write its struct under kernels/items and name it here.
using ItemKernels = KernelList<
    // Arrays and layouts
    Progression, Renumber, Overwrite, SumChunks, ScanChunks, CountGroups, SumGroups<float>,
    SumGroups<double>, PeakGroups<float>, PeakGroups<double>, ReadSums, CountRowKinds, PlaceRows,
    KeyShortRows, NoteRows, MeasureShortSlices, MeasureSegments,
    // Breadth-first search and aggregation
    SeedSearch, SearchRound, RestrictSearch, ProlongSearch, ChooseRoots, JoinRoots, JoinLoneRoots,
    NumberAggregates, FindAggregateStarts, SizeTables, GatherNeighbours, WriteCoarseRows,
    SumMembers,
    // Exact cuts
    LoadIterate, TurnOpenNodes, CountOpenArcs, WriteRemainder, LiftRemainder, MeasureArcRows,
    WriteArcRows, ListOutlets, SpreadLevel, ListStrays, PushStrays, EndPushes,
    // Linear systems
    CgSetGoal, CgSetLength, CgSetKeep, AddLeaks, StartRefinement, SubtractSums, SumSegmentInflows,
    MeasureResidual, JudgeSubsystems, SelectResidual, ScaleSubsystems, NarrowResidual,
    AddCorrection, RelaxFaintRows,
    // Eigenpairs
    DrawColumns,
    // The default labelling
    JoinUnlabelled, FindRoots, JoinBorders, FindEnclosed, SpanComponents, MarkContested,
    NumberContested, KeySlots, RankGiven, SetUnits, WeighRows, FollowNearest, InvertSpread,
    ChooseLabels, CentreScores, SetRates, SetShifts, LoadSinks, LoadSources, PoolFolds, ListSamples,
    MeasureSamples, StepRegression, ApplyRegression, PointUphill, FollowUphill, VoteOnLaneClass,
    BlendPrior, SharpenBeliefs, LoadBeliefs, StoreBeliefs, CountChoices, StepClassShifts,
    AddClassShifts, TraceMoves, ProposeMoves, KeyMoves, RationMoves, SumForeignSegments,
    MeasureBoundary, MoveLightRows, SeedBand, RankBand, MeasureBandRows, WriteBand, ReadBand,
    SumCosts, RestrictLabels, JudgeLooseCut, ProlongLabels, SupportLabels,
    // Probabilities, rare classes and reruns
    CountMargins, CountLeads, CountGiven, FindBacking, JudgeLabels, PickLikeliest, PoolOwnFolds,
    MeasureLead, CountSigns, ReadSigns, RateRareClass, DropSlots, KeepEarlier, ResumeLabels,
    FollowNeighbours, CloseOpenRows, LoadSurprises, HeedSurprises,
    // Choosing nodes to label
    WeighDraws, KeyDraw, GatherValues, MarkListedRoots, SeedRoots, ScaleDegrees, StartProbes,
    CentreProbes, GatherProbes,
    // Neighbours
    CodeMembers, ClearShortlists, CountVisits, ListVisits, FindKeyStarts, MoveCentres,
    // Labelling with features
    WeighFeatures, KeyEntries, WriteTranspose, AddChunks<float>, AddChunks<double>, CentreEmbedding,
    GatherEmbedding, AverageNeighbours, LoadSmoothing, StoreSmoothed, NormaliseEmbedding,
    MarkClasses, PickBest, LevelGraphScores, BlendWitnesses, CoverMarked, FillFromNearest,
    MergeComponents,
    // All-nodes clustering
    MarkAggregates, MeasureMembers, PeakEntries, SplitAggregates, MeasureVolumes, SumByPart,
    StartAlone, CountLinked, RestrictParts, MaskEntries, SumPartCuts, SumPartTotals,
    JoinWithinParts, NameComponents, OfferMoves, ChooseLongMoves, MakeMoves, WakeNeighbours,
    WakeRows, StartMixing, WeighMixing, JudgeMixing, BreakUpParts, FindOpenTies, GrowSeedSets,
    PriceMembers, MarkShed, MarkPoorParts>;

/// An item that walks a row or a row's lanes visits about this many elements.
inline constexpr Offset kUsualEffort = 16;
inline constexpr Offset kUsualSegmentEffort = 256;

/// `effort` is about how many array elements one item visits.
template <class K>
Launch each(Offset count, const K& kernel, Offset effort = kUsualEffort) {
  return {Kernel(ItemKernels::pack(kernel), count, count * effort)};
}

/// For launches that are not repeated.
inline void run_all(Device& device, const std::vector<Launch>& launches) {
  device.plan(launches)->run();
}

/// The same for a single item kernel.
template <class K>
void run_each(Device& device, Offset count, const K& kernel, Offset effort = kUsualEffort) {
  run_all(device, {each(count, kernel, effort)});
}

}  // namespace tgc
