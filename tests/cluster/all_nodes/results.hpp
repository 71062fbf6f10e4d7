// What the tests of all-nodes clustering share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "tgc/all_nodes.hpp"
#include "tgc/score.hpp"

namespace tgc::test {

inline double ami_of(const AllNodesResult& result, const Labels& truth) {
  Labels found;
  found.of_node = result.clusters;
  for (std::size_t name = 0; name < result.sizes.size(); ++name) {
    found.classes.push_back(std::to_string(name));
  }
  return score(found, truth).ami;
}

inline auto fields_of(const std::vector<SeedSet>& sets) {
  std::vector<std::tuple<std::vector<Node>, Node, Node, double>> fields;
  fields.reserve(sets.size());
  for (const SeedSet& set : sets) {
    fields.emplace_back(set.nodes, set.votes, set.support, set.normalized_cut);
  }
  return fields;
}

inline void expect_same(const AllNodesResult& found, const AllNodesResult& expected) {
  EXPECT_EQ(found.status, expected.status);
  EXPECT_EQ(found.seeds, expected.seeds);
  EXPECT_EQ(found.clusters, expected.clusters);
  EXPECT_EQ(found.agreement, expected.agreement);
  EXPECT_TRUE(fields_of(found.sets) == fields_of(expected.sets));
}

}  // namespace tgc::test
