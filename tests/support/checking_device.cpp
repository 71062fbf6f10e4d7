#include "tests/support/checking_device.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

#include "kernels/cpu/parts.hpp"
#include "kernels/device/buffer.hpp"
#include "kernels/grid/block.hpp"
#include "kernels/grid/items.hpp"
#include "kernels/grid/product_screen.hpp"
#include "kernels/grid/scan_block.hpp"
#include "src/solvers/spectral/dense.hpp"
#include "tests/support/plain_blas.hpp"

namespace tgc::test {
namespace {

/// All ones is a NaN as a float or double, and -1 as an index.
constexpr int kPoison = 0xFF;

enum class Access { kLoad, kStore, kAtomicLoad, kAtomicStore };

/// Watches the accesses of the pass that is running.
class AccessLog {
 public:
  AccessLog(const CheckingDevice& device, bool find_races)
      : device_(device), find_races_(find_races) {}

  void enter(Offset thread) { thread_ = thread; }

  /// Inlining it at every access of every kernel would take a minute to compile.
  [[gnu::noinline]] void touch(const void* base, Offset size, std::size_t item, Offset index,
                               Access access) {
    if (index < 0 || index >= size) throw std::logic_error("an access is outside its view");
    if (const void*& seen = owned_[reinterpret_cast<std::uintptr_t>(base) % owned_.size()];
        seen != base) {
      device_.require_owned(base, size * item);
      seen = base;
    }
    if (!find_races_) return;
    Use& use = uses_.try_emplace(static_cast<const char*>(base) + index * item, Use{thread_})
                   .first->second;
    use.shared = use.shared || use.thread != thread_;
    use.written = use.written || access == Access::kStore || access == Access::kAtomicStore;
    use.plain = use.plain || access == Access::kLoad || access == Access::kStore;
    if (use.shared && use.written && use.plain) {
      throw std::logic_error("two threads race on one place");
    }
  }

 private:
  struct Use {
    Offset thread;
    bool shared = false;
    bool written = false;
    bool plain = false;
  };

  const CheckingDevice& device_;
  bool find_races_;
  Offset thread_ = 0;
  std::array<const void*, 251> owned_{};
  std::unordered_map<const void*, Use> uses_;
};

thread_local AccessLog* access_log = nullptr;

struct CheckedMemory {
  template <class T>
  static std::remove_const_t<T> load(View<T> view, Offset index) {
    access_log->touch(view.data, view.size, sizeof(T), index, Access::kLoad);
    if (std::isnan(view.data[index])) throw std::logic_error("a load met poison or NaN");
    return view.data[index];
  }
  template <class T>
  static void store(View<T> view, Offset index, Same<T> value) {
    access_log->touch(view.data, view.size, sizeof(T), index, Access::kStore);
    view.data[index] = value;
  }
  template <class T>
  static T peek(View<T> view, Offset index) {
    access_log->touch(view.data, view.size, sizeof(T), index, Access::kAtomicLoad);
    return view.data[index];
  }
  template <class T>
  static void poke(View<T> view, Offset index, Same<T> value) {
    access_log->touch(view.data, view.size, sizeof(T), index, Access::kAtomicStore);
    view.data[index] = value;
  }
  template <class T>
  static void expect(View<T> /*view*/, Offset /*index*/) {}
  static std::int64_t reserve(View<std::int64_t> view, Offset index, std::int64_t value) {
    const std::int64_t held = peek(view, index);
    poke(view, index, wrapping_sum(held, value));
    return held;
  }
  static void add(View<std::int64_t> view, Offset index, std::int64_t value) {
    reserve(view, index, value);
  }
  template <class T>
  static T swap_if(View<T> view, Offset index, Same<T> expected, Same<T> value) {
    const T held = peek(view, index);
    poke(view, index, held == expected ? value : held);
    return held;
  }
  template <class T>
  static void raise(View<T> view, Offset index, Same<T> value) {
    poke(view, index, std::max(peek(view, index), value));
  }
};

class CheckingPlan final : public Plan {
 public:
  CheckingPlan(CheckingDevice& device, const std::vector<Launch>& launches)
      : device_(device), schedule_(launches), partials_(device, schedule_.scratch) {}

