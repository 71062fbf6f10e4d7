#include "kernels/cpu/cpu_device.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "kernels/cpu/idle_threads.hpp"
#include "kernels/cpu/parts.hpp"
#include "kernels/device/buffer.hpp"
#include "kernels/device/host_array.hpp"
#include "kernels/device/screen.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

/// Calls `work(first, count)` on blocks of bytes, in parallel.
template <class Work>
void for_byte_blocks(std::size_t bytes, Work work) {
  constexpr std::size_t kBlock = std::size_t{2} << 20;
#pragma omp parallel for if (bytes > kBlock)
  for (std::size_t first = 0; first < bytes; first += kBlock) {
    work(first, std::min(kBlock, bytes - first));
  }
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(cpu::SimdLevel level) : level_(level) { cpu::let_idle_threads_sleep(); }

  [[nodiscard]] DeviceInfo info() const override {
    return {"cpu", std::string(level_.name), true, "",
            sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
  }
  std::unique_ptr<Screen> screen(Offset /*scratch_bytes*/) override {
    return cpu::make_screen(level_.point_loops());
  }

 private:
  std::unique_ptr<Plan> make_plan(const std::vector<Launch>& launches) override {
    return cpu::make_plan(*this, level_, launches);
  }
  std::unique_ptr<Plan> make_product(const Product& product) override {
    return cpu::plan_product(product);
  }
  std::unique_ptr<PanelAlgebra> make_panel_algebra() override {
    return cpu::make_panel_algebra(level_.panel_loops());
  }
  void write_block(void* target, std::size_t /*bytes*/,
                   const std::function<void(void*)>& fill) override {
    fill(target);
  }
  void read_block(const void* source, std::size_t /*bytes*/,
                  const std::function<void(const void*)>& use) override {
    use(source);
  }
  void zero_block(void* target, std::size_t bytes) override {
    for_byte_blocks(bytes, [&](std::size_t first, std::size_t count) {
      std::memset(static_cast<char*>(target) + first, 0, count);
    });
  }
  void copy_block(void* target, const void* source, std::size_t bytes) override {
    for_byte_blocks(bytes, [&](std::size_t first, std::size_t count) {
      std::memcpy(static_cast<char*>(target) + first, static_cast<const char*>(source) + first,
                  count);
    });
  }

  /// A least-significant-digit radix sort by bytes. An even number of passes leaves the result in
  /// place.
  void sort_pairs(View<std::uint32_t> keys, View<Node> values) override {
    constexpr Offset kBlock = 65'536;
    const Offset blocks = (keys.size + kBlock - 1) / kBlock;
    Buffer<std::uint32_t> spare_keys(*this, keys.size);
    Buffer<Node> spare_values(*this, keys.size);
    View<std::uint32_t> to_keys = spare_keys;
    View<Node> to_values = spare_values;
    for (int shift = 0; shift < 32; shift += 8) {
      std::vector<std::array<Offset, 256>> next(blocks);
      const auto for_keys = [&](auto use) {
#pragma omp parallel for if (blocks > 1)
        for (Offset block = 0; block < blocks; ++block) {
          const Offset last = std::min(keys.size, (block + 1) * kBlock);
          for (Offset i = block * kBlock; i < last; ++i) {
            use(i, next[block][(keys.data[i] >> shift) & 255U]);
          }
        }
      };
      for_keys([](Offset /*i*/, Offset& count) { ++count; });
      Offset before = 0;
      for (int digit = 0; digit < 256; ++digit) {
        for (auto& counts : next) counts[digit] = std::exchange(before, before + counts[digit]);
      }
      for_keys([&](Offset i, Offset& place) {
        to_keys.data[place] = keys.data[i];
        to_values.data[place++] = values.data[i];
      });
      std::swap(keys, to_keys);
      std::swap(values, to_values);
    }
  }

  void* allocate_block(std::size_t bytes) override { return PageAllocator<char>().allocate(bytes); }
  void release_block(void* block, std::size_t bytes) noexcept override {
    PageAllocator<char>().deallocate(static_cast<char*>(block), bytes);
  }

  cpu::SimdLevel level_;
};

}  // namespace

std::vector<cpu::SimdLevel> cpu::simd_levels() {
  std::vector<SimdLevel> levels{{"baseline", run_units<16>, panel_loops<16>, point_loops<16>}};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    levels.push_back({"avx2", run_units<32>, panel_loops<32>, point_loops<32>});
  }
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    levels.push_back({"avx512", run_units<64>, panel_loops<64>, point_loops<64>});
  }
#endif
  return levels;
}

std::unique_ptr<Device> make_cpu_device(cpu::SimdLevel level) {
  return std::make_unique<CpuDevice>(level);
}

std::unique_ptr<Device> make_cpu_device() {
  const auto levels = cpu::simd_levels();
  const char* wanted = std::getenv("TGC_SIMD");
  if (wanted == nullptr || *wanted == '\0') return make_cpu_device(levels.back());
  const auto level = std::ranges::find(levels, std::string_view(wanted), &cpu::SimdLevel::name);
  if (level == levels.end()) {
    throw ResourceError(fmt::format("TGC_SIMD is '{}', but this processor's levels end at '{}'",
                                    wanted, levels.back().name));
  }
  return make_cpu_device(*level);
}

}  // namespace tgc
