#include "src/solvers/spectral/random_columns.hpp"

#include "kernels/device/items.hpp"
#include "src/base/random.hpp"

namespace tgc {

RandomColumns::RandomColumns(const DeviceGraph& layout, std::uint64_t seed)
    : device_(layout.device()), node_of_row_(device_, layout.rows().count), seed_(seed) {
  layout.write_nodes(
      node_of_row_, 1, [](Node node, int /*lane*/) { return node; }, -1);
}

void RandomColumns::draw(View<double> panel, unsigned lanes) {
  const std::uint64_t key = Draws(seed_, Stream::kSpectrum, drawn_++).bits();
  run_each(device_, panel.size, DrawColumns{node_of_row_, key, kPanelWidth, lanes, panel}, 1);
}

}  // namespace tgc