  void run() override {
    for (const Pass& pass : schedule_.passes) device_.run(pass, partials_);
  }

 private:
  CheckingDevice& device_;
  Schedule schedule_;
  Buffer<double> partials_;
};

/// Holds a product to what cuSPARSE requires, and leaves its arithmetic to the CPU's plan.
class CheckingProduct final : public Plan {
 public:
  CheckingProduct(const CheckingDevice& device, const Product& product) : product_(product) {
    const auto require_aligned = [&]<class T>(View<T> view) {
      device.require_owned(view.data, view.size * sizeof(T));
      if (reinterpret_cast<std::uintptr_t>(view.data) % 16 != 0) {
        throw std::logic_error("an array of a product is not aligned");
      }
    };
    const auto& [starts, columns, values] = product.matrix;
    require_aligned(starts);
    require_aligned(columns);
    require_aligned(values);
    require_aligned(product.source);
    require_aligned(product.target);
    const auto outside = [&](Offset column) { return column < 0 || column >= product.source.size; };
    if (product.target.size != product.matrix.rows() || product.target.size < 2 ||
        product.source.size < 2 || values.size == 0 || columns.size != values.size ||
        starts.data[0] != 0 || starts.data[starts.size - 1] != values.size ||
        !std::is_sorted(starts.data, starts.data + starts.size) ||
        std::any_of(columns.data, columns.data + columns.size, outside)) {
      throw std::logic_error("the matrix of a product is malformed");
    }
    plan_ = cpu::plan_product(product);
  }

  void run() override {
    const View<const double> source = product_.source;
    if (std::any_of(source.data, source.data + source.size,
                    [](double x) { return std::isnan(x); })) {
      throw std::logic_error("a product met poison or NaN");
    }
    plan_->run();
  }

 private:
  Product product_;
  std::unique_ptr<Plan> plan_;
};

/// Holds panels to their contract, and multiplies them in a GPU's slabs.
class CheckingPanels final : public PanelAlgebra {
 public:
  explicit CheckingPanels(CheckingDevice& device)
      : device_(device), slabs_(device, {}, kSlabValues) {}

  void inner_products(Panels left, Panels right, std::span<double> products) override {
    require_shapes(left, right, products.size());
    if (left.size() < right.size()) throw std::logic_error("inner products end in no square");
    slabs_.inner_products(left, right, products);
    require_numbers(products);
    const Offset width = std::ssize(right) * kPanelWidth;
    const auto square = products.last(width * width);
    for (Offset row = 0; row < width; ++row) std::fill_n(&square[row * width], row, std::nan(""));
  }

  void combine(Panels sources, std::span<const double> coefficients, Panels targets) override {
    require_shapes(sources, targets, coefficients.size());
    slabs_.combine(sources, coefficients, targets);
    for (const View<double>& target : targets) require_numbers(std::span(target.data, target.size));
  }

  bool diagonalise(std::span<double> matrix, std::span<double> values) override {
    if (std::ssize(values) < kLeastOrder) return false;
    require_numbers(matrix);
    Pacer endless;
    symmetric_qr(matrix, values, endless);
    return true;
  }

 private:
  /// Both are far below a GPU's, so that small graphs fall on either side of them.
  static constexpr Offset kSlabValues = 4096;
  static constexpr Offset kLeastOrder = 32;

  static void require_numbers(std::span<const double> values) {
    if (std::ranges::any_of(values, [](double x) { return !std::isfinite(x); })) {
      throw std::logic_error("a product of panels met poison or NaN");
    }
  }

