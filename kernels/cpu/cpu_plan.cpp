// A plan on the CPU: its passes, shared among the threads that are there to take them.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "kernels/cpu/parts.hpp"
#include "kernels/device/buffer.hpp"
#include "kernels/device/items.hpp"
#include "kernels/grid/passes.hpp"

namespace tgc::cpu {
namespace {

/// Values that a thread takes at a time: enough to hide the cost of handing them out.
constexpr Offset kChunkValues = 32'768;

/// About how many array elements a pass visits.
Offset values_of(const Pass& pass) {
  const Rows& rows = pass.launch.rows;
  const auto entries = [&](Offset first) {
    return rows.slice_start.data[first + pass.units] - rows.slice_start.data[first];
  };
  switch (pass.kind) {
    case PassKind::kShortRows:
      return (entries(0) + rows.short_count) * pass.launch.lanes;
    case PassKind::kSegments:
      return entries(rows.short_slices()) * pass.launch.lanes;
    case PassKind::kTotals:
      return pass.units * rows.tiles() * pass.launch.lanes;
    case PassKind::kItems:
      return pass.launch.kernel.effort;
    default:
      return std::max(pass.units * kTileRows * pass.launch.lanes, pass.launch.kernel.effort);
  }
}

/// The kernel is a copy, so that the compiler knows that no store changes it.
template <class K>
[[gnu::noinline]] void walk_items(K kernel, Offset first, Offset last) {
  for (Offset item = first; item < last; ++item) kernel.run(PlainMemory(), item);
}

void run_totals(const Pass& pass, View<double> partials, Offset first, Offset last) {
  const auto body = grid::totals_body<PlainMemory>(pass, partials);
  for (Offset sum = first; sum < last; ++sum) {
    for (int lane = 0; lane < pass.launch.lanes; ++lane) {
      double total = 0;
      for (int column = 0; column < kSliceWidth; ++column) {
        total += body.work({sum, column, lane})[0];
      }
      body.store({sum, 0, lane}, 0, total);
    }
  }
}

/// Hands out numbered chunks in order, a stage at a time. Unlike a barrier it waits for work and
/// not for threads, so one that has lost its core between two chunks holds up no other.
class ChunkCounter {
 public:
  static constexpr int kNone = -1;

  ChunkCounter(int open, int all) : open_(open), all_(all) {}

  /// The next chunk, once its stage is open; or kNone when all have been taken.
  int take() {
    for (int next = next_; next < all_;) {
      const int open = open_;
      if (next >= open) {
        wait_for_more_than(open);
        next = next_;
      } else if (next_.compare_exchange_weak(next, next + 1)) {
        return next;
      }
    }
    return kNone;
  }

  /// Returns how many chunks have now ended.
  int end_one() { return ++ended_; }

  void open_up_to(int end) {
    open_ = end;
    open_.notify_all();
  }

 private:
  /// About the time of a chunk, and of waking a thread. A longer wait is better slept through.
  static constexpr std::chrono::microseconds kSpin{50};

  void wait_for_more_than(int open) {
    const auto until = std::chrono::steady_clock::now() + kSpin;
    while (open_ == open && std::chrono::steady_clock::now() < until) {
    }
    open_.wait(open);
  }

  std::atomic<int> next_ = 0;
  std::atomic<int> ended_ = 0;
  std::atomic<int> open_;
  int all_;
};

/// Chooses which chunk of a stage a thread runs. Each thread has a home range, and takes from the
/// others' only when that is used up. So it meets the same data in pass after pass, and finds them
/// in its own cache.
class ChunkHomes {
 public:
  explicit ChunkHomes(int threads) : homes_(threads) {}

