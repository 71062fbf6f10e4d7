#include "src/io/node_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "tgc/error.hpp"
#include "tgc/naming.hpp"

namespace tgc {

/// Names in ascending order, so that `find` needs no index. With neither `ids` nor `texts`, they
/// are the integers from `first` on, or those of the two `sides`, or the `sorted` ones in
/// another order.
class NodeNames::Table {
 public:
  Node size = 0;
  Node first = 0;
  std::vector<Node> ids = {};
  io::TextList texts = {};
  bool by_value = false;
  io::Numbering numbering = io::Numbering::kPlain;
  std::vector<NodeNames> sides = {};

  struct Reordering {
    NodeNames sorted;
    std::vector<Node> rank_of_node;
    std::vector<Node> node_of_rank;
  };
  std::optional<Reordering> order = {};
};

std::string_view to_string(NodeSide side) {
  return side == NodeSide::kSource ? "source" : "target";
}

std::optional<Node> io::parse_small_id(std::string_view name) {
  if (name.empty() || !is_digit(name[0]) || !is_canonical_integer(name)) return std::nullopt;
  Node value = 0;
  const auto parsed = std::from_chars(name.data(), name.data() + name.size(), value);
  return parsed.ec == std::errc{} ? std::optional(value) : std::nullopt;
}

NodeNames io::numbered_from(Node first, Node count, Numbering numbering) {
  return NodeNames(std::make_shared<NodeNames::Table>(
      NodeNames::Table{.size = count, .first = first, .numbering = numbering}));
}

io::Numbering io::numbering_of(const NodeNames& names) {
  return names.of_side(NodeSide::kSource).table().numbering;
}

bool io::all_small_ids(const NodeNames& names) {
  return !names.bipartite() && are_sorted(names) && names.table().texts.size() == 0;
}

bool io::are_sorted(const NodeNames& names) {
  return !names.table().order &&
         std::ranges::all_of(names.table().sides,
                             [](const NodeNames& side) { return !side.table().order; });
}

std::vector<Node> io::small_ids(const NodeNames& names) {
  const NodeNames::Table& table = names.table();
  if (!table.ids.empty()) return table.ids;
  std::vector<Node> ids(table.size);
  for (Node node = 0; node < table.size; ++node) ids[node] = table.first + node;
  return ids;
}

NodeNames io::names_from(std::vector<Node> ids) {
  const auto count = static_cast<Node>(ids.size());
  if (count == 0) return NodeNames();
  if (ids.back() - ids.front() == count - 1) return numbered_from(ids.front(), count);
  return NodeNames(std::make_shared<NodeNames::Table>(NodeNames::Table{count, 0, std::move(ids)}));
}

NodeNames io::names_from(TextList texts, bool by_value) {
  NodeNames::Table table{static_cast<Node>(texts.size()), 0, {}, std::move(texts), by_value};
  return NodeNames(std::make_shared<NodeNames::Table>(std::move(table)));
}

NodeNames names_in_order(NumberedIds ids) {
  const Node count = ids.names.size();
  if (std::ssize(ids.nodes) != count || ids.names.bipartite() || !io::are_sorted(ids.names)) {
    throw UsageError("names in an order of their own need one id each, and one side");
  }
  std::vector<Node> node_of_rank(count, -1);
  for (Node node = 0; node < count; ++node) {
    const Node rank = ids.nodes[node];
    if (rank < 0 || rank >= count || std::exchange(node_of_rank[rank], node) >= 0) {
      throw UsageError(fmt::format("the id of node {} is repeated, or not among the names", node));
    }
  }
  if (std::ranges::is_sorted(ids.nodes)) return ids.names;
  return NodeNames(std::make_shared<NodeNames::Table>(NodeNames::Table{
      .size = count, .order = {{ids.names, std::move(ids.nodes), std::move(node_of_rank)}}}));
}

NodeNames::NodeNames(Node count) : NodeNames(io::numbered_from(0, count)) {
  if (count < 0) throw UsageError(fmt::format("the number of nodes, {}, is negative", count));
}

NodeNames::NodeNames(const NodeNames& sources, const NodeNames& targets) {
  if (sources.bipartite() || targets.bipartite()) throw UsageError("a side cannot have two sides");
  if (sources.size() > kMaxNodes - targets.size()) {
    throw InputError(fmt::format("there are more than {} nodes", kMaxNodes));
  }
  table_ = std::make_shared<Table>(
      Table{.size = sources.size() + targets.size(), .sides = {sources, targets}});
}

bool NodeNames::bipartite() const { return !table_->sides.empty(); }

NodeSide NodeNames::side(Node node) const {
  return bipartite() && node >= table_->sides[0].size() ? NodeSide::kTarget : NodeSide::kSource;
}

NodeNames NodeNames::of_side(NodeSide side) const {
  if (bipartite()) return table_->sides[static_cast<std::size_t>(side)];
  return side == NodeSide::kSource ? *this : NodeNames();
}

std::optional<Node> NodeNames::find(std::string_view name, NodeSide side) const {
  if (side == NodeSide::kSource) return find(name);
  const std::optional<Node> target = bipartite() ? table_->sides[1].find(name) : std::nullopt;
  return target ? std::optional(table_->sides[0].size() + *target) : std::nullopt;
}

std::optional<Node> NodeNames::find(const NodeNames& others, Node node) const {
  return find(others[node], others.side(node));
}

std::string NodeNames::title(Node node) const {
  return side(node) == NodeSide::kSource ? (*this)[node] : (*this)[node] + " (target)";
}

Node NodeNames::size() const { return table_->size; }

std::string NodeNames::operator[](Node node) const {
  if (bipartite()) {
    const Node sources = table_->sides[0].size();
    return node < sources ? table_->sides[0][node] : table_->sides[1][node - sources];
  }
  if (const auto& order = table_->order) return order->sorted[order->rank_of_node[node]];
  if (table_->texts.size() > 0) return std::string(table_->texts[node]);
  return std::to_string(table_->ids.empty() ? table_->first + node : table_->ids[node]);
}

std::optional<Node> NodeNames::find(std::string_view name) const {
  const auto& [count, first, ids, texts, by_value, numbering, sides, order] = *table_;
  if (order) {
    const std::optional<Node> rank = order->sorted.find(name);
    return rank ? std::optional(order->node_of_rank[*rank]) : std::nullopt;
  }
  if (!sides.empty()) return sides[0].find(name);
  if (texts.size() > 0) {
    Node low = 0;
    for (Node high = count; low < high;) {
      const Node middle = low + (high - low) / 2;
      if (io::name_less(texts[middle], name, by_value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < count && texts[low] == name ? std::optional(low) : std::nullopt;
  }
  const auto id = io::parse_small_id(name);
  if (!id) return std::nullopt;
  if (ids.empty()) {
    return *id >= first && *id - first < count ? std::optional(*id - first) : std::nullopt;
  }
  const auto place = std::ranges::lower_bound(ids, *id);
  if (place == ids.end() || *place != *id) return std::nullopt;
  return static_cast<Node>(place - ids.begin());
}

}  // namespace tgc
