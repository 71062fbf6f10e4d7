// A search through an inverted file (Sivic and Zisserman, "Video Google: a text retrieval approach
// to object matching in videos", 2003). Each point lies in the bucket of its nearest centre, and a
// query is compared only with the buckets that it visits. Doubles rank the best candidates.
#pragma once

#include "src/points/centres.hpp"

namespace tgc::knn {

/// A list for each query, from its best `width` candidates. One with too few of them starts with
/// kNoNeighbour. Whatever outgrows `memory` bytes of the device passes through it in parts, and the
/// result does not depend on that.
NeighbourLists search_buckets(const BucketScanner& scanner, const Centres& centres, Probes probes,
                              Offset width, Offset memory, const Request& request);

}  // namespace tgc::knn
