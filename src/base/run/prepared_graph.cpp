#include <utility>

#include "kernels/cpu/cpu_device.hpp"
#include "kernels/cpu/idle_threads.hpp"
#include "kernels/cuda/module.hpp"
#include "src/base/graph/locality.hpp"
#include "src/base/run/fallback.hpp"
#include "src/base/run/launcher.hpp"

namespace tgc {
namespace {

/// Under this many edges the CPU has finished before a GPU has started up.
constexpr Offset kEdgesWorthAGpu = 1'000'000;

std::shared_ptr<PreparedGraph::State> state_on(Graph graph, ChosenDevice chosen) {
  return std::make_shared<PreparedGraph::State>(std::move(graph), std::move(chosen.device),
                                                std::move(chosen.reason));
}

}  // namespace

ChosenDevice choose_device(DeviceKind kind, bool large, const std::string& work) {
  if (kind == DeviceKind::kCpu) return {make_cpu_device(), "asked for"};
  if (kind == DeviceKind::kCuda) return {make_cuda_device(local_rank()), "asked for"};
  if (!large) return {make_cpu_device(), "the " + work + " is too small to gain from a GPU"};
  try {
    return {make_cuda_device(local_rank()), "a GPU is usable and the " + work + " is large"};
  } catch (const ResourceError& error) {
    return {make_cpu_device(), error.what()};
  }
}

ChosenDevice cpu_instead(const std::string& cause) {
  return {make_cpu_device(), "the GPU cannot serve this job: " + cause};
}

PreparedGraph on_cpu_instead(const PreparedGraph& graph, const std::string& cause) {
  return PreparedGraph(state_on(graph.graph(), cpu_instead(cause)));
}

PreparedGraph::PreparedGraph(Graph graph, DeviceKind device) {
  const bool large = graph.edges() >= kEdgesWorthAGpu;
  state_ = state_on(std::move(graph), choose_device(device, large, "graph"));
  if (device == DeviceKind::kAuto && !state_->on_cpu()) {
    state_->set_fallback(State::Fallback::kAllowed);
  }
}

const Graph& PreparedGraph::graph() const { return state_->graph(); }

const DeviceInfo& PreparedGraph::device() const { return state_->info(); }

PreparedGraph::State::State(Graph graph, std::shared_ptr<Device> device, std::string reason)
    : graph_(std::move(graph)), device_(std::move(device)), info_(device_->info()) {
  info_.reason = std::move(reason);
  cpu::let_idle_threads_sleep();
}

Device& PreparedGraph::State::device() const {
  if (info_.kind == "cuda") refuse_forked_child();
  return *device_;
}

std::span<const Node> PreparedGraph::State::order() {
  if (!order_) order_ = locality_order(graph_);
  return *order_;
}

bool PreparedGraph::State::expands() {
  const Stopwatch clock;
  const bool unordered = order().empty() && is_scattered(graph_);
  prepare_seconds_ += clock.seconds();
  return unordered;
}

const DeviceGraph& PreparedGraph::State::layout() {
  if (!layout_) {
    const Stopwatch clock;
    const double busy = device_->busy_seconds();
    layout_.emplace(*device_, graph_, order());
    layout_seconds_ = device_->busy_seconds() - busy;
    prepare_seconds_ += clock.seconds();
  }
  return *layout_;
}

std::int64_t PreparedGraph::State::peak_bytes() const {
  return device_->peak_bytes() + (layout_ ? layout_->host_bytes() : 0) +
         (cache_ ? cache_->bytes() : 0) +
         (order_ ? std::ssize(*order_) * std::int64_t{sizeof(Node)} : 0);
}

}  // namespace tgc
