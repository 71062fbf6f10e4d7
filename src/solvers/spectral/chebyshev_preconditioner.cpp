// A Chebyshev filter (Zhou and Saad, 2007, "A Chebyshev-Davidson algorithm for large symmetric
// eigenproblems") in the form of a preconditioner.
//
// For a Ritz pair (value, x) with residual r, and a Chebyshev polynomial T, this finds the w with
// T(A) x = T(value) x - w. It follows from r alone, so floats lose nothing as r shrinks.
#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/device/launch.hpp"
#include "src/solvers/spectral/chebyshev_filter.hpp"
#include "src/solvers/spectral/preconditioner.hpp"

namespace tgc {
namespace {

ChebyshevFilter filter_above(const ResidualPanel& panel, double norm) {
  const double highest = panel.highest;
  // Beyond this, a step saves little more of the dense work, and learns too late of its progress.
  constexpr double kHighestDegree = 40;
  // The logarithm of the most that T may be at 0. More would drown the rest in float rounding.
  constexpr double kMostGrowth = 14;
  if (highest > 0.8 * norm) return {1, 0, 1};
  const double growth = growth_per_degree(highest, norm);
  const double degree = std::floor(kMostGrowth / std::max(growth, kMostGrowth / kHighestDegree));
  // This margin makes T about 3 at the highest value, so even a repeat of it stands out.
  const double low = highest + (norm - highest) * std::pow(0.9 / degree, 2);
  // The last step needs no more than brings the slowest pair well under the tolerance.
  const double pace =
      std::acosh((norm + low - 2 * std::min(panel.highest_wanted, highest)) / (norm - low));
  const double enough = std::max(std::ceil(std::acosh(1 + 4 * panel.excess) / pace), degree / 4);
  return ChebyshevFilter::between(low, norm, static_cast<int>(std::ceil(std::min(degree, enough))));
}

class ChebyshevPreconditioner final : public Preconditioner {
 public:
  ChebyshevPreconditioner(const ExactOperator& exact, const LaplacianMatrix& matrix)
      : exact_(exact),
        device_(exact.layout().device()),
        rows_(exact.layout().rows()),
        norm_(matrix.top()),
        weights_(device_, exact.entries().size()),
        row_sums_(device_, rows_.count),
        load_(device_, Offset{rows_.count} * kPanelWidth),
        terms_{Buffer<float>(device_, load_.size()), Buffer<float>(device_, load_.size())} {
    const DeviceGraph& layout = exact.layout();
    exact.entries().read([&](std::span<const double> entries) {
      weights_.write([&](std::span<float> weights) {
        std::ranges::transform(entries, weights.begin(), [](double entry) {
          return entry < -1e-15 ? static_cast<float>(-entry) : 0.0F;
        });
      });
      layout.write_nodes(row_sums_, 1, [&](Node node, int /*lane*/) {
        const auto [first, stride] = layout.place(node);
        double sum = matrix.diagonal(node);
        for (Offset k = 0; k < layout.graph().neighbours(node).size(); ++k) {
          sum += entries[first + k * stride];
        }
        return sum;
      });
    });
    rows_.weights = weights_;
  }

  void apply(const ResidualPanel& panel) override {
    const auto [degree, centre, radius] = filter_above(panel, norm_);
    if (degree == 1) return;
    std::vector<float> at_values(static_cast<std::size_t>(degree) * kPanelWidth, 1);
    for (int lane = 0; lane < kPanelWidth; ++lane) {
      const double place = (centre - panel.values[lane]) / radius;
      double earlier = 1;
      double latest = place;
      for (Offset k = 1; k < degree; ++k) {
        at_values[k * kPanelWidth + lane] = static_cast<float>(latest);
        earlier = std::exchange(latest, 2 * place * latest - earlier);
      }
    }
    drives_.resize(device_, std::ssize(at_values)).upload(at_values);

    std::vector<Launch> launches;
    const auto add = [&](const Kernel& kernel) {
      launches.push_back({kernel, rows_, kPanelWidth});
    };
    add(Narrow<float>{panel.inverse_lengths, {}, panel.columns, load_});
    add(ScaleRows<float>{static_cast<float>(1 / radius), {}, load_, terms_[1]});
    for (Offset k = 1; k < degree; ++k) {
      // w[k + 1] = 2 / radius * ((centre - A) w[k] + T[k](value) r) - w[k - 1]
      add(Relax<float>{.shift = row_sums_,
                       .load = load_,
                       .source = terms_[k % 2],
                       .target = terms_[(k + 1) % 2],
                       .keep = static_cast<float>(2 * centre / radius),
                       .step = static_cast<float>(2 / radius),
                       .back = k == 1 ? 0.0F : -1.0F,
                       .drive = drives_.view().part(k * kPanelWidth, kPanelWidth)});
    }
    add(Widen{{}, terms_[degree % 2], panel.columns});
    exact_.run(launches);
  }

 private:
  const ExactOperator& exact_;
  Device& device_;
  Rows rows_;
  double norm_;
  Buffer<float> weights_;   ///< Minus the entries off the diagonal.
  Buffer<float> row_sums_;  ///< With these as shifts, Relax applies the matrix.
  Buffer<float> load_;
  Buffer<float> drives_;  ///< T at the value of each column, for each degree.
  std::array<Buffer<float>, 2> terms_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_chebyshev_preconditioner(const ExactOperator& exact,
                                                              const LaplacianMatrix& matrix) {
  return std::make_unique<ChebyshevPreconditioner>(exact, matrix);
}

Footprint chebyshev_footprint(const GraphSize& size) {
  return {0, 4 * DeviceGraph::most_entries(size) +
                 (4 + 3 * 4 * kPanelWidth) * DeviceGraph::most_rows(size)};
}

}  // namespace tgc
