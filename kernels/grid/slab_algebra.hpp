// Products with panels by a BLAS, which needs its columns side by side in one array.
#pragma once

#include <algorithm>
#include <utility>

#include "kernels/device/buffer.hpp"
#include "kernels/device/panels.hpp"

namespace tgc {

/// A matrix on a device, by columns, as a BLAS takes it.
struct BlasMatrix {
  double* data;
  int rows;
  int columns;
  int stride;  ///< From one column to the next.
};

/// A product for each pair of panels would be too narrow to fill a GPU, and would read each panel
/// many times. So a *slab* of rows of all the panels is gathered, and takes one product. To a BLAS,
/// whatever is stored by rows is its own transpose: a slab has a column for each row of a panel.
/// Against a single panel, as in a Lanczos step, gathering would only add launches and traffic.
///
/// `Blas` has `copy(from, to)`, and `multiply(a, b, transpose_b, keep, c)` for c = a b + keep c.
template <class Blas>
class SlabAlgebra : public PanelAlgebra {
 public:
  /// A slab holds about `slab_values` values, and at least 32 rows.
  SlabAlgebra(Device& device, Blas blas, Offset slab_values)
      : device_(device), blas_(std::move(blas)), slab_values_(slab_values) {}

  void inner_products(Panels left, Panels right, std::span<double> products) override {
    small_.resize(device_, std::ssize(products));
    const BlasMatrix total{small_.view().data, width(right), width(left), width(right)};
    if (right.size() == 1) {
      const auto rows = static_cast<int>(right[0].size / kPanelWidth);
      for (Offset index = 0; index < std::ssize(left); ++index) {
        blas_.multiply(rows_of(right[0], 0, rows), rows_of(left[index], 0, rows), true, 0,
                       square(index));
      }
    } else {
      for_each_slab(left, right, [&](Offset first, BlasMatrix of_left, BlasMatrix of_right) {
        exchange(left, first, of_left, true);
        exchange(right, first, of_right, true);
        blas_.multiply(of_right, of_left, true, first == 0 ? 0 : 1, total);
      });
    }
    small_.read([&](std::span<const double> host) { std::ranges::copy(host, products.begin()); });
  }

  void combine(Panels sources, std::span<const double> coefficients, Panels targets) override {
    small_.resize(device_, std::ssize(coefficients)).upload(coefficients);
    const BlasMatrix factors{small_.view().data, width(targets), width(sources), width(targets)};
    if (targets.size() == 1) {
      // The target may be a source too, so the sum is made in the slab.
      for_each_slab(targets, targets, [&](Offset first, BlasMatrix sum, BlasMatrix /*spare*/) {
        for (Offset index = 0; index < std::ssize(sources); ++index) {
          blas_.multiply(square(index), rows_of(sources[index], first, sum.columns), false,
                         index == 0 ? 0 : 1, sum);
        }
        exchange(targets, first, sum, false);
      });
      return;
    }
    for_each_slab(sources, targets, [&](Offset first, BlasMatrix of_old, BlasMatrix of_new) {
      exchange(sources, first, of_old, true);
      blas_.multiply(factors, of_old, false, 0, of_new);
      exchange(targets, first, of_new, false);
    });
  }

 private:
  static int width(Panels panels) { return static_cast<int>(panels.size()) * kPanelWidth; }

  static BlasMatrix rows_of(View<double> panel, Offset first, int count) {
    return {panel.data + first * kPanelWidth, kPanelWidth, count, kPanelWidth};
  }

  /// The part of the small matrix that joins one of many panels to a single one.
  BlasMatrix square(Offset index) { return rows_of(small_, index * kPanelWidth, kPanelWidth); }

  /// Calls `use(first row, room for those rows of one, and of other)`.
  template <class Use>
  void for_each_slab(Panels one, Panels other, Use use) {
    const Offset rows = one[0].size / kPanelWidth;
    const Offset both = width(one) + width(other);
    const Offset height = std::clamp<Offset>(slab_values_ / both, kSliceWidth, rows);
    double* room = slab_.resize(device_, height * both).view().data;
    for (Offset first = 0; first < rows; first += height) {
      const auto count = static_cast<int>(std::min(height, rows - first));
      use(first, BlasMatrix{room, width(one), count, width(one)},
          BlasMatrix{room + height * width(one), width(other), count, width(other)});
    }
  }

  /// Copies the panels' rows from `first` on into the slab, or back out of it.
  void exchange(Panels panels, Offset first, BlasMatrix slab, bool inward) {
    for (Offset index = 0; index < std::ssize(panels); ++index) {
      const BlasMatrix own = rows_of(panels[index], first, slab.columns);
      const BlasMatrix part{slab.data + index * kPanelWidth, kPanelWidth, slab.columns,
                            slab.stride};
      blas_.copy(inward ? own : part, inward ? part : own);
    }
  }

  Device& device_;
  Blas blas_;
  Offset slab_values_;
  Buffer<double> slab_;
  Buffer<double> small_;  ///< The inner products, or the coefficients.
};

}  // namespace tgc
