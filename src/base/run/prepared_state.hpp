// What a PreparedGraph holds.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "src/base/graph/device_graph.hpp"
#include "src/base/run/host_cache.hpp"
#include "src/base/run/stopwatch.hpp"
#include "tgc/features.hpp"
#include "tgc/prepared_graph.hpp"

namespace tgc {

class PreparedGraph::State {
 public:
  State(Graph graph, std::shared_ptr<Device> device, std::string reason);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// Throws ResourceError for a GPU in a forked child.
  [[nodiscard]] Device& device() const;
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] bool on_cpu() const { return info_.kind == "cpu"; }

  /// Whether work of this size repays a GPU's launches and uploads, as it does from `least` on.
  [[nodiscard]] bool repays_gpu(Offset size, Offset least) const { return eager_ || size >= least; }
  /// Makes every size repay them, so that a test reaches those branches with a small graph.
  void make_eager() { eager_ = true; }

  /// Whether a job that this GPU cannot serve moves to the CPU, as it does when `auto` chose it.
  /// While such a job is on trial, its steps leave the moving to the job as a whole.
  enum class Fallback { kNever, kAllowed, kOnTrial };
  [[nodiscard]] bool may_fall_back() const { return fallback_ == Fallback::kAllowed; }
  [[nodiscard]] bool on_trial() const { return fallback_ == Fallback::kOnTrial; }
  void set_fallback(Fallback fallback) { fallback_ = fallback; }

  /// Whether the graph outgrows the cache, and expands so fast that no order of nodes is local.
  [[nodiscard]] bool expands();

  /// Each is built by its first call. The order is that of `locality_order`.
  std::span<const Node> order();
  const DeviceGraph& layout();
  /// `Cache` is a HostCache made from the graph and its node order. It replaces one of another
  /// type.
  template <class Cache>
  Cache& cache() {
    if (dynamic_cast<Cache*>(cache_.get()) == nullptr) {
      const Stopwatch clock;
      cache_ = std::make_unique<Cache>(graph_, order());
      prepare_seconds_ += clock.seconds();
    }
    return static_cast<Cache&>(*cache_);
  }
  /// What `make` returns as a shared pointer, which is kept until other features come.
  template <class Made, class Make>
  const Made& of_features(const Features& features, Make make) {
    if (features != features_) {
      features_ = {};
      of_features_.reset();
      const Stopwatch clock;
      const double busy = device_->busy_seconds();
      of_features_ = make();
      features_ = features;
      layout_seconds_ += device_->busy_seconds() - busy;
      prepare_seconds_ += clock.seconds();
    }
    return *static_cast<const Made*>(of_features_.get());
  }
  void release_cache() { cache_.reset(); }

  /// The time spent so far on building them.
  [[nodiscard]] double prepare_seconds() const { return prepare_seconds_; }

  /// The time that the device has spent on anything else.
  [[nodiscard]] double device_seconds() const { return device().busy_seconds() - layout_seconds_; }

  /// The most that the device has held since its peak was reset, and what is held on the host.
  [[nodiscard]] std::int64_t peak_bytes() const;

 private:
  Graph graph_;
  std::shared_ptr<Device> device_;
  DeviceInfo info_;
  bool eager_ = false;
  Fallback fallback_ = Fallback::kNever;
  std::optional<std::vector<Node>> order_;
  std::optional<DeviceGraph> layout_;
  std::unique_ptr<HostCache> cache_;
  Features features_;
  std::shared_ptr<const void> of_features_;
  double prepare_seconds_ = 0;
  double layout_seconds_ = 0;  ///< On the device's clock.
};

}  // namespace tgc
