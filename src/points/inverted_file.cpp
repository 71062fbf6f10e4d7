#include "src/points/inverted_file.hpp"

#include "src/base/graph/parts.hpp"

namespace tgc::knn {
namespace {

/// A batch of queries makes at most this many visits, or as many for each point. More would take
/// much memory and fill the tasks no better.
constexpr Offset kMostVisits = Offset{1} << 26;
constexpr Offset kMostVisitsPerPoint = 32;

/// A visit's key and number, and their copies in a sort or its centre's place in a list.
constexpr Offset kVisitBytes = 16;

// For progress: the shares of a batch at which its steps end.
constexpr double kLoadedShare = 0.03;
constexpr double kRoutedShare = 0.3;
constexpr double kScannedShare = 0.85;

class BucketSearch {
 public:
  BucketSearch(const BucketScanner& scanner, const Centres& centres, Probes probes, Offset width,
               const Request& request)
      : scanner_(scanner),
        centres_(centres),
        probes_(probes),
        width_(width),
        request_(request),
        result_(request.empty_lists(request.queries.size())) {}

  NeighbourLists run(Offset memory) && {
    const Offset points = request_.points.size();
    const Offset queries = request_.queries.size();
    const Offset row_bytes = scanner_.row_bytes();
    const Offset slot_bytes = StoredBuckets::slot_bytes(scanner_.dimensions());
    const Offset query_bytes =
        row_bytes + StoredLists::list_bytes(width_) + (probes_.count + 2) * kVisitBytes;
    const Offset most_queries = std::max(kMostVisits, kMostVisitsPerPoint * points) / probes_.count;
    const Offset slots = points + centres_.count() * kBucketGroup;
    const bool whole = request_.mutual() && queries <= most_queries &&
                       queries * query_bytes + slots * slot_bytes <= memory;
    const Offset batch =
        whole ? queries : std::clamp<Offset>(memory / 2 / query_bytes, 1, most_queries);
    const double sorting_share = whole ? 0 : kRoutedShare / 2;
    if (!whole) {
      members_ = PartMembers(centres_.homes(every_node(request_.points.size()), memory,
                                            request_.part(0, sorting_share)),
                             static_cast<std::int32_t>(centres_.count()));
      divide_points(memory / 2 / (row_bytes + slot_bytes + Offset{sizeof(Node)}));
    }
    const std::vector<Node> all = every_node(request_.queries.size());
    for (Offset first = 0; first < queries; first += batch) {
      const Offset size = std::min(batch, queries - first);
      search_batch(std::span(all).subspan(first, size),
                   request_.part(sorting_share, 1).part(first, first + size, queries));
    }
    return std::move(result_);
  }

 private:
  /// Into slabs of about `slots`, which may end within a bucket.
  void divide_points(Offset slots) {
    slots = std::max<Offset>(slots / kBucketGroup, 1) * kBucketGroup;
    const std::span<const Node> first_member = members_.starts();
    slab_starts_ = {0};
    Offset free = slots;
    for (Offset bucket = 0; bucket < centres_.count(); ++bucket) {
      for (Offset member = first_member[bucket]; member < first_member[bucket + 1];) {
        if (free == 0) {
          slab_starts_.push_back(member);
          free = slots;
        }
        const Offset taken = std::min(free, first_member[bucket + 1] - member);
        member += taken;
        free = (free - taken) / kBucketGroup * kBucketGroup;
      }
    }
    slab_starts_.push_back(std::ssize(members_.nodes()));
  }

  void load_slab(Offset slab, const Request& step) {
    if (slab == held_slab_) return;
    buckets_ = {};
    const Offset first = slab_starts_[slab];
    const Offset size = slab_starts_[slab + 1] - first;
    const std::span<const Node> own = members_.nodes().subspan(first, size);
    Grouped members{{scanner_.device(), own}, {members_.starts().begin(), members_.starts().end()}};
    for (Offset& start : members.starts) start = std::clamp<Offset>(start - first, 0, size);
    const StoredRows rows = scanner_.load(request_.points, own, step);
    buckets_ = scanner_.code(rows.view(), RowOrder::kByBucket, members, centres_.view());
    held_slab_ = slab;
  }

