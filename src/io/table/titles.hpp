// What the names in a header say about their columns.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace tgc::io {

/// A name in the form of Column::names. It also loses what graph databases add to it, so that
/// `:START_ID(Person)` is "source" and `weight:float` is "weight".
std::string column_key(std::string_view title);

bool is_among(std::string_view title, std::span<const std::string_view> names);

/// The place of the title that is the earliest of `names`, or kAbsent.
std::size_t find_title(std::span<const std::string> titles,
                       std::span<const std::string_view> names);

/// Whether a name such as `user_id`, `deviceId` or `a.key` promises ids.
bool is_id_title(std::string_view title);

/// Whether a name such as `w` or `combined_score` promises the strength of a tie.
bool is_weight_title(std::string_view title);
/// Whether it names that or another number of an edge, and so no node.
bool is_measure_title(std::string_view title);

/// Whether a name such as `is_spam` or `modularity_class` promises classes.
bool is_class_title(std::string_view title);

}  // namespace tgc::io
