// What a GPU block does with one task of a bucket scan: a tiled product in shared memory, whose
// distances never leave the block.
#pragma once

#include "kernels/body/buckets.hpp"

namespace tgc::grid {

inline constexpr int kScanThreads = 256;

/// The slots of a tile, and the coordinates that are in shared memory at a time.
inline constexpr int kScanColumns = 4 * kBucketGroup;
inline constexpr int kScanDepth = 16;

/// A thread's part of a tile: 4 visitors by two runs of 4 slots. Three wide loads from shared
/// memory then serve 32 multiplications.
struct ScanSums {
  std::int32_t of[4][8];
};

/// The padding spreads a warp's accesses over the banks.
struct alignas(16) ScanShared {
  std::int32_t down[kScanDepth][kTaskVisitors + 4];
  std::int32_t across[kScanDepth][kScanColumns];
  float distances[kTaskVisitors][kScanColumns + 1];
  float reaches[kScanThreads];
  std::int32_t squares[kScanThreads];
  CodeScale scales[kTaskVisitors];
  float norms[kTaskVisitors];
};

template <class Memory>
class ScanBlock {
 public:
  TGC_PORTABLE ScanBlock(const BucketScan& scan, Offset task, ScanShared& shared)
      : scan_(scan), task_(scan.task<Memory>(task)), shared_(shared) {}

  /// `phase(work)` calls `work(thread, its sums)` for every thread, and ends in a barrier.
  template <class Phase>
  TGC_PORTABLE void run(Phase phase) const {
    phase([&](int thread, ScanSums& /*sums*/) { find_reach(thread); });
    phase([&](int thread, ScanSums& /*sums*/) { add_squares(thread); });
    phase([&](int thread, ScanSums& /*sums*/) { find_norm(thread); });
    for (Offset slot = task_.first_slot; slot < task_.last_slot; slot += kScanColumns) {
      for (Offset first = 0; first < scan_.queries.dimensions; first += kScanDepth) {
        phase([&](int thread, ScanSums& sums) {
          if (first == 0) sums = {};
          load_visitors(thread, first);
          load_slots(thread, slot, first);
        });
        phase([&](int thread, ScanSums& sums) { multiply(thread, sums); });
      }
      phase([&](int thread, ScanSums& sums) { find_distances(thread, slot, sums); });
      phase([&](int thread, ScanSums& /*sums*/) { select(thread, slot); });
    }
  }

 private:
  /// The threads that share a visitor, each of which takes that many coordinates in a row.
  static constexpr int kTeam = kScanThreads / kTaskVisitors;
  static_assert(kTeam * kTeam == kScanDepth && sizeof(ScanShared) <= std::size_t{48} << 10U);

  TGC_PORTABLE static int row_of(int thread, int i) { return thread / 16 * 4 + i; }
  TGC_PORTABLE static int column_of(int thread, int j) {
    return j / 4 * (kScanColumns / 2) + thread % 16 * 4 + j % 4;
  }

  /// Calls `use(place among the kScanDepth, offset)` for this thread's coordinates from `first` on.
  /// Beyond the last visitor the first one stands in.
  template <class Use>
  TGC_PORTABLE void for_offsets(int thread, Offset first, Use use) const {
    const Offset width = scan_.queries.width;
    const int row = thread / kTeam < task_.visitors.size ? thread / kTeam : 0;
    const Offset query = Memory::load(task_.visitors, row);
    TGC_UNROLL(4)
    for (int i = 0; i < kTeam; ++i) {
      const int at = thread % kTeam * kTeam + i;
      use(at, Memory::load(scan_.queries.values, query * width + first + at) -
                  Memory::load(scan_.buckets.centres.values, task_.bucket * width + first + at));
    }
  }

  TGC_PORTABLE void find_reach(int thread) const {
    float reach = 0;
    for (Offset first = 0; first < scan_.queries.dimensions; first += kScanDepth) {
      for_offsets(thread, first, [&](int /*at*/, float offset) {
        reach = std::fabs(offset) > reach ? std::fabs(offset) : reach;
      });
    }
    shared_.reaches[thread] = reach;
  }

