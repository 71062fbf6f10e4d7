#include "src/cluster/per_node/set_pool.hpp"

#include <utility>

#include "src/cluster/per_node/parameters.hpp"

namespace tgc::all_nodes {

SetPool::SetPool(Graph graph, Node quorum)
    : graph_(std::move(graph)),
      quorum_(quorum),
      holders_(graph_.nodes()),
      cover_(graph_.nodes()),
      held_(graph_.nodes()) {}

Offset SetPool::add(SeedSet set) {
  shared_.clear();
  Offset visits = 0;
  for (const Node node : set.nodes) {
    visits += 1 + std::ssize(holders_[node]);
    for (const std::int32_t holder : holders_[node]) shared_.add(holder, 1);
  }
  std::int32_t same = -1;
  double closest = kSameSet;
  std::vector<std::int32_t> others;
  for (const std::int32_t other : shared_.keys()) {
    const double index = jaccard(shared_[other], set.nodes.size(), sets_[other].nodes.size());
    if (index > kCoincidingSet) others.push_back(other);
    if (index > closest) {
      closest = index;
      same = other;
    }
  }
  const Node votes = std::exchange(set.votes, 0);
  if (same < 0) {
    same = static_cast<std::int32_t>(sets_.size());
    for (const Node node : set.nodes) holders_[node].push_back(same);
    set.support = 0;
    sets_.push_back(std::move(set));
    shared_.resize(sets_.size());
    for (const std::int32_t other : others) {
      coinciding_[other].push_back(same);
      support(same, sets_[other].votes);
    }
    coinciding_.push_back(std::move(others));
  }
  vote(same, votes);
  return visits;
}

void SetPool::vote(std::int32_t set, Node votes) {
  sets_[set].votes += votes;
  for (const Node node : sets_[set].nodes) cover_[node] += votes;
  support(set, votes);
  for (const std::int32_t other : coinciding_[set]) support(other, votes);
}

void SetPool::support(std::int32_t set, Node votes) {
  const bool was_agreed = sets_[set].support >= quorum_;
  sets_[set].support += votes;
  if (was_agreed || sets_[set].support < quorum_) return;
  for (const Node node : sets_[set].nodes) held_[node] = true;
}

bool SetPool::covers(Node node) const {
  const auto known = [&](Node one) { return held_[one] || cover_[one] >= kMostCover * quorum_; };
  if (known(node)) return true;
  double excess = 0;
  for (const auto [other, weight] : graph_.neighbours(node)) {
    excess += known(other) ? weight : -weight;
  }
  return excess > 0;
}

}  // namespace tgc::all_nodes
