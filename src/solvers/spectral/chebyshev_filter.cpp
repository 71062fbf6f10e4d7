#include "src/solvers/spectral/chebyshev_filter.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/device/launch.hpp"

namespace tgc {
namespace {

/// The factor of (centre - A) in the step that makes the term of a degree.
double recurrence_scale(const ChebyshevFilter& filter, int degree) {
  return (degree == 1 ? 1 : 2) / filter.radius;
}

}  // namespace

double ChebyshevFilter::value_at(double gain) const {
  const double place = degree == 1 ? gain : std::cosh(std::acosh(std::max(gain, 1.0)) / degree);
  return centre - radius * place;
}

double growth_per_degree(double cut, double norm) {
  return std::acosh((norm + cut) / (norm - cut));
}

FilteredOperator::FilteredOperator(ExactOperator& exact)
    : exact_(exact),
      rows_(exact.layout().rows()),
      entries_(exact.in_floats(exact.entries())),
      diagonal_(exact.in_floats(exact.diagonal())) {
  for (Buffer<float>& term : terms_) {
    term = Buffer<float>(exact.layout().device(), Offset{rows_.count} * kPanelWidth);
  }
}

Footprint FilteredOperator::footprint(const GraphSize& size) {
  return {0, 4 * (DeviceGraph::most_entries(size) + 2 * ExactOperator::kPaddedValues) +
                 (4 + 2 * 8 * kPanelWidth) * DeviceGraph::most_rows(size)};
}

void FilteredOperator::apply(const ChebyshevFilter& filter, View<double> source,
                             View<double> target) {
  if (filter.degree > 1) spare_.resize(exact_.layout().device(), source.size);
  const auto term = [&](int degree) {
    if (degree <= 0) return degree == 0 ? source : View<double>();
    return (filter.degree - degree) % 2 == 0 ? target : spare_.view();
  };
  std::vector<Launch> launches;
  for (int degree = 1; degree <= filter.degree; ++degree) {
    launches.push_back({ChebyshevStep<double>{exact_.entries(), exact_.diagonal(), filter.centre,
                                              recurrence_scale(filter, degree), term(degree - 1),
                                              term(degree - 2), term(degree)},
                        rows_, kPanelWidth});
  }
  exact_.run(launches);
}

Launch FilteredOperator::rough_step(const ChebyshevFilter& filter, int degree) {
  const View<float> target = terms_[degree % 2];
  return {
      ChebyshevStep<float>{entries_, diagonal_, static_cast<float>(filter.centre),
                           static_cast<float>(recurrence_scale(filter, degree)),
                           terms_[(degree - 1) % 2], degree == 1 ? View<float>() : target, target},
      rows_, kPanelWidth};
}

void FilteredOperator::apply_roughly(const ChebyshevFilter& filter, View<double> source,
                                     View<double> target) {
  std::vector<Launch> launches{{Narrow<float>{{}, {}, source, terms_[0]}, rows_, kPanelWidth}};
  for (int degree = 1; degree <= filter.degree; ++degree) {
    launches.push_back(rough_step(filter, degree));
  }
  launches.push_back({Widen{{}, terms_[filter.degree % 2], target}, rows_, kPanelWidth});
  exact_.run(launches);
}

/// Each term gives two moments, since T_i T_j is the mean of T_(i + j) and T_(i - j).
void FilteredOperator::extend_moments(const ChebyshevFilter& filter, View<double> source,
                                      std::vector<double>& moments) {
  constexpr Offset kSums = Offset{SumMoments::kSums} * kPanelWidth;
  const int first = static_cast<int>(moments.size() + 1) / 2;
  Buffer<double> totals(exact_.layout().device(), (filter.degree + 1 - first) * kSums);
  std::vector<Launch> launches;
  for (int degree = first; degree <= filter.degree; ++degree) {
    launches.push_back(degree == 0
                           ? Launch{Narrow<float>{{}, {}, source, terms_[0]}, rows_, kPanelWidth}
                           : rough_step(filter, degree));
    launches.push_back({SumMoments{terms_[degree % 2], terms_[std::max(degree - 1, 0) % 2]}, rows_,
                        kPanelWidth, totals.view().part((degree - first) * kSums, kSums)});
  }
  exact_.run(launches);
  const std::vector<double> sums = totals.download();
  for (int degree = first; degree <= filter.degree; ++degree) {
    double square = 0;
    double cross = 0;
    for (int lane = 0; lane < kPanelWidth; ++lane) {
      square += sums[(degree - first) * kSums + lane];
      cross += sums[(degree - first) * kSums + kPanelWidth + lane];
    }
    if (degree > 0) moments.push_back(degree == 1 ? cross : 2 * cross - moments[1]);
    moments.push_back(degree == 0 ? square : 2 * square - moments[0]);
  }
}

}  // namespace tgc
