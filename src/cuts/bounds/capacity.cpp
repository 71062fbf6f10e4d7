// The kingdom capacity by enumeration. A labelling is an integer whose set bits are the positive
// nodes, and a class is a table with a byte for each labelling.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "src/base/run/pacer.hpp"
#include "src/cuts/bounds/error_bounds.hpp"
#include "src/cuts/request.hpp"
#include "src/solvers/lp/constraint_list.hpp"
#include "tgc/bound.hpp"
#include "tgc/error.hpp"

namespace tgc {
namespace {

using ClassTable = std::vector<std::uint8_t>;

void check_enumerable(const Graph& graph) {
  if (graph.nodes() > kMostCapacityNodes) {
    throw InputError(
        fmt::format("the kingdom capacity is found by trying every labelling, so the graph may "
                    "have at most {} nodes; this one has {}",
                    kMostCapacityNodes, graph.nodes()));
  }
}

/// The least node margin of each labelling, raised by rounding; any negative number if it is one.
std::vector<double> least_margins(const Graph& graph) {
  const double root = std::sqrt(graph.nodes());
  std::vector<double> margins(std::size_t{1} << graph.nodes(),
                              std::numeric_limits<double>::infinity());
  for (std::size_t bits = 0; bits < margins.size(); ++bits) {
    for (Node node = 0; node < graph.nodes() && margins[bits] >= 0; ++node) {
      const std::size_t unlike = (bits >> node & 1U) != 0 ? ~bits : bits;
      double support = 0;
      for (const auto [other, weight] : graph.neighbours(node)) {
        const double side = (unlike >> other & 1U) != 0 ? -1 : 1;
        support += weight * (side + kLevelRounding);
      }
      margins[bits] = std::min(margins[bits], support / root);
    }
  }
  return margins;
}

ClassTable class_with_margin(const std::vector<double>& margins, double margin) {
  ClassTable table(margins.size());
  for (std::size_t bits = 0; bits < table.size(); ++bits) table[bits] = margins[bits] >= margin;
  return table;
}

/// The size of the largest shattered set, or `best` if that is no smaller. The table is a class
/// seen on `kept` nodes, its high bits, which the set must hold, and `open` ones, which it may.
Node most_shattered(const ClassTable& table, Node kept, Node open, Node best, Pacer& pacer) {
  // Shattering k nodes takes 2^k patterns.
  const auto patterns = static_cast<std::uint64_t>(std::ranges::count(table, 1));
  const Node most = static_cast<Node>(std::bit_width(patterns)) - 1;
  for (; most > best; ++kept, --open) {
    if (patterns == table.size()) return most;
    pacer.spend(static_cast<double>(table.size()));
    const std::ptrdiff_t block = std::ptrdiff_t{1} << open;
    for (auto first = table.begin(); first != table.end(); first += block) {
      if (std::find(first, first + block, 1) == first + block) return best;
    }
    best = std::max(best, kept);

    // Leave the highest open node out; the next turn of the loop keeps it instead.
    const std::size_t half = block / 2;
    ClassTable without(table.size() / 2);
    for (std::size_t start = 0; start < without.size(); start += half) {
      for (std::size_t low = 0; low < half; ++low) {
        without[start + low] = table[2 * start + low] | table[2 * start + half + low];
      }
    }
    best = most_shattered(without, kept, open - 1, best, pacer);
  }
  return best;
}

}  // namespace

Footprints capacity_footprints(const GraphSize& size) {
  // A larger graph is refused. Each labelling has a margin, and a byte in a class and in its
  // halves.
  const double labellings = std::ldexp(1.0, size.nodes <= kMostCapacityNodes ? size.nodes : 0);
  return {{8 * labellings}, {10 * labellings}};
}

Kingdom kingdom_capacity(const Graph& graph, double margin) {
  check_enumerable(graph);
  check_nonnegative("each node margin", margin);
  const ClassTable table = class_with_margin(least_margins(graph), margin);
  Pacer endless;
  return {std::ranges::count(table, 1), most_shattered(table, 0, graph.nodes(), 0, endless)};
}

CapacityResult capacity_bound(const Graph& graph, std::span<const std::int8_t> known,
                              const CapacityOptions& options) {
  check_enumerable(graph);
  const Node nodes = graph.nodes();
  const PreparedGraph on_cpu(graph, DeviceKind::kCpu);
  const Watch watch(options.control, on_cpu.state());
  const std::vector<double> grid = node_margin_grid(graph, options);
  const LabelSample sample(nodes, known, options.delta, grid.size());
  const Stage stage(watch, "enumeration", 0, 1);
  const std::vector<double> margins = least_margins(graph);
  std::size_t labelled = 0;
  std::size_t positive = 0;
  for (Node node = 0; node < nodes; ++node) {
    if (known[node] != 0) labelled |= std::size_t{1} << node;
    if (known[node] > 0) positive |= std::size_t{1} << node;
  }

  CapacityResult result;
  result.labels.resize(nodes);
  CapacityBound row;
  row.mistakes = nodes + 1;
  std::size_t best = 0;
  for (const double margin : grid) {
    if (const auto stop = watch.stopped(); stop && !result.margins.empty()) {
      result.status = *stop;
      break;
    }
    watch.reach(static_cast<double>(result.margins.size()) / static_cast<double>(grid.size()));
    // The classes are nested, so the best labelling and the capacity carry over to the next.
    const ClassTable table = class_with_margin(margins, margin);
    const std::int64_t labellings = std::ranges::count(table, 1);
    row.margin = margin;
    if (labellings > row.labellings) {
      for (std::size_t bits = 0; bits < table.size(); ++bits) {
        if (table[bits] == 0) continue;
        const Node mistakes = std::popcount((bits ^ positive) & labelled);
        if (mistakes < row.mistakes ||
            (mistakes == row.mistakes && margins[bits] > margins[best])) {
          row.mistakes = mistakes;
          best = bits;
        }
      }
      row.labellings = labellings;
      row.training_error = sample.training_error(row.mistakes);
      // The first row is never given up, since there is no result without it.
      Pacer pacer = result.margins.empty() ? Pacer() : Pacer(watch);
      try {
        row.error =
            sample.bound(row.mistakes, most_shattered(table, 0, nodes, row.error.dimension, pacer));
      } catch (const Stopped& stopped) {
        result.status = stopped.status;
        break;
      }
    }
    if (result.margins.empty() || says_more(row.error, result.margins[result.chosen].error)) {
      result.chosen = result.margins.size();
      for (Node node = 0; node < nodes; ++node) {
        result.labels[node] = (best >> node & 1U) != 0 ? 1 : -1;
      }
    }
    result.margins.push_back(row);
  }
  return result;
}

}  // namespace tgc
