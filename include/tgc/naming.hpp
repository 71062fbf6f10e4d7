// The rules by which names become numbers. The readers follow them, so a program that holds its
// own ids and labels can pose the very problem that the command line would.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tgc/io.hpp"

namespace tgc {

struct NumberedIds {
  NodeNames names;          ///< The distinct ids: by value if all are integers, else by bytes.
  std::vector<Node> nodes;  ///< For each id given, its node.
};

/// Numbers the nodes as an edge list with these ids would. Ids may repeat.
NumberedIds number_ids(std::span<const std::string> ids);
/// The same for integers, without spelling them out.
NumberedIds number_integer_ids(std::span<const std::int64_t> ids);

/// Names that stay in the order of the ids that were numbered, which must be distinct. Unless that
/// is their sorted order, they cannot be saved as .tgc or matched with the ids of features.
NodeNames names_in_order(NumberedIds ids);

/// Puts distinct `classes` in the order of Labels::classes, and renumbers `of_node` to match.
/// Throws InputError for a label that is no class.
Labels sort_classes(Labels labels);

/// What the classes other than `positive` are called together: "rest", or else "other".
std::string name_of_rest(std::string_view positive);

/// The labels as two classes: `positive` first, and then all the others together.
Labels one_against_rest(Labels labels, const std::string& positive);

/// The names of the two sides of a cut.
struct Sides {
  std::string positive;
  std::string negative;

  [[nodiscard]] const std::string& name(std::int8_t side) const {
    return side > 0 ? positive : negative;
  }

  /// +1 or -1 for each node of a result, and 0 where its label is missing or is neither name.
  [[nodiscard]] std::vector<std::int8_t> of(const Labels& result) const;

  /// CutProblem::costs: +1 for the positive class, -1 for any other, and 0 for no label.
  [[nodiscard]] std::vector<double> costs(const Labels& known) const;
};

/// The positive class is `positive`, or else the last of at most two. Throws InputError when there
/// is no class, or no such choice; the message then asks for `option`.
Sides choose_sides(std::span<const std::string> classes, const std::optional<std::string>& positive,
                   std::string_view option = "a positive class");

enum class ColumnRole { kSource, kTarget, kWeight, kNode, kLabel };

/// The place in a table's header of the name that best stands for `role`, if any does.
std::optional<std::size_t> find_column(std::span<const std::string> header, ColumnRole role);

/// Whether a column of this name may hold the classes, which among features gives the answer away.
bool names_classes(std::string_view column);

}  // namespace tgc
