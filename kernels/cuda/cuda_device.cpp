// The CUDA device: memory, transfers, and plans as CUDA graphs, all on one stream.
#include <string>
#include <utility>

#include "kernels/cuda/entries.hpp"
#include "kernels/cuda/memory_pool.hpp"
#include "kernels/cuda/pinned.hpp"
#include "kernels/cuda/runtime.hpp"
#include "kernels/cuda/stream_clock.hpp"
#include "kernels/cuda/vendor_modules.hpp"
#include "kernels/device/buffer.hpp"
#include "kernels/device/find_entry.hpp"
#include "kernels/grid/product_screen.hpp"
#include "kernels/grid/staging.hpp"

namespace tgc::cuda {
namespace {

/// Launches its passes one by one, until it has been run often enough to be worth a graph.
class GraphPlan final : public Plan {
 public:
  GraphPlan(Device& device, cudaStream_t stream, Schedule schedule)
      : stream_(stream), schedule_(std::move(schedule)), partials_(device, schedule_.scratch) {}

  void run() override {
    if (!executable_ && schedule_.passes.size() > 1 && ++runs_ > kRunsWithoutGraph) record();
    if (executable_) {
      check(cudaGraphLaunch(executable_.get(), stream_), "running a plan");
    } else {
      enqueue_passes();
    }
  }

 private:
  /// Recording a graph costs more than launching its passes, and many plans run only once or twice.
  static constexpr int kRunsWithoutGraph = 2;

  void enqueue_passes() {
    for (const Pass& pass : schedule_.passes) enqueue(pass, partials_, stream_);
  }

  void record() {
    cudaGraph_t captured = nullptr;
    check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "recording a plan");
    try {
      enqueue_passes();
    } catch (...) {
      // The stream must leave capture mode to be of any further use.
      if (cudaStreamEndCapture(stream_, &captured) == cudaSuccess) cudaGraphDestroy(captured);
      cudaGetLastError();
      throw;
    }
    check(cudaStreamEndCapture(stream_, &captured), "recording a plan");
    const Handle<cudaGraph_t, cudaGraphDestroy> graph(captured);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiateWithFlags(&executable, captured, 0), "building a plan");
    executable_.reset(executable);
  }

  cudaStream_t stream_;
  Schedule schedule_;
  Buffer<double> partials_;
  int runs_ = 0;
  Handle<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

/// For the screen: cuBLAS multiplies, and a thread for each query selects. A scan of buckets is
/// one kernel of our own.
struct GpuSelector {
  MultiplyPoints multiply;
  cudaStream_t stream;

  void select(const grid::Selection& block) const {
    enqueue(block, stream);
    // A block takes milliseconds. Waiting costs little, and lets the search be stopped.
    check(cudaStreamSynchronize(stream), "selecting neighbours");
  }

  void scan(const BucketScan& work, Offset first, Offset last) const {
    enqueue(work, first, last, stream);
    check(cudaStreamSynchronize(stream), "scanning buckets of points");
  }
};

/// For failures that mean the GPU cannot serve, rather than a fault in tgc.
void require(cudaError_t status, const std::string& what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw ResourceError(what + ": " + cudaGetErrorString(status));
}

/// Makes the GPU of this turn the current one, and returns its number.
int choose_gpu(int turn) {
  int count = 0;
  const cudaError_t found = cudaGetDeviceCount(&count);
  if (found == cudaErrorInsufficientDriver) {
    throw ResourceError("no NVIDIA driver, or one too old for CUDA " +
                        std::to_string(CUDART_VERSION / 1000));
  }
  require(found, "no GPU");
  int ordinal = 0;
  require(cudaGetDevice(&ordinal), "cannot choose a GPU");
  if (turn > 0) ordinal = turn % count;
  require(cudaSetDevice(ordinal), "cannot choose a GPU");
  return ordinal;
}

DeviceInfo describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, ordinal), "cannot describe the GPU");
  return {"cuda", properties.name, true, "", static_cast<std::int64_t>(properties.totalGlobalMem)};
}

cudaStream_t open_stream(const std::string& gpu) {
  cudaStream_t created = nullptr;
  require(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "cannot open " + gpu);
  return created;
}