  TGC_PORTABLE void add_squares(int thread) const {
    float reach = 0;
    for (int i = 0; i < kTeam; ++i) {
      const float part = shared_.reaches[thread / kTeam * kTeam + i];
      reach = part > reach ? part : reach;
    }
    const CodeScale scale = CodeScale::of(reach, scan_.buckets.top_code);
    std::int32_t squares = 0;
    for (Offset first = 0; first < scan_.queries.dimensions; first += kScanDepth) {
      for_offsets(thread, first, [&](int /*at*/, float offset) {
        squares += scale.code(offset) * scale.code(offset);
      });
    }
    shared_.squares[thread] = squares;
    if (thread % kTeam == 0) shared_.scales[thread / kTeam] = scale;
  }

  TGC_PORTABLE void find_norm(int thread) const {
    if (thread >= kTaskVisitors) return;
    std::int32_t squares = 0;
    for (int i = 0; i < kTeam; ++i) squares += shared_.squares[thread * kTeam + i];
    shared_.norms[thread] = shared_.scales[thread].norm(squares);
  }

  TGC_PORTABLE void load_visitors(int thread, Offset first) const {
    const CodeScale scale = shared_.scales[thread / kTeam];
    for_offsets(thread, first, [&](int at, float offset) {
      shared_.down[at][thread / kTeam] = scale.code(offset);
    });
  }

  /// A warp reads one pair of a whole group.
  TGC_PORTABLE void load_slots(int thread, Offset first_slot, Offset first) const {
    constexpr int kStep = 2 * kScanThreads / kScanColumns;
    const int column = thread % kScanColumns;
    const Offset slot = first_slot + column;
    const Offset pairs = scan_.queries.pairs();
    const Offset start = (slot - column % kBucketGroup) * pairs + column % kBucketGroup;
    TGC_UNROLL(4)
    for (int i = 0; i < kScanDepth / kStep; ++i) {
      const int at = i * kStep + thread / kScanColumns * 2;
      const Offset pair = (first + at) / 2;
      const CodePair codes = slot < task_.last_slot && pair < pairs
                                 ? Memory::load(scan_.buckets.codes, start + pair * kBucketGroup)
                                 : 0;
      shared_.across[at][column] = low_code(codes);
      shared_.across[at + 1][column] = high_code(codes);
    }
  }

  TGC_PORTABLE void multiply(int thread, ScanSums& sums) const {
    if (row_of(thread, 0) >= task_.visitors.size) return;
    TGC_GPU_UNROLL(16)
    for (int at = 0; at < kScanDepth; ++at) {
      TGC_GPU_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        TGC_GPU_UNROLL(8)
        for (int j = 0; j < 8; ++j) {
          sums.of[i][j] +=
              shared_.down[at][row_of(thread, i)] * shared_.across[at][column_of(thread, j)];
        }
      }
    }
  }

  TGC_PORTABLE void find_distances(int thread, Offset first_slot, const ScanSums& sums) const {
    TGC_GPU_UNROLL(8)
    for (int j = 0; j < 8; ++j) {
      const int column = column_of(thread, j);
      if (first_slot + column >= task_.last_slot) continue;
      const float norm = Memory::load(scan_.buckets.norms, first_slot + column);
      const float step = Memory::load(scan_.buckets.steps, first_slot + column);
      TGC_GPU_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        const int row = row_of(thread, i);
        shared_.distances[row][column] =
            coded_distance(shared_.norms[row], shared_.scales[row].step, norm, step,
                           static_cast<float>(sums.of[i][j]));
      }
    }
  }

  /// Every warp takes a few visitors, so that their waits for the lists overlap.
  TGC_PORTABLE void select(int thread, Offset first_slot) const {
    const int row = thread / kTeam;
    if (thread % kTeam != 0 || row >= task_.visitors.size) return;
    const Offset query = Memory::load(task_.visitors, row);
    float limit = scan_.lists.template limit<Memory>(query);
    for (int first = 0; first < kScanColumns && first_slot + first < task_.last_slot;
         first += kBucketGroup) {
      const float* distances = &shared_.distances[row][first];
      std::uint32_t wanted = 0;
      TGC_GPU_UNROLL(32)
      for (int at = 0; at < kBucketGroup; ++at) wanted |= distances[at] <= limit ? 1U << at : 0U;
      if (wanted == 0) continue;
      limit = scan_.lists.template offer<Memory>(
          query, wanted, distances, scan_.buckets.points.part(first_slot + first, kBucketGroup));
    }
  }

  const BucketScan& scan_;
  BucketScan::Task task_;
  ScanShared& shared_;
};

}  // namespace tgc::grid
