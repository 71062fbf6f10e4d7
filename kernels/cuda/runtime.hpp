// The CUDA runtime's errors and handles in C++ form, and what the .cu files offer the device.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <type_traits>

#include "kernels/device/device.hpp"
#include "tgc/error.hpp"

namespace tgc {
struct BucketScan;
struct Pass;
namespace grid {
struct Selection;
}
}  // namespace tgc

namespace tgc::cuda {

/// `doing` completes "... failed while". `resource` means that the GPU cannot serve.
[[noreturn]] inline void fail_library(const std::string& library, const char* doing,
                                      const std::string& cause, bool resource) {
  const std::string message = library + " failed while " + doing + ": " + cause;
  if (resource) throw ResourceError(message);
  throw Error(message);
}

/// Throws for a failed call.
inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // CUB would otherwise report this error again, as its own.
  fail_library("CUDA", doing, cudaGetErrorString(status), status == cudaErrorMemoryAllocation);
}

template <auto kDestroy>
struct Destroy {
  template <class T>
  void operator()(T* handle) const {
    kDestroy(handle);
  }
};

template <class Pointer, auto kDestroy>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, Destroy<kDestroy>>;

using Event = Handle<cudaEvent_t, cudaEventDestroy>;

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "making an event");
  return Event(event);
}

/// Whether the GPU has passed the event's last record, if it has one. It does not wait.
inline bool has_happened(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) {
    cudaGetLastError();
    return false;
  }
  check(status, "running its work");
  return true;
}

/// Queues one pass on the stream, which may be capturing a graph.
void enqueue(const Pass& pass, View<double> partials, cudaStream_t stream);

/// Queues a thread for each query of the block.
void enqueue(const grid::Selection& block, cudaStream_t stream);

/// Queues a block for each of the tasks [first, last).
void enqueue(const BucketScan& scan, Offset first, Offset last, cudaStream_t stream);

/// Fails when the module holds no code that the current GPU can run.
cudaError_t probe_kernels();

/// Device::sort_by_key, with temporary storage from `device`.
void sort_by_key(Device& device, View<std::uint32_t> keys, View<Node> values, cudaStream_t stream);

}  // namespace tgc::cuda