/// For step sizes and totals, of which many may be queued between two waits.
constexpr grid::StagingTier kSmallTransfers{std::size_t{64} << 10, 32};
/// For arrays, in pieces that are long enough to hide the cost of starting a copy.
constexpr grid::StagingTier kLargeTransfers{std::size_t{8} << 20, 3};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int turn)
      : ordinal_(choose_gpu(turn)),
        info_(describe_gpu(ordinal_)),
        stream_(open_stream(info_.name)),
        pool_(ordinal_),
        staging_(stream_.get(), kSmallTransfers, kLargeTransfers),
        clock_(stream_.get()) {
    require(probe_kernels(), "this build has no code for " + info_.name);
  }

  ~CudaDevice() override {
    cudaSetDevice(ordinal_);
    cudaStreamSynchronize(stream_.get());  // Queued copies may still use the pinned buffers.
    pool_.trim();
    cudaGetLastError();
  }

  [[nodiscard]] DeviceInfo info() const override { return info_; }

  std::unique_ptr<Screen> screen(Offset scratch_bytes) override {
    GpuSelector selector{{}, stream()};
    find_entry<decltype(tgc_multiply_points)>("libtgc_cublas.so", "tgc_multiply_points", "cuBLAS")(
        selector.stream, selector.multiply);
    return std::make_unique<grid::ProductScreen<GpuSelector>>(*this, std::move(selector),
                                                              scratch_bytes);
  }

  [[nodiscard]] double busy_seconds() override {
    make_current();
    return clock_.seconds();
  }

 private:
  /// The current GPU belongs to the calling thread, which need not be the one that opened it.
  void make_current() const { check(cudaSetDevice(ordinal_), "choosing the GPU"); }

  cudaStream_t stream() {
    make_current();
    return stream_.get();
  }

  std::unique_ptr<Plan> make_plan(const std::vector<Launch>& launches) override {
    return std::make_unique<GraphPlan>(*this, stream(), Schedule(launches));
  }

  std::unique_ptr<Plan> make_product(const Product& product) override {
    auto* entry = find_entry<decltype(tgc_plan_product)>("libtgc_cusparse.so", "tgc_plan_product",
                                                         "cuSPARSE");
    std::unique_ptr<Plan> made;
    entry(*this, stream(), product, made);
    return made;
  }

  std::unique_ptr<PanelAlgebra> make_panel_algebra() override {
    auto* entry =
        find_entry<decltype(tgc_panel_algebra)>("libtgc_cublas.so", "tgc_panel_algebra", "cuBLAS");
    std::unique_ptr<PanelAlgebra> made;
    entry(*this, stream(), made);
    return made;
  }

  void write_block(void* target, std::size_t bytes,
                   const std::function<void(void*)>& fill) override {
    make_current();
    staging_.write(target, bytes, fill);
  }

  void read_block(const void* source, std::size_t bytes,
                  const std::function<void(const void*)>& use) override {
    make_current();
    staging_.read(source, bytes, use);
  }

  void zero_block(void* target, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemsetAsync(target, 0, bytes, stream()), "clearing memory");
  }

  void copy_block(void* target, const void* source, std::size_t bytes) override {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, stream()), "copying");
  }

  void sort_pairs(View<std::uint32_t> keys, View<Node> values) override {
    if (keys.size > 0) cuda::sort_by_key(*this, keys, values, stream());
  }

  void* allocate_block(std::size_t bytes) override {
    void* block = nullptr;
    const cudaError_t status = pool_.allocate(&block, bytes, stream());
    if (status == cudaErrorMemoryAllocation) {
      require(status, info_.name + " has " + std::to_string(pool_.free_bytes() >> 20U) + " of " +
                          std::to_string(info_.memory / (1 << 20)) +
                          " MiB free, and one more array needs " +
                          std::to_string((bytes >> 20U) + 1) + " MiB");
    }
    check(status, "allocating memory");
    return block;
  }

  void release_block(void* block, std::size_t /*bytes*/) noexcept override {
    cudaSetDevice(ordinal_);  // Or a new thread would open the first GPU.
    pool_.release(block, stream_.get());
  }

  void start_clock() override {
    make_current();
    clock_.start();
  }
  void stop_clock() noexcept override { clock_.stop(); }

  int ordinal_;
  DeviceInfo info_;
  Handle<cudaStream_t, cudaStreamDestroy> stream_;
  MemoryPool pool_;
  grid::Staging<Pinned, cudaStream_t> staging_;
  StreamClock clock_;
};

}  // namespace
}  // namespace tgc::cuda

void tgc_open_cuda(std::size_t signature, std::unique_ptr<tgc::Device>& device, int turn) {
  if (signature != tgc::kModuleSignature) {
    throw tgc::ResourceError("libtgc_cuda.so comes from another build of tgc");
  }
  device = std::make_unique<tgc::cuda::CudaDevice>(turn);
}

std::int64_t tgc_free_gpu_memory(int turn) {
  return static_cast<std::int64_t>(tgc::cuda::MemoryPool(tgc::cuda::choose_gpu(turn)).free_bytes());
}
