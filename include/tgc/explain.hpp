// Why one node has its class. See docs/guides/checking.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/label.hpp"

namespace tgc {

struct ExplainProblem {
  LabelProblem labelling;
  Node node = 0;
  /// The result to explain: for each node a class of `labelling`, or kUnlabelled. If it is empty,
  /// the default method labels the graph first.
  std::vector<std::int32_t> result{};
};

struct ExplainOptions {
  std::int32_t top = 5;  ///< The most given labels that are listed in each role; at least 1.
  Control control{};
};

/// What a node has to do with the one that is explained. A label's *diffusion* is what personalised
/// PageRank brings from it to that node, beyond what it would bring from nearly anywhere.
enum class Role : std::uint8_t {
  kExplained,
  kFor,        ///< A given label of the same class. Its weight is its share of the diffusion.
  kAgainst,    ///< The same, of another class.
  kSimilar,    ///< A given label. Its weight, up to 1, is how alike the two nodes' features are.
  kNeighbour,  ///< Its weight is its edge's share of the degree.
  kPath,       ///< It lies on the way from a label of kFor or kAgainst, and has no other role.
};

struct Reason {
  Node node = 0;
  Role role = Role::kExplained;
  std::int32_t label = kUnlabelled;
  bool given = false;
  std::optional<double> weight{};
  /// The next node on the way by which most of the diffusion reaches this one from the explained
  /// node, and the edges on that way. It need not be the shortest.
  std::optional<Node> toward{};
  std::optional<Node> hops{};
};

/// All that speaks for one class, whether or not it is listed among the reasons.
struct ClassEvidence {
  std::int32_t label = kUnlabelled;  ///< kUnlabelled stands for neighbours with no class.
  Node given = 0;                    ///< Its labels on the other nodes of the component.
  double weight = 0;                 ///< Their share of the diffusion.
  Node neighbours = 0;
  double edge_share = 0;  ///< Their edges' share of the degree.
};

struct ExplainResult {
  Status status = Status::kDone;
  std::int32_t label = kUnlabelled;
  NodeStatus node_status = NodeStatus::kUnreached;
  std::optional<double> confidence;    ///< Unless the problem brought a result.
  std::optional<FeatureUse> features;  ///< The same, if it has features.
  /// In the order of the roles, and the heaviest first within each. A node may have several roles.
  std::vector<Reason> reasons;
  /// The classes that have any, by falling weight and then by falling edge share.
  std::vector<ClassEvidence> evidence;
  std::int64_t iterations = 0;
  std::vector<std::string> warnings;
  DeviceInfo device;
  Seconds seconds;
};

/// Throws InputError for a node that does not exist, labels or a result that do not fit the graph,
/// and a result that gives the node no class although a label reaches it.
ExplainResult explain(const PreparedGraph& graph, const ExplainProblem& problem,
                      const ExplainOptions& options = {});

/// The same for a single solve, on the device that DeviceKind::kAuto chooses.
ExplainResult explain(const Graph& graph, const ExplainProblem& problem,
                      const ExplainOptions& options = {});

/// "explained", "for", "against", "similar", "neighbour" or "path".
std::string_view to_string(Role role);

}  // namespace tgc