  void require_shapes(Panels down, Panels across, std::size_t small) const {
    if (small == 0 || small != down.size() * across.size() * kPanelWidth * kPanelWidth) {
      throw std::logic_error("a small matrix does not match its panels");
    }
    for (const Panels panels : {down, across}) {
      for (const View<double>& panel : panels) {
        device_.require_owned(panel.data, panel.size * sizeof(double));
        if (panel.size != down[0].size || panel.size % (Offset{kSliceWidth} * kPanelWidth) != 0) {
          throw std::logic_error("a panel has the wrong height");
        }
      }
    }
  }

  const CheckingDevice& device_;
  SlabAlgebra<PlainBlas> slabs_;
};

/// Multiplies as cuBLAS is asked to, in floats.
struct CheckingSelector {
  CheckingDevice* device;

  void multiply(const PointTile& queries, const PointTile& points, View<float> products) const {
    const Offset depth = queries.dimensions;
    device->require_owned(queries.coordinates.data, queries.count * depth * sizeof(float));
    device->require_owned(points.coordinates.data, points.count * depth * sizeof(float));
    device->require_owned(products.data, sizeof(float) * queries.count * points.count);
    for (Offset point = 0; point < points.count; ++point) {
      for (Offset query = 0; query < queries.count; ++query) {
        const float* first = queries.coordinates.data + query * depth;
        products.data[point * queries.count + query] =
            std::inner_product(first, first + depth, points.coordinates.data + point * depth, 0.F);
      }
    }
  }

  void select(const grid::Selection& block) const { device->run(block); }
  void scan(const BucketScan& work, Offset first, Offset last) const {
    device->run(work, first, last);
  }
};

template <class T>
std::vector<T> shuffled_range(Offset count, std::mt19937_64& random) {
  std::vector<T> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), random);
  return order;
}

}  // namespace

void CheckingDevice::run(const Pass& pass, View<double> partials) {
  const grid::Geometry geometry(grid::units_of(pass), pass.launch.lanes);
  const auto blocks = shuffled_range<unsigned>(geometry.blocks(), random_);
  const auto threads = shuffled_range<int>(grid::kBlockThreads, random_);
  AccessLog log(*this, find_races_);
  access_log = &log;
  if (pass.kind == PassKind::kItems) {
    grid::use_item_body<CheckedMemory>(pass, [&](const auto& body) {
      for (const Offset thread : shuffled_range<Offset>(pass.units * kSliceWidth, random_)) {
        log.enter(thread);
        body.work(thread);
      }
    });
    access_log = nullptr;
    return;
  }
  grid::use_body<CheckedMemory>(pass, partials, [&]<class Body>(const Body& body) {
    grid::Shared<Body> shared;
    for (const unsigned block : blocks) {
      std::memset(&shared, kPoison, sizeof shared);
      for (const int thread : threads) {
        log.enter(Offset{block} * grid::kBlockThreads + thread);
        grid::work(body, geometry, block, thread, &shared);
      }
      if constexpr (Body::kCombined > 0) {
        for (const int thread : threads) {
          log.enter(Offset{block} * grid::kBlockThreads + thread);
          grid::combine(body, geometry, block, thread, shared);
        }
      }
    }
  });
  access_log = nullptr;
}

void CheckingDevice::run(const grid::Selection& block) {
  AccessLog log(*this, find_races_);
  access_log = &log;
  // The last block of a launch has threads to spare.
  for (const Offset thread : shuffled_range<Offset>(block.queries.count + kSliceWidth, random_)) {
    log.enter(thread);
    grid::select_candidates<CheckedMemory>(block, thread);
  }
  access_log = nullptr;
}

void CheckingDevice::run(const BucketScan& scan, Offset first, Offset last) {
  AccessLog log(*this, find_races_);
  access_log = &log;
  const auto shared = std::make_unique<grid::ScanShared>();
  std::vector<grid::ScanSums> sums(grid::kScanThreads);
  for (const Offset block : shuffled_range<Offset>(last - first, random_)) {
    std::memset(shared.get(), kPoison, sizeof *shared);
    std::memset(sums.data(), kPoison, sums.size() * sizeof sums[0]);
    const auto threads = shuffled_range<int>(grid::kScanThreads, random_);
    grid::ScanBlock<CheckedMemory>(scan, first + block, *shared).run([&](auto work) {
      for (const int thread : threads) {
        log.enter(block * grid::kScanThreads + thread);
        work(thread, sums[thread]);
      }
    });
  }
  access_log = nullptr;
}

