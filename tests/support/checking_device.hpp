// A device for tests that runs the GPU's code on the host.
#pragma once

#include <cstdint>
#include <map>
#include <random>

#include "kernels/device/device.hpp"
#include "kernels/device/launch.hpp"

namespace tgc {
struct BucketScan;
namespace grid {
struct Selection;
}
}  // namespace tgc

namespace tgc::test {

/// Walks the CUDA launch geometry, with blocks and threads in a new random order each time. Fresh
/// memory is poisoned. It throws std::logic_error for an access outside a view, a view outside its
/// memory, a load of poison, and for two threads of a pass that touch one place when either writes.
class CheckingDevice final : public Device {
 public:
  struct Counts {
    std::int64_t allocations = 0;
    std::int64_t plan_allocations = 0;  ///< Those among them that hold the partial sums of a plan.
    std::int64_t bytes_written = 0;
    std::int64_t bytes_read = 0;
    std::vector<std::int64_t> transfers;  ///< The bytes of each, negative for a read.
  };

  /// Looking for races costs time and memory for every access.
  explicit CheckingDevice(bool find_races = false) : find_races_(find_races) {}

  [[nodiscard]] const Counts& counts() const { return counts_; }

  [[nodiscard]] DeviceInfo info() const override { return {"checking", "host", true, "", 0}; }
  std::unique_ptr<Screen> screen(Offset scratch_bytes) override;

  /// Throws unless the range lies in one of this device's allocations.
  void require_owned(const void* first, std::size_t bytes) const;
  void run(const Pass& pass, View<double> partials);
  void run(const grid::Selection& block);
  void run(const BucketScan& scan, Offset first, Offset last);

 private:
  std::unique_ptr<Plan> make_plan(const std::vector<Launch>& launches) override;
  std::unique_ptr<Plan> make_product(const Product& product) override;
  std::unique_ptr<PanelAlgebra> make_panel_algebra() override;
  void write_block(void* target, std::size_t bytes,
                   const std::function<void(void*)>& fill) override;
  void read_block(const void* source, std::size_t bytes,
                  const std::function<void(const void*)>& use) override;
  void zero_block(void* target, std::size_t bytes) override;
  void copy_block(void* target, const void* source, std::size_t bytes) override;
  void sort_pairs(View<std::uint32_t> keys, View<Node> values) override;
  void* allocate_block(std::size_t bytes) override;
  void release_block(void* block, std::size_t bytes) noexcept override;

  bool find_races_;
  Counts counts_;
  std::map<const char*, std::size_t> blocks_;
  std::mt19937_64 random_{1};
};

}  // namespace tgc::test