  /// One of the chunks [`first`, `first + count`), of which the caller knows that one is left.
  int claim(int thread, int first, int count) {
    const Offset threads = std::ssize(homes_);
    for (Offset home = thread;; home = (home + 1) % threads) {
      const auto begin = static_cast<int>(first + count * home / threads);
      const auto end = static_cast<int>(first + count * (home + 1) / threads);
      std::atomic<int>& next = homes_[home].next;
      for (int seen = next; std::max(seen, begin) < end;) {
        const int chunk = std::max(seen, begin);
        if (next.compare_exchange_weak(seen, chunk + 1)) return chunk;
      }
    }
  }

 private:
  struct alignas(64) Home {
    std::atomic<int> next = 0;
  };

  std::vector<Home> homes_;
};

/// One OpenMP region. No sum crosses a unit except in fixed order, so any split gives the same
/// bits.
class CpuPlan final : public Plan {
 public:
  CpuPlan(Device& device, SimdLevel level, const std::vector<Launch>& launches)
      : level_(level), schedule_(launches), partials_(device, schedule_.scratch) {
    int end = 0;
    for (std::size_t index = 0; index < schedule_.passes.size(); ++index) {
      const Pass& pass = schedule_.passes[index];
      const auto chunks = static_cast<int>(std::min(values_of(pass) / kChunkValues, pass.units));
      if (chunks > 1) stages_.push_back({index, chunks, end += chunks});
    }
  }

  void run() override {
    if (stages_.empty() || stages_.back().end < kChunksWorthWaking || omp_get_max_threads() == 1) {
      run_alone(0, schedule_.passes.size());
      return;
    }
    run_alone(0, stages_.front().pass);
    ChunkCounter counter(stages_.front().end, stages_.back().end);
    ChunkHomes homes(omp_get_max_threads());
#pragma omp parallel
    work(counter, homes);
    run_alone(stages_.back().pass + 1, schedule_.passes.size());
  }

 private:
  /// With fewer in the whole plan, it has ended before a sleeping thread can help.
  static constexpr int kChunksWorthWaking = 4;

  /// A pass that is large enough to share. Chunks are numbered through the whole plan.
  struct Stage {
    std::size_t pass;
    int chunks;
    int end;  ///< One past the number of its last chunk.
  };

  /// Items and totals are scalar, so every SIMD level shares their code.
  void run_part(const Pass& pass, Offset first, Offset last) {
    if (pass.kind == PassKind::kItems) {
      const Offset end = std::min(last * kSliceWidth, pass.launch.kernel.items);
      ItemKernels::unpack(pass.launch.kernel, [&](const auto& kernel) {
        walk_items(kernel, first * kSliceWidth, end);
      });
    } else if (pass.kind == PassKind::kTotals) {
      run_totals(pass, partials_, first, last);
    } else {
      level_.run(pass, partials_, first, last);
    }
  }

  void run_alone(std::size_t first, std::size_t last) {
    for (; first < last; ++first)
      run_part(schedule_.passes[first], 0, schedule_.passes[first].units);
  }

  /// The thread that ends a stage also runs the small passes before the next one.
  void work(ChunkCounter& counter, ChunkHomes& homes) {
    auto stage = stages_.begin();
    for (int chunk = counter.take(); chunk != ChunkCounter::kNone; chunk = counter.take()) {
      while (chunk >= stage->end) ++stage;
      const Pass& pass = schedule_.passes[stage->pass];
      const int first = stage->end - stage->chunks;
      const Offset part = homes.claim(omp_get_thread_num(), first, stage->chunks) - first;
      run_part(pass, pass.units * part / stage->chunks, pass.units * (part + 1) / stage->chunks);
      const auto next = stage + 1;
      if (counter.end_one() < stage->end || next == stages_.end()) continue;
      run_alone(stage->pass + 1, next->pass);
      counter.open_up_to(next->end);
    }
  }

  SimdLevel level_;
  Schedule schedule_;
  Buffer<double> partials_;
  std::vector<Stage> stages_;
};

}  // namespace

std::unique_ptr<Plan> make_plan(Device& device, SimdLevel level,
                                const std::vector<Launch>& launches) {
  return std::make_unique<CpuPlan>(device, level, launches);
}

}  // namespace tgc::cpu
