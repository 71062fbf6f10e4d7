#include <random>

#include "kernels/cpu/cpu_device.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/plain_blas.hpp"

namespace tgc::test {
namespace {

/// Three panels, of which the `last` are also the other factor and the targets. Small integers
/// make every sum exact.
void expect_exact_products(Device& device, PanelAlgebra& algebra, Offset rows, Offset last = 2) {
  constexpr Offset kAll = Offset{3} * kPanelWidth;
  const Offset width = last * kPanelWidth;
  const Offset before = kAll - width;
  std::mt19937_64 random(rows);
  const auto draw = [&](Offset count) {
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<double>(random() % 19) - 9;
    return values;
  };
  std::vector<std::vector<double>> host;
  std::vector<Buffer<double>> buffers;
  std::vector<View<double>> all;
  all.reserve(3);
  for (int panel = 0; panel < 3; ++panel) {
    all.push_back(buffers.emplace_back(device, host.emplace_back(draw(rows * kPanelWidth))).view());
  }
  const auto entry = [&](Offset row, Offset column) {
    return host[column / kPanelWidth][row * kPanelWidth + column % kPanelWidth];
  };

  std::vector<double> products(kAll * width);
  algebra.inner_products(all, Panels(all).last(last), products);
  for (Offset j = 0; j < width; ++j) {
    for (Offset i = 0; i <= before + j; ++i) {
      double sum = 0;
      for (Offset row = 0; row < rows; ++row) sum += entry(row, i) * entry(row, before + j);
      ASSERT_EQ(products[i * width + j], sum) << i << ", " << j;
    }
  }

  const std::vector<double> coefficients = draw(kAll * width);
  algebra.combine(all, coefficients, Panels(all).last(last));
  for (Offset j = 0; j < width; ++j) {
    const std::vector<double> target = buffers[(before + j) / kPanelWidth].download();
    for (Offset row = 0; row < rows; ++row) {
      double sum = 0;
      for (Offset i = 0; i < kAll; ++i) sum += entry(row, i) * coefficients[i * width + j];
      ASSERT_EQ(target[row * kPanelWidth + j % kPanelWidth], sum) << row << ", " << j;
    }
  }
}

TEST(CpuPanels, PauseForAllTheirMultiplications) {
  constexpr Offset kRows = Offset{4} * kSliceWidth;
  const std::unique_ptr<Device> device = make_cpu_device();
  const std::unique_ptr<PanelAlgebra> algebra = device->panel_algebra();
  double announced = 0;
  algebra->pause_with([&](double multiplications) { announced += multiplications; });
  expect_exact_products(*device, *algebra, kRows);
  // Two products, each of three panels by two.
  EXPECT_EQ(announced, 2.0 * kRows * (3.0 * kPanelWidth) * (2.0 * kPanelWidth));
}

class PanelProducts : public OnEveryDevice {};

TEST_P(PanelProducts, AreExactOnIntegers) {
  for (const Offset rows : {32, 4192}) {
    for (const Offset last : {1, 2})
      expect_exact_products(device(), *device().panel_algebra(), rows, last);
  }
  // Two of a GPU's slabs, of which the second is short.
  if (GetParam() == "cuda") expect_exact_products(device(), *device().panel_algebra(), 112'000);
}

TGC_ON_EVERY_LEVEL(PanelProducts);

TEST(SlabProducts, DoNotDependOnTheHeightOfASlab) {
  const auto device = make_cpu_device();
  for (const Offset values : {1, 2000, 1'000'000}) {
    SlabAlgebra algebra(*device, PlainBlas{}, values);
    for (const Offset rows : {32, 160}) {
      for (const Offset last : {1, 2}) expect_exact_products(*device, algebra, rows, last);
    }
  }
}

}  // namespace
}  // namespace tgc::test
