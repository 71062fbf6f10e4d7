// Item kernels of the inverted file: coding its buckets, moving their centres, and turning each
// query's nearest centres into each bucket's visitors.
#pragma once

#include "kernels/body/buckets.hpp"

namespace tgc {

/// Over slots: rounds each member's offset from its bucket's centre.
struct CodeMembers {
  FloatRows rows;
  FloatRows centres;
  float top_code;
  View<const Offset> first_slot;
  View<const Offset> first_member;
  View<const Node> members;  ///< The points, by bucket.
  bool rows_by_member;       ///< Otherwise a point's number is its row.
  View<CodePair> codes;
  View<float> steps;
  View<float> norms;
  View<Node> points;

  template <class M>
  TGC_PORTABLE void run(M m, Offset slot) const {
    const Offset bucket = owner_of<M>(first_slot, slot);
    const Offset member = m.load(first_member, bucket) + slot - m.load(first_slot, bucket);
    const Offset first = slot / kBucketGroup * kBucketGroup * rows.pairs() + slot % kBucketGroup;
    if (member >= m.load(first_member, bucket + 1)) {
      for (Offset pair = 0; pair < rows.pairs(); ++pair) {
        m.store(codes, first + pair * kBucketGroup, 0);
      }
      m.store(steps, slot, 0);
      m.store(norms, slot, HUGE_VALF);
      m.store(points, slot, 0);
      return;
    }
    const Node point = m.load(members, member);
    const Offset row = rows_by_member ? member : point;
    const auto offset = [&](Offset at) {
      return m.load(rows.values, row * rows.width + at) -
             m.load(centres.values, bucket * rows.width + at);
    };
    float reach = 0;
    for (Offset at = 0; at < rows.dimensions; ++at) {
      const float magnitude = std::fabs(offset(at));
      reach = magnitude > reach ? magnitude : reach;
    }
    const CodeScale scale = CodeScale::of(reach, top_code);
    std::int32_t squares = 0;
    for (Offset pair = 0; pair < rows.pairs(); ++pair) {
      const std::int32_t low = scale.code(offset(2 * pair));
      const std::int32_t high = scale.code(offset(2 * pair + 1));
      squares += low * low + high * high;
      m.store(codes, first + pair * kBucketGroup, make_pair_of_codes(low, high));
    }
    m.store(steps, slot, scale.step);
    m.store(norms, slot, scale.norm(squares));
    m.store(points, slot, point);
  }
};

/// Over the words of the lists.
struct ClearShortlists {
  Shortlists lists;

  template <class M>
  TGC_PORTABLE void run(M m, Offset word) const {
    const bool header = word % (lists.width + 1) == 0;
    m.store(lists.words, word, header ? Shortlists::kFirstHeader : kNoCandidate);
  }
};

/// Over queries, whose lists hold centres: the nearest, and how many others are of use.
struct CountVisits {
  Shortlists lists;
  View<std::uint32_t> home;
  View<Offset> others;

  template <class M>
  TGC_PORTABLE void run(M m, Offset query) const {
    const float limit = lists.limit<M>(query);
    Candidate least = kNoCandidate;
    Offset count = 0;
    for (Offset place = 0; place < lists.width; ++place) {
      const Candidate candidate = m.load(lists.heap(query), place);
      least = candidate < least ? candidate : least;
      count += bound_of(candidate) <= limit ? 1 : 0;
    }
    m.store(home, query, static_cast<std::uint32_t>(point_of(least)));
    m.store(others, query, count - 1);
  }
};

/// Over queries: writes out those others.
struct ListVisits {
  Shortlists lists;
  View<const std::uint32_t> home;
  View<const Offset> first_visit;
  View<std::uint32_t> buckets;
  View<Node> visitors;

  template <class M>
  TGC_PORTABLE void run(M m, Offset query) const {
    const float limit = lists.limit<M>(query);
    Offset visit = m.load(first_visit, query);
    for (Offset place = 0; place < lists.width; ++place) {
      const Candidate candidate = m.load(lists.heap(query), place);
      const auto bucket = static_cast<std::uint32_t>(point_of(candidate));
      if (bound_of(candidate) > limit || bucket == m.load(home, query)) continue;
      m.store(buckets, visit, bucket);
      m.store(visitors, visit++, static_cast<Node>(query));
    }
  }
};

/// Over keys, and one more: how many of `sorted` are less.
struct FindKeyStarts {
  View<const std::uint32_t> sorted;
  View<Offset> starts;

  template <class M>
  TGC_PORTABLE void run(M m, Offset key) const {
    Offset low = 0;
    for (Offset high = sorted.size; low < high;) {
      const Offset middle = (low + high) / 2;
      if (m.load(sorted, middle) < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    m.store(starts, key, low);
  }
};

/// Over the centres' coordinates: a step of k-means. A centre with no members stays.
struct MoveCentres {
  FloatRows rows;
  View<const Offset> first_member;
  View<const Node> members;
  View<float> centres;

  template <class M>
  TGC_PORTABLE void run(M m, Offset item) const {
    const Offset first = m.load(first_member, item / rows.width);
    const Offset last = m.load(first_member, item / rows.width + 1);
    const Offset at = item % rows.width;
    if (first == last || at >= rows.dimensions) return;
    double sum = 0;
    for (Offset member = first; member < last; ++member) {
      sum += m.load(rows.values, m.load(members, member) * rows.width + at);
    }
    m.store(centres, item, static_cast<float>(sum / static_cast<double>(last - first)));
  }
};

}  // namespace tgc
