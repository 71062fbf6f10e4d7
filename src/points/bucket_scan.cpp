#include "src/points/bucket_scan.hpp"

#include "src/base/graph/device_arrays.hpp"
#include "src/points/costs.hpp"

namespace tgc::knn {
namespace {

/// Rows go to the device in pieces of this size, so that the host never holds a copy of them all.
/// A piece fits a GPU's pinned buffer, and is written straight into it.
constexpr Offset kPieceBytes = Offset{8} << 20;

/// The starts of the same buckets, each padded to whole groups.
std::vector<Offset> padded_starts(std::span<const Offset> starts) {
  std::vector<Offset> padded(starts.size());
  for (std::size_t at = 1; at < starts.size(); ++at) {
    const Offset groups = (starts[at] - starts[at - 1] + kBucketGroup - 1) / kBucketGroup;
    padded[at] = padded[at - 1] + groups * kBucketGroup;
  }
  return padded;
}

}  // namespace

BucketScanner::BucketScanner(Device& device, const Request& request, Projection projection)
    : device_(device),
      narrowing_(middle_of(request.points), request.largest()),
      projection_(std::move(projection)),
      dimensions_(projection_.dimensions > 0 ? projection_.dimensions
                                             : request.points.dimensions()),
      screen_(device.screen(0)) {}

StoredRows BucketScanner::load(const Space& space, std::span<const Node> chosen,
                               const Request& step) const {
  const Offset width = padded_width(dimensions_);
  const Offset count = std::ssize(chosen);
  StoredRows rows{{device_, count * width}, dimensions_};
  const Offset piece = std::max<Offset>(kPieceBytes / (space.width() * Offset{sizeof(float)}), 1);
  for (Offset first = 0; first < count; first += piece) {
    const Offset size = std::min(piece, count - first);
    const auto fill = [&](void* host) {
#pragma omp parallel if (size * space.width() > 100'000)
      {
        std::vector<double> row(space.width());
        std::vector<float> narrow(row.size());
#pragma omp for
        for (Offset at = 0; at < size; ++at) {
          space.read(chosen[first + at], row);
          float* out = static_cast<float*>(host) + at * width;
          narrowing_.apply(row, projection_.dimensions > 0 ? narrow.data() : out);
          projection_.apply(narrow, out);
        }
      }
    };
    device_.write(rows.values.view().data + first * width, size * width * sizeof(float), fill);
    step.pause(static_cast<double>(first + size) / static_cast<double>(count));
  }
  return rows;
}

Grouped BucketScanner::group(Buffer<std::uint32_t> keys, Buffer<Node> numbers,
                             Offset buckets) const {
  device_.sort_by_key(keys, numbers);
  Buffer<Offset> starts(device_, buckets + 1);
  run_each(device_, starts.size(), FindKeyStarts{keys, starts});
  return {std::move(numbers), starts.download()};
}

Grouped BucketScanner::one_group(Offset count) const {
  return {progression(device_, count, 0, 1), {0, count}};
}

StoredBuckets BucketScanner::code(FloatRows rows, RowOrder order, const Grouped& members,
                                  FloatRows centres) const {
  const std::vector<Offset> first_slot = padded_starts(members.starts);
  const Offset slots = first_slot.back();
  StoredBuckets made{
      centres,          first_slot,       {device_, first_slot}, {device_, slots * rows.pairs()},
      {device_, slots}, {device_, slots}, {device_, slots}};
  const Buffer<Offset> first_member(device_, members.starts);
  run_each(device_, slots,
           CodeMembers{rows, centres, greatest_code(rows.dimensions), made.first_slot, first_member,
                       members.numbers, order == RowOrder::kByBucket, made.codes, made.steps,
                       made.norms, made.points},
           2 * rows.dimensions + kUsualEffort);
  return made;
}

StoredLists BucketScanner::empty_lists(Offset count, Offset width, float ratio) const {
  StoredLists lists{{device_, count * (width + 1)}, {}};
  lists.view = {lists.words, width, ratio};
  run_each(device_, lists.words.size(), ClearShortlists{lists.view}, 1);
  return lists;
}

void BucketScanner::scan(const StoredBuckets& buckets, FloatRows queries, const Grouped& visitors,
                         Shortlists lists, const Request& step) const {
  const Offset count = buckets.centres.count();
  const Costs costs = Costs(step).on(device_).in(dimensions_);
  std::vector<Offset> first_task(count + 1);
  std::vector<double> task_cost(count);
  double total = 0;
  for (Offset bucket = 0; bucket < count; ++bucket) {
    const Offset slots = buckets.host_first_slot[bucket + 1] - buckets.host_first_slot[bucket];
    const Offset visits = visitors.starts[bucket + 1] - visitors.starts[bucket];
    // A bucket that is empty, or whose points are not on the device just now, has no tasks.
    const Offset tasks = slots == 0 ? 0 : (visits + kTaskVisitors - 1) / kTaskVisitors;
    first_task[bucket + 1] = first_task[bucket] + tasks;
    task_cost[bucket] = kTaskVisitors * (costs.visit() + slots * costs.scanned_pair() +
                                         std::min(slots, lists.width) * costs.listed());
    total += tasks * task_cost[bucket];
  }
  const Buffer<Offset> task_starts(device_, first_task);
  const Buffer<Offset> visitor_starts(device_, visitors.starts);
  const BucketScan work{{buckets.centres, greatest_code(queries.dimensions), buckets.first_slot,
                         buckets.codes, buckets.steps, buckets.norms, buckets.points},
                        queries,
                        visitors.numbers,
                        visitor_starts,
                        task_starts,
                        lists};

  double done = 0;
  for (Offset first = 0, bucket = 0; first < first_task.back();) {
    Offset last = first;
    for (const double goal = done + costs.between_pauses();
         last < first_task.back() && (done < goal || last - first < costs.tasks_at_once());
         ++last) {
      while (first_task[bucket + 1] <= last) ++bucket;
      done += task_cost[bucket];
    }
    screen_->scan(work, std::exchange(first, last), last);
    step.pause(done / total);
  }
}

}  // namespace tgc::knn
