// The GPU kernels for cells, for items and for the screen. All that they do is in kernels/grid,
// where the tests can run it on a host.
#include <cuda_runtime.h>

#include <array>
#include <limits>

#include "kernels/cuda/runtime.hpp"
#include "kernels/grid/block.hpp"
#include "kernels/grid/items.hpp"
#include "kernels/grid/product_screen.hpp"
#include "kernels/grid/scan_block.hpp"

namespace tgc::cuda {
namespace {

// Two resident blocks allow a thread 128 registers. Told nothing, the compiler saves registers by
// waiting for some loads before it issues the rest.
template <class Body>
__global__ void __launch_bounds__(grid::kBlockThreads, 2)
    run_block(const __grid_constant__ Body body, const __grid_constant__ grid::Geometry geometry) {
  const auto thread = static_cast<int>(threadIdx.x);
  if constexpr (Body::kCombined > 0) {
    __shared__ grid::Shared<Body> shared;
    grid::work(body, geometry, blockIdx.x, thread, &shared);
    __syncthreads();
    grid::combine(body, geometry, blockIdx.x, thread, shared);
  } else {
    grid::work<Body>(body, geometry, blockIdx.x, thread, nullptr);
  }
}

/// Without this, the compiler spills a register here and there to fit in one more block.
constexpr int kFewestBlocks = 4;

template <class Body>
__global__ void __launch_bounds__(kItemThreads, kFewestBlocks)
    run_item(const __grid_constant__ Body body) {
  body.work(Offset{blockIdx.x} * kItemThreads + threadIdx.x);
}

constexpr int kSelectThreads = 128;

__global__ void __launch_bounds__(kSelectThreads)
    run_selection(const __grid_constant__ grid::Selection block) {
  grid::select_candidates<PlainMemory>(block, Offset{blockIdx.x} * kSelectThreads + threadIdx.x);
}

__global__ void __launch_bounds__(grid::kScanThreads, 2)
    run_scan(const __grid_constant__ BucketScan scan, Offset first_task) {
  __shared__ grid::ScanShared shared;
  grid::ScanSums sums{};
  grid::ScanBlock<PlainMemory>(scan, first_task + blockIdx.x, shared).run([&](auto work) {
    work(static_cast<int>(threadIdx.x), sums);
    __syncthreads();
  });
}

struct Shape {
  Offset blocks;
  int threads;
};

Shape thread_for_each(Offset count, int threads) {
  return {(count + threads - 1) / threads, threads};
}

void launch_any(const void* kernel, Shape shape, void** arguments, cudaStream_t stream) {
  if (shape.blocks > std::numeric_limits<int>::max()) {
    throw ResourceError("the work is too large for one GPU launch");
  }
  check(cudaLaunchKernel(kernel, dim3(static_cast<unsigned>(shape.blocks)), dim3(shape.threads),
                         arguments, 0, stream),
        "launching a kernel");
}

template <class... Arguments>
void launch(void (*kernel)(Arguments...), Shape shape, cudaStream_t stream,
            Arguments... arguments) {
  std::array<void*, sizeof...(Arguments)> places{&arguments...};
  launch_any(reinterpret_cast<const void*>(kernel), shape, places.data(), stream);
}

struct BlockLauncher {
  grid::Geometry geometry;
  cudaStream_t stream;

  template <class Body>
  void operator()(const Body& body) const {
    launch(run_block<Body>, {geometry.blocks(), grid::kBlockThreads}, stream, body, geometry);
  }
};

}  // namespace

void enqueue(const Pass& pass, View<double> partials, cudaStream_t stream) {
  if (pass.kind == PassKind::kItems) {
    grid::use_item_body<PlainMemory>(pass, [&]<class Body>(const Body& body) {
      launch(run_item<Body>, thread_for_each(body.count, kItemThreads), stream, body);
    });
  } else {
    const grid::Geometry geometry(grid::units_of(pass), pass.launch.lanes);
    grid::use_body<PlainMemory>(pass, partials, BlockLauncher{geometry, stream});
  }
}

void enqueue(const grid::Selection& block, cudaStream_t stream) {
  launch(run_selection, thread_for_each(block.queries.count, kSelectThreads), stream, block);
}

void enqueue(const BucketScan& scan, Offset first, Offset last, cudaStream_t stream) {
  launch(run_scan, {last - first, grid::kScanThreads}, stream, scan, first);
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  const auto kernel = run_block<grid::Totals<PlainMemory>>;
  return cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(kernel));
}

}  // namespace tgc::cuda