std::unique_ptr<Screen> CheckingDevice::screen(Offset scratch_bytes) {
  return std::make_unique<grid::ProductScreen<CheckingSelector>>(*this, CheckingSelector{this},
                                                                 scratch_bytes);
}

std::unique_ptr<Plan> CheckingDevice::make_plan(const std::vector<Launch>& launches) {
  const std::int64_t before = counts_.allocations;
  auto made = std::make_unique<CheckingPlan>(*this, launches);
  counts_.plan_allocations += counts_.allocations - before;
  return made;
}

std::unique_ptr<Plan> CheckingDevice::make_product(const Product& product) {
  return std::make_unique<CheckingProduct>(*this, product);
}

std::unique_ptr<PanelAlgebra> CheckingDevice::make_panel_algebra() {
  return std::make_unique<CheckingPanels>(*this);
}

void CheckingDevice::write_block(void* target, std::size_t bytes,
                                 const std::function<void(void*)>& fill) {
  require_owned(target, bytes);
  std::vector<unsigned char> host(bytes, kPoison);
  fill(host.data());
  std::ranges::copy(host, static_cast<unsigned char*>(target));
  counts_.bytes_written += std::ssize(host);
  counts_.transfers.push_back(std::ssize(host));
}

void CheckingDevice::read_block(const void* source, std::size_t bytes,
                                const std::function<void(const void*)>& use) {
  require_owned(source, bytes);
  const auto* first = static_cast<const char*>(source);
  const std::vector<char> host(first, first + bytes);
  counts_.bytes_read += std::ssize(host);
  counts_.transfers.push_back(-std::ssize(host));
  use(host.data());
}

void CheckingDevice::zero_block(void* target, std::size_t bytes) {
  require_owned(target, bytes);
  std::fill_n(static_cast<char*>(target), bytes, 0);
}

void CheckingDevice::copy_block(void* target, const void* source, std::size_t bytes) {
  require_owned(target, bytes);
  require_owned(source, bytes);
  std::copy_n(static_cast<const char*>(source), bytes, static_cast<char*>(target));
}

void CheckingDevice::sort_pairs(View<std::uint32_t> keys, View<Node> values) {
  require_owned(keys.data, keys.size * sizeof(std::uint32_t));
  require_owned(values.data, keys.size * sizeof(Node));
  std::vector<std::pair<std::uint32_t, Node>> pairs;
  for (Offset i = 0; i < keys.size; ++i) pairs.emplace_back(keys.data[i], values.data[i]);
  std::stable_sort(pairs.begin(), pairs.end(), [](auto a, auto b) { return a.first < b.first; });
  for (Offset i = 0; i < keys.size; ++i) std::tie(keys.data[i], values.data[i]) = pairs[i];
}

void CheckingDevice::require_owned(const void* first, std::size_t bytes) const {
  if (bytes == 0) return;
  const auto* begin = static_cast<const char*>(first);
  const auto next = blocks_.upper_bound(begin);
  if (next == blocks_.begin() || begin + bytes > std::prev(next)->first + std::prev(next)->second) {
    throw std::logic_error("the memory is not the device's");
  }
}

void* CheckingDevice::allocate_block(std::size_t bytes) {
  void* block = ::operator new(bytes);
  std::memset(block, kPoison, bytes);
  blocks_[static_cast<const char*>(block)] = bytes;
  ++counts_.allocations;
  return block;
}

void CheckingDevice::release_block(void* block, std::size_t /*bytes*/) noexcept {
  blocks_.erase(static_cast<const char*>(block));
  ::operator delete(block);
}

}  // namespace tgc::test
