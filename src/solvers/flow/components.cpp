#include "src/solvers/flow/components.hpp"

#include <algorithm>
#include <exception>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "src/base/graph/row_writer.hpp"
#include "src/base/run/pacer.hpp"
#include "src/solvers/flow/eibfs.hpp"

namespace tgc::flow {
namespace {

/// Small components are solved together, until they have this many nodes. That is enough to hide
/// the cost of setting up a solve.
constexpr std::ptrdiff_t kLeastBundle = 256;

/// Lists the nodes in `order` by component, and returns the bundles, the largest first.
std::vector<std::span<Node>> bundle_components(const WholeProblem& problem,
                                               std::vector<Node>& order) {
  const auto nodes = static_cast<Node>(problem.keys.size());
  order.reserve(nodes);
  std::vector<bool> seen(nodes);
  const auto add = [&](Node node) {
    if (!seen[node]) order.push_back(node);
    seen[node] = true;
  };
  std::vector<std::span<Node>> bundles;
  std::ptrdiff_t first = 0;
  for (Node root = 0, next = 0; root < nodes; ++root) {
    for (add(root); next < std::ssize(order); ++next) {
      const Node node = order[next];
      for (Offset arc = problem.starts[node]; arc < problem.starts[node + 1]; ++arc) {
        add(problem.heads[arc]);
      }
    }
    if (next - first >= (next == nodes ? 1 : kLeastBundle)) {
      bundles.emplace_back(order.data() + first, next - first);
      first = next;
    }
  }
  std::ranges::stable_sort(bundles, std::greater(), &std::span<Node>::size);
  return bundles;
}

/// The members must be in the order of their keys, and `places` has each one's index among them.
Network network_of(const WholeProblem& problem, std::span<const Node> members,
                   std::span<const Node> places) {
  RowArrays rows;
  HostArray<Amount> capacities;
  HostArray<Amount> flows;
  rows.offsets.push_back(0);
  for (const Node node : members) {
    for (Offset arc = problem.starts[node]; arc < problem.starts[node + 1]; ++arc) {
      rows.neighbours.push_back(places[problem.heads[arc]]);
      capacities.push_back(problem.capacities[arc]);
      flows.push_back(problem.flows[arc]);
    }
    rows.offsets.push_back(std::ssize(flows));
  }
  return {RowWriter::graph_of(std::move(rows)), std::move(capacities), std::move(flows)};
}

/// Touches only the members' parts of `problem` and `places`.
bool solve_bundle(WholeProblem& problem, std::span<Node> members, std::span<Node> places,
                  const Watch& watch) {
  std::ranges::sort(members, {}, [&](Node node) { return problem.keys[node]; });
  HostArray<Amount> excesses(members.size());
  for (Node place = 0; place < std::ssize(members); ++place) {
    places[members[place]] = place;
    excesses[place] = problem.excesses[members[place]];
  }
  Forests forests(network_of(problem, members, places));
  forests.start(excesses);
  while (!forests.grow(static_cast<std::int64_t>(Pacer::kStride / Pacer::kVisit))) {
    if (watch.stopped()) return false;
  }
  const Network& network = forests.network();
  for (Node place = 0; place < network.nodes(); ++place) {
    const Node node = members[place];
    problem.excesses[node] = forests.excess(place);
    problem.sides[node] = forests.side_of(place) > 0 ? 1 : -1;
    std::ranges::copy(network.flows_of(place), problem.flows.begin() + problem.starts[node]);
  }
  return true;
}

}  // namespace

bool solve_components(WholeProblem& problem, const Watch& watch) {
  std::vector<Node> order;
  const std::vector<std::span<Node>> bundles = bundle_components(problem, order);
  std::vector<Node> places(order.size());
  bool solved = true;
  std::exception_ptr error;
#pragma omp parallel for schedule(dynamic) reduction(&& : solved) if (bundles.size() > 1)
  for (const std::span<Node> members : bundles) {
    try {
      solved = solved && !watch.stopped() && solve_bundle(problem, members, places, watch);
    } catch (...) {
#pragma omp critical
      error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
  return solved;
}

}  // namespace tgc::flow
