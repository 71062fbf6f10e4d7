#include "src/points/centres.hpp"

#include <cmath>

#include "src/base/graph/device_arrays.hpp"
#include "src/base/graph/parts.hpp"

namespace tgc::knn {
namespace {

/// Times the root of the count of points. Finding the nearest centres then costs a little less than
/// scanning their buckets.
constexpr double kCentresPerRoot = 1.5;

/// A smaller bucket would be mostly padding, and would not repay coding its visitors.
constexpr Offset kLeastMeanBucket = 64;

// More of either makes the buckets hardly any better.
constexpr Offset kTrainedPerCentre = 32;
constexpr int kLloydSteps = 4;

/// Of the rows that are loaded only to find their homes.
constexpr Offset kMostHomingBytes = Offset{256} << 20;

// As shares of a centre's squared distance from its origin: another centre that is nearer than the
// first is blurred with it by rounding, and those within the second join its district.
constexpr double kBlurredShare = 0x1p-18;
constexpr double kDistrictShare = 0x1p-8;

Node trained_points(const Request& request) {
  return static_cast<Node>(
      std::min<Offset>(request.points.size(), kTrainedPerCentre * Centres::count_for(request)));
}

}  // namespace

Offset Centres::count_for(const Request& request) {
  const Offset points = request.points.size();
  // Few queries do not repay sorting the points among many centres.
  const double root = std::sqrt(std::min(request.points.size(), request.queries.size()));
  const Offset most = points / std::max(kLeastMeanBucket, Offset{2} * request.k);
  return std::max<Offset>(std::min(static_cast<Offset>(kCentresPerRoot * root), most), 1);
}

double Centres::training_pairs(const Request& request) {
  return (kLloydSteps + 1.0) * trained_points(request) * static_cast<double>(count_for(request));
}

Centres::Centres(const BucketScanner& scanner, const Request& request) : scanner_(scanner) {
  Device& device = scanner.device();
  const Space& points = request.points;
  // The centres start at some of these.
  const std::vector<Node> trained = sample_of(points.size(), trained_points(request), 0);
  const StoredRows rows = scanner.load(points, trained, request.part(0, 0));
  rows_ = scanner.load(points, sample_of(points.size(), static_cast<Node>(count_for(request)), 0),
                       request.part(0, 0));
  origin_ = {zeros<float>(device, view().width), scanner.dimensions()};
  for (int step = 0;; ++step) {
    code_centres(request.part(0, 0));
    const Grouped members =
        visits(rows.view(), {}, request.part(step, step + 1, kLloydSteps + 1)).home;
    if (step == kLloydSteps) {
      for (Offset centre = 0; centre < count(); ++centre) {
        const auto own = static_cast<double>(members.starts[centre + 1] - members.starts[centre]);
        sizes_.push_back(own * points.size() / static_cast<double>(trained.size()));
      }
      return;
    }
    const Buffer<Offset> starts(device, members.starts);
    run_each(device, rows_.values.size(),
             MoveCentres{rows.view(), starts, members.numbers, rows_.values}, kTrainedPerCentre);
  }
}

void Centres::code_centres(const Request& step) {
  districts_.clear();
  std::vector<float> values = rows_.values.download();
  values.resize(values.size() + origin_.values.size());
  add_districts(every_node(static_cast<Node>(count())), count(), values, step);
}

void Centres::add_districts(std::vector<Node> centres, Offset origin, std::span<const float> values,
                            const Request& step) {
  const Offset width = view().width;
  FloatRows origin_row = origin_.view();
  if (origin < count()) origin_row.values = view().values.part(origin * width, width);
  const auto listed = [&] {
    return Grouped{{scanner_.device(), centres}, {0, std::ssize(centres)}};
  };
  const auto coded = [&] {
    return scanner_.code(view(), RowOrder::kByNumber, listed(), origin_row);
  };
  const auto squared = [&](Offset one, Offset other) {
    double sum = 0;
    for (Offset at = 0; at < width; ++at) {
      const double gap = values[one * width + at] - values[other * width + at];
      sum += gap * gap;
    }
    return sum;
  };

  // The limit of a centre's list of two is the distance to the nearest of the others.
  const StoredLists lists = scanner_.empty_lists(count(), 2);
  scanner_.scan(coded(), view(), listed(), lists.view, step);
  const std::vector<Candidate> words = lists.words.download();
  const auto blurred = [&](Node centre) {
    return bound_of(words[lists.view.header(centre)]) < kBlurredShare * squared(centre, origin);
  };
  for (auto found = std::ranges::find_if(centres, blurred); found != centres.end();
       found = std::ranges::find_if(centres, blurred)) {
    const Node seed = *found;
    const double reach = kDistrictShare * squared(seed, origin);
    const auto taken = std::ranges::stable_partition(
        centres, [&](Node centre) { return squared(centre, seed) > reach; });
    add_districts({taken.begin(), taken.end()}, seed, values, step);
    centres.erase(taken.begin(), taken.end());
  }
  if (!centres.empty()) districts_.push_back(coded());
}

StoredLists Centres::near(FloatRows rows, Probes probes, const Request& step) const {
  StoredLists lists = scanner_.empty_lists(rows.count(), probes.count, probes.ratio);
  const Grouped everyone = scanner_.one_group(rows.count());
  for (Offset at = 0; at < districts(); ++at) {
    scanner_.scan(districts_[at], rows, everyone, lists.view, step.part(at, at + 1, districts()));
  }
  return lists;
}

Visits Centres::visits(FloatRows rows, Probes probes, const Request& step) const {
  Device& device = scanner_.device();
  Buffer<std::uint32_t> home(device, rows.count());
  Buffer<std::uint32_t> buckets;
  Buffer<Node> visitors;
  {
    const StoredLists lists = near(rows, probes, step);
    Buffer<Offset> first_visit(device, rows.count());
    run_each(device, rows.count(), CountVisits{lists.view, home, first_visit}, probes.count);
    const Offset total = scan(device, first_visit);
    buckets.resize(device, total);
    visitors.resize(device, total);
    run_each(device, rows.count(), ListVisits{lists.view, home, first_visit, buckets, visitors},
             probes.count);
  }
  step.pause(1);
  return {scanner_.group(std::move(home), progression(device, rows.count(), 0, 1), count()),
          scanner_.group(std::move(buckets), std::move(visitors), count())};
}

std::vector<Node> Centres::homes(std::span<const Node> chosen, Offset memory,
                                 const Request& step) const {
  const Offset total = std::ssize(chosen);
  const Offset row_bytes = scanner_.row_bytes() + StoredLists::list_bytes(1) + 4;
  const Offset batch = std::min(memory, kMostHomingBytes) / row_bytes + 1;
  std::vector<Node> found(total);
  for (Offset first = 0; first < total; first += batch) {
    const Offset size = std::min(batch, total - first);
    const Request part = step.part(first, first + size, total);
    const StoredRows rows =
        scanner_.load(step.points, chosen.subspan(first, size), part.part(0, 0));
    const StoredLists lists = near(rows.view(), {}, part);
    lists.words.read([&](std::span<const Candidate> words) {
      for (Offset at = 0; at < size; ++at) {
        found[first + at] = point_of(words[lists.view.header(at) + 1]);
      }
    });
  }
  return found;
}

}  // namespace tgc::knn
