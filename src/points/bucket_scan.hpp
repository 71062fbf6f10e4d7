// The steps of an inverted file on a device: loading points, coding them by bucket, and offering
// each bucket to the queries that visit it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/body/buckets.hpp"
#include "kernels/device/buffer.hpp"
#include "kernels/device/screen.hpp"
#include "src/points/narrowing.hpp"
#include "src/points/projection.hpp"
#include "src/points/request.hpp"

namespace tgc::knn {

struct StoredRows {
  Buffer<float> values;
  Offset dimensions = 0;

  [[nodiscard]] FloatRows view() const { return {values, dimensions, padded_width(dimensions)}; }
  [[nodiscard]] Offset count() const { return view().count(); }
};

/// Numbers on a device, by bucket.
struct Grouped {
  Buffer<Node> numbers;
  std::vector<Offset> starts;  ///< For each bucket, and one past the last.
};

/// It refers to the centres that it was coded with.
struct StoredBuckets {
  FloatRows centres;
  std::vector<Offset> host_first_slot;
  Buffer<Offset> first_slot;
  Buffer<CodePair> codes;
  Buffer<float> steps;
  Buffer<float> norms;
  Buffer<Node> points;

  /// What one slot takes.
  static Offset slot_bytes(Offset dimensions) { return 2 * dimensions + 14; }
};

struct StoredLists {
  Buffer<Candidate> words;
  Shortlists view;

  /// What one list takes.
  static Offset list_bytes(Offset width) { return (width + 1) * Offset{sizeof(Candidate)}; }
};

/// Which row holds a bucket's member.
enum class RowOrder { kByNumber, kByBucket };

/// A `step` is the request for that part of the work, and is told of its progress.
class BucketScanner {
 public:
  BucketScanner(Device& device, const Request& request, Projection projection = {});

  [[nodiscard]] Device& device() const { return device_; }

  /// Of the rows that it loads.
  [[nodiscard]] Offset dimensions() const { return dimensions_; }
  [[nodiscard]] Offset row_bytes() const {
    return padded_width(dimensions_) * Offset{sizeof(float)};
  }

  [[nodiscard]] StoredRows load(const Space& space, std::span<const Node> chosen,
                                const Request& step) const;

  /// The numbers of one key keep their order.
  [[nodiscard]] Grouped group(Buffer<std::uint32_t> keys, Buffer<Node> numbers,
                              Offset buckets) const;

  /// 0 to `count` - 1, in one bucket.
  [[nodiscard]] Grouped one_group(Offset count) const;

  [[nodiscard]] StoredBuckets code(FloatRows rows, RowOrder order, const Grouped& members,
                                   FloatRows centres) const;

  [[nodiscard]] StoredLists empty_lists(Offset count, Offset width, float ratio = HUGE_VALF) const;

  void scan(const StoredBuckets& buckets, FloatRows queries, const Grouped& visitors,
            Shortlists lists, const Request& step) const;

 private:
  Device& device_;
  Narrowing narrowing_;
  Projection projection_;
  Offset dimensions_;
  std::unique_ptr<Screen> screen_;
};

}  // namespace tgc::knn
