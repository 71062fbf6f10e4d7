// The parts of the module tgc._core, whose signatures are in tgc/_core.pyi.
#pragma once

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

#include "convert.hpp"
#include "tgc/task.hpp"

namespace tgc::python {

void bind_checks(nb::module_& module);
void bind_export(nb::module_& module);
void bind_features(nb::module_& module);
void bind_graphs(nb::module_& module);
void bind_names(nb::module_& module);
void bind_points(nb::module_& module);
void bind_tasks(nb::module_& module);

/// Lets one Python thread watch and stop the solve of another. A solver never calls Python.
class Monitor final : public tasks::Listener {
 public:
  Control control() override {
    const auto keep = [this](const Progress& progress) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(news_, [&](const Progress& older) {
        return older.stage == progress.stage && older.mark == progress.mark;
      });
      news_.push_back(progress);
    };
    return {.stop = &stop_, .progress = keep, .marks = true};
  }

  void stop() { stop_ = true; }

  /// The last check and the last mark of each stage since the news was last taken, in their order.
  std::vector<Progress> take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
  }

 private:
  std::atomic<bool> stop_{false};
  std::mutex mutex_;
  std::vector<Progress> news_;
};

}  // namespace tgc::python
