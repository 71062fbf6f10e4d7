// How many buckets a query must visit. A sample of queries whose true neighbours are known shows
// what any choice would find and cost, so the choice needs no trial search.
#pragma once

#include "src/points/centres.hpp"
#include "src/points/costs.hpp"

namespace tgc::knn {

/// Ascending queries, and their exact lists.
struct Sample {
  std::vector<Node> queries;
  NeighbourLists truth;
};

struct Effort {
  Probes probes;
  double cost = HUGE_VAL;  ///< Of one query, on a core.
};

class EffortModel {
 public:
  /// It takes about `memory` bytes of the device at most.
  EffortModel(const BucketScanner& scanner, const Centres& centres, const Sample& sample,
              Offset memory, const Request& request);

  /// The least effort that reaches `recall` with a margin for the sample's error, or a slightly
  /// greater one that misses far fewer neighbours.
  [[nodiscard]] Effort effort_for(double recall) const;

 private:
  /// The probes that a query needs in order to visit a bucket.
  struct Need {
    Node count;
    float ratio;

    [[nodiscard]] bool met_by(Probes probes) const {
      return count <= probes.count && ratio <= probes.ratio;
    }
  };

  /// A query's buckets from the nearest on.
  struct Route {
    std::vector<float> ratios;
    std::vector<float> costs;  ///< Of visiting each and all before it.
  };

  void add_query(Offset place, std::span<Candidate> centres, std::span<const Node> homes,
                 std::span<const double> sizes);

  /// Among those that miss no more than that many of the sample's neighbours.
  [[nodiscard]] Effort cheapest(Offset misses) const;
  [[nodiscard]] double cost_of(Probes probes) const;
  [[nodiscard]] double standard_error(Probes probes) const;

  Costs costs_;
  Offset k_;
  Offset centres_;
  double least_cost_;  ///< Of a query, before any visit.
  Offset route_stride_;
  std::vector<Need> needs_;    ///< For each true neighbour.
  std::vector<Route> routes_;  ///< For some of the queries.
};

}  // namespace tgc::knn