  void search_batch(std::span<const Node> queries, const Request& step) {
    const StoredRows rows = scanner_.load(request_.queries, queries, step.part(0, kLoadedShare));
    const Visits visits =
        centres_.visits(rows.view(), probes_, step.part(kLoadedShare, kRoutedShare));
    const StoredLists lists = scanner_.empty_lists(rows.count(), width_);
    // Home comes first, since its points tighten a list's limit the most.
    const auto scan = [&](const Request& part) {
      const auto home = static_cast<double>(visits.home.numbers.size());
      const double all = home + static_cast<double>(visits.away.numbers.size());
      scanner_.scan(buckets_, rows.view(), visits.home, lists.view, part.part(0, home, all));
      scanner_.scan(buckets_, rows.view(), visits.away, lists.view, part.part(home, all, all));
    };
    const Request scanning = step.part(kRoutedShare, kScannedShare);
    if (slab_starts_.empty()) {
      buckets_ = scanner_.code(rows.view(), RowOrder::kByNumber, visits.home, centres_.view());
      scan(scanning);
      buckets_ = {};
    }
    for (Offset slab = 0, slabs = std::ssize(slab_starts_) - 1; slab < slabs; ++slab) {
      const Request part = scanning.part(slab, slab + 1, slabs);
      load_slab(slab, part.part(0, 0));
      scan(part);
    }

    // The queries of a bucket share their candidates, which so stay in the cache.
    const std::vector<Node> order = visits.home.numbers.download();
    lists.words.read([&](std::span<const Candidate> words) {
      const double work = width_ * (kRankingWork + request_.points.dimensions());
      step.part(kScannedShare, 1).in_runs(rows.count(), work, [&](Offset first, Offset last) {
        rank(queries[0], std::span(order).subspan(first, last - first), words);
      });
    });
  }

  /// For some `rows` of the batch that starts at `first_query`.
  void rank(Node first_query, std::span<const Node> rows, std::span<const Candidate> words) {
    const Offset count = std::ssize(rows);
    const auto list = [&](Offset at) {
      return words.subspan(rows[std::min(at, count - 1)] * (width_ + 1) + 1, width_);
    };
#pragma omp parallel if (count * width_ > 10'000)
    {
      Ranking ranking(request_);
#pragma omp for schedule(dynamic, 256)
      for (Offset at = 0; at < count; ++at) {
        // Lists, points and results all lie scattered, and each is fetched a turn before its use.
        const Node query = first_query + rows[at];
        const Offset place = Offset{query} * request_.k;
        __builtin_prefetch(&list(at + 2).front());
        __builtin_prefetch(&list(at + 2).back());
        __builtin_prefetch(&result_.nodes[place]);
        __builtin_prefetch(&result_.distances[place]);
        __builtin_prefetch(&result_.distances[place + request_.k - 1]);
        const std::span<const Candidate> own = list(at);
        const std::span<const Candidate> next = list(at + 1);
        ranking.start(query);
        for (Offset entry = 0; entry < width_; ++entry) {
          if (next[entry] != kNoCandidate) request_.points.prefetch(point_of(next[entry]));
          if (own[entry] != kNoCandidate) ranking.add(point_of(own[entry]));
        }
        if (const auto ranked = ranking.sorted(); std::ssize(ranked) >= request_.k) {
          set_list(result_, query, ranked);
        } else {
          result_.nodes[place] = kNoNeighbour;
        }
      }
    }
  }

  const BucketScanner& scanner_;
  const Centres& centres_;
  Probes probes_;
  Offset width_;
  const Request& request_;
  NeighbourLists result_;
  StoredBuckets buckets_;

  // These are empty when one batch is all the points, and so serves as its own buckets.
  PartMembers members_{{}, 0};
  std::vector<Offset> slab_starts_;  ///< Among the nodes of `members_`.
  Offset held_slab_ = -1;
};

}  // namespace

NeighbourLists search_buckets(const BucketScanner& scanner, const Centres& centres, Probes probes,
                              Offset width, Offset memory, const Request& request) {
  return BucketSearch(scanner, centres, probes, width, request).run(memory);
}

}  // namespace tgc::knn
