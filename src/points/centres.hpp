// The centres of an inverted file, from a few steps of k-means (Lloyd, "Least squares quantization
// in PCM", 1982) on a sample, and the buckets that they send a query to.
#pragma once

#include "src/points/bucket_scan.hpp"

namespace tgc::knn {

/// A query visits its `count` nearest centres, less those whose squared distance is over `ratio`
/// times the nearest one's.
struct Probes {
  Offset count = 1;
  float ratio = HUGE_VALF;
};

/// Rows by bucket.
struct Visits {
  Grouped home;  ///< At the nearest centre.
  Grouped away;
};

class Centres {
 public:
  /// How many the request gets.
  static Offset count_for(const Request& request);

  /// The pairs of a point and a centre that training compares.
  static double training_pairs(const Request& request);

  /// The scanner must outlive it.
  Centres(const BucketScanner& scanner, const Request& request);

  [[nodiscard]] Offset count() const { return rows_.count(); }
  [[nodiscard]] FloatRows view() const { return rows_.view(); }

  [[nodiscard]] Offset districts() const { return std::ssize(districts_); }

  /// About how many points each bucket has.
  [[nodiscard]] std::span<const double> sizes() const { return sizes_; }

  /// The candidates are centres. Those within a list's limit are the ones to visit.
  [[nodiscard]] StoredLists near(FloatRows rows, Probes probes, const Request& step) const;

  [[nodiscard]] Visits visits(FloatRows rows, Probes probes, const Request& step) const;

  /// The nearest centre of each of the request's `chosen` points. It takes about `memory` bytes of
  /// the device at most.
  [[nodiscard]] std::vector<Node> homes(std::span<const Node> chosen, Offset memory,
                                        const Request& step) const;

 private:
  void code_centres(const Request& step);
  /// For centres that lie around the row `origin` of `values`, which holds all the centres and then
  /// a row of zeros.
  void add_districts(std::vector<Node> centres, Offset origin, std::span<const float> values,
                     const Request& step);

  const BucketScanner& scanner_;
  StoredRows rows_;
  StoredRows origin_;
  /// The centres, in buckets that every query visits. There is only one, unless some centres lie so
  /// close together that only codes from a nearer origin can tell them apart.
  std::vector<StoredBuckets> districts_;
  std::vector<double> sizes_;
};

}  // namespace tgc::knn
