// Reads rows of `row,node,coefficient`.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "src/io/bytes/text.hpp"
#include "src/io/table/table.hpp"
#include "tgc/error.hpp"
#include "tgc/io.hpp"

namespace tgc {
namespace {

constexpr auto kRowNames = std::to_array<std::string_view>({"row", "constraint"});
constexpr auto kCoefficientNames =
    std::to_array<std::string_view>({"coefficient", "coef", "value"});
constexpr std::array kConstraintSchema{io::Column{kRowNames}, io::Column{io::kNodeNames},
                                       io::Column{kCoefficientNames}};

/// A row, and the lines that it came from.
struct ListedRow {
  LinearRow row;
  std::int64_t first_line;
  std::vector<std::int64_t> term_lines = {};
  std::int64_t lower_line = 0;
  std::int64_t upper_line = 0;

  void add(const io::RowCursor& line, const NodeNames& names) {
    const std::string_view word = line.name(1);
    const double number = line.number(2);
    if (word == "<=" || word == ">=" || word == "=") {
      if (names.find(word)) {
        line.fail(fmt::format("{} marks a bound, but is also a node's name", io::shown(word)));
      }
      const auto set = [&](double& bound, std::int64_t& given, const char* side) {
        if (given != 0) {
          line.fail(fmt::format("row {} already has its {} bound, from {}", io::shown(row.name),
                                side, line.table().place(given)));
        }
        bound = number;
        given = line.line();
      };
      if (word != "<=") set(row.lower, lower_line, "lower");
      if (word != ">=") set(row.upper, upper_line, "upper");
      return;
    }
    if (!names.find(word) && word.find_first_not_of("<>=") == std::string_view::npos) {
      line.fail(fmt::format("{} is no bound; write <=, >= or =", io::shown(word)));
    }
    row.nodes.push_back(line.node(1, names));
    row.coefficients.push_back(number);
    term_lines.push_back(line.line());
  }

  void check(const io::Table& table, const NodeNames& names) const {
    const auto fail = [&](std::int64_t line, const std::string& cause) {
      throw InputError(table.located(line, fmt::format("row {} {}", io::shown(row.name), cause)));
    };
    if (row.nodes.empty()) fail(first_line, "has a bound but no node");
    if (lower_line == 0 && upper_line == 0) {
      fail(first_line, "has no bound; add a line with <=, >= or = in place of a node");
    }
    std::vector<std::pair<Node, std::int64_t>> terms;
    terms.reserve(row.nodes.size());
    for (std::size_t k = 0; k < row.nodes.size(); ++k) {
      terms.emplace_back(row.nodes[k], term_lines[k]);
    }
    std::ranges::sort(terms);
    for (std::size_t k = 1; k < terms.size(); ++k) {
      if (terms[k].first != terms[k - 1].first) continue;
      fail(terms[k].second,
           fmt::format("already has node {}, from {}", io::shown(names.title(terms[k].first)),
                       table.place(terms[k - 1].second)));
    }
  }
};

}  // namespace

std::vector<LinearRow> read_constraints(const std::filesystem::path& path, const NodeNames& names,
                                        Readings* log) {
  std::vector<ListedRow> listed;
  std::map<std::string, std::size_t, std::less<>> index_of;
  io::Table table(path, kConstraintSchema, io::TableRequest::of(names));
  // A guessed header could be a term with a misspelt number.
  if (table.dialect().guessed) {
    io::fail_at(table.head().path, table.head().rows[0].line,
                "this row is read as a header; name the columns row, node and coefficient");
  }
  table.for_each_row([&](const io::RowCursor& line) {
    auto entry = index_of.find(line.name(0));
    if (entry == index_of.end()) {
      entry = index_of.emplace(line.name(0), listed.size()).first;
      listed.push_back({{}, line.line()});
      listed.back().row.name = entry->first;
    }
    listed[entry->second].add(line, names);
  });
  if (listed.empty()) io::fail_in(table.path(), "there is no constraint");

  std::vector<LinearRow> rows;
  rows.reserve(listed.size());
  for (ListedRow& each : listed) {
    each.check(table, names);
    rows.push_back(std::move(each.row));
  }
  io::add_reading(log, table.reading());
  return rows;
}

}  // namespace tgc
